package machine

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/code"
	"paranode/npl/internal/sandbox/elementary"
	"paranode/npl/internal/sandbox/layout"
	"paranode/npl/internal/sandbox/number"
)

var events = [...]string{
	code.Add: "__add", code.Sub: "__sub", code.Mul: "__mul", code.Div: "__div",
	code.Mod: "__mod", code.Pow: "__pow", code.Negate: "__unm",
}

func (t *Thread) calculate(op int, a, b float64) float64 {
	switch op {
	case code.Add:
		return a + b
	case code.Sub:
		return a - b
	case code.Mul:
		return a * b
	case code.Div:
		return a / b
	case code.Mod:
		return number.Mod(a, b)
	case code.Pow:
		t.m.left -= powerCost
		return elementary.Pow(a, b)
	}
	return -a
}

// arithmetic is the slow path, for operands that are not both numbers.
func (t *Thread) arithmetic(f *layout.Frame, op int, left, right operandAt) lua.LValue {
	a, b := t.operand(f, left.index), t.operand(f, right.index)
	x, leftOK := t.ToNumber(a)
	y, rightOK := t.ToNumber(b)
	if leftOK && rightOK {
		return t.Number(t.calculate(op, x, y))
	}
	if handler := t.eitherMetamethod(a, b, events[op]); !isNil(handler) {
		return t.Apply(handler, a, b)
	}
	if leftOK {
		a, left = b, right
	}
	t.misuse("perform arithmetic on", a, left)
	return nil
}

func (t *Thread) eitherMetamethod(a, b lua.LValue, event string) lua.LValue {
	if handler := t.Metamethod(a, event); !isNil(handler) {
		return handler
	}
	return t.Metamethod(b, event)
}
