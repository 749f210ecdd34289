package elementary

import "math"

// wide is a number held as the sum of two floats, good for about 104 bits.
type wide struct{ high, low float64 }

var one = wide{1, 0}

// mad is a*b + c, rounded twice. The conversion forbids fusing.
func mad(a, b, c float64) float64 { return float64(a*b) + c }

// cubic is the polynomial in x with those coefficients, the constant first.
func cubic(x, c0, c1, c2, c3 float64) float64 { return mad(mad(mad(c3, x, c2), x, c1), x, c0) }

// nearest rounds a number below 2^31 to a whole one, in both types. Adding the
// shifter pushes the fraction out, and leaves the integer in the lowest bits.
func nearest(x float64) (float64, int) {
	const shifter = 0x1.8p52
	shifted := float64(x) + shifter
	return shifted - shifter, int(int32(math.Float64bits(shifted)))
}

// sum is a + b, exactly.
func sum(a, b float64) wide {
	high := a + b
	fromB := high - a
	return wide{high, (a - (high - fromB)) + (b - fromB)}
}

// ordered is sum, if a is zero or no smaller than b.
func ordered(a, b float64) wide {
	high := a + b
	return wide{high, b - (high - a)}
}

// product is a * b, exactly.
func product(a, b float64) wide {
	high := float64(a * b)
	return wide{high, math.FMA(a, b, -high)}
}

func (a wide) round() float64 { return a.high + a.low }

func (a wide) negated() wide { return wide{-a.high, -a.low} }

// scaled is a * f for a power of two.
func (a wide) scaled(f float64) wide { return wide{float64(a.high * f), float64(a.low * f)} }

func (a wide) plus(b wide) wide {
	s := sum(a.high, b.high)
	return ordered(s.high, s.low+(a.low+b.low))
}

func (a wide) times(b wide) wide {
	p := product(a.high, b.high)
	return ordered(p.high, mad(a.low, b.high, mad(a.high, b.low, p.low)))
}

func (a wide) over(b wide) wide {
	q := a.high / b.high
	return wide{q, mad(-q, b.low, math.FMA(-q, b.high, a.high)+a.low) / b.high}
}

func (a wide) sqrt() wide {
	root := math.Sqrt(a.high)
	if root == 0 {
		return wide{}
	}
	return wide{root, (math.FMA(-root, root, a.high) + a.low) / (root + root)}
}
