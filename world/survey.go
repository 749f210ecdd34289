package world

import (
	"slices"

	"paranode/world/internal/collide"
	"paranode/world/internal/geom"
)

// placedFixture is a solid or a trigger, and the area that it covers.
type placedFixture struct {
	o    *Object
	area geom.Rect
}

// fixturesIn lists those that overlap an area, by ID, until the next call.
// There is one more than collide.MaxPieces if there are too many.
func (s *Scene) fixturesIn(area geom.Rect) []placedFixture {
	found := s.search(s.fixtures, area, collide.MaxPieces)
	s.work += int64((sortWork + moveWork) * len(found))
	slices.SortFunc(found, byID)
	s.fixturesFound = s.fixturesFound[:0]
	for _, o := range found {
		s.fixturesFound = append(s.fixturesFound, placedFixture{o, o.area()})
	}
	return s.fixturesFound
}

// survey has a character remember the fixtures that it could meet in this tick.
func (a *actor) survey() {
	o, s := a.o, a.o.scene
	s.work += testWork
	if o.kind != Character || !o.is(entered) {
		return
	}
	body := o.area()
	if a.covers && a.covered.Holds(body.Grown(min(o.stride(), slowStride)+partGap)) {
		return
	}
	a.covered = body.Grown(coverMargin)
	found := s.fixturesIn(a.covered)
	if a.covers = len(found) <= maxCovered && (len(found) <= cap(a.cover) || !s.full()); a.covers {
		room := cap(a.cover)
		if a.cover = append(s.spareCovers.fit(a.cover[:0], len(found)), found...); cap(a.cover) != room {
			o.tidy()
		}
	}
}

// fixturesIn is the scene's, from memory where it can be, and so with others too.
func (a *actor) fixturesIn(area geom.Rect) []placedFixture {
	if a.covers && a.covered.Holds(area) {
		return a.cover
	}
	return a.o.scene.fixturesIn(area)
}

// gather fills a space, whose origin is the character, with the solids in an
// area round it, from as far below to as far above it as a step and climb. It
// fails if there are too many.
func (s *Scene) gather(space *collide.Space, o *Object, area geom.Rect, climb float64, fixtures []placedFixture) bool {
	body, origin := o.mover(), o.position.Flat()
	slack := climb + body.Step + geom.Mul(body.Radius+body.MaxStride(), body.Rise) + partGap
	space.Reset(body, &s.land.field, origin, area.Between(o.position.Y-slack, o.position.Y+body.Height+slack))
	s.owners = s.owners[:0]
	s.work += int64(moveWork + len(fixtures))
	area = area.Moved(origin)
	for i := range fixtures {
		if f := &fixtures[i]; f.area.Overlaps(area) && f.o.blocks() && !f.o.ridesOn(o) && (s.ignored == nil || f.o != s.ignored && !f.o.ridesOn(s.ignored)) && !s.add(space, f.o) {
			return false
		}
	}
	return len(fixtures) <= collide.MaxPieces
}

func (s *Scene) add(space *collide.Space, o *Object) bool {
	shape := o.shape()
	s.owners = append(s.owners, o)
	return space.Add(&shape, int32(len(s.owners)-1))
}

// surround fills the scene's space with what the character could meet within a
// distance sideways and climb up or down: solids, and characters if crowded.
func (a *actor) surround(distance, climb float64, crowded bool) bool {
	o, s := a.o, a.o.scene
	area := geom.Around(geom.Vec2{}, o.radius()+distance+touchGap)
	reach := area.Moved(o.position.Flat())
	fixtures := a.fixturesIn(reach)
	for i := range fixtures {
		if f := &fixtures[i]; f.area.Overlaps(reach) && f.o.awaited() && f.o.blocks() {
			a.halted, a.meshDue = true, true
			return false
		}
	}
	if !s.gather(&s.space, o, area, climb, fixtures) {
		return false
	}
	if !crowded {
		return true
	}
	others := a.near
	if a.fast() {
		others = s.crowdAround(o.position.Flat(), o.radius()+distance+touchGap, maxPerceived)
		slices.SortFunc(others, byID)
	}
	for _, other := range others {
		if s.work += testWork; o.abreast(other, distance+touchGap) && a.minds(other) {
			s.add(&s.space, other)
		}
	}
	return true
}

// bumps reports whether two characters get in each other's way.
func (o *Object) bumps(other *Object) bool {
	return other != o && (o.flags|other.flags)&trigger == 0 && other.seat() == nil
}

// solids is a scene as the search for paths sees it.
type solids Scene

// Survey leaves out what characters carry, which is never there for long.
func (view *solids) Survey(space *collide.Space, area geom.Rect) bool {
	s := (*Scene)(view)
	found, work := s.fixtures.Search(s.found[:0], area, collide.MaxPieces)
	s.found = found
	space.Work += work/2 + sortWork*len(found)
	slices.SortFunc(found, byID)
	for _, o := range found {
		if !o.blocks() || o.Root().kind == Character {
			continue
		}
		if shape := o.shape(); !space.Add(&shape, 0) {
			return false
		}
	}
	return len(found) <= collide.MaxPieces
}
