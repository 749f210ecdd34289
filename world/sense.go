package world

import (
	"math"
	"slices"

	"paranode/world/internal/geom"
	"paranode/world/internal/quadtree"
)

// senses is what an object knows of those round it. It outlasts the actor, so
// that waking does not report them again.
type senses struct {
	radius    float64
	perceived []*Object
	// touching is kept by characters, and only for touches that are listened for.
	touching []*Object
	// place is in Scene.sensors, while the object is at rest.
	place quadtree.Place
}

func (s *senses) unused() bool { return s.radius == 0 && len(s.perceived)+len(s.touching) == 0 }

func (s *senses) weigh() int64 {
	if s == nil {
		return 0
	}
	return sizeOf(s) + roomIn(s.perceived) + roomIn(s.touching)
}

func (o *Object) senses() *senses {
	more := o.extras()
	if more.senses == nil {
		more.senses = o.scene.spareSenses.take()
	}
	return more.senses
}

// PerceptiveRadius is zero for an object that perceives nothing.
func (o *Object) PerceptiveRadius() float64 {
	if senses := o.has().senses; senses != nil {
		return senses.radius
	}
	return 0
}

// SetPerceptiveRadius has the object perceive the characters whose positions are
// within a distance of its own.
func (o *Object) SetPerceptiveRadius(radius float64) {
	senses := o.senses()
	o.scene.sensors.Remove(o)
	if senses.radius = radius; radius == 0 {
		for _, other := range senses.perceived {
			o.tell(Lost, other)
		}
		senses.perceived = o.scene.spareLists.fit(senses.perceived[:0], 0)
	}
	o.tidy()
	o.wake()
}

// Perceived lists what the object perceived at the last step, nearest first.
func (o *Object) Perceived() []*Object {
	senses := o.has().senses
	if senses == nil {
		return nil
	}
	return o.scene.nearestFirst(o.position, slices.DeleteFunc(slices.Clone(senses.perceived), (*Object).Deleted))
}

// sense brings the actor's lists up to date.
func (a *actor) sense() {
	o, s := a.o, a.o.scene
	if a.near, a.behind = nil, false; !o.is(entered) {
		return
	}
	centre, sight, reach := o.position.Flat(), o.PerceptiveRadius(), 0.0
	if o.kind == Character {
		reach = o.radius() + lookAhead
	}
	found := s.crowdAround(centre, max(sight, reach), maxFound)
	if a.placed, a.behind = false, sight > 0 && len(s.events) >= maxEvents; sight > 0 && !a.behind {
		o.perceive(found)
	}
	if o.kind == Character {
		if len(found) > maxPerceived {
			found = s.crowdAround(centre, reach, maxPerceived)
		}
		a.findNear(found)
		a.feel()
	}
}

func (o *Object) perceives(other *Object, radius float64) bool {
	way := other.position.Sub(o.position)
	return way.Dot(way) <= geom.Mul(radius, radius)
}

func (o *Object) perceive(found []*Object) {
	senses, s := o.more.senses, o.scene
	s.work += int64(testWork * (len(found) + len(senses.perceived)))
	room, kept := cap(senses.perceived), senses.perceived[:0]
	for _, other := range senses.perceived {
		if other.kind == Character && !other.is(deleted) && o.perceives(other, senses.radius) {
			kept = append(kept, other)
			other.flags |= marked
		} else {
			o.tell(Lost, other)
		}
	}
	clear(senses.perceived[len(kept):])
	old, limit := len(kept), maxPerceived
	if s.full() {
		limit = min(limit, room)
	}
	s.newcomers = s.newcomers[:0]
	for _, other := range found {
		if !other.is(marked) && other != o && old < limit && o.perceives(other, senses.radius) {
			s.newcomers = append(s.newcomers, other)
		}
	}
	if newcomers := s.newcomers; len(newcomers) > 0 {
		if len(newcomers) > limit-old {
			newcomers = s.nearestFirst(o.position, newcomers)[:limit-old]
		}
		kept = append(s.spareLists.fit(kept, old+len(newcomers)), newcomers...)
	}
	slices.SortFunc(kept[old:], byID)
	for _, other := range kept[old:] {
		o.tell(Perceived, other)
	}
	for _, other := range kept {
		other.flags &^= marked
	}
	if senses.perceived = s.spareLists.fit(kept, len(kept)); cap(senses.perceived) != room {
		o.tidy()
	}
}

// watching reports whether something that the object perceives is moving, which
// would only wake it again.
func (o *Object) watching() bool {
	senses := o.has().senses
	return senses != nil && slices.ContainsFunc(senses.perceived, func(other *Object) bool {
		return other.actor() != nil && other.actor().moved
	})
}

func (a *actor) findNear(found []*Object) {
	o, s := a.o, a.o.scene
	first := len(s.neighbour)
	for _, other := range found {
		if other != o && o.abreast(other, lookAhead) {
			s.neighbour = append(s.neighbour, other)
		}
	}
	a.near = s.neighbour[first:]
	s.work += int64(testWork*len(found) + sortWork*len(a.near))
	slices.SortFunc(a.near, byID)
}

// abreast reports whether two characters are within margin, seen from above.
func (o *Object) abreast(other *Object, margin float64) bool {
	way, apart := other.position.Sub(o.position).Flat(), o.radius()+other.radius()+margin
	return way.Dot(way) <= geom.Mul(apart, apart)
}

// gapTo is the room between two characters, negative if they overlap. It is
// infinite if one is more than margin above the other.
func (o *Object) gapTo(other *Object, margin float64) float64 {
	way := other.position.Sub(o.position)
	if way.Y > 0 && way.Y >= o.height()+margin || way.Y < 0 && -way.Y >= other.height()+margin {
		return math.Inf(1)
	}
	return way.Flat().Len() - o.radius() - other.radius()
}
