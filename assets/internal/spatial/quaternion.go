package spatial

import "math"

// Quaternion is a rotation: x, y, z, w.
type Quaternion [4]float64

// Dot is the scalar product. It is negative if the way from q to r is the long one.
func (q *Quaternion) Dot(r *Quaternion) float64 {
	return float64(q[0]*r[0]) + float64(q[1]*r[1]) + float64(q[2]*r[2]) + float64(q[3]*r[3])
}

// Normalize gives q length 1. One too short to have a direction becomes no turn.
func (q *Quaternion) Normalize() {
	const shortest = 1e-30
	square := q.Dot(q)
	if square < shortest {
		*q = Quaternion{3: 1}
		return
	}
	scale := 1 / math.Sqrt(square)
	q[0], q[1], q[2], q[3] = q[0]*scale, q[1]*scale, q[2]*scale, q[3]*scale
}

// Slerp turns the unit quaternion q the part t of the short way to r, at an even rate.
func (q *Quaternion) Slerp(r *Quaternion, t float64) {
	cos := q.Dot(r)
	from, to := sineRatio(1-t, math.Abs(cos)), math.Copysign(sineRatio(t, math.Abs(cos)), cos)
	for i := range q {
		q[i] = float64(from*q[i]) + float64(to*r[i])
	}
}

// sineRatio is sin(tθ)/sin(θ) for θ up to a quarter turn, as a series in cos(θ)-1.
// Neighbouring keys of a clip need two or three terms.
func sineRatio(t, cos float64) float64 {
	const negligible, mostTerms = 1e-8, 32 // each term is under half the last
	sum, term, square := t, t, float64(t*t)
	for i := 1.0; term > negligible && i < mostTerms; i++ {
		term = float64(term * ((square - float64(i*i)) * (cos - 1) / (i * (i + i + 1))))
		sum += term
	}
	return sum
}
