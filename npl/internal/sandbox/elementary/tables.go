package elementary

import "math"

// Package math gives its constants to 200 bits, so taking away a float's worth
// leaves the next.
const (
	piHigh   = 0x1.921fb54442d18p+1
	piMiddle = 0x1.1a62633145c07p-53
	piLow    = math.Pi - piHigh - piMiddle

	ln2High = 0x1.62e42fefa39efp-1
	ln2Low  = math.Ln2 - ln2High

	log10EHigh = 0x1.bcb7b1526e50ep-2
	log10ELow  = math.Log10E - log10EHigh
)

// The tables are fine enough that the series after them need four to eight terms.
const (
	expSteps   = 64  // in a doubling
	logSteps   = 128 // in a unit
	circleBits = 7
	circle     = 1 << circleBits // steps in a turn
	atanSteps  = 32              // in a unit

	// logFirst is where the steps of the logarithm start: just under √½.
	logFirst = 90
	// tableTerms take the slowest series below past the precision of a wide.
	tableTerms = 24
)

var (
	pi     = wide{piHigh, piMiddle}
	halfPi = pi.scaled(0.5)
	ln2    = wide{ln2High, ln2Low}
)

// powers[j] is 2^(j/expSteps).
var powers = func() (table [expSteps]wide) {
	for j := range table {
		x := ln2.times(wide{float64(j) / expSteps, 0})
		table[j] = one
		for n := tableTerms; n > 0; n-- {
			table[j] = one.plus(table[j].times(x).over(wide{float64(n), 0}))
		}
	}
	return table
}()

// logStep is a float near the inverse of a step, and minus its logarithm.
type logStep struct {
	inverse float64
	log     wide
}

var logs = func() (table [logFirst + 3]logStep) {
	for j := range table {
		inverse := logSteps / float64(logFirst+j)
		u := sum(1, -inverse).over(sum(1, inverse))
		table[j] = logStep{inverse, oddSeries(u, 1).scaled(2)}
	}
	return table
}()

// sines[j] is the sine of j steps round the circle.
var sines = func() (table [circle]wide) {
	for j := 1; j <= circle/4; j++ {
		x := pi.times(wide{float64(2*j) / circle, 0})
		s := one
		for n := 2 * tableTerms; n > 0; n -= 2 {
			s = one.plus(s.times(x).times(x).over(wide{float64(-n * (n + 1)), 0}))
		}
		s = s.times(x)
		table[j], table[circle/2-j] = s, s
		table[circle/2+j], table[circle-j] = s.negated(), s.negated()
	}
	return table
}()

// arctangents[j] is atan(j/atanSteps). The tangent of each gap between them is
// a small fraction.
var arctangents = func() (table [atanSteps + 1]wide) {
	for j := 1; j < len(table); j++ {
		gap := wide{atanSteps, 0}.over(wide{float64(atanSteps*atanSteps + j*(j-1)), 0})
		table[j] = table[j-1].plus(oddSeries(gap, -1))
	}
	return table
}()

// oddSeries is u ± u³/3 + u⁵/5 ± …: atanh with sign 1, and atan with -1.
func oddSeries(u wide, sign float64) (total wide) {
	square := u.times(u).scaled(sign)
	for n := 2*tableTerms + 1; n > 0; n -= 2 {
		total = total.times(square).plus(one.over(wide{float64(n), 0}))
	}
	return total.times(u)
}
