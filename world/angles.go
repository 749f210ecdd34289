package world

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world/internal/geom"
)

// Oriented is the rotation that rolls about X, then pitches about Z, and then turns about Y
// to a facing. The angles are in the order of their axes.
func Oriented(angles mgl64.Vec3) mgl64.Quat {
	q := geom.Turn(angles[1])
	if angles[0] != 0 || angles[2] != 0 {
		q = q.Mul(geom.About(geom.Vec3{Z: 1}, angles[2])).Mul(geom.About(geom.Vec3{X: 1}, angles[0]))
	}
	return mgl64.Quat{W: q.W, V: q.V.Array()}
}

// Angles are those for which Oriented gives the object's rotation. Its pitch is within a
// quarter turn, and one that points straight up or down has no roll.
func (o *Object) Angles() mgl64.Vec3 {
	q := o.rotation
	if q.Upright() {
		return mgl64.Vec3{1: o.Facing()}
	}
	const plumb = 1e-7
	front, up, side := q.Front(), q.Rotate(geom.Vec3{Y: 1}), q.Rotate(geom.Vec3{Z: 1})
	level := front.Flat().Len()
	if level < plumb {
		return mgl64.Vec3{0, geom.Atan2(side.X, side.Z), math.Copysign(math.Pi/2, front.Y)}
	}
	return mgl64.Vec3{geom.Atan2(0-side.Y, up.Y), o.Facing(), geom.Atan2(front.Y, level)}
}
