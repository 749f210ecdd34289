package stdlib

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/elementary"
	"paranode/npl/internal/sandbox/machine"
	"paranode/npl/internal/sandbox/number"
)

const radiansPerDegree = math.Pi / 180

func (l *library) addMath(to *machine.Library) {
	all := functions{
		"atan2": binary(elementary.Atan2), "pow": binary(elementary.Pow), "ldexp": binary(ldexp),
		"fmod": fmod, "mod": fmod, "frexp": frexp, "modf": modf,
		"max":    extreme(func(a, b float64) bool { return a > b }),
		"min":    extreme(func(a, b float64) bool { return a < b }),
		"random": l.randomNumber, "randomseed": l.randomseed,
	}
	for name, f := range map[string]func(float64) float64{
		"abs": math.Abs, "ceil": math.Ceil, "floor": math.Floor, "sqrt": math.Sqrt,
		"acos": elementary.Acos, "asin": elementary.Asin, "atan": elementary.Atan,
		"cos": elementary.Cos, "sin": elementary.Sin, "tan": elementary.Tan,
		"cosh": elementary.Cosh, "sinh": elementary.Sinh, "tanh": elementary.Tanh,
		"exp": elementary.Exp, "log": elementary.Log, "log10": elementary.Log10,
		"deg": func(x float64) float64 { return x / radiansPerDegree },
		"rad": func(x float64) float64 { return x * radiansPerDegree },
	} {
		all[name] = func(t *thread) int {
			t.Spend(mathCost)
			return t.Return(t.Number(f(t.CheckNumber(1))))
		}
	}
	all.addTo(to)
	to.Define("huge", lua.LNumber(math.Inf(1)))
	to.Define("pi", lua.LNumber(math.Pi))
}

func binary(f func(a, b float64) float64) func(*thread) int {
	return func(t *thread) int {
		t.Spend(3 * mathCost)
		return t.Return(t.Number(f(t.CheckNumber(1), t.CheckNumber(2))))
	}
}

func ldexp(x, exponent float64) float64 {
	return math.Ldexp(x, int(max(math.MinInt16, min(number.Truncate(exponent), math.MaxInt16))))
}

// fmod takes a step for each bit by which its operands differ in size.
func fmod(t *thread) int {
	a, b := t.CheckNumber(1), t.CheckNumber(2)
	_, high := math.Frexp(a)
	_, low := math.Frexp(b)
	t.Spend(mathCost + int64(max(high-low, 0)))
	return t.Return(t.Number(math.Mod(a, b)))
}

func frexp(t *thread) int {
	fraction, exponent := math.Frexp(t.CheckNumber(1))
	return t.Return(t.Number(fraction), t.Number(float64(exponent)))
}

func modf(t *thread) int {
	whole, fraction := math.Modf(t.CheckNumber(1))
	if math.IsInf(whole, 0) {
		fraction = math.Copysign(0, whole)
	}
	return t.Return(t.Number(whole), t.Number(fraction))
}

func extreme(beats func(a, b float64) bool) func(*thread) int {
	return func(t *thread) int {
		best := t.CheckNumber(1)
		t.Spend(int64(t.Args()))
		for i := 2; i <= t.Args(); i++ {
			if x := t.CheckNumber(i); beats(x, best) {
				best = x
			}
		}
		return t.Return(t.Number(best))
	}
}

func (l *library) randomNumber(t *thread) int {
	t.Spend(mathCost)
	low, n := 1, t.Args()
	switch n {
	case 0:
		return t.Return(t.Number(l.random.Float64()))
	case 1:
	case 2:
		low = t.CheckInt(1)
	default:
		t.Fail("wrong number of arguments")
	}
	high := t.CheckInt(n)
	if low > high {
		t.BadArgument(n, "interval is empty")
	}
	return returnInt(t, low+int(l.random.Int64N(int64(high-low)+1)))
}

func (l *library) randomseed(t *thread) int {
	l.Random.Seed(uint64(number.Truncate(t.CheckNumber(1))), 0)
	return 0
}
