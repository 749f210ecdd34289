package node

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"paranode/node/internal/pause"
	"paranode/node/internal/runner"
	"paranode/world"
)

// Session is a world being played. It is safe for concurrent use.
type Session struct {
	id, title string
	scope     *scope
	player    *runner.Runner
	notice    atomic.Pointer[notice]
	talk      talk
	closing   sync.Once
}

type notice struct {
	text string
	at   time.Time
}

// Title is the name in the world's manifest, or else its ID. It is the
// publisher's text.
func (s *Session) Title() string { return s.title }

// Snapshot is the scene at the last tick, or nil before the first.
func (s *Session) Snapshot() *world.Snapshot { return s.player.Snapshot() }

// Steer adds to the player's input for the next tick.
func (s *Session) Steer(input world.Input) { s.player.Steer(input) }

// Notice is a recent error, to show the player, or "".
func (s *Session) Notice() string {
	if last := s.notice.Load(); last != nil && time.Since(last.at) < noticeTime {
		return last.text
	}
	return ""
}

// Stats are of the node that a session is on.
type Stats struct {
	// Peers counts those connected.
	Peers int
	// In and Out are bytes a second.
	In, Out float64
}

// Stats is cheap enough for every frame.
func (s *Session) Stats() Stats {
	t := s.scope.node.transport
	in, out := t.Traffic()
	return Stats{Peers: len(t.Host.Network().Peers()), In: in, Out: out}
}

// Loading is how far a session is with the assets asked for so far.
type Loading struct {
	// Pending counts the assets that are on their way.
	Pending int
	// Done and Total are the bytes of the files of those, and of all before them.
	// Total grows as scripts ask for more, and as models name their pictures.
	Done, Total int64
}

// Loading is cheap enough for every frame.
func (s *Session) Loading() Loading {
	pending := s.scope.gallery.Pending()
	bytes := s.scope.gallery.Downloaded()
	return Loading{pending, bytes.Done, bytes.Total}
}

// busy reports whether the scene has yet to start, or waits for tiles or assets.
func (s *Session) busy() bool {
	latest := s.Snapshot()
	return latest == nil || latest.Filling || s.scope.gallery.Pending() > 0
}

// Loaded waits for a snapshot that has the tiles in sight and all the assets
// asked for so far. If ctx ends first it gives the latest, which may be nil.
func (s *Session) Loaded(ctx context.Context) *world.Snapshot {
	var complete *world.Snapshot
	for {
		latest := s.Snapshot()
		switch {
		case latest == nil || latest.Filling || s.busy():
			complete = nil
		case complete == nil:
			complete = latest
		case latest.Tick > complete.Tick+1: // the one after it may have been under way
			return latest
		}
		if !pause.For(ctx, world.Tick/2) || s.scope.ctx.Err() != nil {
			return latest
		}
	}
}

// Close leaves the world, after a moment to deliver the last mail. It can be
// called twice.
func (s *Session) Close() {
	s.closing.Do(func() {
		s.scope.close()
		n := s.scope.node
		n.mu.Lock()
		defer n.mu.Unlock()
		if n.sessions[s.id] == s {
			delete(n.sessions, s.id)
		}
	})
}
