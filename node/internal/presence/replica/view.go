package replica

import (
	"slices"
	"time"

	"paranode/node/internal/presence/replica/reckon"
	"paranode/node/internal/presence/replica/wire"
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
	// What is just out of sight is worth a message of its own only at unseenError.
	unseenError = 2.5
	// lookAhead is the seconds after which the error is judged too: an update takes
	// about that long to arrive, so a sharp turn is sent before it shows.
	lookAhead = 0.15
	// An update that has come this part of the way to being due rides with others.
	nearlyDue = 0.7
	// stillTime without a move is rest.
	stillTime = 40 * time.Millisecond
	// turnGap spaces the updates that a character's facing alone calls for.
	turnGap = 200 * time.Millisecond
)

// needs are what a peer has yet to be told of an entity.
type needs uint8

const (
	needMotion needs = 1 << iota
	needForm
	needFields
	needOwner
	needLease
	// likeMotion is sent only if a message is going anyway.
	likeMotion
)

// view is one entity as one peer has it.
type view struct {
	entity *entity
	link   *link
	// inEntity and inLink are its places in their lists.
	inEntity, inLink int
	handle           uint64
	// shown says that the peer has been told of it, and ended that it is to be forgotten.
	shown, ended, listed, leapt bool
	needs                       needs
	fields                      []change
	// base is the last motion on the link. The peer predicts by course, from sentAt;
	// the two differ if that was reflected.
	base      wire.State
	course    reckon.Course
	reflected bool

	sentAt, dueAt, reformAt time.Duration
	// sight is how well the peer saw it at seenAt.
	sight  sight
	seenAt time.Duration
	// passedAt is the last tick whose upload did not reach it.
	passedAt int64
}

// change is a field that a peer has the wrong value of. known says that it has one.
type change struct {
	name  string
	known bool
}

// show has a peer hold an entity, if it does not already.
func (t *Table) show(l *link, e *entity) *view {
	v := l.views[e]
	if v == nil {
		v = &view{entity: e, link: l, inEntity: len(e.views), inLink: len(l.viewList), sight: plain, seenAt: t.now}
		l.views[e], l.viewList, e.views = v, append(l.viewList, v), append(e.views, v)
		t.want(v, needMotion)
	}
	return v
}

func (t *Table) hide(v *view) {
	e, l := v.entity, v.link
	last := e.views[len(e.views)-1]
	e.views[v.inEntity], last.inEntity = last, v.inEntity
	e.views = slices.Delete(e.views, len(e.views)-1, len(e.views))
	last = l.viewList[len(l.viewList)-1]
	l.viewList[v.inLink], last.inLink = last, v.inLink
	l.viewList = slices.Delete(l.viewList, len(l.viewList)-1, len(l.viewList))
	delete(l.views, e)
	if v.ended = true; v.shown {
		l.hides = append(l.hides, v.handle)
		l.urgent = l.urgent || v.sight != hidden || e.cell == nil
	}
}

func (t *Table) want(v *view, more needs) {
	if v.needs&^likeMotion == 0 {
		v.dueAt = t.now
	}
	if v.needs |= more; !v.listed {
		v.listed, v.link.due = true, append(v.link.due, v)
	}
}

// offer starts telling others of an entity.
func (t *Table) offer(e *entity) {
	e.watch.Start(e.motion)
	t.interest.place(e, t.tick)
	t.interest.fresh = append(t.interest.fresh, e)
	t.stir(e)
	for _, l := range t.order {
		if l.peer.Hosted() {
			t.show(l, e)
		}
	}
}

func (t *Table) withdraw(e *entity) {
	t.interest.remove(e, t.tick)
	for len(e.views) > 0 {
		t.hide(e.views[len(e.views)-1])
	}
}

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
	if v.sight != plain && off < unseenError {
		wrong = min(wrong, 1)
	}
	switch {
	case wrong > 1 || v.leapt || age >= heartbeat && !t.cfg.Lockstep:
		t.want(v, needMotion)
	case wrong > nearlyDue || age >= heartbeat-time.Second:
		t.want(v, likeMotion)
	}
}
