// Package dialog is a player's conversation with its node: the commands that it types,
// and the lines that it is shown. It works on the stage of whichever world the player
// is in, and knows nothing of the network or of how the player gets from one to the next.
package dialog

import (
	"fmt"
	"sync"
	"sync/atomic"

	"paranode/node/internal/home"
	"paranode/node/internal/phrase"
	"paranode/node/internal/presence/commons"
	"paranode/node/internal/stage"
)

// Journey is the player's way through worlds. No method but Do waits for a world.
type Journey interface {
	// Do runs work on the goroutine of the player's world, and waits for it. It reports
	// false if that has stopped.
	Do(work func(*stage.Stage)) bool
	// Title is that world's, and Running says that it has had its first tick.
	Title() string
	Running() bool

	// Travel, Back and Confirm start trips. Travelling holds from when one is asked for,
	// by them or by the world, until it has been made, has failed or has been refused.
	Travel(link string) error
	Back() error
	Confirm(yes bool) bool
	Travelling() bool
	// CallOff gives up a trip, unless the player was turned out, and reports whether there was one.
	CallOff() bool
	// Acted notes that the player has walked or used something of its own will.
	Acted()

	Done() <-chan struct{}
}

// Config describes a Dialog.
type Config struct {
	// Self is the player's peer ID.
	Self string
	// Home keeps who is muted. Saved is given each new list, to pass to SetIgnored.
	Home  *home.Home
	Saved func([]home.Ignored)
	// Show, Describe and Quit are as in node.TalkOptions.
	Show     func(Line)
	Describe bool
	Quit     func()
	Prompt   Prompt
	// Folder gives that of the world that the player is in, or "" unless the player is its author.
	Folder func() string
}

// Dialog is safe for concurrent use.
type Dialog struct {
	cfg     Config
	journey Journey
	ignored atomic.Pointer[[]home.Ignored]
	// echoes counts the player's own lines.
	echoes atomic.Int64
	// attendant runs the commands.
	attendant attendant

	mu   sync.Mutex
	door door
	// correspondent last whispered or told something to the player.
	correspondent Player
}

// New gives a dialog that hears and informs at once, and obeys once Attend runs.
func New(journey Journey, cfg Config) (*Dialog, error) {
	ignored, err := cfg.Home.Ignored()
	if err != nil {
		return nil, fmt.Errorf("cannot tell who is muted: %w", err)
	}
	d := &Dialog{cfg: cfg, journey: journey, attendant: attendant{wake: make(chan struct{}, 1)}}
	d.SetIgnored(ignored)
	return d, nil
}

// Hear takes a line that has reached the player, on the group's goroutine, and
// reports whether it is shown or the player ignores its speaker.
func (d *Dialog) Hear(heard commons.Line) bool {
	if heard.Notice {
		d.show(ErrorLine, heard.Text)
		return true
	}
	kind, known := mannerKinds[heard.Manner]
	line := Line{Kind: kind, From: asPlayer(heard.From), To: asPlayer(heard.To), Text: phrase.Plain(heard.Text)}
	if speaker, ignored := d.ignoring(line.From.Peer); !known || ignored && (speaker.Blocked || !kind.private()) {
		return false
	}
	d.mu.Lock()
	defer d.mu.Unlock()
	if other := line.From.Peer; other == d.cfg.Self {
		d.echoes.Add(1)
	} else if other != "" {
		if kind.private() {
			d.correspondent = line.From
		}
		// The first words may come before the attendant has seen the speaker join.
		d.deliver(d.door.admit(line.From)...)
	}
	d.deliver(line)
	return true
}

// Inform shows news of the journey, with nothing between its lines.
func (d *Dialog) Inform(lines ...string) { d.show(InfoLine, lines...) }

// Warn shows why the player is not where it meant to be.
func (d *Dialog) Warn(text string) { d.show(ErrorLine, text) }

// show keeps the texts together.
func (d *Dialog) show(kind Kind, texts ...string) {
	d.mu.Lock()
	defer d.mu.Unlock()
	for _, text := range texts {
		d.deliver(Line{Kind: kind, Text: phrase.Plain(text)})
	}
}

// deliver needs the lock.
func (d *Dialog) deliver(lines ...Line) {
	for _, line := range lines {
		if d.cfg.Show != nil {
			d.cfg.Show(line)
		}
	}
}
