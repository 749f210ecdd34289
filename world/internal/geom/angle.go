package geom

import "math"

// A quarter turn in two parts. The first has 26 bits, so that its products with
// counts of quarter turns are exact.
const (
	quarterHigh = 52707178.0 / (1 << 25)
	quarterLow  = math.Pi/2 - quarterHigh
)

// Sincos is within 1e-15 for angles up to 1e8. Beyond that it loses about as
// much as the angle itself has to rounding.
func Sincos(angle float64) (sin, cos float64) {
	quarters := math.Floor(float64(angle*(2/math.Pi)) + 0.5)
	rest := angle - float64(quarters*quarterHigh) - float64(quarters*quarterLow)
	// Taylor's series, from the innermost term outwards.
	square := float64(rest * rest)
	sin, cos = 1, 1
	for n := 16.0; n > 0; n -= 2 {
		sin = 1 - float64(sin*square/(n*(n+1)))
		cos = 1 - float64(cos*square/(n*(n-1)))
	}
	sin = float64(sin * rest)
	switch int64(quarters) & 3 {
	case 1:
		return cos, 0 - sin
	case 2:
		return 0 - sin, -cos
	case 3:
		return -cos, sin
	}
	return sin, cos
}

// Atan2 is the angle of the point (x, y), from -π to π, and zero at the origin.
func Atan2(y, x float64) float64 {
	rise, run := math.Abs(y), math.Abs(x)
	var angle float64
	switch {
	case rise == 0:
	case rise == run:
		angle = math.Pi / 4
	case rise < run:
		angle = atan(rise / run)
	default:
		angle = math.Pi/2 - atan(run/rise)
	}
	if x < 0 {
		angle = math.Pi - angle
	}
	if y < 0 {
		return -angle
	}
	return angle
}

// atan takes a tangent from 0 to 1.
func atan(t float64) float64 {
	// Halving the angle twice leaves a tangent under 0.2, where the series is short.
	for range 2 {
		t /= 1 + math.Sqrt(1+float64(t*t))
	}
	square, sum := float64(t*t), 0.0
	for n := 23.0; n > 0; n -= 2 {
		sum = 1/n - float64(square*sum)
	}
	return float64(4 * t * sum)
}

// Wrap is the same angle from -π to π.
func Wrap(angle float64) float64 {
	return angle - float64(2*math.Pi*math.Floor(angle/(2*math.Pi)+0.5))
}
