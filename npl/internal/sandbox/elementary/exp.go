package elementary

import "math"

const (
	// Past expRange, e^x is zero or infinite even when halved.
	expRange = 750
	// Past lopsided, e^-x is too small to change e^x.
	lopsided = 22
	// Under cancelling, e^x - e^-x would lose too many bits.
	cancelling = 0.25
)

// Exp is e^x.
func Exp(x float64) float64 { return expTimes(wide{x, 0}, 0) }

// expTimes is e^x * 2^shift, for any x.
func expTimes(x wide, shift int) float64 {
	switch {
	case math.Abs(x.high) <= expRange:
		m, e := exp(x)
		if e += shift; e < -1022 || e > 1023 {
			return math.Ldexp(m.high, e)
		}
		return m.high * twoTo(e)
	case x.high < 0:
		return 0
	}
	return x.high * math.Inf(1)
}

// exp gives e^x as m * 2^e, to about 60 bits.
func exp(x wide) (m wide, e int) {
	k, steps := nearest(x.high * (expSteps / math.Ln2))
	r := math.FMA(k, -ln2High/expSteps, x.high) + mad(k, -ln2Low/expSteps, x.low)
	rest := mad(r*r, mad(r, cubic(r, 1.0/6, 1.0/24, 1.0/120, 1.0/720), 0.5), r)
	j := steps & (expSteps - 1)
	return ordered(powers[j].high, mad(powers[j].high, rest, powers[j].low)), (steps - j) / expSteps
}

// twoTo is 2^e, if that is a normal number.
func twoTo(e int) float64 { return math.Float64frombits(uint64(e+1023) << 52) }

// halves gives e^x / 2 and e^-x / 2, for x up to lopsided.
func halves(x float64) (rising, falling wide) {
	m, e := exp(wide{x, 0})
	rising = m.scaled(twoTo(e - 1))
	return rising, wide{0.25, 0}.over(rising)
}

func smallSinh(x float64) wide {
	z := x * x
	late := cubic(z, 1.0/5040, 1.0/362880, 1.0/39916800, 1.0/6227020800)
	return ordered(x, float64(x*z*mad(z, mad(z, late, 1.0/120), 1.0/6)))
}

// Sinh is the hyperbolic sine.
func Sinh(x float64) float64 {
	switch size := math.Abs(x); {
	case size < cancelling:
		return smallSinh(x).high
	case size < lopsided:
		rising, falling := halves(size)
		return math.Copysign(rising.plus(falling.negated()).high, x)
	default:
		return math.Copysign(expTimes(wide{size, 0}, -1), x)
	}
}

// Cosh is the hyperbolic cosine.
func Cosh(x float64) float64 {
	if x = math.Abs(x); x < lopsided {
		rising, falling := halves(x)
		return rising.plus(falling).high
	}
	return expTimes(wide{x, 0}, -1)
}

// Tanh is the hyperbolic tangent.
func Tanh(x float64) float64 {
	switch size := math.Abs(x); {
	case size < cancelling:
		s := smallSinh(size)
		return math.Copysign(s.over(one.plus(s.times(s)).sqrt()).round(), x)
	case size < lopsided:
		m, e := exp(wide{size + size, 0})
		m = m.scaled(twoTo(e))
		return math.Copysign(m.plus(one.negated()).over(m.plus(one)).round(), x)
	case size >= lopsided:
		return math.Copysign(1, x)
	}
	return x
}
