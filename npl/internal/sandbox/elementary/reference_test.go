package elementary_test

import (
	"math"
	"math/big"
	"sync"
)

// The functions again, slowly, in arbitrary precision and by other methods.

const (
	precision = 192
	// piPrecision leaves as much after reducing the largest float.
	piPrecision = 1400
)

func exact(x float64) *big.Float { return new(big.Float).SetPrec(precision).SetFloat64(x) }

func add(a, b *big.Float) *big.Float { return new(big.Float).Add(a, b) }
func sub(a, b *big.Float) *big.Float { return new(big.Float).Sub(a, b) }
func mul(a, b *big.Float) *big.Float { return new(big.Float).Mul(a, b) }
func quo(a, b *big.Float) *big.Float { return new(big.Float).Quo(a, b) }
func root(a *big.Float) *big.Float   { return new(big.Float).Sqrt(a) }

func shift(a *big.Float, by int) *big.Float { return new(big.Float).SetMantExp(a, by) }

// bigPi is from the arithmetic-geometric mean.
var bigPi = sync.OnceValue(func() *big.Float {
	a := exact(1).SetPrec(piPrecision)
	b, t := root(shift(a, -1)), shift(a, -2)
	for i := range 11 {
		mean := shift(add(a, b), -1)
		a, b, t = mean, root(mul(a, b)), sub(t, shift(mul(sub(a, mean), sub(a, mean)), i))
	}
	return quo(mul(a, a), t)
})

// taylor sums x^n/n! from n = first by step, with alternate signs if sign is -1.
func taylor(x *big.Float, first, step int, sign float64) *big.Float {
	total, term := exact(0), exact(1)
	for n := 0; term.Sign() != 0 && (n <= first || term.MantExp(nil) > total.MantExp(nil)-precision); n++ {
		if n >= first && (n-first)%step == 0 {
			total, term = add(total, term), mul(term, exact(sign))
		}
		term = quo(mul(term, x), exact(float64(n+1)))
	}
	return total
}

func bigExp(x *big.Float) *big.Float {
	const halvings = 12
	y := taylor(shift(x, -halvings), 0, 1, 1)
	for range halvings {
		y = mul(y, y)
	}
	return y
}

// bigLog corrects a guess twice by Newton's method.
func bigLog(x float64) *big.Float {
	m, e := math.Frexp(x)
	y := exact(math.Log(m) + float64(e)*math.Ln2)
	for range 2 {
		y = add(y, sub(quo(exact(x), bigExp(y)), exact(1)))
	}
	return y
}

func withinTurn(x float64) *big.Float {
	turn := shift(bigPi(), 1)
	whole, _ := quo(exact(x), turn).Int(nil)
	return sub(exact(x), mul(new(big.Float).SetInt(whole), turn)).SetPrec(precision)
}

func bigSin(x float64) *big.Float { return taylor(withinTurn(x), 1, 2, -1) }
func bigCos(x float64) *big.Float { return taylor(withinTurn(x), 0, 2, -1) }

func bigCosh(x float64) *big.Float { return shift(add(bigExp(exact(x)), bigExp(exact(-x))), -1) }

func bigSinh(x float64) *big.Float {
	if math.Abs(x) < 1 {
		return taylor(exact(x), 1, 2, 1)
	}
	return sub(bigExp(exact(x)), bigCosh(x))
}

// bigAngle adds to a guess the tangent of the angle that is left.
func bigAngle(y, x *big.Float) *big.Float {
	roughY, _ := y.Float64()
	roughX, _ := x.Float64()
	guess := math.Copysign(math.Atan2(roughY, roughX), roughY)
	sin, cos := bigSin(guess), bigCos(guess)
	return add(exact(guess), quo(sub(mul(y, cos), mul(x, sin)), add(mul(x, cos), mul(y, sin))))
}

func otherSide(x float64) *big.Float { return root(sub(exact(1), mul(exact(x), exact(x)))) }

// ulps is how far got is from want, in units of want's last place as a float.
func ulps(got float64, want *big.Float) float64 {
	if rounded, _ := want.Float64(); got == rounded && (math.IsInf(got, 0) || got == 0) {
		return 0
	} else if math.IsNaN(got) {
		return math.Inf(1)
	}
	off, _ := shift(sub(exact(got), want), 53-max(want.MantExp(nil), -1021)).Float64()
	return math.Abs(off)
}
