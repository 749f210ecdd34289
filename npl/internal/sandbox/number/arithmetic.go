package number

import "math"

// Mod is Lua's % operator.
func Mod(a, b float64) float64 {
	return a - float64(math.Floor(a/b)*b) // the conversion forbids a fused multiply-add
}

// Pow is Lua's ^ operator. math.Pow rounds at every step, so that 10^23 would
// not be what C gives; whole exponents are worked in twice the precision.
func Pow(x, y float64) float64 {
	const longest = 1024 // beyond it few bases leave a finite result
	if y == 2 {
		return x * x
	}
	rough := math.Pow(x, y)
	if size := math.Abs(rough); y != math.Trunc(y) || math.Abs(y) > longest || !(size > 0x1p-900 && size < 0x1p900) {
		return rough
	}
	result, square := wide{1, 0}, wide{x, 0}
	for n := int(math.Abs(y)); n > 0; n >>= 1 {
		if n&1 == 1 {
			result = result.times(square)
		}
		square = square.times(square)
	}
	if y > 0 {
		return result.high
	}
	inverse := 1 / result.high
	return math.FMA(inverse, math.FMA(-inverse, result.low, math.FMA(-inverse, result.high, 1)), inverse)
}

// wide is a number held as the sum of two floats.
type wide struct{ high, low float64 }

func (a wide) times(b wide) wide {
	product := float64(a.high * b.high)
	lost := math.FMA(a.low, b.high, math.FMA(a.high, b.low, math.FMA(a.high, b.high, -product)))
	high := product + lost
	return wide{high, lost - (high - product)}
}

// Log10 is exact on powers of ten, where math.Log10 can fall just short.
func Log10(x float64) float64 {
	rough := math.Log10(x)
	if whole := math.Round(rough); math.Abs(whole) <= 308 && math.Pow10(int(whole)) == x {
		return whole
	}
	return rough
}
