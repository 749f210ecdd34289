package world

import (
	"slices"

	"paranode/world/internal/geom"
)

const touchEvents = 1<<Collision | 1<<Separation

// minded reports whether either of two objects listens for their touching.
func (o *Object) minded(other *Object) bool { return (o.listens|other.listens)&touchEvents != 0 }

func (o *Object) touching() []*Object {
	if senses := o.has().senses; senses != nil {
		return senses.touching
	}
	return nil
}

// feel ends the touches that a character has left, starts those that it is in, and
// notes whether it overlaps another.
func (a *actor) feel() {
	o := a.o
	for i := len(o.touching()) - 1; i >= 0; i-- {
		if other := o.touching()[i]; !o.minded(other) || !o.meets(other, o.position, partGap) {
			o.part(other)
		}
	}
	reach := o.area().Grown(touchGap)
	fixtures := a.fixturesIn(reach)
	o.scene.work += int64(len(fixtures) + len(a.near))
	for i := range fixtures {
		if fixtures[i].area.Overlaps(reach) {
			o.brush(fixtures[i].o, o.position)
		}
	}
	for _, other := range a.near {
		if !o.abreast(other, touchGap) {
			continue
		}
		if o.brush(other, o.position); o.ghost() {
			// It cannot give way, so the other must.
			if other.free() && !other.is(resigned) && other.overlap(o) > 0 {
				other.wake()
			}
		} else if !o.is(resigned) && o.overlap(other) > 0 {
			a.jostled = max(a.jostled, 1)
		}
	}
}

// brush starts a touch if the character met something on its way from a point.
func (o *Object) brush(other *Object, from geom.Vec3) {
	if o.minded(other) && !slices.Contains(o.touching(), other) && o.meets(other, from, touchGap) {
		o.touch(other)
	}
}

// meets reports whether a character came within margin of another object on its
// way straight from a point.
func (o *Object) meets(other *Object, from geom.Vec3, margin float64) bool {
	s := o.scene
	s.work += testWork
	switch {
	case !other.is(entered) || other.Root() == o.Root() || other.awaited():
		return false
	case other.kind == Character && from == o.position:
		return o.gapTo(other, margin) < margin
	case other.kind != Character && !other.fixture():
		return false
	}
	body, origin, shape := o.mover(), o.position.Flat(), other.shape()
	start, end := from.Sub(origin.At(0)), geom.Vec3{Y: o.position.Y}
	area := geom.Spanning(start.Flat(), geom.Vec2{}).Grown(body.Radius + margin)
	s.probe.Reset(body, &s.land.field, origin, area.Between(min(start.Y, end.Y)-margin, max(start.Y, end.Y)+body.Height+margin))
	s.probe.Add(&shape, 0)
	return s.probe.Touches(start, end, margin)
}

// touch starts one between a character and another object, unless there is one.
func (o *Object) touch(other *Object) {
	mutual := other.kind == Character
	if !o.minded(other) || slices.Contains(o.touching(), other) ||
		len(o.touching()) == maxTouching || mutual && len(other.touching()) == maxTouching {
		return
	}
	if o.list(other); slices.Contains(other.touching(), o) {
		return // it began before this one was a character
	} else if mutual {
		other.list(o)
	}
	o.tell(Collision, other)
	other.tell(Collision, o)
}

func (o *Object) list(other *Object) {
	senses := o.senses()
	senses.touching = append(o.scene.spareLists.fit(senses.touching, len(senses.touching)+1), other)
	o.tidy()
}

func (o *Object) part(other *Object) {
	o.unlist(other)
	other.unlist(o)
	o.tell(Separation, other)
	other.tell(Separation, o)
}

func (o *Object) unlist(other *Object) {
	if at := slices.Index(o.touching(), other); at >= 0 {
		rest := slices.Delete(o.touching(), at, at+1)
		o.more.senses.touching = o.scene.spareLists.fit(rest, len(rest))
		o.tidy()
	}
}

func (o *Object) forgetTouches() {
	for len(o.touching()) > 0 {
		o.part(o.touching()[0])
	}
}

// brushPast starts the touches of a move that has just brought the character
// from a point: with what stopped it, and with the triggers that it crossed.
func (a *actor) brushPast(from geom.Vec3) {
	o, s := a.o, a.o.scene
	for _, owner := range s.space.Struck {
		if other := s.owners[owner]; other.kind == Character {
			a.bumped = other
		}
		o.touch(s.owners[owner])
	}
	s.space.Struck = s.space.Struck[:0]
	if a.fast() || !o.creptFrom(from) {
		a.sweep(from)
	}
}

// creptFrom reports whether a character's move from a point was so short that the
// next feel finds whatever it met.
func (o *Object) creptFrom(from geom.Vec3) bool {
	way := o.position.Sub(from)
	return way.Flat().Len() < o.radius() && max(way.Y, -way.Y) < o.height()
}

// sweep starts the touches with what the character has passed through since it was
// at a point, which for a ghost may be anything.
func (a *actor) sweep(from geom.Vec3) {
	o, s := a.o, a.o.scene
	swept := geom.Spanning(from.Flat(), o.position.Flat()).Grown(o.radius() + touchGap)
	for _, f := range a.fixturesIn(swept) {
		if (f.o.is(trigger) || o.ghost()) && f.area.Overlaps(swept) {
			o.sweepPast(f.o, from)
		}
	}
	others := s.search(s.characters, swept, maxPerceived)
	slices.SortFunc(others, byID)
	for _, other := range others {
		if !o.bumps(other) || o.ghost() {
			o.sweepPast(other, from)
		}
	}
}

// sweepPast is brush for a character and those that it carries.
func (o *Object) sweepPast(other *Object, from geom.Vec3) {
	if o.scene.work++; o.kind == Character {
		o.brush(other, from)
	}
	for _, rider := range o.riders() {
		rider.sweepPast(other, rider.position.Add(from.Sub(o.position)))
	}
}
