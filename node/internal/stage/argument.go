package stage

import (
	"math"
	"slices"
	"strings"

	"github.com/go-gl/mathgl/mgl64"
	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/stage/valid"
	"paranode/npl"
)

// argument is a value that a script has passed, and what errors call it.
type argument struct {
	call
	value lua.LValue
	label string
	// n is its place in the call, or that of the table that it is in.
	n int
}

func (c call) arg(n int, label string) argument { return argument{c, c.L.Get(n), label, n} }

func (a argument) absent() bool { return a.value == lua.LNil }

func (a argument) mustBe(what string) {
	if text, isText := a.value.(lua.LString); isText {
		a.fail("%s must be %s, not %.40q", a.label, what, string(text))
	}
	a.fail("%s must be %s, not %s", a.label, what, a.value.Type())
}

func (a argument) number(s valid.Span) float64 {
	v, ok := a.group.Number(a.L, a.value)
	if !ok {
		a.mustBe("a number")
	}
	if !s.Holds(v) {
		a.fail("%s must be from %g to %g, not %g", a.label, s.Low(), s.High(), v)
	}
	return v
}

func (a argument) numberOr(fallback float64, s valid.Span) float64 {
	if a.absent() {
		return fallback
	}
	return a.number(s)
}

func (a argument) whole(s valid.Span) int64 {
	v := a.number(s)
	if v != math.Floor(v) {
		a.fail("%s must be a whole number, not %g", a.label, v)
	}
	return int64(v)
}

// shade reads part of a colour. Computed ones often stray a little out of range.
func (a argument) shade() float64 { return min(max(a.number(valid.Coordinates), 0), 1) }

func (a argument) boolean() bool {
	b, ok := a.value.(lua.LBool)
	if !ok {
		a.mustBe("true or false")
	}
	return bool(b)
}

// choice gives the place of a word among those allowed.
func (a argument) choice(words ...string) int {
	word, _ := a.value.(lua.LString)
	at := slices.Index(words, string(word))
	if at < 0 {
		a.mustBe("one of " + strings.Join(words, ", "))
	}
	return at
}

// stacked puts the value where npl's readers look for one, until read returns.
func stacked[T any](a argument, read func(*lua.LState, int) T) T {
	given := a.L.Get(a.n)
	a.L.Replace(a.n, a.value)
	result := read(a.L, a.n)
	a.L.Replace(a.n, given)
	return result
}

func (a argument) text(limit int) string {
	if t := a.value.Type(); t != lua.LTNumber && t != lua.LTString {
		a.mustBe("a string")
	}
	text := stacked(a, a.group.Text)
	if len(text) > limit {
		a.fail("%s is %d bytes long: the limit is %d", a.label, len(text), limit)
	}
	return text
}

// handler is nil for nil or "". The caller must release it.
func (a argument) handler() *npl.Handler {
	if t := a.value.Type(); t != lua.LTNil && t != lua.LTFunction && t != lua.LTString {
		a.mustBe("a function or a neuron's address")
	}
	if address, _ := a.value.(lua.LString); address != "" {
		if err := a.group.CheckAddress(a.L, string(address)); err != nil {
			why := err.Error()
			if strings.Contains(string(address), ";") {
				why = "code after a semicolon is not run"
			}
			a.fail("%s cannot be %.80q: %s: assign a function or a neuron's address", a.label, string(address), why)
		}
	}
	return stacked(a, a.group.Handler)
}

// userdata is the argument's Go value, or nil.
func (a argument) userdata() any {
	if u, ok := a.value.(*lua.LUserData); ok {
		return u.Value
	}
	return nil
}

// point reads three arguments.
func (c call) point(n int) mgl64.Vec3 {
	return mgl64.Vec3{c.arg(n, "x").number(valid.Coordinates), c.arg(n+1, "y").number(valid.Coordinates), c.arg(n+2, "z").number(valid.Coordinates)}
}

// offset reads a point whose coordinates may be left out.
func (c call) offset(n int, labels ...string) (v mgl64.Vec3) {
	for i, label := range labels {
		v[i] = c.arg(n+i, label).numberOr(0, valid.Coordinates)
	}
	return v
}

// direction reads numbers of which only the ratios matter, scaled so that their
// squares cannot all vanish. It gives false if all are zero.
func (c call) direction(n int, labels ...string) (v [4]float64, ok bool) {
	var greatest float64
	for i, label := range labels {
		v[i] = c.arg(n+i, label).number(valid.Coordinates)
		greatest = max(greatest, math.Abs(v[i]))
	}
	if greatest == 0 {
		return v, false
	}
	// By a power of two, which rounds nothing.
	_, exponent := math.Frexp(greatest)
	for i := range v {
		v[i] = math.Ldexp(v[i], -exponent)
	}
	return v, true
}

// flag reads true or false.
func (a argument) flag(fallback bool) bool {
	if a.absent() {
		return fallback
	}
	return a.boolean()
}

// ownText may be kept: it is not a slice of some huge string.
func (a argument) ownText(limit int) string { return strings.Clone(a.text(limit)) }
