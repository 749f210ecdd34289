package number

import (
	"errors"
	"math"
	"strconv"
	"strings"
)

const whitespace = " \t\n\v\f\r"

func isDigit(c byte) bool { return c >= '0' && c <= '9' }

// Parse reads a decimal or hexadecimal number, as tonumber does.
func Parse(s string) (float64, bool) {
	s, sign := cutSign(s)
	if s == "" || s[0] == '+' || s[0] == '-' || strings.IndexByte(s, '_') >= 0 {
		return 0, false
	}
	if hasHexPrefix(s) && !strings.ContainsAny(s, "pP") {
		s += "p0" // Go insists on the exponent
	}
	f, err := strconv.ParseFloat(s, 64)
	return math.Copysign(f, sign), err == nil || errors.Is(err, strconv.ErrRange)
}

// ParseInteger reads an integer in a base from 2 to 36. Like the C library it
// counts in 64 unsigned bits, so that a minus sign wraps around.
func ParseInteger(s string, base int) (float64, bool) {
	s, sign := cutSign(s)
	if base == 16 && hasHexPrefix(s) {
		s = s[2:]
	}
	for i := range len(s) {
		if digitValue(s[i]) >= base {
			return 0, false
		}
	}
	n, err := strconv.ParseUint(s, base, 64)
	if err == nil && sign < 0 {
		n = -n
	}
	return float64(n), s != ""
}

func digitValue(c byte) int {
	switch letter := c | 0x20; {
	case isDigit(c):
		return int(c - '0')
	case letter >= 'a' && letter <= 'z':
		return int(letter-'a') + 10
	}
	return math.MaxInt
}

func cutSign(s string) (rest string, sign float64) {
	s = strings.Trim(s, whitespace)
	if rest, negative := strings.CutPrefix(s, "-"); negative {
		return rest, -1
	}
	return strings.TrimPrefix(s, "+"), 1
}

func hasHexPrefix(s string) bool { return len(s) > 2 && s[0] == '0' && s[1]|0x20 == 'x' }

// Laborious reports whether Parse may have needed arbitrary precision to make f
// of s, which takes about a thousand times as long as the usual case.
func Laborious(s string, f float64) bool {
	const longest = len("-1.2345678901234567e+100") // what a float needs
	if f == 0 {
		return strings.ContainsAny(s, "eE") || len(s) > longest
	}
	return len(s) > longest || !(math.Abs(f) > 1e-300 && math.Abs(f) < 1e300)
}
