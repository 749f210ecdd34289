package number

import (
	"bytes"
	"errors"
	"math"
	"strconv"
	"strings"
)

// Directive is one conversion of string.format, such as %-8.3f.
type Directive struct {
	Verb      byte
	Precision int // negative when absent
	width     int
	flags     string
}

// MaxWidth is the most that two digits can ask for.
const MaxWidth = 99

const flagCharacters = "-+ #0"

// ParseDirective reads the directive at the start of s, which follows a '%',
// and returns the rest. Verb is 0 when s ends too soon.
func ParseDirective(s string) (d Directive, rest string, err error) {
	n := 0
	for n < len(s) && strings.IndexByte(flagCharacters, s[n]) >= 0 {
		if n++; n > len(flagCharacters) {
			return d, "", errors.New("invalid format (repeated flags)")
		}
	}
	d.flags, d.Precision = s[:n], -1
	d.width, s = twoDigits(s[n:])
	if after, found := strings.CutPrefix(s, "."); found {
		d.Precision, s = twoDigits(after)
	}
	if s == "" {
		return d, "", nil
	}
	if isDigit(s[0]) {
		return d, "", errors.New("invalid format (width or precision too long)")
	}
	d.Verb = s[0]
	return d, s[1:], nil
}

func twoDigits(s string) (n int, rest string) {
	for i := 0; i < 2 && s != "" && isDigit(s[0]); i++ {
		n, s = n*10+int(s[0]-'0'), s[1:]
	}
	return n, s
}

func (d Directive) has(flag byte) bool { return d.flags != "" && strings.IndexByte(d.flags, flag) >= 0 }

// AppendText appends s, padded to the width.
func (d Directive) AppendText(dst []byte, s string) []byte {
	if d.has('-') {
		return repeat(append(dst, s...), ' ', d.width-len(s))
	}
	return append(repeat(dst, ' ', d.width-len(s)), s...)
}

// AppendInteger appends f under one of the verbs d, i, o, u, x and X.
func (d Directive) AppendInteger(dst []byte, f float64) []byte {
	magnitude, prefix, base := uint64(Truncate(f)), "", 10
	switch d.Verb {
	case 'd', 'i':
		if prefix = d.sign(Truncate(f) < 0); prefix == "-" {
			magnitude = -magnitude
		}
	case 'o':
		base = 8
	case 'x', 'X':
		base = 16
	}
	if d.Verb != 'd' && d.Verb != 'i' && f >= 1<<63 {
		if magnitude = 0; f < 1<<64 {
			magnitude = uint64(f)
		}
	}
	var scratch, room [24]byte
	text := strconv.AppendUint(scratch[:0], magnitude, base)
	if magnitude == 0 && d.Precision == 0 {
		text = nil
	}
	body := append(repeat(room[:0], '0', d.Precision-len(text)), text...)
	switch {
	case !d.has('#'):
	case base == 16 && magnitude != 0:
		prefix = "0" + string(rune(d.Verb))
	case base == 8 && (len(body) == 0 || body[0] != '0'):
		prefix = "0"
	}
	return d.pad(dst, prefix, body, d.Precision < 0)
}

// AppendFloat appends f under one of the verbs e, E, f, g and G.
func (d Directive) AppendFloat(dst []byte, f float64) []byte {
	sign := d.sign(negative(f))
	var room [32]byte
	if math.IsInf(f, 0) || math.IsNaN(f) {
		return d.pad(dst, sign, append(room[:0], nonFinite(f)...), false)
	}
	f = math.Abs(f)
	verb, precision := d.Verb|0x20, d.Precision
	if precision < 0 {
		precision = 6
	}
	if verb == 'g' {
		if precision = max(precision, 1); d.has('#') {
			verb, precision = keepingZeros(f, precision)
		}
	}
	body := strconv.AppendFloat(room[:0], f, verb, precision, 64)
	if d.has('#') && bytes.IndexByte(body, '.') < 0 {
		if mantissa, exponent, found := bytes.Cut(body, []byte("e")); found {
			body = []byte(string(mantissa) + ".e" + string(exponent))
		} else {
			body = append(body, '.')
		}
	}
	return d.pad(dst, sign, body, true)
}

// keepingZeros picks the form that %g would, with all its significant digits.
func keepingZeros(f float64, significant int) (verb byte, precision int) {
	_, tail, _ := strings.Cut(strconv.FormatFloat(f, 'e', significant-1, 64), "e")
	if exponent, _ := strconv.Atoi(tail); exponent >= -4 && exponent < significant {
		return 'f', significant - 1 - exponent
	}
	return 'e', significant - 1
}

func (d Directive) sign(negative bool) string {
	switch {
	case negative:
		return "-"
	case d.has('+'):
		return "+"
	case d.has(' '):
		return " "
	}
	return ""
}

func (d Directive) pad(dst []byte, prefix string, body []byte, zerosAllowed bool) []byte {
	if d.Verb < 'a' {
		for i, c := range body {
			if c >= 'a' {
				body[i] = c - 'a' + 'A'
			}
		}
	}
	gap := d.width - len(prefix) - len(body)
	switch {
	case d.has('-'):
		return repeat(append(append(dst, prefix...), body...), ' ', gap)
	case d.has('0') && zerosAllowed:
		return append(repeat(append(dst, prefix...), '0', gap), body...)
	}
	return append(append(repeat(dst, ' ', gap), prefix...), body...)
}

func repeat(dst []byte, c byte, n int) []byte {
	for range n {
		dst = append(dst, c)
	}
	return dst
}
