package world

import (
	"math"

	"paranode/world/internal/collide"
	"paranode/world/internal/geom"
)

// maxFerry is the longest move, in metres, by which a solid takes along those who
// stand on it: 80 m/s if it moves in every tick. A longer one leaves them behind.
const maxFerry = 2.0

// relocate moves or turns the object, with the characters that stand on it.
func (o *Object) relocate(position geom.Vec3, rotation geom.Quat) {
	if o.blocks() && o.is(entered) && position.Sub(o.position).Len() <= maxFerry {
		o.ferry(position, rotation)
	}
	o.reshape(func() { o.position, o.rotation = position, rotation })
}

func (o *Object) ferry(position geom.Vec3, rotation geom.Quat) {
	s, shape := o.scene, o.shape()
	for _, passenger := range s.search(s.characters, o.area().Grown(maxFerry), math.MaxInt) {
		if !passenger.free() || o.ridesOn(passenger) {
			continue
		}
		// It may be owed an earlier move of this tick.
		feet := passenger.position
		if a := passenger.actor(); a != nil {
			feet = feet.Add(a.ferried)
		}
		body := passenger.mover()
		s.probe.Reset(body, &s.land.field, feet.Flat(), geom.Around(geom.Vec2{}, body.Radius).Between(feet.Y-body.Height, feet.Y+body.Height))
		if s.probe.Add(&shape, 0); s.probe.Empty() {
			continue
		}
		if floor := s.probe.Floor(geom.Vec2{}, geom.Vec3{Y: feet.Y}); floor.Owner == collide.Ground || math.Abs(floor.Height-feet.Y) > collide.Slop {
			continue
		}
		offset := feet.Sub(o.position)
		way := position.Sub(o.position).Add(rotation.Rotate(o.rotation.Inverse().Rotate(offset)).Sub(offset))
		if way.Len() <= maxFerry {
			a := passenger.act()
			a.ferried = a.ferried.Add(way)
		}
	}
}

// goAlong makes the move that the character's floor has made, as far as walls and
// ceilings let it.
func (a *actor) goAlong() {
	way := a.ferried
	a.ferried, a.standing, a.unsure = geom.Vec3{}, false, true
	if way.Y > 0 {
		a.climb(way.Y)
	}
	if a.travel(way.Flat(), a.o.rotation, false); way.Y < 0 {
		a.climb(way.Y)
	}
}
