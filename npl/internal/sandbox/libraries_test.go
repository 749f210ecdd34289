package sandbox_test

import (
	"fmt"
	"math"
	"strconv"
	"testing"
)

func (d dice) number() string {
	switch d.IntN(5) {
	case 0:
		return strconv.Itoa(d.IntN(2001) - 1000)
	case 1:
		return strconv.FormatFloat(d.NormFloat64()*math.Pow10(d.IntN(40)-20), 'g', 1+d.IntN(17), 64)
	case 2:
		return strconv.FormatFloat(math.Ldexp(math.Copysign(1+d.Float64(), d.NormFloat64()), d.IntN(2090)-1070), 'e', -1, 64)
	case 3:
		return strconv.FormatFloat(float64(d.IntN(4001)-2000)/8, 'f', -1, 64)
	}
	return d.pick("0", "tonumber'-0'", "1e14", "1e15", "99999999999999.5", "2^31", "2^53", "2^63", "-2^63", "1/0", "-1/0", "0/0")
}

func (d dice) position() string { return strconv.Itoa(d.IntN(19) - 9) }

func TestPatternsMatchAsInTheReference(t *testing.T) {
	differ(t, 1500, func(d dice) string {
		subject := quoted(d.word(12, "a", "a", "b", "c", "1", " ", "(", ")", "]", "-", "^", "%", "A", "\x00", "\xe9", "\n"))
		pattern := quoted(d.pick("", "", "^") + d.word(6,
			"a", "b", ".", "%a", "%d", "%s", "%W", "%z", "%p", "%u", "%c", "%x", "%l", "*", "+", "-", "?", "(", ")", "()", "(.-)", "(%a+)",
			"[ab]", "[^a]", "[a-c]", "[]]", "[^]]", "[%a-]", "[a-%d]", "[", "]", "%b()", "%baa", "%f[%w]", "%f[%z]", "%f", "%1", "%2", "%0",
			"$", "^", "%", "%%", "\xe9"))
		switch d.IntN(5) {
		case 0:
			return fmt.Sprintf("return string.find(%s, %s, %s, %s)", subject, pattern, d.position(), d.pick("nil", "nil", "true"))
		case 1:
			return fmt.Sprintf("return (%s):match(%s, %s)", subject, pattern, d.pick("nil", d.position()))
		case 2:
			return fmt.Sprintf("for a, b in (%s):gmatch(%s) do note(a, b) end", subject, pattern)
		}
		with := d.pick(quoted(d.word(3, "x", "%0", "%1", "%2", "%%", "%", "%y")), "note", "{a = 1, b = false, c = {}, 'first'}", "5")
		return fmt.Sprintf("return string.gsub(%s, %s, %s, %s)", subject, pattern, with, d.pick("nil", "nil", "0", "1", "2"))
	})
}

func TestFormatWritesAsTheReferenceDoes(t *testing.T) {
	differ(t, 1500, func(d dice) string {
		verb, value := d.pick("d", "i", "u", "o", "x", "X", "e", "E", "f", "f", "g", "g", "G", "s", "q", "c", "y", "%", ""), d.number()
		switch verb {
		case "s", "q":
			value = d.pick(value, quoted(d.word(6, "a", "\"", "\\", "\n", "\r", "\xff", "long text")), "{}")
		case "c":
			value = strconv.Itoa(1 + d.IntN(255))
		case "u", "o", "x", "X":
			value = d.pick(strconv.Itoa(d.IntN(1<<20)-1000), "0", "2^53", "2^63", "'17'", "3.9")
		}
		if value == "0/0" || value == "99999999999999.5" { // glibc drops the zeros of %#g when it rounds up to 1e14
			value = "'x'"
		}
		directive := d.word(3, "-", "+", " ", "#", "0") + d.pick("", "", "1", "8", "25", "100") + d.pick("", "", ".", ".0", ".3", ".14", ".40")
		return fmt.Sprintf("return string.format(%s, %s)", quoted("<%"+directive+verb+d.pick(">", "", " %%")), value)
	})
}

func TestNumbersConvertAsInTheReference(t *testing.T) {
	differ(t, 1500, func(d dice) string {
		numeral := quoted(d.word(5, "0", "1", "7", "9", "0x", "0X", "a", "F", ".", "e", "E", "p", "-", "+", " ", "\t", "_", "z", "inf", "nan",
			"e400", "123456789012345678901"))
		switch d.IntN(6) {
		case 0:
			return fmt.Sprintf("local n = %s return tostring(n), n .. '', tonumber(tostring(n))", d.number())
		case 1:
			return fmt.Sprintf("return tonumber(%s, %s)", numeral, d.pick("2", "8", "16", "36", "10", "37"))
		case 2:
			return fmt.Sprintf("return tonumber(%s), %[1]s + 1", numeral)
		case 3:
			return "return " + d.word(4, "0", "1", "9", "0x", "f", ".", "e", "-", "+")
		case 4:
			return fmt.Sprintf("local a, b = %d, %d return a ^ b, math.log10(10 ^ b)", 1+d.IntN(12), d.IntN(33)-16)
		}
		return fmt.Sprintf("local a, b = %s, %s return a %% b, a / b, a * b, a - b, -a, a < b, math.fmod(a, b), math.floor(a), "+
			"math.ceil(a), math.max(a, b), math.deg(a), math.sqrt(a), math.frexp(b), math.modf(a)", d.number(), d.number())
	})
}

func TestStringsAreCutAsInTheReference(t *testing.T) {
	differ(t, 500, func(d dice) string {
		return fmt.Sprintf("local s, i, j = %s, %s, %s return s:sub(i, j), s:rep(i), s:upper(), s:lower(), s:reverse(), s < 'ab', s:byte(i, j)",
			quoted(d.word(7, "a", "b", "Z", "@", "`", "{", "\xe9")), d.position(), d.pick("nil", d.position(), "2.7", "'3'"))
	})
}

func TestListsChangeAsInTheReference(t *testing.T) {
	differ(t, 200, func(d dice) string {
		item := func() string { return strconv.Itoa(d.IntN(100)) }
		return "local t = {" + d.join(0, 70, ",", item) + "}\n" + d.join(1, 12, "\n", func() string {
			return d.pick(
				"table.insert(t, "+item()+")", "table.insert(t, "+item()+" % (#t + 1) + 1, "+item()+")",
				"note(table.remove(t))", "note(table.remove(t, "+item()+"))", "t[#t + 1] = "+item(), "t[#t] = nil", "t[true] = 1",
				"table.sort(t)", "table.sort(t, function(a, b) return a % 7 < b % 7 end)",
				"note(pcall(table.sort, t, function(a, b) return a <= b end))",
				"note(unpack(t, "+d.position()+", "+d.position()+"))", "note(pcall(table.concat, t, '', "+d.position()+", 9))",
			) + " note(#t, table.maxn(t), table.concat(t, ' '))"
		})
	})
}

func TestDatesAreAsInTheReference(t *testing.T) {
	differ(t, 200, func(d dice) string {
		return fmt.Sprintf(`local at = %d
			note(os.date("%%a%%A%%b%%B%%c%%C%%d%%D%%e%%F%%g%%G%%h%%H%%I%%j%%m%%M%%n%%p%%r%%R%%S%%T%%u%%U%%V%%w%%W%%x%%X%%y%%Y%%z%%%% %%", at))
			local t = os.date("!*t", at)
			note(t.wday, t.yday, t.isdst, os.time(t))
			return os.time{year = t.year, month = %s, day = %s}`, d.Int64N(5e9)-1e9, d.position(), d.position())
	})
}
