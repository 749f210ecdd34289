package number_test

import (
	"math"
	"math/big"
	"strconv"
	"testing"

	"paranode/npl/internal/sandbox/number"
)

func TestWholePowersAreCorrectlyRounded(t *testing.T) {
	for _, base := range []float64{10, 3, -7, 1.1, 0.3} {
		exact := new(big.Rat).SetInt64(1)
		for n := 1; n <= 250; n++ {
			exact.Mul(exact, new(big.Rat).SetFloat64(base))
			up, _ := exact.Float64()
			down, _ := new(big.Rat).Inv(exact).Float64()
			if got := [2]float64{number.Pow(base, float64(n)), number.Pow(base, -float64(n))}; got != [2]float64{up, down} {
				t.Errorf("%v ^ ±%d is %v, want %v and %v", base, n, got, up, down)
			}
		}
	}
}

func FuzzParse(f *testing.F) {
	for _, numeral := range []string{"1e2", " -0x1F.8p1 ", "010", ".5", "1_0", "+-1", "inf", "0x", "1e999", "123456789012345678"} {
		f.Add(numeral, 16)
	}
	f.Fuzz(func(t *testing.T, numeral string, base int) {
		if n, ok := number.ParseInteger(numeral, 2+int(uint(base)%35)); ok && n != math.Trunc(n) {
			t.Errorf("%q is the integer %v", numeral, n)
		}
		n, ok := number.Parse(numeral)
		if !ok {
			return
		}
		text := number.Format(n)
		back, ok := number.Parse(text)
		if want, _ := strconv.ParseFloat(strconv.FormatFloat(n, 'e', 13, 64), 64); !ok || back != want && !math.IsNaN(n) {
			t.Errorf("%q is %v, is written %q, and that is %v", numeral, n, text, back)
		}
	})
}
