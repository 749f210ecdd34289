package elementary

import "math"

const (
	// Beyond longestPower few bases leave a finite result.
	longestPower = 1024
	// Within roomy and its inverse, the low half of a wide is a normal number.
	roomy = 0x1p960
)

// Pow is x^y.
func Pow(x, y float64) float64 {
	size, whole := math.Abs(x), y == math.Trunc(y)
	switch {
	case y == 2:
		return x * x
	case y == 0 || x == 1:
		return 1
	case y == 0.5 && x > 0:
		return math.Sqrt(x)
	case math.IsNaN(x) || math.IsNaN(y) || x < 0 && positiveFinite(size) && !whole:
		return math.NaN()
	case whole && math.Abs(y) <= longestPower:
		if result, ok := wholePower(x, int(y)); ok {
			return result
		}
	}
	result := positivePower(size, y)
	if half := y / 2; whole && half != math.Trunc(half) {
		return math.Copysign(result, x)
	}
	return result
}

// wholePower multiplies in twice the precision, so that 10^23 is the number
// that 1e23 is. It fails near the ends of the range.
func wholePower(x float64, n int) (float64, bool) {
	result, square := one, wide{x, 0}
	for left := max(n, -n); left > 0; left >>= 1 {
		if left&1 == 1 {
			result = result.times(square)
		}
		if left > 1 {
			square = square.times(square)
		}
	}
	size, most := math.Abs(result.high), math.MaxFloat64
	if n < 0 {
		result, most = one.over(result), roomy
	}
	return result.round(), size > 1/roomy && size <= most
}

func positivePower(x, y float64) float64 {
	switch {
	case x == 1:
		return 1
	case !positiveFinite(x):
		return Exp(y * logOfEdge(x))
	}
	l := log(x)
	p := product(l.high, y)
	return expTimes(wide{p.high, mad(l.low, y, p.low)}, 0)
}
