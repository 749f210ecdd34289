package world

import (
	"github.com/go-gl/mathgl/mgl64"

	"paranode/world/internal/geom"
)

// Launch sends a character, or the vehicle that it drives, on a ballistic flight,
// for which its keys and waypoints wait. It reports false for one that cannot fall:
// a flyer, a passenger, a ghost, or one that has not entered.
func (o *Object) Launch(velocity mgl64.Vec3) bool {
	if o = o.Driven(); !o.free() || o.gait().Flying {
		return false
	}
	a, v := o.act(), geom.From(velocity)
	a.rise, a.flung, a.standing, a.wedged = v.Y, v.Flat(), false, 0
	o.stir()
	return true
}

// coast is the level part of a tick of flight. What stops the character takes the
// part of its speed that was towards it.
func (a *actor) coast() {
	o, from := a.o, a.o.position.Flat()
	if a.travel(a.flung.Mul(1.0/TickRate), o.rotation, false) {
		if left := o.position.Flat().Sub(from).Mul(TickRate); left.Len() < a.flung.Len() {
			a.flung = left
		}
	}
}
