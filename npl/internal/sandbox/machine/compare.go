package machine

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/code"
	"paranode/npl/internal/sandbox/layout"
)

// gopher-lua does the comparisons itself. These checks pay for them, and raise
// the errors before it would. A comparison with a constant needs neither.

func (t *Thread) beforeEqual(f *layout.Frame, w code.Word) {
	switch a := t.operand(f, w.B()).(type) {
	case lua.LString:
		if len(a) >= BytesPerInstruction {
			t.PayEqual(a, t.operand(f, w.C()))
		}
	case *lua.LTable, *lua.LUserData:
		t.m.left -= lookupCost
		if ownMetatable(a) != nil {
			if handler := sharedHandler(a, t.operand(f, w.C()), "__eq"); handler != nil {
				t.enter(f, handler)
			}
			t.m.left -= 2 * lookupCost
		}
	}
}

// PayEqual pays for finding whether two values are equal.
func (t *Thread) PayEqual(a, b lua.LValue) {
	x, _ := a.(lua.LString)
	if y, _ := b.(lua.LString); len(x) == len(y) && layout.StringData(string(x)) != layout.StringData(string(y)) {
		t.Spend(int64(len(x) / BytesPerInstruction))
	}
}

func (t *Thread) beforeOrder(f *layout.Frame, w code.Word) {
	a, b := t.operand(f, w.B()), t.operand(f, w.C())
	switch x := a.(type) {
	case lua.LNumber:
		if _, ok := b.(lua.LNumber); ok {
			return
		}
	case lua.LString:
		if y, ok := b.(lua.LString); ok {
			t.payOrder(x, y)
			return
		}
	}
	var handler *lua.LFunction
	if w.Opcode() == lua.OP_LE {
		handler = sharedHandler(a, b, "__le")
	}
	if handler == nil {
		handler = t.lessHandler(a, b)
	}
	t.m.left -= 4 * lookupCost
	t.enter(f, handler)
}

// payOrder pays for the bytes before the first difference.
func (t *Thread) payOrder(a, b lua.LString) {
	n, same := min(len(a), len(b)), 0
	for same+BytesPerInstruction <= n && a[same:same+BytesPerInstruction] == b[same:same+BytesPerInstruction] {
		same += BytesPerInstruction
	}
	t.Spend(1 + int64(min(n, same+BytesPerInstruction)/orderedPerOne))
}

func sharedHandler(a, b lua.LValue, event string) *lua.LFunction {
	first, second := ownMetatable(a), ownMetatable(b)
	if first == nil || second == nil || a.Type() != b.Type() {
		return nil
	}
	handler, ok := first.RawGetString(event).(*lua.LFunction)
	if !ok || first != second && second.RawGetString(event) != lua.LValue(handler) {
		return nil
	}
	return handler
}

func (t *Thread) lessHandler(a, b lua.LValue) *lua.LFunction {
	handler := sharedHandler(a, b, "__lt")
	switch {
	case handler != nil:
	case a.Type() == b.Type():
		t.fault("attempt to compare two " + a.Type().String() + " values")
	default:
		t.fault("attempt to compare " + a.Type().String() + " with " + b.Type().String())
	}
	return handler
}

// Less is a < b.
func (t *Thread) Less(a, b lua.LValue) bool {
	switch x := a.(type) {
	case lua.LNumber:
		if y, ok := b.(lua.LNumber); ok {
			return x < y
		}
	case lua.LString:
		if y, ok := b.(lua.LString); ok {
			t.payOrder(x, y)
			return x < y
		}
	}
	return lua.LVAsBool(t.Apply(t.lessHandler(a, b), a, b))
}
