package number_test

import (
	"math"
	"strconv"
	"testing"

	"paranode/npl/internal/sandbox/number"
)

func TestNaNIsWrittenWithoutASign(t *testing.T) {
	nan := math.Copysign(math.NaN(), -1)
	d, _, _ := number.ParseDirective("+G")
	if got := number.Format(nan) + " " + string(d.AppendFloat(nil, nan)); got != "nan +NAN" {
		t.Errorf("it is written %q", got)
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
