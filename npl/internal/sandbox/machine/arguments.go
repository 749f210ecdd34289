package machine

import (
	"fmt"
	"math"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/code"
	"paranode/npl/internal/sandbox/number"
)

// Arg returns argument n of the running Go function, or nil.
func (t *Thread) Arg(n int) lua.LValue {
	if at := t.state.CurrentFrame.LocalBase + n - 1; at < t.stack.Top {
		return t.stack.Array[at]
	}
	return lua.LNil
}

// Args is how many values the running Go function has on the stack.
func (t *Thread) Args() int { return t.stack.Top - t.state.CurrentFrame.LocalBase }

// Absent reports whether argument n is missing or nil.
func (t *Thread) Absent(n int) bool { return isNil(t.Arg(n)) }

// BadArgument raises an error about argument n.
func (t *Thread) BadArgument(n int, why string) {
	callee := calleeNote(t.state.CurrentFrame, 0)
	if callee.Name == "" {
		callee.Name = "?"
	}
	if callee.Origin == code.FromMethod {
		if n--; n == 0 {
			t.Fail(fmt.Sprintf("calling '%s' on bad self (%s)", callee.Name, why))
		}
	}
	t.Fail(fmt.Sprintf("bad argument #%d to '%s' (%s)", n, callee.Name, why))
}

// BadType says that argument n is not what was expected.
func (t *Thread) BadType(n int, expected string) {
	got := "no value"
	if n <= t.Args() {
		got = t.Arg(n).Type().String()
	}
	t.BadArgument(n, expected+" expected, got "+got)
}

// CheckAny returns argument n, which may be nil but not missing.
func (t *Thread) CheckAny(n int) lua.LValue {
	if n > t.Args() {
		t.BadArgument(n, "value expected")
	}
	return t.Arg(n)
}

// CheckTable returns argument n as a table.
func (t *Thread) CheckTable(n int) *lua.LTable {
	tb, ok := t.Arg(n).(*lua.LTable)
	if !ok {
		t.BadType(n, "table")
	}
	return tb
}

// CheckFunction returns argument n as a function.
func (t *Thread) CheckFunction(n int) *lua.LFunction {
	fn, ok := t.Arg(n).(*lua.LFunction)
	if !ok {
		t.BadType(n, "function")
	}
	return fn
}

// CheckString returns argument n, a string or a number, as a string.
func (t *Thread) CheckString(n int) string {
	s, ok := t.ToText(t.Arg(n))
	if !ok {
		t.BadType(n, "string")
	}
	return s
}

// CheckNumber returns argument n, a number or a numeral, as a number.
func (t *Thread) CheckNumber(n int) float64 {
	f, ok := t.ToNumber(t.Arg(n))
	if !ok {
		t.BadType(n, "number")
	}
	return f
}

// CheckInt returns argument n without its fraction. It is held to a range in
// which sums of two do not overflow.
func (t *Thread) CheckInt(n int) int {
	const bound = math.MaxInt / 2
	return int(max(-bound, min(number.Truncate(t.CheckNumber(n)), bound)))
}

// OptInt is CheckInt for an argument that may be absent.
func (t *Thread) OptInt(n, otherwise int) int {
	if t.Absent(n) {
		return otherwise
	}
	return t.CheckInt(n)
}

// OptString is CheckString for an argument that may be absent.
func (t *Thread) OptString(n int, otherwise string) string {
	if t.Absent(n) {
		return otherwise
	}
	return t.CheckString(n)
}
