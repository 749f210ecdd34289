package stdlib

import (
	"strings"

	lua "github.com/yuin/gopher-lua"
)

func (l *library) strings() functions {
	gmatch := l.gmatch()
	return functions{
		"byte": byteValues, "char": char, "format": format, "rep": rep, "sub": sub,
		"find": l.find, "match": l.match, "gmatch": gmatch, "gfind": gmatch, "gsub": l.gsub,
		"len":     func(t *thread) int { return returnInt(t, len(t.CheckString(1))) },
		"lower":   mapping(func(s string, i int) byte { return recase(s[i], 'A') }),
		"upper":   mapping(func(s string, i int) byte { return recase(s[i], 'a') }),
		"reverse": mapping(func(s string, i int) byte { return s[len(s)-1-i] }),
	}
}

// recase flips the case of c if it is in the alphabet that starts at a.
func recase(c, a byte) byte {
	if c-a < 26 {
		return c ^ 0x20
	}
	return c
}

// mapping makes a function that gives a string as long as its argument.
func mapping(at func(s string, i int) byte) func(*thread) int {
	return func(t *thread) int {
		s := t.CheckString(1)
		t.Spend(2 * int64(len(s)) / mappedPerOne)
		t.PayString(int64(len(s)))
		var text strings.Builder
		text.Grow(len(s))
		for i := range len(s) {
			text.WriteByte(at(s, i))
		}
		return t.Return(lua.LString(text.String()))
	}
}

// fromStart turns a position that counts from the end into one from the start.
func fromStart(position, length int) int {
	if position < 0 {
		return max(position+length+1, 0)
	}
	return position
}

// span turns the positions of a first and a last byte into slice bounds.
func span(first, last, length int) (from, to int) {
	to = min(fromStart(last, length), length)
	return min(max(fromStart(first, length), 1)-1, to), to
}

func sub(t *thread) int {
	s := t.CheckString(1)
	from, to := span(t.CheckInt(2), t.OptInt(3, -1), len(s))
	return t.Return(part(t, s, from, to))
}

func byteValues(t *thread) int {
	s := t.CheckString(1)
	first := fromStart(t.OptInt(2, 1), len(s))
	from, to := span(first, t.OptInt(3, first), len(s))
	if to-from > maxResults {
		t.Fail("stack overflow (string slice too long)")
	}
	t.Reserve(to - from)
	t.Spend(int64(to - from))
	for i := from; i < to; i++ {
		t.L.Push(t.Number(float64(s[i])))
	}
	return to - from
}

func char(t *thread) int {
	text := buffer{t: t}
	t.Spend(int64(t.Args()))
	text.reserve(t.Args())
	for i := 1; i <= t.Args(); i++ {
		c := t.CheckInt(i)
		if c < 0 || c > 0xff {
			t.BadArgument(i, "invalid value")
		}
		text.data = append(text.data, byte(c))
	}
	return t.Return(text.finish())
}

func rep(t *thread) int {
	s, n := t.CheckString(1), t.CheckNumber(2)
	if s == "" || !(n >= 1) {
		return t.Return(lua.LString(""))
	}
	count := int64(min(n, 1<<31)) // too many already, and the product cannot overflow
	t.PayString(count * int64(len(s)))
	return t.Return(lua.LString(strings.Repeat(s, int(count))))
}
