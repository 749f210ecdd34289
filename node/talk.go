package node

import (
	"fmt"
	"sync"
	"sync/atomic"

	"paranode/node/internal/home"
	"paranode/node/internal/phrase"
	"paranode/node/internal/presence/commons"
)

// TalkOptions say how a session talks with its player.
type TalkOptions struct {
	// Show takes each line for the player, one call at a time. The world waits for it,
	// so it may give a Command but must not wait for the session.
	Show func(Line)
	// Describe has each world described on arrival, as by the command look.
	Describe bool
	// Quit is called by the command quit, on the same terms as Show. If it is nil
	// there is no such command.
	Quit func()
}

// talk is a session's conversation with its player.
type talk struct {
	TalkOptions
	node    *Node
	ignored atomic.Pointer[[]home.Ignored]
	// echoes counts the player's own lines, and tidings what inform has shown.
	echoes, tidings atomic.Int64
	// attendant runs the commands.
	attendant attendant

	mu   sync.Mutex
	door door
	// correspondent last whispered or told something to the player.
	correspondent Player
}

// startTalk is called before the session's first world starts.
func (s *Session) startTalk(options TalkOptions) error {
	t := &s.talk
	t.TalkOptions, t.node = options, s.node
	ignored, err := t.node.home.Ignored()
	if err != nil {
		return fmt.Errorf("cannot tell who is muted: %w", err)
	}
	t.ignored.Store(&ignored)
	t.attendant.wake = make(chan struct{}, 1)
	s.work.Go(s.attend)
	return nil
}

// hear takes a line that has reached the player, on the group's goroutine, and
// reports whether it is shown or the player ignores its speaker.
func (s *Session) hear(heard commons.Line) bool {
	t := &s.talk
	if heard.Notice {
		t.show(ErrorLine, heard.Text)
		return true
	}
	kind, known := mannerKinds[heard.Manner]
	line := Line{Kind: kind, From: asPlayer(heard.From), To: asPlayer(heard.To), Text: phrase.Plain(heard.Text)}
	if speaker, ignored := t.ignoring(line.From.Peer); !known || ignored && (speaker.Blocked || !kind.private()) {
		return false
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	if other := line.From.Peer; other == t.node.ID() {
		t.echoes.Add(1)
	} else if other != "" {
		if kind.private() {
			t.correspondent = line.From
		}
		// The first words may come before the attendant has seen the speaker join.
		t.deliver(t.door.admit(line.From)...)
	}
	t.deliver(line)
	return true
}

// inform shows the player news of its journey. Any goroutine may call it.
func (s *Session) inform(text string) {
	s.talk.show(InfoLine, text)
	s.talk.tidings.Add(1)
}

// show keeps the texts together.
func (t *talk) show(kind LineKind, texts ...string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, text := range texts {
		t.deliver(Line{Kind: kind, Text: phrase.Plain(text)})
	}
}

// deliver needs the lock.
func (t *talk) deliver(lines ...Line) {
	for _, line := range lines {
		if t.Show != nil {
			t.Show(line)
		}
	}
}
