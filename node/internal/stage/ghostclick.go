package stage

import (
	"paranode/node/internal/presence/replica"
	"paranode/world"
)

// makerHearsClicks reports whether the hosted group that made a thing has an onclick for it.
func (t *thing) makerHearsClicks() bool {
	e := t.shared()
	return e.global() && e.foreign && e.id.Maker.Hosted() && e.essence.Clicks
}

// passClick sends the player's click on to the thing's maker, if that listens.
func (s *Stage) passClick(t *thing, click world.Event) {
	if t.makerHearsClicks() {
		s.member.Entities.Click(t.shared().id, click.Point.Sub(t.object.Position()))
	}
}

// takeClick runs the script's handler. The behaviour has heard of it on the player's node.
func (s *Stage) takeClick(t *thing, click replica.Event) {
	if avatar := s.avatarOf(click.By); avatar != nil {
		s.tellHandler(t, world.Event{
			Kind: world.Click, Object: t.object.ID(), Other: avatar.object.ID(), Point: t.object.Position().Add(click.Offset),
		})
	}
}
