package main

import (
	"cmp"
	"context"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"paranode/cmd/paranode/internal/terminal"
	"paranode/cmd/paranode/internal/viewer"
	"paranode/node"
	"paranode/world"
	"paranode/world/render"
)

// visit is a world that is joined in the background, so that a window can show
// that happening. It is a viewer.Game.
type visit struct {
	// playing ends when the joining fails, the time to play is up, the player quits or
	// is turned out, or the command ends.
	playing context.Context
	stop    context.CancelFunc
	// joined is closed once there is a session, or err.
	joined  chan struct{}
	session atomic.Pointer[node.Session]
	err     error
	timer   *time.Timer
	// problem, unless nil, gives a notice that comes before the session's.
	problem func() string

	mu      sync.Mutex
	joining node.Joining
	// shown is the last progress put into words, as label.
	shown transfer
	label string
	// unread is talk that the window has yet to take.
	unread []viewer.Line
}

// joinFunc joins a world, with options that report to the visit.
type joinFunc func(ctx context.Context, options node.PlayOptions) (*node.Session, error)

// startVisit lasts for length, unless that is zero, from when it has joined.
func startVisit(ctx context.Context, length time.Duration, join joinFunc) *visit {
	v := &visit{joined: make(chan struct{}), joining: node.Joining{Phase: node.Resolving}}
	v.playing, v.stop = context.WithCancel(ctx)
	go func() {
		defer close(v.joined)
		session, err := join(v.playing, node.PlayOptions{Talk: v.chatOptions(), Progress: func(j node.Joining) {
			v.mu.Lock()
			defer v.mu.Unlock()
			v.joining = j
		}})
		if v.err = err; err != nil {
			v.stop()
			return
		}
		if v.session.Store(session); length > 0 {
			v.timer = time.AfterFunc(length, v.stop)
		}
		go func() {
			select {
			case <-session.Done():
				v.stop()
			case <-v.playing.Done():
			}
		}()
	}()
	return v
}

// wait gives the outcome of the joining.
func (v *visit) wait() (*node.Session, error) {
	<-v.joined
	return v.session.Load(), v.err
}

// end is wait, after cancelling any joining that is still under way.
func (v *visit) end() (*node.Session, error) {
	v.stop()
	if <-v.joined; v.timer != nil {
		v.timer.Stop()
	}
	return v.wait()
}

func (v *visit) Title() string             { return ask(v, (*node.Session).Title) }
func (v *visit) Snapshot() *world.Snapshot { return ask(v, (*node.Session).Snapshot) }
func (v *visit) Network() viewer.Network   { return viewer.Network(ask(v, (*node.Session).Stats)) }

func (v *visit) Notice() string {
	if v.problem == nil {
		return ask(v, (*node.Session).Notice)
	}
	return cmp.Or(v.problem(), ask(v, (*node.Session).Notice))
}

// ask gives the zero value until there is a session.
func ask[T any](v *visit, question func(*node.Session) T) (answer T) {
	if session := v.session.Load(); session != nil {
		return question(session)
	}
	return answer
}

func (v *visit) Steer(in world.Input) {
	if session := v.session.Load(); session != nil {
		session.Steer(in)
	}
}

// transfer is a step of loading. Any of its numbers may be unknown, and zero.
type transfer struct {
	what               string
	done, total, whole int64
}

func (t transfer) String() string {
	if t.total == 0 {
		return t.what
	}
	text := fmt.Sprintf("%s: %s of %s", t.what, terminal.Bytes(t.done), terminal.Bytes(t.total))
	if t.whole > t.total {
		text += fmt.Sprintf(" (world: %s)", terminal.Bytes(t.whole))
	}
	return text
}

func (v *visit) Progress() render.Progress {
	v.mu.Lock()
	defer v.mu.Unlock()
	now := transfer{string(v.joining.Phase), v.joining.Done, v.joining.Total, v.joining.Size}
	if session := v.session.Load(); session != nil {
		switch loading := session.Loading(); {
		case loading.Pending > 0:
			now = transfer{what: "Fetching assets", done: loading.Done, total: loading.Total}
		case session.Snapshot() == nil:
			now = transfer{what: "Starting"}
		default:
			now = transfer{}
		}
	}
	if now != v.shown {
		v.shown, v.label = now, now.String()
	}
	return render.Progress{Label: v.label, Done: float64(now.done) / float64(max(now.total, 1))}
}

// watch shows the progress on a terminal until the function that it returns is called.
func (v *visit) watch(out *terminal.Output) (stop func()) {
	return out.Watch(func() (string, float64) {
		p := v.Progress()
		return p.Label, p.Done
	})
}
