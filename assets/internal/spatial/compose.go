package spatial

import "math"

// Compose sets m to scale, then turn by the unit quaternion q, then move.
func (m *Matrix) Compose(move *Vector, q *Quaternion, scale *Vector) {
	x, y, z, w := q[0], q[1], q[2], q[3]
	xx, yy, zz := float64(2*x*x), float64(2*y*y), float64(2*z*z)
	xy, yz, zx := float64(2*x*y), float64(2*y*z), float64(2*z*x)
	wx, wy, wz := float64(2*w*x), float64(2*w*y), float64(2*w*z)
	m[0], m[1], m[2], m[3] = (1-yy-zz)*scale[0], (xy+wz)*scale[0], (zx-wy)*scale[0], 0
	m[4], m[5], m[6], m[7] = (xy-wz)*scale[1], (1-zz-xx)*scale[1], (yz+wx)*scale[1], 0
	m[8], m[9], m[10], m[11] = (zx+wy)*scale[2], (yz-wx)*scale[2], (1-xx-yy)*scale[2], 0
	m[12], m[13], m[14], m[15] = move[0], move[1], move[2], 1
}

// Decompose undoes Compose, as nearly as it can if m shears. A mirror is put in
// the scale of X.
func (m *Matrix) Decompose() (move Vector, q Quaternion, scale Vector) {
	var axes [3]Vector
	for i := range axes {
		axes[i] = Vector(m[4*i:])
		scale[i] = math.Sqrt(axes[i].Dot(axes[i]))
	}
	if m.Mirrors() {
		scale[0] = -scale[0]
	}
	for i, axis := range axes {
		if s := scale[i]; s != 0 {
			axes[i] = Vector{axis[0] / s, axis[1] / s, axis[2] / s}
		}
	}
	for i := range axes {
		if scale[i] == 0 {
			axes[i] = axes[(i+1)%3].Cross(axes[(i+2)%3])
		}
	}
	// Each candidate is the quaternion times one of its own components. The one
	// with the largest has lost the least to rounding.
	trace := axes[0][0] + axes[1][1] + axes[2][2]
	q = Quaternion{axes[1][2] - axes[2][1], axes[2][0] - axes[0][2], axes[0][1] - axes[1][0], 1 + trace}
	largest := q[3]
	for i := range axes {
		j, k := (i+1)%3, (i+2)%3
		if own := 1 + axes[i][i] - axes[j][j] - axes[k][k]; own > largest {
			largest = own
			q[i], q[j], q[k], q[3] = own, axes[i][j]+axes[j][i], axes[i][k]+axes[k][i], axes[j][k]-axes[k][j]
		}
	}
	q.Normalize()
	return Vector(m[12:]), q, scale
}

// Mirrors reports whether m turns a right hand into a left.
func (m *Matrix) Mirrors() bool { return Vector(m[0:]).Cross(Vector(m[4:])).Dot(Vector(m[8:])) < 0 }

// Product sets m to a.Times(b) without copying. It may be b, but not a.
func (m *Matrix) Product(a, b *Matrix) {
	for c := 0; c <= 12; c += 4 {
		x, y, z := b[c], b[c+1], b[c+2]
		m[c] = float64(a[0]*x) + float64(a[4]*y) + float64(a[8]*z)
		m[c+1] = float64(a[1]*x) + float64(a[5]*y) + float64(a[9]*z)
		m[c+2] = float64(a[2]*x) + float64(a[6]*y) + float64(a[10]*z)
		m[c+3] = 0
	}
	m[12], m[13], m[14], m[15] = m[12]+a[12], m[13]+a[13], m[14]+a[14], 1
}
