package geom

import "math"

// Quat is an orientation, as a quaternion of length 1.
type Quat struct {
	W float64
	V Vec3
}

// Identity is no rotation: the front is along +X.
var Identity = Quat{W: 1}

// About is a right-handed turn about an axis of length 1.
func About(axis Vec3, angle float64) Quat {
	sin, cos := Sincos(float64(angle / 2))
	return Quat{cos, axis.Mul(sin)}
}

// Turn is the orientation with a facing: 0 is along +X, a quarter turn along -Z.
func Turn(facing float64) Quat { return About(Vec3{Y: 1}, facing) }

// Towards is the upright orientation whose front is along a direction of
// length 1. It is Turn of its Facing without the trigonometry.
func Towards(direction Vec2) Quat {
	// The half angle's direction is the sum of +X and this one. Near -X that sum
	// vanishes, and the difference, turned a quarter, serves instead.
	half := Vec2{1 + direction.X, 0 - direction.Z}
	if direction.X < 0 {
		half = Vec2{math.Abs(direction.Z), math.Copysign(1-direction.X, 0-direction.Z)}
	}
	half = half.Unit()
	return Quat{half.X, Vec3{Y: half.Z}}
}

// Facing is the turn about Y, from -π to π, that points along a direction.
func Facing(direction Vec2) float64 {
	// Subtracting, unlike negating, never gives the -0 that scripts would print.
	return Atan2(0-direction.Z, direction.X)
}

// Front is where the orientation takes +X.
func (q Quat) Front() Vec3 { return q.Rotate(Vec3{X: 1}) }

// Upright reports whether it is a turn about Y alone.
func (q Quat) Upright() bool { return q.V.X == 0 && q.V.Z == 0 }

// Inverse undoes the rotation.
func (q Quat) Inverse() Quat { return Quat{q.W, Vec3{}.Sub(q.V)} }

// Mul is the rotation by r and then by q.
func (q Quat) Mul(r Quat) Quat {
	return Quat{float64(q.W*r.W) - q.V.Dot(r.V), q.V.Cross(r.V).Add(r.V.Mul(q.W)).Add(q.V.Mul(r.W))}
}

// Rotate turns a vector.
func (q Quat) Rotate(v Vec3) Vec3 {
	twice := q.V.Cross(v).Mul(2)
	return v.Add(twice.Mul(q.W)).Add(q.V.Cross(twice))
}

// Unit scales any quaternion to length 1. Zero gives Identity.
func (q Quat) Unit() Quat {
	length := math.Sqrt(float64(q.W*q.W) + q.V.Dot(q.V))
	if length < tiny {
		return Identity
	}
	return Quat{q.W / length, Vec3{q.V.X / length, q.V.Y / length, q.V.Z / length}}
}
