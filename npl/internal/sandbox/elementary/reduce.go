package elementary

import (
	"encoding/binary"
	"math"
	"math/big"
	"math/bits"
	"sync"
)

const (
	// perPi turns π into the angle of one step.
	perPi = 2.0 / circle
	// Under moderate, three floats of π are enough, and the steps fit nearest.
	moderate = 1 << 26
	// turnWords hold 192 bits past those that the largest float makes whole.
	turnWords = 21
)

// reduce splits an angle into steps round the circle and at most half a step.
// The rest is NaN if the angle is not finite.
func reduce(x float64) (steps int, rest wide) {
	switch size := math.Abs(x); {
	case size < moderate:
		k, steps := nearest(x * (1 / (math.Pi * perPi)))
		middle := product(k, -piMiddle*perPi)
		rest = sum(math.FMA(k, -piHigh*perPi, x), middle.high)
		return steps, wide{rest.high, rest.low + mad(k, -piLow*perPi, middle.low)}
	case !positiveFinite(size):
		return 0, wide{math.NaN(), 0}
	case x < 0:
		steps, rest = reduceHuge(size)
		return -steps, rest.negated()
	}
	return reduceHuge(x)
}

// reduceHuge multiplies x by 1/2π in integers. Bits that give whole turns are
// skipped, so 192 of them are enough for any exponent.
func reduceHuge(x float64) (steps int, rest wide) {
	fraction, exponent := math.Frexp(x)
	mantissa, first := uint64(fraction*(1<<53)), uint(exponent-53+64)
	words, shift := turnsPerRadian()[first/64:], first%64
	window := func(i int) uint64 { return words[i]<<shift | words[i+1]>>(64-shift) }

	carry, low := bits.Mul64(mantissa, window(2))
	high, middle := bits.Mul64(mantissa, window(1))
	middle, carry = bits.Add64(middle, carry, 0)
	high += mantissa*window(0) + carry

	// Read as signed, the bits after the step are the way from the nearest one.
	a, b := high<<circleBits|middle>>(64-circleBits), middle<<circleBits|low>>(64-circleBits)
	rest = wide{float64(int64(a) >> 11), 0}.scaled(0x1p-53).
		plus(wide{float64(a<<53>>11 | b>>22), 0}.scaled(0x1p-106)).
		plus(wide{float64(b << 42 >> 42), 0}.scaled(0x1p-128))
	return int(high>>(64-circleBits) + a>>63), rest.times(pi.scaled(perPi))
}

// turnsPerRadian is 1/2π in binary, after a word of zeros for the whole part.
// Machin's formula gives it: π/4 = 4 atan(1/5) - atan(1/239).
var turnsPerRadian = sync.OnceValue(func() *[turnWords]uint64 {
	const places = 64 * turnWords // a word more than is kept
	twoPi := new(big.Int).Sub(atanOfInverse(5, places+5), atanOfInverse(239, places+3))
	inverse := new(big.Int).Lsh(big.NewInt(1), 2*places-64)
	data := inverse.Quo(inverse, twoPi).FillBytes(make([]byte, 8*turnWords))
	var words [turnWords]uint64
	for i := range words {
		words[i] = binary.BigEndian.Uint64(data[8*i:])
	}
	return &words
})

// atanOfInverse is atan(1/n) * 2^places.
func atanOfInverse(n int64, places uint) *big.Int {
	total, power := new(big.Int), new(big.Int).Lsh(big.NewInt(n), places)
	for odd := int64(1); power.Sign() != 0; odd += 2 {
		power.Quo(power, big.NewInt(-n*n))
		total.Sub(total, new(big.Int).Quo(power, big.NewInt(odd)))
	}
	return total
}
