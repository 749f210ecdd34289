package world

import (
	"cmp"
	"math"
	"slices"

	"paranode/world/internal/geom"
)

// actor is the working state lent to an object while something is happening to it.
type actor struct {
	// o is nil once the object is at rest again.
	o *Object
	// parked says that it only keeps orders that cannot be carried out yet, and
	// listed that it is in Scene.actors.
	parked, listed bool
	journey

	// velocity is over the last tick, and rise its upward speed while in the air.
	velocity geom.Vec3
	rise     float64
	// flung is its level speed in a flight that Launch began.
	flung geom.Vec2
	// standing says that its last move left it on a floor, or wedged.
	standing, jumping bool
	haunt
	wedged int32
	tread  Tread
	// pitch and roll are a flyer's.
	pitch, roll float64

	// unsure says that what it stands on or in may have changed.
	unsure bool
	// refuge is the rest of its way out of a solid.
	refuge geom.Vec3
	// ferried is a move that it has yet to make along with ferry.
	ferried geom.Vec3
	ferry   *Object
	// bearer is the solid that took it along in the tick borneAt.
	bearer  ID
	borneAt uint64
	// jostled counts the ticks for which it has been easing away from characters.
	jostled int32
	// moved says that it did in the last tick, and halted that it waited for
	// terrain, or if meshDue for a mesh, to arrive.
	moved, halted, meshDue bool
	// placed says that a script has moved it, and behind that it has yet to be told
	// of what it perceives.
	placed, behind bool
	// steered says that the keys moved it. Of other characters, bumped stopped it
	// and dodged turned it aside.
	steered        bool
	bumped, dodged *Object
	// squeezing is the ticks for which other walkers do not stop it.
	squeezing int32
	// ghostly is set while it is being pushed, which other characters do not stop.
	ghostly bool

	// While covers, cover holds every fixture that overlaps covered.
	covers  bool
	covered geom.Rect
	cover   []placedFixture
	// near are the characters that it could meet in this tick, by ID. The list is
	// good only during a step.
	near []*Object
}

func (a *actor) weigh() int64 {
	if a == nil {
		return 0
	}
	return sizeOf(a) + roomIn(a.cover) + roomIn(a.orders) + roomIn(a.route)
}

// wake has the next step look at the object, if a step could concern it.
func (o *Object) wake() {
	if o.is(entered) && !o.is(woken) && (o.kind == Character || o.PerceptiveRadius() > 0) {
		o.set(woken, true)
		o.scene.woken = append(o.scene.woken, o)
	}
}

// unsettle wakes the object to look at what it stands on and in.
func (o *Object) unsettle() {
	a := o.actor()
	if a != nil {
		a.unsure, a.covers, a.refuge = true, false, geom.Vec3{}
	}
	if a == nil || a.parked {
		o.wake()
	}
}

// act gives the object's actor, which it is lent now if it has none.
func (o *Object) act() *actor {
	s, a := o.scene, o.actor()
	if a == nil {
		a = s.spareActors.take()
		a.o, o.extras().actor = o, a
	} else if !a.parked {
		return a
	}
	if a.unsure, a.parked = true, false; !a.listed {
		a.listed, s.actors = true, append(s.actors, a)
	}
	if o.more.senses != nil {
		s.sensors.Remove(o)
	}
	o.tidy()
	return a
}

// admit lends actors to the objects that were woken, the longest waiting first.
func (s *Scene) admit() {
	batch := s.woken[:min(len(s.woken), maxWoken)]
	slices.SortFunc(batch, byID) // they were found in an order that depends on where they are
	for _, o := range batch {
		if o.set(woken, false); o.is(entered) {
			o.act()
		}
	}
	s.work += int64((sortWork + moveWork) * len(batch))
	s.woken = shrunk(slices.Delete(s.woken, 0, len(batch)))
}

// busy reports whether the actor has a move to make.
func (a *actor) busy() bool {
	if !a.o.free() {
		return a.o.ghost() && a.o.is(entered) && a.drifting()
	}
	able := a.walking() && (a.o.gait().Speed > 0 || a.orders[0].kind != GoTo)
	return a.unsure || a.ferried != (geom.Vec3{}) || a.jumping || able || a.rise != 0 || a.flung != (geom.Vec2{}) || a.refuge != (geom.Vec3{}) || a.jostled > 0 ||
		a.pitch != 0 || a.roll != 0 || a.tread.Pace > 0 || a.tread.Aloft > 0 ||
		!a.standing && !a.halted && !a.o.gait().Flying
}

// retire puts the object to rest. The scene's list lets the actor go later, unless
// it has to keep the orders of a character with no speed or not yet in the scene.
func (a *actor) retire() {
	o := a.o
	a.cover, a.covers, a.near = o.scene.spareCovers.fit(a.cover[:0], 0), false, nil
	a.velocity, a.moved, a.haunt = geom.Vec3{}, false, haunt{}
	if a.parked = a.walking() && o.seat() == nil && !o.is(deleted); a.parked {
		a.forgetRoute()
	} else {
		a.abandon()
		a.o, o.more.actor = nil, nil
	}
	o.set(seasoned, o.is(entered))
	if radius := o.PerceptiveRadius(); radius > 0 && o.is(entered) {
		o.scene.sensors.Put(o, o.position.Flat(), geom.Vec2{X: radius, Z: radius})
	}
	o.tidy()
}

// dismiss drops the actors that have retired, and puts those from next on first.
func (s *Scene) dismiss(next int) {
	rotate(s.actors, next)
	s.searches = slices.DeleteFunc(s.searches, func(a *actor) bool {
		a.queued = a.seeking
		return !a.queued
	})
	s.actors = shrunk(slices.DeleteFunc(s.actors, func(a *actor) bool {
		if a.o != nil {
			a.listed = !a.parked
			return a.parked
		}
		*a = actor{journey: journey{orders: emptied(a.orders), route: emptied(a.route)}}
		s.spareActors.give(a)
		return true
	}))
}

// regroup orders the actors by where they are, so that each finds its neighbours
// in the processor's cache. It measures from one of them, not from the origin.
func (s *Scene) regroup() {
	if len(s.actors) == 0 {
		s.ranks = nil
		return
	}
	first := s.actors[0].o.position
	for _, a := range s.actors {
		way := a.o.position.Sub(first)
		s.ranks = append(s.ranks, actorRank{math.Floor(way.Z / rowWidth), way.X, a})
	}
	slices.SortFunc(s.ranks, func(a, b actorRank) int {
		if a.row != b.row {
			return cmp.Compare(a.row, b.row)
		} else if a.along != b.along {
			return cmp.Compare(a.along, b.along)
		}
		return byID(a.o, b.o)
	})
	for i, rank := range s.ranks {
		s.actors[i] = rank.actor
	}
	clear(s.ranks)
	s.ranks = shrunk(s.ranks)[:0]
}

type actorRank struct {
	row, along float64
	*actor
}

// rotate moves the first items of a list to its end.
func rotate[T any](list []T, first int) {
	if first > 0 && first < len(list) {
		slices.Reverse(list[:first])
		slices.Reverse(list[first:])
		slices.Reverse(list)
	}
}
