package machine

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/layout"
)

// RawEqual is rawequal.
func (t *Thread) RawEqual(a, b lua.LValue) bool {
	if x, ok := a.(lua.LString); ok && len(x) >= BytesPerInstruction {
		if y, _ := b.(lua.LString); len(x) == len(y) && layout.StringData(string(x)) != layout.StringData(string(y)) {
			t.Spend(int64(len(x) / BytesPerInstruction))
		}
	}
	return a == b
}

func (t *Thread) equal(a, b lua.LValue) bool {
	if same := t.RawEqual(a, b); same || ownMetatable(a) == nil {
		return same
	}
	handler := t.sharedMetamethod(a, b, "__eq")
	return !isNil(handler) && lua.LVAsBool(t.Apply(handler, a, b))
}

// Less is a < b, or a <= b.
func (t *Thread) Less(a, b lua.LValue, orEqual bool) bool {
	switch x := a.(type) {
	case lua.LNumber:
		if y, ok := b.(lua.LNumber); ok {
			return x < y || orEqual && x == y
		}
	case lua.LString:
		if y, ok := b.(lua.LString); ok {
			x, y = t.pastCommonStart(x, y)
			return x < y || orEqual && x == y
		}
	}
	if orEqual {
		if handler := t.sharedMetamethod(a, b, "__le"); !isNil(handler) {
			return lua.LVAsBool(t.Apply(handler, a, b))
		}
	}
	handler := t.sharedMetamethod(a, b, "__lt")
	switch {
	case a.Type() != b.Type():
		t.fault("attempt to compare " + a.Type().String() + " with " + b.Type().String())
	case isNil(handler):
		t.fault("attempt to compare two " + a.Type().String() + " values")
	case orEqual:
		return lua.LVIsFalse(t.Apply(handler, b, a))
	}
	return lua.LVAsBool(t.Apply(handler, a, b))
}

// pastCommonStart drops most of what two strings start with alike, and pays for
// that part alone.
func (t *Thread) pastCommonStart(a, b lua.LString) (_, _ lua.LString) {
	const stride = 4 * BytesPerInstruction
	for t.m.left--; len(a) > stride && len(b) > stride && a[:stride] == b[:stride]; a, b = a[stride:], b[stride:] {
		t.Spend(stride / BytesPerInstruction)
	}
	return a, b
}

func (t *Thread) sharedMetamethod(a, b lua.LValue, event string) lua.LValue {
	if a.Type() == b.Type() {
		if handler := t.Metamethod(a, event); isNil(handler) || t.RawEqual(handler, t.Metamethod(b, event)) {
			return handler
		}
	}
	return lua.LNil
}
