package elementary

import "math"

// Log is the natural logarithm.
func Log(x float64) float64 {
	if !positiveFinite(x) {
		return logOfEdge(x)
	}
	return log(x).high
}

// Log10 is the decimal logarithm. It is exact on powers of ten.
func Log10(x float64) float64 {
	if !positiveFinite(x) {
		return logOfEdge(x)
	}
	return log(x).times(wide{log10EHigh, log10ELow}).high
}

func positiveFinite(x float64) bool { return x > 0 && x <= math.MaxFloat64 }

func logOfEdge(x float64) float64 {
	switch {
	case x == 0:
		return math.Inf(-1)
	case x < 0:
		return math.NaN()
	}
	return x
}

// log is good to about 67 bits, of which Pow can lose ten.
func log(x float64) wide {
	m, e := split(x)
	_, j := nearest(m * logSteps)
	step := &logs[j-logFirst]
	p := product(m, step.inverse)
	// What is left is log(1 + r).
	r := ordered(p.high-1, p.low)
	square := product(r.high, -0.5*r.high)
	late := cubic(r.high, -1.0/6, 1.0/7, -1.0/8, 1.0/9)
	tail := float64(r.high * r.high * r.high * cubic(r.high, 1.0/3, -1.0/4, 1.0/5, late))

	doublings := product(e, ln2High)
	coarse := ordered(doublings.high, step.log.high)
	fine := ordered(r.high, square.high)
	total := ordered(coarse.high, fine.high)
	crumbs := mad(e, ln2Low, doublings.low+step.log.low) + mad(-r.high, r.low, r.low+square.low)
	return ordered(total.high, tail+(crumbs+(coarse.low+fine.low+total.low)))
}

// split gives x as m * 2^e with m from √½ to √2, so that e is 0 around 1.
func split(x float64) (m, e float64) {
	if x < 0x1p-1022 {
		x, e = x*0x1p52, -52
	}
	bits := math.Float64bits(x)
	shift := int64(bits-math.Float64bits(math.Sqrt2/2)) >> 52
	return math.Float64frombits(bits - uint64(shift)<<52), e + float64(shift)
}
