package reckon

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// Scale multiplies a vector, with no product left to be fused with a sum.
func Scale(v mgl64.Vec3, by float64) mgl64.Vec3 {
	return mgl64.Vec3{float64(v[0] * by), float64(v[1] * by), float64(v[2] * by)}
}

func dot(a, b mgl64.Vec3) float64 {
	return float64(a[0]*b[0]) + float64(a[1]*b[1]) + float64(a[2]*b[2])
}

// Length is a vector's.
func Length(v mgl64.Vec3) float64 { return math.Sqrt(dot(v, v)) }

// Distance lies between two points.
func Distance(a, b mgl64.Vec3) float64 { return Length(a.Sub(b)) }

// Compose turns by b and then by a.
func Compose(a, b mgl64.Quat) mgl64.Quat {
	cross := mgl64.Vec3{
		float64(a.V[1]*b.V[2]) - float64(a.V[2]*b.V[1]),
		float64(a.V[2]*b.V[0]) - float64(a.V[0]*b.V[2]),
		float64(a.V[0]*b.V[1]) - float64(a.V[1]*b.V[0]),
	}
	return mgl64.Quat{W: float64(a.W*b.W) - dot(a.V, b.V), V: cross.Add(Scale(b.V, a.W)).Add(Scale(a.V, b.W))}
}

// Between is the shorter turn that takes one rotation to another.
func Between(from, to mgl64.Quat) mgl64.Quat {
	q := Compose(to, mgl64.Quat{W: from.W, V: Scale(from.V, -1)})
	if q.W < 0 {
		return mgl64.Quat{W: -q.W, V: Scale(q.V, -1)}
	}
	return q
}

// Angle is about the radians between two rotations: exact for small ones, and 2 for
// a half turn.
func Angle(a, b mgl64.Quat) float64 {
	if a == b {
		return 0
	}
	return float64(2 * Length(Between(a, b).V))
}

// Unit normalises a quaternion. One that names no rotation gives the identity.
func Unit(q mgl64.Quat) mgl64.Quat {
	size := math.Sqrt(float64(q.W*q.W) + dot(q.V, q.V))
	if !(size > 0) || math.IsInf(size, 0) {
		return mgl64.QuatIdent()
	}
	return mgl64.Quat{W: q.W / size, V: mgl64.Vec3{q.V[0] / size, q.V[1] / size, q.V[2] / size}}
}

// Heading is the rotation that faces along a velocity.
func Heading(v mgl64.Vec3) mgl64.Quat {
	if v[0] < 0 && v[2] == 0 {
		return mgl64.Quat{V: mgl64.Vec3{0, 1, 0}}
	}
	return Unit(mgl64.Quat{W: Length(mgl64.Vec3{v[0], 0, v[2]}) + v[0], V: mgl64.Vec3{0, -v[2], 0}})
}

// sinCos sums the series, since package math's results differ between processors.
func sinCos(angle float64) (sin, cos float64) {
	x := math.Remainder(angle, 2*math.Pi)
	sin, cos = 1, 1
	for n := 20.0; n > 0; n -= 2 {
		sin = 1 - float64(sin*x*x/(n*(n+1)))
		cos = 1 - float64(cos*x*x/(n*(n-1)))
	}
	return float64(sin * x), cos
}
