package replica

import (
	"slices"
	"time"

	"paranode/node/internal/presence/replica/reckon"
	"paranode/node/internal/presence/seat"
)

const (
	// Within Detail a prediction may be off by so many metres and radians.
	characterError, thingError = 0.2, 0.1
	characterAngle, thingAngle = 0.3, 0.05
	// Beyond it the error grows with the square of the distance, up to this part of it.
	farError = 0.015
	// relayError is for the maker's word of what a borrower moves.
	relayError = 2.0
	// What is just out of sight is worth a message of its own only at unseenError, or
	// if it or its ghost is coming into view.
	unseenError = 1.5
	// lookAhead is the seconds after which the error is judged too: an update takes
	// about that long to arrive, so a sharp turn is sent before it shows.
	lookAhead = 0.15
	// An update that has come this part of the way to being due rides with others.
	nearlyDue = 0.7
	// A packet costs as much as ten updates, so a link that has just carried one rests
	// for packetGap, unless an error is this many times its threshold: for a walker, a
	// turn of over 135 degrees.
	packetGap, graveError = 30 * time.Millisecond, 6.5
	// stillTime without a move is rest.
	stillTime = 40 * time.Millisecond
	// turnGap spaces the updates that a character's facing alone calls for.
	turnGap = 200 * time.Millisecond
)

func (t *Table) stir(e *entity) {
	if e.moved = true; !e.stirring {
		e.stirring, t.stirring = true, append(t.stirring, e)
	}
}

// watch finds the peers whose predictions have gone wrong. It looks only at what
// moves, and at that once more when it has stopped.
func (t *Table) watch() {
	t.stirring = slices.DeleteFunc(t.stirring, func(e *entity) bool {
		leapt := false
		switch {
		case e.cell == nil:
			e.stirring = false
			return true
		case e.moved:
			leapt = e.watch.See(e.motion, (t.now - e.movedAt).Seconds(), e.form.Character)
			e.moved, e.movedAt = false, t.now
			if t.interest.place(e, t.tick); leapt {
				t.interest.fresh = append(t.interest.fresh, e)
			}
		case t.now-e.movedAt >= stillTime:
			e.watch.Halt()
			e.stirring = false
		default:
			return false
		}
		if len(e.views) == 0 {
			return !e.stirring
		}
		t.findFloor(e)
		ahead := e.watch.Course.After(lookAhead).Position
		for _, v := range e.views {
			if v.leapt = v.leapt || leapt; v.shown && v.needs&needMotion == 0 {
				t.judge(v, ahead)
			}
		}
		return !e.stirring
	})
}

// distance is how far an entity is from a peer's interest. All is near to a host.
func (v *view) distance() float64 {
	if v.link.peer.Hosted() {
		return 0
	}
	return max(reckon.Distance(v.entity.motion.Position, v.link.focus.Position)-v.entity.form.Radius, 0)
}

// judge compares a peer's prediction with where an entity is, and will soon be.
func (t *Table) judge(v *view, ahead vec) {
	e, truth := v.entity, &v.entity.watch.Course
	if v.needs &^= likeMotion; !e.owned && seat.Player(e.borrower) == v.link.peer {
		return
	}
	if !e.stirring {
		if v.reflected || !v.base.Holds(truth.Motion) {
			t.want(v, needMotion)
		}
		return
	}
	length, angle := thingError, thingAngle
	if e.form.Character {
		length, angle = characterError, characterAngle
	}
	if d := v.distance(); d > t.rules.Detail {
		far := d / t.rules.Detail
		length, angle = max(length, min(length*far*far, farError*d)), min(angle*far, 1)
	}
	if !e.owned {
		length, angle = max(length, relayError), 1
	}
	age := t.now - v.sentAt
	guess := v.course.After(age.Seconds())
	later := v.course.After(age.Seconds() + lookAhead).Position
	off := reckon.Distance(truth.Position, guess.Position)
	wrong := max(off, reckon.Distance(ahead, later)) / length
	if !e.form.Character || age >= turnGap && !e.watch.Veering {
		wrong = max(wrong, reckon.Angle(guess.Rotation, truth.Rotation)/angle)
	}
	if wrong > 1 && (v.sight == hidden || v.sight == imminent && off < unseenError) && !t.exposed(v, later) && !t.exposed(v, ahead) {
		wrong = 1
	}
	switch {
	case wrong > 1 || v.leapt || age >= heartbeat && !t.cfg.Lockstep:
		v.mild = !v.leapt && reckon.Distance(ahead, later) <= graveError*length
		t.want(v, needMotion)
	case wrong > nearlyDue || age >= heartbeat-time.Second:
		t.want(v, likeMotion)
	}
}
