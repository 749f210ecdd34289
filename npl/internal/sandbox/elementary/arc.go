package elementary

import "math"

// Atan is the arc tangent.
func Atan(x float64) float64 { return Atan2(x, 1) }

// Atan2 is the angle of the point (x, y), from -π to π.
func Atan2(y, x float64) float64 {
	const extreme = 0x1p800 // past which sums could overflow, or low halves vanish
	up, along := math.Abs(y), math.Abs(x)
	switch {
	case math.IsNaN(x) || math.IsNaN(y):
		return math.NaN()
	case up == 0:
		along = 1
	case up == along: // both may be infinite
		up, along = 1, 1
	case up > extreme && along > 1 || along > extreme && up > 1:
		up, along = float64(up*0x1p-64), float64(along*0x1p-64)
	case up < 1/extreme && along < 1/extreme:
		up, along = float64(up*extreme), float64(along*extreme)
	}
	return math.Copysign(angle(wide{up, 0}, wide{along, 0}, math.Signbit(x)), y)
}

// Asin is the arc sine.
func Asin(x float64) float64 {
	if size := math.Abs(x); size <= 1 {
		return math.Copysign(angle(wide{size, 0}, otherSide(x), false), x)
	}
	return math.NaN()
}

// Acos is the arc cosine.
func Acos(x float64) float64 {
	if size := math.Abs(x); size <= 1 {
		return angle(otherSide(x), wide{size, 0}, x < 0)
	}
	return math.NaN()
}

// otherSide is √(1 - x²).
func otherSide(x float64) wide { return one.plus(product(-x, x)).sqrt() }

// angle is that of a point in the first quadrant, or of its mirror image behind
// the Y axis.
func angle(y, x wide, behind bool) float64 {
	var a wide
	if y.high > x.high {
		a = octant(x, y)
		if !behind {
			a = a.negated()
		}
		return halfPi.plus(a).high
	}
	if a = octant(y, x); behind {
		return pi.plus(a.negated()).high
	}
	return a.round()
}

// octant is atan(y/x), for y no greater than x. It turns the point back by the
// nearest angle in the table.
func octant(y, x wide) wide {
	slope := y.high / x.high
	if slope < tiny {
		return wide{slope, 0}
	}
	k, j := nearest(slope * atanSteps)
	k *= 1.0 / atanSteps
	down, on := product(-k, x.high), product(k, y.high)
	up, along := sum(y.high, down.high), ordered(x.high, on.high)
	up.low += mad(-k, x.low, y.low+down.low)
	along.low += mad(k, y.low, x.low+on.low)
	u := up.over(along)
	z := u.high * u.high
	total := ordered(arctangents[j].high, u.high)
	return wide{total.high, mad(u.high*z, cubic(z, -1.0/3, 1.0/5, -1.0/7, 1.0/9), total.low+arctangents[j].low+u.low)}
}
