package machine

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/code"
	"paranode/npl/internal/sandbox/layout"
	"paranode/npl/internal/sandbox/table"
)

// A "for" loop knows these two, and does their work without a call.
var (
	// Next is Lua's next.
	Next *lua.LFunction
	// NextItem is the function that ipairs returns.
	NextItem *lua.LFunction
)

func init() {
	Next = Function(func(t *Thread) int {
		e := t.next(t.CheckTable(1), t.Arg(2), 0)
		if isNil(e.Value) {
			return t.Return(lua.LNil)
		}
		return t.Return(e.Key, e.Value)
	})
	NextItem = Function(func(t *Thread) int {
		key := t.Number(float64(t.CheckInt(2) + 1))
		if v := t.RawGet(t.CheckTable(1), key); !isNil(v) {
			return t.Return(key, v)
		}
		return 0
	})
}

// next returns the entry after key. guess is the Next of the entry before.
func (t *Thread) next(tb *lua.LTable, key lua.LValue, guess int) table.Entry {
	if o := OverlayOf(tb); o != nil {
		return o.next(t, tb, key)
	}
	return t.nextOwn(tb, key, guess)
}

func (t *Thread) nextOwn(tb *lua.LTable, key lua.LValue, guess int) table.Entry {
	var e table.Entry
	if t.Spend((lookupCost + 1) * table.Weight(key)); isNil(key) {
		e = t.m.run.drain.First(tb)
	} else if position, ok := table.After(tb, key, guess); ok {
		e = table.Seek(tb, position)
	} else {
		t.fault("invalid key to 'next'")
	}
	if e.Key == nil {
		e.Key = t.Number(float64(e.Next))
	} else if len(layout.OfTable(tb).Keys) > coldKeys {
		t.m.left -= e.Work * coldCost
	}
	t.Spend(lookupCost + (lookupCost+1)*e.Work)
	return e
}

// iterate takes one step of "for ... in". The last register of its state is
// false at the end, and otherwise remembers the position in a table.
func (t *Thread) iterate(f *layout.Frame, state, variables int) {
	fn, subject, key := t.operand(f, state), t.operand(f, state+1), t.operand(f, state+2)
	more, first := state+code.IterateState-1, state+code.IterateState
	tb, isTable := subject.(*lua.LTable)
	i, isCounter := key.(lua.LNumber)
	var e table.Entry
	switch known, _ := fn.(*lua.LFunction); {
	case known == Next && isTable:
		guess, _ := t.operand(f, more).(lua.LNumber)
		e = t.next(tb, key, int(guess))
	case known == NextItem && isTable && isCounter && i == lua.LNumber(int32(i)):
		e.Key = t.Number(float64(i + 1))
		e.Value = t.RawGet(tb, e.Key)
	default:
		t.L.SetTop(first)
		t.Return(fn, subject, key)
		t.m.left -= int64(variables)
		t.Call(2, variables)
		key = t.operand(f, first)
		t.set(f, state+2, key)
		t.set(f, more, lua.LBool(!isNil(key)))
		return
	}
	if isNil(e.Value) {
		t.set(f, more, lua.LFalse)
		return
	}
	t.m.left -= int64(variables)
	t.set(f, state+2, e.Key)
	t.set(f, more, t.Number(float64(e.Next)))
	t.set(f, first, e.Key)
	for n := 1; n < variables; n++ {
		t.set(f, first+n, e.Value)
		e.Value = lua.LNil
	}
}
