package npl

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"paranode/npl/internal/sandbox"
)

// Fetcher is a Router that can read another namespace's script for a Guest while
// the group goes on. With any other Router the group waits.
type Fetcher interface {
	// Fetch starts to read a file of at most limit bytes. poll gives ErrPending
	// until the outcome is known, and the Router then calls for a slice.
	Fetch(file Link, limit int64) (poll func() ([]byte, error))
}

const maxLodgerSource = lodgerMemory / guestSourceShare

// guestFile is a script, compiled once for all the Guests that run it.
type guestFile struct {
	link Link
	// name is what errors call it.
	name    string
	users   int
	program *sandbox.Program
	// digest is that of the source that was last compiled.
	digest uint64
	// broken says that it cannot be read or compiled.
	broken bool

	// poll is the fetch under way. If the last failed, the next starts at retryAt,
	// which is pause later.
	poll           func() ([]byte, error)
	retryAt, pause time.Duration

	reported []reportedLine
}

type reportedLine struct {
	line   int
	closed bool
}

func (f *guestFile) coming() bool { return f.program == nil && !f.broken }

func (f *guestFile) idle() bool { return f.users == 0 && f.poll == nil }

// guestFileAt finds a file's record or makes one, in place of the oldest idle one
// if need be.
func (g *Group) guestFileAt(link Link) (*guestFile, error) {
	l, name := &g.lodging, link.Path
	if link.Namespace != g.cfg.Namespace.ID {
		name += "@" + link.Namespace
	}
	if at := slices.IndexFunc(l.files, func(f *guestFile) bool { return f.name == name }); at >= 0 {
		return l.files[at], nil
	}
	if len(l.files) >= maxGuestFiles {
		at := slices.IndexFunc(l.files, (*guestFile).idle)
		if at < 0 {
			return nil, fmt.Errorf("%w: the group has reached its limit of %d different files", ErrNoRoomForGuest, maxGuestFiles)
		}
		l.files = slices.Delete(l.files, at, at+1)
	}
	l.files = append(l.files, &guestFile{link: link, name: name})
	return l.files[len(l.files)-1], nil
}

// programOf gives nil for a file that is broken or still coming.
func (g *Group) programOf(f *guestFile) *sandbox.Program {
	if !f.coming() || f.poll != nil || f.pause > 0 {
		return f.program
	}
	if fetcher, ok := g.cfg.Router.(Fetcher); ok && f.link.Namespace != g.cfg.Namespace.ID {
		f.poll = fetcher.Fetch(f.link, maxLodgerSource)
		return nil
	}
	source, err := g.readGuestFile(f.link)
	if f.broken = err != nil; f.broken {
		g.guestFault(f, fmt.Errorf("cannot load the guest: %w", err), false)
	} else {
		g.compileGuestFile(f, source)
	}
	return f.program
}

func (g *Group) readGuestFile(link Link) ([]byte, error) {
	home, err := g.namespace(link.Namespace, true)
	if err != nil {
		return nil, err
	}
	path, err := home.Script(g.ctx, link.Path)
	if err != nil {
		return nil, err
	}
	return home.files.ReadFile(g.ctx, path, maxLodgerSource)
}

func (g *Group) compileGuestFile(f *guestFile, source []byte) {
	g.spendOnGuests(compileCost * int64(len(source)))
	f.digest = digestOf(source)
	program, err := sandbox.Compile(f.name, source)
	if f.broken = err != nil; f.broken {
		f.reported = nil // a failed fetch must not hide this
		g.guestFault(f, err, false)
		return
	}
	f.program, f.reported = program, nil
	g.vm.Allocated(program.Bytes)
}

// pollGuestFiles starts the guests whose file has come, and tries again for those
// whose fetch failed.
func (g *Group) pollGuestFiles() {
	for _, f := range g.lodging.files {
		if f.poll == nil {
			if f.pause > 0 && f.coming() && f.users > 0 && g.now >= f.retryAt {
				f.poll = g.cfg.Router.(Fetcher).Fetch(f.link, maxLodgerSource)
			}
			continue
		}
		source, err := f.poll()
		if errors.Is(err, ErrPending) {
			continue
		}
		if f.poll = nil; err != nil {
			f.pause = min(max(2*f.pause, firstRefetch), lastRefetch)
			f.retryAt = g.now + f.pause
			g.guestFault(f, fmt.Errorf("cannot fetch the guest yet: %w", err), false)
			continue
		}
		g.compileGuestFile(f, source)
		for _, v := range g.lodging.guests {
			// One that has a job waiting has yet to try its start.
			if v.file == f && v.neuron.queued == 0 {
				g.queueStart(v)
			}
		}
	}
}

// guestFault reports an error once for a line, however many guests meet it and
// however often.
func (g *Group) guestFault(f *guestFile, err error, closed bool) {
	fault := asFault(err, f.name)
	at := reportedLine{fault.Line, closed}
	if g.ctx.Err() != nil || len(f.reported) >= maxLodgerFaults || slices.Contains(f.reported, at) {
		return
	}
	if f.reported = append(f.reported, at); closed {
		fault.Message += ": the guest was closed"
	}
	g.fault(fault)
}

// renewGuestFiles follows a reload. The guests of a file that has changed start again.
func (g *Group) renewGuestFiles() {
	for _, f := range g.lodging.files {
		if f.link.Namespace != g.cfg.Namespace.ID || f.coming() {
			continue
		}
		source, err := g.readGuestFile(f.link)
		if err != nil || digestOf(source) == f.digest {
			continue
		}
		// Code that does not compile leaves the old running.
		old := *f
		if g.compileGuestFile(f, source); f.broken {
			f.broken = old.broken
			continue
		}
		for _, v := range g.lodging.guests {
			if v.file == f && v.vm != nil {
				v.restart()
			}
		}
	}
}
