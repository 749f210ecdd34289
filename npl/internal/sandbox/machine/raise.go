package machine

import (
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/code"
	"paranode/npl/internal/sandbox/layout"
)

// operandAt names an operand of a step of the instruction being run.
type operandAt struct{ step, index int }

var nowhere = operandAt{-1, 0}

// Throw raises v as an error.
func (t *Thread) Throw(v lua.LValue) {
	t.record(v, NoLimit)
	t.Rethrow()
}

// Rethrow raises the latest error again.
func (t *Thread) Rethrow() { panic(&lua.ApiError{Type: lua.ApiErrorRun, Object: t.m.failure.Value}) }

// Fail raises a message, with the position of the running Lua function or of
// the caller of the running Go function.
func (t *Thread) Fail(message string) { t.Throw(lua.LString(t.here() + message)) }

// fault is Fail for the language's own errors, which have no position when a Go
// function meets them.
func (t *Thread) fault(message string) { t.Throw(lua.LString(t.Where(0) + message)) }

func (t *Thread) here() string {
	if f := t.state.CurrentFrame; f != nil && f.Fn.IsG {
		return t.Where(1)
	}
	return t.Where(0)
}

// misuse raises an error such as "attempt to call local 'f' (a nil value)".
func (t *Thread) misuse(verb string, v lua.LValue, at operandAt) {
	what := "a " + v.Type().String() + " value"
	if at != nowhere {
		place := code.Place(t.state.CurrentFrame.Pc-1, at.step)
		if name := code.InfoOf(t.Self().Proto).Note(place, at.index).Describe(); name != "" {
			what = name + " (" + what + ")"
		}
	}
	t.fault("attempt to " + verb + " " + what)
}

// raised is the LState.Panic of every thread. It gets gopher-lua's own errors, and
// those of Go functions outside the sandbox that call RaiseError or ArgError.
func raised(state *lua.LState) {
	t, v := Of(state), state.Get(-1)
	passed := int64(0) // Go functions, which gopher-lua took quadratic time to look past
	for f := t.state.CurrentFrame; f != nil && f.Fn.IsG; f = f.Parent {
		passed++
	}
	t.m.left -= passed * passed
	if message, ok := v.(lua.LString); ok && t.state.CurrentFrame != nil {
		if f := t.state.CurrentFrame; !f.Fn.IsG {
			_, rest, _ := cutPosition(string(message), f.Fn.Proto.SourceName)
			t.fault(rest)
		} else if name := calleeNote(f, 0).Name; name != "" {
			v = lua.LString(strings.Replace(string(message), " to (anonymous) (", " to '"+name+"' (", 1))
		}
	}
	t.Throw(v)
}

// Caller returns the function at a level of the stack, 0 being the running one.
// It is nil for a level that a tail call has replaced.
func (t *Thread) Caller(level int) (fn *lua.LFunction, exists bool) {
	f, exists := t.frameAt(level)
	if f != nil {
		fn = f.Fn
	}
	return fn, exists
}

func (t *Thread) frameAt(level int) (_ *layout.Frame, exists bool) {
	for f := t.state.CurrentFrame; f != nil && f.Fn != driver; f = f.Parent {
		if t.m.left--; level == 0 {
			return f, true
		}
		if level -= 1 + f.TailCall; level < 0 {
			return nil, true
		}
	}
	return nil, false
}

// Where returns "path:line: " for a level, or nothing if no Lua code is there.
func (t *Thread) Where(level int) string {
	f, _ := t.frameAt(level)
	if f == nil || f.Fn.IsG {
		return ""
	}
	s := siteOf(f)
	return s.path + ":" + strconv.Itoa(s.line) + ": "
}
