package elementary

import "math"

// Under tiny, x³ is too small to change x.
const tiny = 0x1p-30

// Sin is the sine of x radians.
func Sin(x float64) float64 {
	if math.Abs(x) < tiny {
		return x
	}
	return sine(reduce(x)).high
}

// Cos is the cosine of x radians.
func Cos(x float64) float64 {
	steps, rest := reduce(x)
	return sine(steps+circle/4, rest).high
}

// Tan is the tangent of x radians.
func Tan(x float64) float64 {
	if math.Abs(x) < tiny {
		return x
	}
	steps, rest := reduce(x)
	return sine(steps, rest).over(sine(steps+circle/4, rest)).round()
}

// sine is sin(a + d) = sin a cos d + cos a sin d, where a is whole steps.
func sine(steps int, d wide) wide {
	sin, cos := &sines[steps&(circle-1)], &sines[(steps+circle/4)&(circle-1)]
	z := d.high * d.high
	sinRest := mad(d.high*z, cubic(z, -1.0/6, 1.0/120, -1.0/5040, 1.0/362880), d.low)
	cosRest := z * cubic(z, -1.0/2, 1.0/24, -1.0/720, 1.0/40320)
	slope := product(cos.high, d.high)
	line := ordered(sin.high, slope.high)
	crumbs := mad(cos.low, d.high, sin.low) + (slope.low + line.low)
	return ordered(line.high, mad(sin.high, cosRest, mad(cos.high, sinRest, crumbs)))
}
