package stdlib

import (
	"math"
	"strings"

	"paranode/npl/internal/sandbox/number"
)

func format(t *thread) int {
	text, rest := buffer{t: t}, t.CheckString(1)
	for arg := 1; ; {
		plain, after, found := strings.Cut(rest, "%")
		if text.add(plain); !found {
			return t.Return(text.finish())
		}
		t.Spend(directiveCost)
		if rest, found = strings.CutPrefix(after, "%"); found {
			text.add("%")
			continue
		}
		if arg++; arg > t.Args() {
			t.BadArgument(arg, "no value")
		}
		d, after, err := number.ParseDirective(after)
		if err != nil {
			t.Fail(err.Error())
		}
		convert(&text, d, arg)
		rest = after
	}
}

func convert(text *buffer, d number.Directive, arg int) {
	var room [32]byte
	t, piece := text.t, room[:0]
	switch d.Verb {
	case 'd', 'i', 'o', 'u', 'x', 'X':
		piece = d.AppendInteger(piece, t.CheckNumber(arg))
	case 'e', 'E', 'f', 'g', 'G':
		f := t.CheckNumber(arg)
		t.Spend(floatPrice(d, f))
		piece = d.AppendFloat(piece, f)
	case 'c':
		piece = d.AppendText(piece, string([]byte{byte(t.CheckInt(arg))}))
	case 'q':
		quote(text, t.CheckString(arg))
	case 's':
		s := t.CheckString(arg)
		if d.Precision >= 0 {
			s = s[:min(len(s), d.Precision)]
		}
		if len(s) > number.MaxWidth {
			text.add(s)
		} else {
			piece = d.AppendText(piece, s)
		}
	default:
		t.Fail("invalid option '%" + strings.TrimSuffix(string([]byte{d.Verb}), "\x00") + "' to 'format'")
	}
	t.Spend(int64(len(piece)) / mappedPerOne)
	text.reserve(len(piece))
	text.data = append(text.data, piece...)
}

func floatPrice(d number.Directive, f float64) int64 {
	_, exponent := math.Frexp(f)
	size, digits := exponent*3/10, max(d.Precision, 0)
	if d.Verb == 'f' {
		digits += size
	}
	if digits >= 0 && digits <= plainDigits {
		return floatCost
	}
	return floatCost + digitCost*int64(max(digits, 0)+max(size, -size))
}

var escapes = [256]string{'"': `\"`, '\\': `\\`, '\n': "\\\n", '\r': `\r`, 0: `\000`}

func quote(text *buffer, s string) {
	text.t.Spend(int64(len(s)))
	text.add(`"`)
	for i := range len(s) {
		if escape := escapes[s[i]]; escape != "" {
			text.add(escape)
		} else {
			text.add(s[i : i+1])
		}
	}
	text.add(`"`)
}
