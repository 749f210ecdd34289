// Package affine adds to package spatial what VRML's transforms need, with the
// same bits on every processor.
package affine

import (
	"math"

	"paranode/assets/internal/spatial"
)

// Sincos takes radians.
func Sincos(angle float64) (sin, cos float64) { return spatial.Sincos(angle / (2 * math.Pi)) }

// Length is a vector's.
func Length(v spatial.Vector) float64 { return math.Sqrt(v.Dot(v)) }

// Along is from + v × times.
func Along(from, v spatial.Vector, times float64) spatial.Vector {
	return spatial.Vector{from[0] + float64(v[0]*times), from[1] + float64(v[1]*times), from[2] + float64(v[2]*times)}
}

// Negated points the other way.
func Negated(v spatial.Vector) spatial.Vector { return spatial.Vector{}.Minus(v) }

// UnitOr is v with length 1, or fallback if it has no direction.
func UnitOr(v, fallback spatial.Vector) spatial.Vector {
	if !(v.Dot(v) > 0) {
		return fallback
	}
	return v.Unit()
}

// Axes is the transform that takes the axes and the origin to those given.
func Axes(x, y, z, origin spatial.Vector) spatial.Matrix {
	return spatial.Matrix{x[0], x[1], x[2], 0, y[0], y[1], y[2], 0, z[0], z[1], z[2], 0, origin[0], origin[1], origin[2], 1}
}

// Direction transforms a vector that is not a point.
func Direction(m spatial.Matrix, v spatial.Vector) spatial.Vector {
	m[12], m[13], m[14] = 0, 0, 0
	return m.Point(v)
}

// Inverse gives false for a transform that flattens.
func Inverse(m spatial.Matrix) (spatial.Matrix, bool) {
	x, y, z := spatial.Vector(m[0:]), spatial.Vector(m[4:]), spatial.Vector(m[8:])
	volume, inverse := x.Cross(y).Dot(z), spatial.Identity()
	if !(math.Abs(volume) > 1e-100) {
		return inverse, false
	}
	for row, v := range [...]spatial.Vector{y.Cross(z), z.Cross(x), x.Cross(y)} {
		for column := range v {
			inverse[4*column+row] = v[column] / volume
		}
	}
	return inverse.Times(spatial.Translation(Negated(spatial.Vector(m[12:])))), true
}

// Quaternion reads an axis and an angle. With no axis it does not turn.
func Quaternion(rotation []float64) spatial.Quaternion {
	sin, cos := spatial.Sincos(rotation[3] / (4 * math.Pi))
	v := Along(spatial.Vector{}, UnitOr(spatial.Vector(rotation), spatial.Vector{}), sin)
	q := spatial.Quaternion{v[0], v[1], v[2], cos}
	q.Normalize()
	return q
}

// Rotation is the transform of an axis and an angle.
func Rotation(rotation []float64) spatial.Matrix { return spatial.Rotation(Quaternion(rotation)) }

// AxisAngle undoes Quaternion, with an angle of at most half a turn.
func AxisAngle(q spatial.Quaternion) []float64 {
	axis := spatial.Vector(q[:3])
	if q[3] < 0 {
		axis = Negated(axis)
	}
	angle := 2 * arc(Length(axis), math.Abs(q[3]))
	axis = UnitOr(axis, spatial.Vector{0, 0, 1})
	return []float64{axis[0], axis[1], axis[2], angle}
}

// arc is the angle of a point in the first quadrant. It halves the angle until a
// few terms of the series for the arc tangent are exact.
func arc(y, x float64) float64 {
	const halvings, lastPower = 5, 13
	for range halvings {
		x += math.Sqrt(float64(x*x) + float64(y*y))
	}
	t, sum := y/x, 0.0
	for n := lastPower; n > 0; n -= 2 {
		sum = 1/float64(n) - float64(t*t*sum)
	}
	return float64(t * sum * (1 << halvings))
}

// Split writes m as a shear or mirror, then a positive scale, a turn and a move.
// Objects can have only the last three.
func Split(m spatial.Matrix) (move spatial.Vector, turn spatial.Quaternion, scale spatial.Vector, rest spatial.Matrix) {
	const thinnest = 1e-9
	x := UnitOr(spatial.Vector(m[0:]), spatial.Vector{1, 0, 0})
	z := UnitOr(x.Cross(spatial.Vector(m[4:])), UnitOr(x.Cross(spatial.Vector{0, 1, 0}), spatial.Vector{0, 0, 1}))
	axes := [...]spatial.Vector{x, z.Cross(x), z}
	rest = spatial.Identity()
	for row, axis := range axes {
		scale[row] = max(math.Abs(axis.Dot(spatial.Vector(m[4*row:]))), thinnest)
		for column := range axes {
			rest[4*column+row] = axis.Dot(spatial.Vector(m[4*column:])) / scale[row]
		}
	}
	upright := Axes(axes[0], axes[1], axes[2], spatial.Vector(m[12:]))
	move, turn, _ = upright.Decompose()
	return move, turn, scale, rest
}
