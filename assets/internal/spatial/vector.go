// Package spatial is the geometry of models, with the same bits on every
// processor, since colliders are made from them. Unlike mathgl and package math
// it rounds each product with float64(), which keeps the compiler from fusing
// it with a sum.
package spatial

import "math"

// Vector is a point or a direction.
type Vector [3]float64

// Widen makes a Vector of a mesh's position or normal.
func Widen(v [3]float32) Vector { return Vector{float64(v[0]), float64(v[1]), float64(v[2])} }

// Narrow rounds v for a mesh.
func (v Vector) Narrow() [3]float32 { return [3]float32{float32(v[0]), float32(v[1]), float32(v[2])} }

// Minus is v - w.
func (v Vector) Minus(w Vector) Vector { return Vector{v[0] - w[0], v[1] - w[1], v[2] - w[2]} }

// Dot is the scalar product.
func (v Vector) Dot(w Vector) float64 {
	return float64(v[0]*w[0]) + float64(v[1]*w[1]) + float64(v[2]*w[2])
}

// Cross is the vector product.
func (v Vector) Cross(w Vector) Vector {
	area := func(i, j int) float64 { return float64(v[i]*w[j]) - float64(v[j]*w[i]) }
	return Vector{area(1, 2), area(2, 0), area(0, 1)}
}

// Unit is v with length 1.
func (v Vector) Unit() Vector {
	length := math.Sqrt(v.Dot(v))
	return Vector{v[0] / length, v[1] / length, v[2] / length}
}
