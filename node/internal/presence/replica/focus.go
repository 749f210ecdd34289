package replica

import (
	"time"

	"paranode/node/internal/presence/ration"
	"paranode/node/internal/presence/replica/reckon"
	"paranode/node/internal/presence/replica/wire"
)

const (
	// focusUnit is the millimetres in which a focus is sent.
	focusUnit = 250
	// A peer is told when its idea of the focus is off by focusError metres, or of
	// the eye by eyeError.
	focusError, eyeError = 1.0, 2.0
	// Another player may be off by focusPart of the way to it, since sight is mutual:
	// whichever of the two sees the other shows its avatar, and so gives its focus.
	// It is told sooner of a step round a wall, or of a halt of restTime.
	focusPart, restTime = 0.5, time.Second
	// That is no more often than focusGap, unless it is off by focusLeap times as much.
	focusGap, focusLeap = 500 * time.Millisecond, 8
	// wallTicks is how often it looks for that wall.
	wallTicks = 10
	// maxEye is how far from the focus an eye is believed to be.
	maxEye = 1000
)

// toldFocus is this player's focus as a peer has it.
type toldFocus struct {
	position, eye vec // the eye is an offset
	follows, sent bool
	// walled says that a wall has come between that and the truth.
	walled bool
	at     time.Duration
}

// SetFocus says where a player is, with or without an avatar. A hosted group has
// no focus: it is interested in all that players own, and all that hosts make.
func (t *Table) SetFocus(focus Focus) {
	focus = Focus{reckon.Clamp(focus.Position, reckon.MaxCoordinate), reckon.Clamp(focus.Eye, reckon.MaxCoordinate)}
	if focus.Position != t.focus.Position {
		t.focusMovedAt = t.now
	}
	t.focus, t.focused = focus, true
}

// focusFor is what a peer should have. One that holds the avatar works it out.
func (t *Table) focusFor(l *link) toldFocus {
	focus, avatar := t.focus, t.avatar
	if !t.focused && avatar != nil {
		focus = Focus{avatar.motion.Position, avatar.motion.Position.Add(vec{0, headHeight, 0})}
	}
	v := l.views[avatar]
	return toldFocus{
		position: focus.Position, eye: reckon.Clamp(focus.Eye.Sub(focus.Position), maxEye), sent: true, at: t.now,
		follows: v != nil && v.shown && reckon.Distance(avatar.motion.Position, focus.Position) < focusError,
	}
}

// focusWrong is how far off a peer is, where 1 is as far as it may be.
func (t *Table) focusWrong(l *link, truth toldFocus) float64 {
	if !l.told.sent {
		return focusLeap + 1
	}
	slack := 0.0
	resting := t.now-t.focusMovedAt >= restTime && t.now-l.told.at >= heartbeat
	if l.focused && !resting && !l.told.walled && !t.cfg.Lockstep {
		slack = min(focusPart*reckon.Distance(l.focus.Position, truth.position), (stretch-1)*t.rules.Range)
	}
	wrong := 0.0
	if !t.rules.NoWalls {
		wrong = reckon.Distance(truth.eye, l.told.eye) / max(eyeError, 2*slack)
	}
	switch {
	case truth.follows && l.told.follows:
		return wrong
	case l.told.follows && l.views[t.avatar] != nil:
		return focusLeap + 1 // the focus has left an avatar that the peer still follows
	}
	return max(wrong, reckon.Distance(truth.position, l.told.position)/max(focusError, slack))
}

func (t *Table) focusDue(l *link) bool {
	return !t.cfg.Self.Hosted() && t.focusWrong(l, t.focusFor(l)) > 1
}

func (t *Table) tellFocus(l *link) {
	if t.cfg.Self.Hosted() {
		return
	}
	truth := t.focusFor(l)
	if truth.follows && l.told.follows {
		l.told.position = truth.position
	}
	if t.tick%wallTicks == 0 && l.focused && !l.told.walled && t.cfg.Terrain != nil && !t.rules.NoWalls &&
		reckon.Distance(l.told.position, truth.position) > eyeError {
		head := vec{0, headHeight, 0}
		l.told.walled = !t.clear(l.told.position.Add(head), truth.position.Add(head))
	}
	gap := focusGap
	if !l.peer.Hosted() && t.short() {
		gap = heartbeat
	}
	wrong := t.focusWrong(l, truth)
	if (wrong > focusLeap || wrong > 1 && t.now-l.told.at >= gap) && (!l.told.sent || t.roomOn(l) > 0) {
		l.urgent = true
	}
}

// rideFocus adds the focus to a message that is going, if it is nearly due.
func (t *Table) rideFocus(l *link) {
	if t.cfg.Self.Hosted() {
		return
	}
	if truth := t.focusFor(l); truth.follows != l.told.follows || t.focusWrong(l, truth) > 0.5 {
		l.told = truth
		l.post(recFocus, t.scratch().Bool(truth.follows).Point(truth.position, focusUnit).Point(truth.eye, focusUnit))
	}
}

func (t *Table) hearFocus(l *link, r *wire.Reader) {
	follows, position, eye := r.Bool(), reckon.Clamp(r.Point(focusUnit), reckon.MaxCoordinate), r.Point(focusUnit)
	if r.Err == nil && !l.peer.Hosted() {
		l.follows = follows
		if avatar := l.avatar(); follows && avatar != nil {
			position = avatar.motion.Position
		}
		t.refocus(l, position, reckon.Clamp(eye, maxEye))
		// The peer may have come into sight already, and a player has little to review.
		l.rings[0].forced = l.rings[0].forced || !t.cfg.Self.Hosted() && len(t.borrowed) <= maxFresh
	}
}

func (t *Table) refocus(l *link, position, eye vec) {
	if !l.focused || reckon.Distance(position, l.focus.Position) > t.rules.Detail/2 {
		if !l.focused || t.cfg.Lockstep || l.leaps.Take(ration.Of(1, 4), t.now, 1) {
			l.resurvey()
			l.toldCrowds.at, l.reviewAt = 0, 0
			t.warden.stale = true
		}
	}
	if position != l.focus.Position {
		t.warden.moved = true
	}
	l.focus, l.focused = Focus{position, position.Add(eye)}, true
}

// followFoci moves those that go with an avatar.
func (t *Table) followFoci() {
	for _, l := range t.order {
		if !l.follows {
			continue
		}
		if avatar := l.avatar(); avatar != nil && avatar.motion.Position != l.focus.Position {
			t.refocus(l, avatar.motion.Position, l.focus.Eye.Sub(l.focus.Position))
		}
	}
}
