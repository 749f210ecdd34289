package machine

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/code"
	"paranode/npl/internal/sandbox/layout"
	"paranode/npl/internal/sandbox/table"
)

// perform does the prelude of the instruction that f is at.
func (t *Thread) perform(f *layout.Frame, ops []uint32) {
	t.m.left -= int64(len(ops))
	for step := 0; step < len(ops); step++ {
		var result lua.LValue
		w := code.Word(ops[step])
		to := w.A()
		// Tests with the commonest first are faster than the jump table of a switch on op.
		switch op := w.Opcode(); {
		case op >= code.Add && op <= code.Pow:
			a, leftOK := t.operand(f, w.B()).(lua.LNumber)
			b, rightOK := t.operand(f, w.C()).(lua.LNumber)
			switch {
			case !leftOK || !rightOK:
				result = t.arithmetic(f, op, operandAt{step, w.B()}, operandAt{step, w.C()})
			case op == code.Add:
				result = t.Number(float64(a + b))
			case op == code.Sub:
				result = t.Number(float64(a - b))
			default:
				result = t.Number(t.calculate(op, float64(a), float64(b)))
			}
		case op == code.Index:
			result = t.index(t.operand(f, w.B()), t.operand(f, w.C()), operandAt{step, w.B()})
		case op == code.Move:
			result = t.stack.Array[f.LocalBase+w.B()]
		case op == code.GetUpvalue:
			result = f.Fn.Upvalues[w.B()].Value()
		case op == code.Method:
			object := t.operand(f, w.B())
			t.set(f, w.A(), t.index(object, t.operand(f, w.C()), operandAt{step, w.B()}))
			result, to = object, to+1
		case op == code.Store:
			t.store(t.operand(f, w.A()), t.operand(f, w.B()), t.operand(f, w.C()), operandAt{step, w.A()})
			continue
		case op == code.GetGlobal:
			name := f.Fn.Proto.Constants[w.Wide()]
			if result = t.field(f.Fn.Env, name.(lua.LString)); isNil(result) {
				result = t.inherited(f.Fn.Env, name, nowhere)
			}
		case op == code.Load:
			result = f.Fn.Proto.Constants[w.Wide()]
		case op == code.GetCell:
			result = t.cell(f, w.B()).Value()
		case op == code.SetGlobal:
			t.store(f.Fn.Env, f.Fn.Proto.Constants[w.Wide()], t.operand(f, w.A()), nowhere)
			continue
		case op == code.Equal:
			result = lua.LBool(t.equal(t.operand(f, w.B()), t.operand(f, w.C())))
		case op == code.Less, op == code.LessEqual:
			result = lua.LBool(t.Less(t.operand(f, w.B()), t.operand(f, w.C()), op == code.LessEqual))
		case op == code.Iterate:
			t.iterate(f, w.A(), w.B())
			continue
		case op == code.SetList:
			step++
			t.setList(f, w, int(ops[step]))
			continue
		default:
			if result = t.performRare(f, w, step); result == nil {
				continue
			}
		}
		// The common cases of set, which is too long to inline. The second follows each call.
		switch s, at := t.stack, f.LocalBase+to; {
		case at < s.Top:
			s.Array[at] = result
		case at == s.Top && at < len(s.Array):
			s.Array[at] = result
			s.Top++
		default:
			t.set(f, to, result)
		}
	}
}

// performRare returns the value for A, or nil if the Op has none.
func (t *Thread) performRare(f *layout.Frame, w code.Word, step int) lua.LValue {
	switch w.Opcode() {
	case code.SetUpvalue:
		f.Fn.Upvalues[w.A()].SetValue(table.Detach(t.operand(f, w.B())))
	case code.SetCell:
		t.cell(f, w.A()).SetValue(table.Detach(t.operand(f, w.B())))
	case code.NewCell:
		t.Create(cellBytes)
		return (*Cell)(NewUpvalue(t.operand(f, w.A())))
	case code.Negate:
		if n, ok := t.operand(f, w.B()).(lua.LNumber); ok {
			return t.Number(-float64(n))
		}
		return t.arithmetic(f, code.Negate, operandAt{step, w.B()}, operandAt{step, w.B()})
	case code.Not:
		return lua.LBool(lua.LVIsFalse(t.operand(f, w.B())))
	case code.Length:
		return t.length(t.operand(f, w.B()), operandAt{step, w.B()})
	case code.Concat:
		return t.concat(f, w.B(), w.C(), step)
	case code.NewTable:
		return t.NewTable(w.B(), w.C())
	case code.PackArg:
		return t.packArg(f)
	case code.Closure:
		t.closure(f, w.A(), f.Fn.Proto.FunctionPrototypes[w.Wide()])
	case code.CheckFor:
		t.checkFor(f, w.A())
	}
	return nil
}

func (t *Thread) setList(f *layout.Frame, w code.Word, stored int) {
	at := f.LocalBase + w.A()
	values := t.stack.Array[at+1 : t.stack.Top]
	if w.B() > 0 {
		values = values[:w.B()]
	}
	t.m.left -= int64(len(values))
	t.pay(table.SetList(t.stack.Array[at].(*lua.LTable), stored, values))
}

func (t *Thread) packArg(f *layout.Frame) lua.LValue {
	named := int(f.Fn.Proto.NumParameters)
	n := max(f.NArgs-named, 0)
	arg := t.NewTable(n, 1)
	t.Spend(int64(n))
	table.SetList(arg, 0, t.stack.Array[f.Base+1+named:][:n])
	t.RawSet(arg, lua.LString("n"), lua.LNumber(n))
	return arg
}

func (t *Thread) checkFor(f *layout.Frame, first int) {
	for i, what := range [...]string{"initial value", "limit", "step"} {
		v := t.operand(f, first+i)
		if _, ok := v.(lua.LNumber); ok {
			continue
		}
		n, ok := t.ToNumber(v)
		if !ok {
			t.Fail("'for' " + what + " must be a number")
		}
		t.set(f, first+i, t.Number(n))
	}
}
