package geom

import "math"

// Vec2 is a point or a direction seen from above.
type Vec2 struct{ X, Z float64 }

// Add is a + b.
func (a Vec2) Add(b Vec2) Vec2 { return Vec2{a.X + b.X, a.Z + b.Z} }

// Sub is a - b.
func (a Vec2) Sub(b Vec2) Vec2 { return Vec2{a.X - b.X, a.Z - b.Z} }

// Mul scales the vector.
func (a Vec2) Mul(k float64) Vec2 { return Vec2{float64(a.X * k), float64(a.Z * k)} }

// Dot is the scalar product.
func (a Vec2) Dot(b Vec2) float64 { return float64(a.X*b.X) + float64(a.Z*b.Z) }

// Cross is positive if b points to the Right of a.
func (a Vec2) Cross(b Vec2) float64 { return float64(a.X*b.Z) - float64(a.Z*b.X) }

// Right is a quarter turn to the right of one who looks along a.
func (a Vec2) Right() Vec2 { return Vec2{-a.Z, a.X} }

// Len is the length.
func (a Vec2) Len() float64 { return math.Sqrt(a.Dot(a)) }

// Unit has length 1, or is zero if a has no direction.
func (a Vec2) Unit() Vec2 {
	if length := a.Len(); length > tiny {
		return a.Mul(1 / length)
	}
	return Vec2{}
}

// Snapped is the nearest point of a grid of 4 nm. Sums on it are exact to
// 30,000 km, so a scene there takes the very same course as at the origin.
func (a Vec2) Snapped() Vec2 {
	const pitch = 0x1p-28
	return Vec2{math.RoundToEven(a.X / pitch), math.RoundToEven(a.Z / pitch)}.Mul(pitch)
}

// At gives the point a height.
func (a Vec2) At(y float64) Vec3 { return Vec3{a.X, y, a.Z} }

// tiny is a length whose square is still a normal number.
const tiny = 1e-150

// Vec3 is a point or a direction, with Y up.
type Vec3 struct{ X, Y, Z float64 }

// From converts an array, such as an mgl64.Vec3.
func From(v [3]float64) Vec3 { return Vec3{v[0], v[1], v[2]} }

// Array undoes From.
func (a Vec3) Array() [3]float64 { return [3]float64{a.X, a.Y, a.Z} }

// Flat drops the height.
func (a Vec3) Flat() Vec2 { return Vec2{a.X, a.Z} }

// Add is a + b.
func (a Vec3) Add(b Vec3) Vec3 { return Vec3{a.X + b.X, a.Y + b.Y, a.Z + b.Z} }

// Sub is a - b.
func (a Vec3) Sub(b Vec3) Vec3 { return Vec3{a.X - b.X, a.Y - b.Y, a.Z - b.Z} }

// Mul scales the vector.
func (a Vec3) Mul(k float64) Vec3 { return a.Times(Vec3{k, k, k}) }

// Times scales each axis by its own factor.
func (a Vec3) Times(b Vec3) Vec3 {
	return Vec3{float64(a.X * b.X), float64(a.Y * b.Y), float64(a.Z * b.Z)}
}

// Dot is the scalar product.
func (a Vec3) Dot(b Vec3) float64 { return float64(a.X*b.X) + float64(a.Y*b.Y) + float64(a.Z*b.Z) }

// Cross is the vector product.
func (a Vec3) Cross(b Vec3) Vec3 {
	return Vec3{
		float64(a.Y*b.Z) - float64(a.Z*b.Y),
		float64(a.Z*b.X) - float64(a.X*b.Z),
		float64(a.X*b.Y) - float64(a.Y*b.X),
	}
}

// Len is the length.
func (a Vec3) Len() float64 { return math.Sqrt(a.Dot(a)) }

// Unit has length 1, or is zero if a has no direction.
func (a Vec3) Unit() Vec3 {
	if length := a.Len(); length > tiny {
		return a.Mul(1 / length)
	}
	return Vec3{}
}

// Abs drops the sign of each coordinate.
func (a Vec3) Abs() Vec3 { return Vec3{math.Abs(a.X), math.Abs(a.Y), math.Abs(a.Z)} }

// Min is the lesser of each coordinate.
func (a Vec3) Min(b Vec3) Vec3 { return Vec3{min(a.X, b.X), min(a.Y, b.Y), min(a.Z, b.Z)} }

// Max is the greater of each coordinate.
func (a Vec3) Max(b Vec3) Vec3 { return Vec3{max(a.X, b.X), max(a.Y, b.Y), max(a.Z, b.Z)} }

// Mul is a product that is never fused with a sum.
func Mul(a, b float64) float64 { return float64(a * b) }

// Clamp is the nearest value from low to high.
func Clamp(v, low, high float64) float64 { return min(max(v, low), high) }
