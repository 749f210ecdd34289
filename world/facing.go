package world

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

var (
	front = mgl64.Vec3{1, 0, 0}
	up    = mgl64.Vec3{0, 1, 0}
)

// Turn is the orientation with the given facing: a right-handed turn about Y,
// so 0 is along +X and a quarter turn is along -Z.
func Turn(facing float64) mgl64.Quat {
	return mgl64.QuatRotate(facing, up)
}

// Facing is the turn about Y, from -π to π, that points along direction.
func Facing(direction mgl64.Vec3) float64 {
	// Subtracting, unlike negating, never gives the -0 that scripts would print.
	return math.Atan2(0-direction.Z(), direction.X())
}

// flat drops a vector's height.
func flat(v mgl64.Vec3) mgl64.Vec2 { return mgl64.Vec2{v.X(), v.Z()} }

// level is the horizontal vector that flat gives v for.
func level(v mgl64.Vec2) mgl64.Vec3 { return mgl64.Vec3{v.X(), 0, v.Y()} }

func scaled(v, by mgl64.Vec3) mgl64.Vec3 {
	return mgl64.Vec3{v[0] * by[0], v[1] * by[1], v[2] * by[2]}
}

// confined is the nearest point within MaxCoordinate.
func confined(p mgl64.Vec3) mgl64.Vec3 {
	for axis := range p {
		p[axis] = mgl64.Clamp(p[axis], -MaxCoordinate, MaxCoordinate)
	}
	return p
}
