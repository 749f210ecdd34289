package elementary_test

import (
	"flag"
	"math"
	"math/big"
	"math/rand/v2"
	"strconv"
	"testing"

	"paranode/npl/internal/sandbox/elementary"
)

var samples = flag.Int("samples", 400, "arguments from each range")

const (
	// maxError, in units of the last place. Correct rounding would be 0.5.
	maxError = 0.55
	// A subnormal result is rounded twice.
	maxSubnormalError = 0.8
)

// span draws arguments from a range.
type span func(*rand.Rand) (x, y float64)

func between(low, high float64) span {
	return func(r *rand.Rand) (x, y float64) {
		return low + (high-low)*r.Float64(), low + (high-low)*r.Float64()
	}
}

// sized spreads exponents evenly, with either sign.
func sized(low, high int) span {
	return func(r *rand.Rand) (x, y float64) {
		draw := func() float64 { return math.Ldexp(math.Copysign(1+r.Float64(), r.NormFloat64()), low+r.IntN(high-low)) }
		return draw(), draw()
	}
}

func (s span) mapped(f func(x, y float64) (float64, float64)) span {
	return func(r *rand.Rand) (x, y float64) { return f(s(r)) }
}

var (
	anySize  = sized(-1074, 1024)
	positive = anySize.mapped(func(x, y float64) (float64, float64) { return math.Abs(x), y })
	nearOne  = sized(-52, -1).mapped(func(x, y float64) (float64, float64) { return 1 + x, y })
	inside   = sized(-53, -1).mapped(func(x, y float64) (float64, float64) { return math.Copysign(1, x) - x, y })
	quarters = sized(0, 40).mapped(func(x, y float64) (float64, float64) { return math.Round(x) * (math.Pi / 2), y })

	angles     = []span{between(-7, 7), sized(-40, 30), anySize, quarters}
	exponents  = []span{between(-1, 1), between(-25, 25), between(-750, 750), sized(-60, 0)}
	logarithms = []span{between(0.5, 2), between(0, 100), positive, nearOne}
	ratios     = []span{between(-1, 1), sized(-60, 0), inside}
	slopes     = []span{between(-3, 3), sized(-35, 35), anySize, sized(-1074, -1000), sized(980, 1024)}
)

// finitePower makes y an exponent that takes x anywhere in the range of floats.
func finitePower(s span) span {
	return func(r *rand.Rand) (x, y float64) {
		x, _ = s(r)
		return x, (1460*r.Float64() - 748) / elementary.Log(x)
	}
}

type function struct {
	name           string
	ours, standard func(x, y float64) float64
	want           func(x, y float64) *big.Float
	spans          []span
}

func unary(name string, ours, standard func(float64) float64, want func(float64) *big.Float, spans []span) function {
	return function{name,
		func(x, _ float64) float64 { return ours(x) }, func(x, _ float64) float64 { return standard(x) },
		func(x, _ float64) *big.Float { return want(x) }, spans}
}

var functions = []function{
	unary("sin", elementary.Sin, math.Sin, bigSin, angles),
	unary("cos", elementary.Cos, math.Cos, bigCos, angles),
	unary("tan", elementary.Tan, math.Tan, func(x float64) *big.Float { return quo(bigSin(x), bigCos(x)) }, angles),
	unary("asin", elementary.Asin, math.Asin, func(x float64) *big.Float { return bigAngle(exact(x), otherSide(x)) }, ratios),
	unary("acos", elementary.Acos, math.Acos, func(x float64) *big.Float { return bigAngle(otherSide(x), exact(x)) }, ratios),
	unary("atan", elementary.Atan, math.Atan, func(x float64) *big.Float { return bigAngle(exact(x), exact(1)) }, slopes),
	unary("sinh", elementary.Sinh, math.Sinh, bigSinh, exponents),
	unary("cosh", elementary.Cosh, math.Cosh, bigCosh, exponents),
	unary("tanh", elementary.Tanh, math.Tanh, func(x float64) *big.Float { return quo(bigSinh(x), bigCosh(x)) }, exponents),
	unary("exp", elementary.Exp, math.Exp, func(x float64) *big.Float { return bigExp(exact(x)) }, exponents),
	unary("log", elementary.Log, math.Log, bigLog, logarithms),
	unary("log10", elementary.Log10, math.Log10, func(x float64) *big.Float { return quo(bigLog(x), bigLog(10)) }, logarithms),
	{"atan2", elementary.Atan2, math.Atan2, func(y, x float64) *big.Float { return bigAngle(exact(y), exact(x)) }, slopes},
	{"pow", elementary.Pow, math.Pow, func(x, y float64) *big.Float { return bigExp(mul(bigLog(x), exact(y))) }, []span{
		between(0, 10), finitePower(positive), finitePower(nearOne), finitePower(between(0.98, 1.02)),
		finitePower(between(2, 50)).mapped(func(x, y float64) (float64, float64) { return x, math.Round(y) }),
	}},
}

