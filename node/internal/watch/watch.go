// Package watch tells when a folder may have changed, however that was done. It does
// not say what changed, and may speak when nothing has. Dot-files and editors' scratch
// files do not count.
package watch

import (
	"context"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/fsnotify/fsnotify"
)

const (
	// rootInterval is how often the folder itself is looked at. No event says that
	// another has taken its place, or that a link to it leads elsewhere.
	rootInterval = 50 * time.Millisecond
	// Without events the files are looked at every pollInterval. With them it is every
	// auditInterval, for hard links and for shared drives, whose changes make none.
	pollInterval, auditInterval = 100 * time.Millisecond, time.Second
	// In a large folder, looking takes at most one part of the time in these.
	pollShare, auditShare = 4, 50
	// coarseTick is how long two saves may get the same time.
	coarseTick = 2 * time.Second
	// maxEntries is more than a release may hold.
	maxEntries = 1 << 20
)

// Watcher watches one folder, which need not exist.
type Watcher struct {
	dir     string
	changed chan struct{}
	// notify is fsnotify.NewWatcher, except in tests.
	notify func() (*fsnotify.Watcher, error)
	// deaf is closed once there are no events to be had.
	deaf chan struct{}
	warn func(error)
	// heard says that an event has been signalled since poll last woke.
	heard atomic.Bool

	stop context.CancelFunc
	work sync.WaitGroup
}

// New sees every change that is made after it returns. warn hears, once, why the
// folder has to be polled.
func New(dir string, warn func(error)) *Watcher {
	return start(dir, fsnotify.NewWatcher, auditInterval, warn)
}

func start(dir string, notify func() (*fsnotify.Watcher, error), audit time.Duration, warn func(error)) *Watcher {
	ctx, stop := context.WithCancel(context.Background())
	w := &Watcher{dir: dir, changed: make(chan struct{}, 1), deaf: make(chan struct{}), notify: notify, warn: warn, stop: stop}
	first, seen := w.subscribe(), survey(dir)
	w.work.Go(func() { w.listen(ctx, first) })
	w.work.Go(func() { w.poll(ctx, seen, audit) })
	return w
}

// Changed has a signal if anything has happened since the last was taken.
func (w *Watcher) Changed() <-chan struct{} { return w.changed }

// Stirs waits up to d for a signal, and reports whether it took one.
func (w *Watcher) Stirs(ctx context.Context, d time.Duration) bool {
	select {
	case <-w.changed:
		return true
	default:
	}
	select {
	case <-w.changed:
		return true
	case <-time.After(d):
	case <-ctx.Done():
	}
	return false
}

// Close can be called twice.
func (w *Watcher) Close() {
	w.stop()
	w.work.Wait()
}

func (w *Watcher) signal() {
	select {
	case w.changed <- struct{}{}:
	default:
	}
}

// sameFolder takes nil for a folder that is not there.
func sameFolder(a, b os.FileInfo) bool {
	if a == nil || b == nil {
		return a == b
	}
	return os.SameFile(a, b)
}
