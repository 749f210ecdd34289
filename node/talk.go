package node

import (
	"paranode/node/internal/dialog"
	"paranode/node/internal/home"
	"paranode/node/internal/stage"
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

// Command runs a line that the player has typed, such as "say hello" or "/go north".
// It returns at once, and commands start in the order given. The answer, or why it
// failed, goes to TalkOptions.Show. The channel is closed when the command has
// finished: when words have gone out, or a walk or a journey has ended.
func (s *Session) Command(line string) <-chan struct{} { return s.dialog.Command(line) }

// openDialog is called before the session's first world starts.
func (s *Session) openDialog(options TalkOptions) (err error) {
	n := s.node
	cfg := dialog.Config{Self: n.ID(), Home: n.home, Saved: n.shareIgnored, Describe: options.Describe, Quit: options.Quit, Prompt: prompted{s}, Folder: s.authorsFolder}
	if options.Show != nil {
		cfg.Show = func(l dialog.Line) { options.Show(Line{LineKind(l.Kind), Player(l.From), Player(l.To), l.Text}) }
	}
	s.dialog, err = dialog.New(commanded{s}, cfg)
	return err
}

// authorsFolder is "" outside the world that the player is developing.
func (s *Session) authorsFolder() string {
	if s.World() != s.first {
		return ""
	}
	return s.folder
}

func (n *Node) shareIgnored(list []home.Ignored) {
	n.mu.Lock()
	defer n.mu.Unlock()
	for _, s := range n.sessions {
		s.dialog.SetIgnored(list)
	}
}

// commanded is a session with the methods that only its dialog may call.
type commanded struct{ *Session }

func (c commanded) Running() bool { return c.here().running() }

func (c commanded) Do(work func(*stage.Stage)) bool {
	for {
		l := c.here()
		if done := l.player.Do(work); done || l == c.here() {
			return done
		}
	}
}

func (c commanded) Travelling() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.ordered != nil || c.underway || c.current.urging()
}

func (c commanded) CallOff() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	pending := c.ordered != nil || c.underway
	c.ordered, c.calledOff = nil, true
	c.poke()
	return pending
}

func (c commanded) Acted() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.haste.forgive()
}
