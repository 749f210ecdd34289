package spatial

// Matrix is an affine transform, column-major. Its last row is 0, 0, 0, 1.
type Matrix [16]float64

// Identity changes nothing.
func Identity() Matrix { return Scaling(Vector{1, 1, 1}) }

// Scaling stretches each axis.
func Scaling(by Vector) Matrix { return Matrix{0: by[0], 5: by[1], 10: by[2], 15: 1} }

// Translation moves.
func Translation(by Vector) Matrix {
	m := Identity()
	copy(m[12:], by[:])
	return m
}

// Rotation turns by a quaternion x, y, z, w of any length. Zero does not turn.
func Rotation(q [4]float64) Matrix {
	m, axis := Identity(), Vector(q[:3])
	norm := axis.Dot(axis) + float64(q[3]*q[3])
	if norm == 0 {
		return m
	}
	twice := func(i, j int) float64 { return 2 * float64(q[i]*q[j]) / norm }
	for i := range 3 {
		j, k := (i+1)%3, (i+2)%3
		m[4*i+i] = 1 - twice(j, j) - twice(k, k)
		m[4*i+j] = twice(i, j) + twice(k, 3)
		m[4*j+i] = twice(i, j) - twice(k, 3)
	}
	return m
}

// Row says how one coordinate of a transformed point p is made: it is
// weights.Dot(p) + offset.
func (m *Matrix) Row(axis int) (weights Vector, offset float64) {
	return Vector{m[axis], m[4+axis], m[8+axis]}, m[12+axis]
}

// Times is the transform that applies n and then m.
func (m Matrix) Times(n Matrix) Matrix {
	n.Product(&m, &n)
	return n
}

// Point transforms a point.
func (m *Matrix) Point(p Vector) (moved Vector) {
	for axis := range moved {
		weights, offset := m.Row(axis)
		moved[axis] = weights.Dot(p) + offset
	}
	return moved
}

// Normal gives the unit normal of a transformed surface, if m does not mirror.
func (m *Matrix) Normal(n Vector) (turned Vector) {
	for axis := range turned {
		next, _ := m.Row((axis + 1) % 3)
		last, _ := m.Row((axis + 2) % 3)
		turned[axis] = next.Cross(last).Dot(n)
	}
	return turned.Unit()
}
