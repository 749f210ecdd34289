package world

import (
	"math"
	"slices"

	"paranode/world/internal/collide"
	"paranode/world/internal/geom"
)

// maxFerry is the longest move, in metres, by which a solid takes along those who
// stand on it or in its way: 80 m/s if it moves in every tick. A longer one leaves them behind.
const maxFerry = 2.0

// relocate moves or turns the object, with the characters on it and in its way.
func (o *Object) relocate(position geom.Vec3, rotation geom.Quat) {
	s := o.scene
	first := s.moving == nil
	if first {
		s.moving = o
	}
	if o.is(entered) && o.id <= s.lastStepped && (position != o.position || rotation != o.rotation) {
		o.flags |= shifted
	}
	if o.blocks() && o.is(entered) && !s.editing && position.Sub(o.position).Len() <= maxFerry {
		o.ferry(position, rotation)
	}
	o.reshape(func() { o.position, o.rotation = position, rotation })
	if first {
		s.ferryAll()
	}
}

// ferryAll ends the move of Scene.moving and its riders, by having the passengers
// make theirs, which cannot be done in the middle of another. Those that they carry in turn wait for the next call.
func (s *Scene) ferryAll() {
	count := len(s.passengers)
	for _, o := range s.passengers[:count] {
		if a := o.actor(); a != nil && o.free() && a.ferried != (geom.Vec3{}) {
			s.moving = o
			a.goAlong()
		}
	}
	s.passengers, s.moving = slices.Delete(s.passengers, 0, count), nil
}

func (o *Object) ferry(position geom.Vec3, rotation geom.Quat) {
	s, shape := o.scene, o.shape()
	for _, passenger := range s.search(s.characters, o.area().Grown(maxFerry+coverMargin), math.MaxInt) {
		if a := passenger.actor(); a != nil && passenger.ghost() {
			a.noteFloor(&shape, position.Sub(o.position))
		}
		if !passenger.free() || o.ridesOn(passenger) {
			continue
		}
		// It may be owed an earlier move of this tick.
		feet := passenger.position
		if a := passenger.actor(); a != nil {
			feet = feet.Add(a.ferried)
		}
		offset := feet.Sub(o.position)
		way := position.Sub(o.position).Add(rotation.Rotate(o.rotation.Inverse().Rotate(offset)).Sub(offset))
		if way.Len() > maxFerry {
			continue
		}
		if way, borne := s.drag(passenger, feet, &shape, way); way != (geom.Vec3{}) {
			a := passenger.act()
			if borne && !a.rideOn(o) {
				continue
			}
			if a.ferried == (geom.Vec3{}) {
				s.passengers = append(s.passengers, passenger)
			}
			a.ferried, a.ferry = a.ferried.Add(way), s.moving
		}
	}
}

// rideOn reports whether a solid under the character is the one that takes it
// along in this tick. It may stand on two that move together.
func (a *actor) rideOn(solid *Object) bool {
	if now := solid.scene.tick; a.bearer == 0 || a.borneAt != now {
		a.bearer, a.borneAt = solid.id, now
	}
	return a.bearer == solid.id
}

// drag is how far a character with its feet at a place goes when a shape there
// makes a move: all of it if it stands on the shape, or as far as it is pushed.
func (s *Scene) drag(o *Object, feet geom.Vec3, shape *collide.Shape, way geom.Vec3) (_ geom.Vec3, borne bool) {
	body, here := o.mover(), geom.Vec3{Y: feet.Y}
	area := geom.Around(geom.Vec2{}, body.Radius+way.Len()+touchGap)
	s.probe.Reset(body, &s.land.field, feet.Flat(), area.Between(feet.Y-body.Height, feet.Y+body.Height))
	if s.probe.Add(shape, 0); s.probe.Empty() {
		return geom.Vec3{}, false
	}
	if floor := s.probe.Floor(geom.Vec2{}, here); floor.Owner != collide.Ground && math.Abs(floor.Height-feet.Y) <= collide.Slop {
		return way, true
	}
	// To the shape, it is the character that comes the other way.
	if to := s.probe.Stride(here, way.Flat().Mul(-1), false); len(s.probe.Struck) > 0 {
		return to.Feet.Flat().Add(way.Flat()).At(0), false
	}
	return geom.Vec3{}, false
}

// goAlong makes the move that the character's floor has made, as far as walls and
// ceilings let it.
func (a *actor) goAlong() {
	way := a.ferried
	a.ferried, a.standing, a.unsure = geom.Vec3{}, false, true
	if way.Y > 0 {
		a.climb(way.Y)
	}
	// What moved it has gone on ahead, and must not stop it following.
	s := a.o.scene
	a.ghostly, s.ignored = true, a.ferry
	a.travel(way.Flat(), a.o.rotation, false)
	if a.ghostly, s.ignored, a.ferry = false, nil, nil; way.Y < 0 {
		a.climb(way.Y)
	}
}
