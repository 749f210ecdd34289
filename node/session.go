package node

import (
	"context"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"paranode/node/internal/dialog"
	"paranode/node/internal/editor"
	"paranode/node/internal/pause"
	"paranode/npl"
	"paranode/world"
	"paranode/world/ui"
)

// Session is one player's journey through worlds. Its methods are about the world
// that the player is in. It is safe for concurrent use.
type Session struct {
	node  *Node
	nick  string
	sight float64
	print func(string)
	// ctx ends with the session, and work is what Close then waits for.
	ctx  context.Context
	stop context.CancelFunc
	work sync.WaitGroup

	notice atomic.Pointer[notice]
	dialog *dialog.Dialog
	// editor is nil but for the world's owner.
	editor *editor.Editor
	folder string
	view   view
	poked  chan struct{}
	journey

	// mu is never held while waiting for a world.
	mu      sync.Mutex
	current *leg
	// held and display are what a world that the player enters must be told.
	held    world.Input
	display ui.Display
	history []stop
	// ordered is a trip that the player has asked for, and that has yet to begin.
	ordered  *trip
	question *question
	// calledOff asks conduct to give up its trip, and delay says that one is slow.
	calledOff bool
	delay     string
	// underway says that conduct has a trip in hand, or a wish for one.
	underway bool
	haste    haste
	err      error
}

type notice struct {
	text string
	at   time.Time
}

func (n *Node) newSession(options PlayOptions) *Session {
	s := &Session{node: n, nick: options.Nick, sight: options.Sight, print: oneAtATime(options.Print), display: options.Display, poked: make(chan struct{}, 1)}
	if s.ctx, s.stop = context.WithCancel(n.ctx); options.Edit != "" {
		s.editor, s.folder = editor.New(options.Edit), options.Edit
	}
	s.legs, s.prefetcher.recent = map[string]*leg{}, map[string]*prefetch{}
	return s
}

// setOut starts the first world. A player who is bound for a beacon looks on until
// that is known.
func (s *Session) setOut(found *playable, at string) error {
	s.first = found.edition.ID
	l := s.newLeg(s.first)
	l.inhabited.Store(true)
	// Whoever hears from the world first waits here until there is one to be in.
	s.mu.Lock()
	s.current = l
	err := s.start(l, found, at != "", s.display, maxScriptBytes)
	s.mu.Unlock()
	if close(l.started); err != nil {
		return err
	}
	if at != "" {
		s.trip = &trip{cause: byForce, link: npl.Link{Namespace: l.id, At: at}, to: l}
	} else {
		s.view.begin(l)
		s.mirrorOnce(l)
	}
	s.work.Go(func() { s.outlive(l) })
	s.work.Go(s.conduct)
	return nil
}

// here is the world that the player is in.
func (s *Session) here() *leg {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.current
}

// Title is the name in the world's manifest, which is the publisher's text. Without one
// it is the folder's name in the publisher's home, and the world's ID in any other.
func (s *Session) Title() string { return s.here().title() }

// World is the name or the release that the player is in.
func (s *Session) World() string { return s.here().id }

// Snapshot is the scene at the last tick with those beside it, or nil before the first.
// Its ticks go on from one world to the next.
func (s *Session) Snapshot() *world.Snapshot { return s.view.snapshot() }

// Steer adds to the player's input for the next tick.
func (s *Session) Steer(input world.Input) {
	s.mu.Lock()
	defer s.mu.Unlock()
	// A key that stays down does not show that the player has had a say.
	if last := s.held; input.Forward != last.Forward || input.Right != last.Right || input.Up != last.Up || len(input.Clicks) > 0 ||
		slices.ContainsFunc(input.Devices.Strokes, func(stroke ui.Stroke) bool { return stroke.Kind == ui.Press }) {
		s.haste.forgive()
	}
	if input.Devices.Display != (ui.Display{}) {
		s.display = input.Devices.Display
	}
	s.current.player.Steer(input)
	input.Take()
	s.held = input
}

// walking reports whether the player holds a key that moves it.
func (s *Session) walking() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.held.Forward != 0 || s.held.Right != 0
}

func (s *Session) currentDisplay() ui.Display {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.display
}

// Notice is a portal's question, word of a slow trip or recent errors, one to a line, to show
// the player, or "".
func (s *Session) Notice() string {
	s.mu.Lock()
	q, delay := s.openQuestion(), s.delay
	s.mu.Unlock()
	if q != nil {
		return q.text
	}
	if delay != "" {
		return delay
	}
	faults := s.recentFaults()
	if last := s.notice.Load(); last != nil && time.Since(last.at) < noticeTime {
		return strings.TrimSuffix(last.text+"\n"+faults, "\n")
	}
	return faults
}

func (s *Session) notify(text string) { s.notice.Store(&notice{text, time.Now()}) }

// warn tells the player why it is not where it meant to be.
func (s *Session) warn(text string) {
	s.notify(text)
	s.dialog.Warn(text)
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
	t := s.node.transport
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
	gallery := s.here().scope.gallery
	pending, bytes := gallery.Pending(), gallery.Downloaded()
	return Loading{pending, bytes.Done, bytes.Total}
}

// Loaded waits for a snapshot that has the tiles in sight and all the assets
// asked for so far. If ctx ends first it gives the latest, which may be nil.
func (s *Session) Loaded(ctx context.Context) *world.Snapshot {
	var complete *world.Snapshot
	for {
		latest := s.Snapshot()
		switch {
		case latest == nil || latest.Filling || s.here().busy() || s.view.busy():
			complete = nil
		case complete == nil:
			complete = latest
		case latest.Tick > complete.Tick+1: // the one after it may have been under way
			return latest
		}
		if !pause.For(ctx, world.Tick/2) || s.ctx.Err() != nil {
			return latest
		}
	}
}

// Close leaves the world, after a moment to deliver the last mail. It can be
// called twice.
func (s *Session) Close() {
	s.stop()
	s.work.Wait()
}
