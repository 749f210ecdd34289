package viewer

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"github.com/hajimehoshi/ebiten/v2"

	"paranode/cmd/paranode/internal/terminal"
	"paranode/world"
	"paranode/world/render"
)

// Replay is Run for a recording, between two of its ticks.
func Replay(ctx context.Context, p *Projector, first, last float64, cfg Config) error {
	s := &screening{deck: deck{projector: p, first: first, last: last, tick: first, speed: 1}}
	if err := s.cue(); err != nil {
		return err
	}
	return run(ctx, &s.track, cfg, func(w *window) ebiten.Game {
		s.window = w
		return s
	})
}

// screening is the window with a deck in place of a player's controls.
type screening struct {
	*window
	deck  deck
	track soundtrack
	shown moment
	talk  render.Chat
	// damage is why the last moment could not be read, or "".
	damage string
}

func (s *screening) Update() error {
	s.opened = s.painter.picture != nil
	d := s.poller.poll(time.Since(s.began))
	wishes := s.shortcuts.read(d, false)
	if s.ctx.Err() != nil || wishes.quit {
		return ebiten.Termination
	}
	if !s.opened {
		s.deck.now = d.now // the time that the window takes to open is not played
	}
	if wishes.hint || !s.opened {
		s.hintUntil, wishes.hint = d.now+hintTime, false
	}
	s.grant(wishes, d.now)
	camera, origin := s.shown.camera(), s.shown.to.Origin
	camera.Eye, camera.LookAt = camera.Eye.Add(origin), camera.LookAt.Add(origin)
	s.deck.read(d, s.display, camera)
	if s.damage != "" && s.deck.paused && len(d.buttons) == 0 {
		return nil
	}
	s.damage = ""
	if err := s.cue(); err != nil {
		s.damage, s.deck.paused = "Cannot show this part: "+err.Error(), true
		s.track.latest.Store(&world.Snapshot{})
	}
	if title := s.deck.projector.Recording.TitleAt(s.deck.tick); title != s.title {
		s.title = title
		ebiten.SetWindowTitle(terminal.Clean(title) + " (replay) - " + appName)
	}
	return nil
}

// cue reads the moment that the deck is at.
func (s *screening) cue() error {
	m, talk, err := s.deck.projector.at(s.deck.tick)
	if err != nil {
		return err
	}
	s.shown, s.talk = m, talk
	heard := *m.from
	if heard.Voices = nil; s.deck.audible() {
		// To the mixer, a voice with a new ID is one to be joined where it has got to.
		heard.Voices = slices.Clone(m.from.Voices)
		for i := range heard.Voices {
			heard.Voices[i].ID ^= s.deck.jumps << 40
		}
	}
	s.track.latest.Store(&heard)
	return nil
}

func (s *screening) Draw(screen *ebiten.Image) {
	now := time.Since(s.began)
	n := s.notes(now)
	n.chat, n.caption = s.talk, s.deck.status()
	switch told := s.message.Load(); {
	case s.damage != "":
		n.caption += "\n" + s.damage
	case told != nil && now < told.until:
		n.caption += "\n" + told.text
	case now < s.hintUntil:
		n.caption += "\n" + replayHint
	case s.deck.projector.Bare:
		n.caption = ""
	}
	if s.painter.paint(now, screen.Bounds().Size(), s.shown, n) {
		s.deck.drawBar(s.painter.picture, s.display.Scale)
		screen.WritePixels(s.painter.picture.Pix)
	}
}

// soundtrack is the Game of a replay, which can only be listened to.
type soundtrack struct {
	latest atomic.Pointer[world.Snapshot]
}

func (t *soundtrack) Snapshot() *world.Snapshot { return t.latest.Load() }
func (*soundtrack) Title() string               { return "" }
func (*soundtrack) Steer(world.Input)           {}
func (*soundtrack) Notice() string              { return "" }
func (*soundtrack) Progress() render.Progress   { return render.Progress{} }
func (*soundtrack) Network() Network            { return Network{} }
func (*soundtrack) Command(string)              {}
func (*soundtrack) Heard() []Line               { return nil }