func TestResultsAreNearlyCorrectlyRounded(t *testing.T) {
	for _, f := range functions {
		t.Run(f.name, func(t *testing.T) {
			r, worst := rand.New(rand.NewPCG(1, 2)), 0.0
			for i := range *samples * len(f.spans) {
				x, y := f.spans[i%len(f.spans)](r)
				got, limit := f.ours(x, y), maxSubnormalError
				off := ulps(got, f.want(x, y))
				if math.Abs(got) > 0x1p-1022 {
					worst, limit = max(worst, off), maxError
				}
				if off > limit {
					t.Fatalf("%s(%x, %x) is %v, off by %.3g ulp", f.name, x, y, got, off)
				}
			}
			t.Logf("at most %.3f ulp", worst)
		})
	}
}

func TestTheAngleNearestAQuarterTurnIsReduced(t *testing.T) {
	x := math.Ldexp(6381956970095103, 797)
	if got := elementary.Cos(x); ulps(got, bigCos(x)) > maxError || math.Abs(got) > 1e-18 {
		t.Errorf("the cosine is %v, want %.17g", got, bigCos(x))
	}
}

// Package math follows C where an argument or the result is zero, infinite or NaN.
func TestSpecialCasesAreThoseOfC(t *testing.T) {
	special := func(x float64) bool { return x == 0 || math.IsInf(x, 0) || math.IsNaN(x) }
	var values []float64
	for _, v := range []float64{0, 0x1p-1074, 0.25, 0.5, 1, 1.5, 2, 3, 1025, 1<<53 - 1, 1 << 63, math.MaxFloat64, math.Inf(1), math.NaN()} {
		values = append(values, v, -v)
	}
	for _, f := range functions {
		for _, x := range values {
			for _, y := range values {
				got, want := f.ours(x, y), f.standard(x, y)
				if f.name == "atan2" {
					want = math.Copysign(want, x) // package math loses it when the ratio underflows
				}
				binary := f.name == "atan2" || f.name == "pow"
				decided := special(x) || binary && special(y) || special(got) || special(want)
				if same := math.Float64bits(got) == math.Float64bits(want) || math.IsNaN(got) && math.IsNaN(want); decided && !same {
					t.Errorf("%s(%v, %v) is %v, want %v", f.name, x, y, got, want)
				}
			}
		}
	}
}

func TestWholePowersAreCorrectlyRounded(t *testing.T) {
	for _, base := range []float64{10, 3, -7, 1.1, 0.3} {
		power := new(big.Rat).SetInt64(1)
		for n := 1; n <= 250; n++ {
			power.Mul(power, new(big.Rat).SetFloat64(base))
			up, _ := power.Float64()
			down, _ := new(big.Rat).Inv(power).Float64()
			if got := [2]float64{elementary.Pow(base, float64(n)), elementary.Pow(base, -float64(n))}; got != [2]float64{up, down} {
				t.Errorf("%v ^ ±%d is %v, want %v and %v", base, n, got, up, down)
			}
		}
	}
}

func TestPowersOfTwoAndTenAreExact(t *testing.T) {
	for n := -1074; n <= 1023; n++ {
		if got := elementary.Pow(2, float64(n)); got != math.Ldexp(1, n) {
			t.Errorf("2^%d is %x", n, got)
		}
	}
	for n := -307; n <= 308; n++ {
		power, _ := strconv.ParseFloat("1e"+strconv.Itoa(n), 64)
		if got := [2]float64{elementary.Log10(power), elementary.Pow(10, float64(n))}; got != [2]float64{float64(n), power} {
			t.Errorf("log10(1e%d) and 10^%[1]d are %v", n, got)
		}
	}
}

// BenchmarkFunctions times each beside package math's, on its first range.
func BenchmarkFunctions(b *testing.B) {
	for _, f := range functions {
		var args [1024][2]float64
		r := rand.New(rand.NewPCG(1, 2))
		for i := range args {
			args[i][0], args[i][1] = f.spans[0](r)
		}
		timing := func(call func(x, y float64) float64) func(*testing.B) {
			return func(b *testing.B) {
				for i := 0; b.Loop(); i++ {
					call(args[i%len(args)][0], args[i%len(args)][1])
				}
			}
		}
		b.Run(f.name+"/ours", timing(f.ours))
		b.Run(f.name+"/math", timing(f.standard))
	}
}
