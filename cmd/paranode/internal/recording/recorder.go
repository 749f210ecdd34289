package recording

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"

	"paranode/world"
)

// Recorder writes a game to a new file, on goroutines of its own.
type Recorder struct {
	file   *os.File
	queue  chan sighting
	stop   chan struct{}
	failed func(error)
	// following ends before writing does.
	following, writing sync.WaitGroup
	// empty and err are the writing goroutine's.
	empty bool
	err   error

	mu    sync.Mutex
	heard []Line
}

type sighting struct {
	snapshot *world.Snapshot
	visit    Visit
	heard    []Line
}

// Create never replaces a file. failed is told at once if the recording has to stop.
func Create(path string, failed func(error)) (*Recorder, error) {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return nil, fmt.Errorf("cannot record to %s: it exists already: choose another name, or delete it", path)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot record: %w: choose another file", err)
	}
	r := &Recorder{file: file, queue: make(chan sighting, backlog), stop: make(chan struct{}), failed: failed, empty: true}
	r.writing.Go(r.write)
	return r, nil
}

func (r *Recorder) write() {
	w := NewWriter(r.file)
	for s := range r.queue {
		r.empty = false
		r.note(w.Write(s.snapshot, s.visit, s.heard...))
	}
	r.note(w.Close())
}

func (r *Recorder) note(err error) {
	if err != nil && r.err == nil {
		r.err = fmt.Errorf("the recording stopped early: %w: what came before can be replayed", err)
		r.failed(r.err)
	}
}

// Hear adds a line to the next frame. It does not wait.
func (r *Recorder) Hear(line Line) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.heard = append(r.heard, line)
	r.heard = slices.Delete(r.heard, 0, max(0, len(r.heard)-maxLines))
}

// Add waits for room, and so is for a game in virtual time, or for the last frame.
func (r *Recorder) Add(snapshot *world.Snapshot, visit Visit) {
	r.mu.Lock()
	heard := r.heard
	r.heard = nil
	r.mu.Unlock()
	r.queue <- sighting{snapshot, visit, heard}
}

// Follow looks at a game several times in each tick, until Close. The game never
// waits for it: when the disk is too slow, ticks are left out.
func (r *Recorder) Follow(latest func() *world.Snapshot, visit func() Visit) {
	r.following.Go(func() {
		poll := time.NewTicker(world.Tick / 4)
		defer poll.Stop()
		var last *world.Snapshot
		for stopped := false; !stopped; {
			select {
			case <-r.stop:
				stopped = true
			case <-poll.C:
			}
			if now := latest(); now != nil && now != last {
				last = now
				r.Add(now, visit())
			}
		}
	})
}

// Close reports whether the recording is whole. If not, failed has been told why.
// A file that never got a frame is removed.
func (r *Recorder) Close() (whole bool) {
	close(r.stop)
	r.following.Wait()
	close(r.queue)
	r.writing.Wait()
	if r.note(cmp.Or(r.file.Sync(), r.file.Close())); r.empty {
		r.note(os.Remove(r.file.Name()))
	}
	return r.err == nil
}
