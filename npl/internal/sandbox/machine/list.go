package machine

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/layout"
	"paranode/npl/internal/sandbox/table"
)

// shiftedPerOne is how many items of an array move up or down for one instruction.
const shiftedPerOne = 16

// Item is rawget(tb, i).
func (t *Thread) Item(tb *lua.LTable, i int) lua.LValue {
	if array := layout.OfTable(tb).Array; uint(i-1) < uint(len(array)) {
		return array[i-1]
	}
	t.Spend(lookupCost)
	return t.RawGet(tb, t.Number(float64(i)))
}

// MoveItem is rawset(tb, i, v) for a v that came out of a table.
func (t *Thread) MoveItem(tb *lua.LTable, i int, v lua.LValue) {
	if uint(i-1) < uint(len(layout.OfTable(tb).Array)) {
		if table.Watched(tb) {
			table.Shifting(tb, i, i)
		}
		tb.RawSetInt(i, v)
	} else {
		t.RawSet(tb, t.Number(float64(i)), v)
	}
}

// isList reports whether the n items of tb are exactly its array.
func isList(tb *lua.LTable, n int) bool {
	in := layout.OfTable(tb)
	return len(in.Array) == n && in.Dict == nil
}

// Insert moves items at to n of tb up by one and puts v at at.
func (t *Thread) Insert(tb *lua.LTable, at, n int, v lua.LValue) {
	if at >= 1 && at <= n && isList(tb, n) {
		t.Spend(int64(n-at) / shiftedPerOne)
		if t.MoveItem(tb, n+1, t.Item(tb, n)); isList(tb, n+1) { // it has room now
			table.Shifting(tb, at, n)
			tb.Remove(n + 1)
			tb.Insert(at, table.Detach(v))
			return
		}
	}
	for i := n; i >= at; i-- {
		t.Spend(1)
		t.MoveItem(tb, i+1, t.Item(tb, i))
	}
	t.RawSet(tb, t.Number(float64(at)), v)
}

// Remove drops item at of the n in tb, and moves the rest down.
func (t *Thread) Remove(tb *lua.LTable, at, n int) {
	if isList(tb, n) {
		t.Spend(int64(n-at) / shiftedPerOne)
		table.Shifting(tb, at, n)
		tb.RawSetInt(at, lua.LNil) // Remove would leave the last in the spare room
		tb.Remove(at)
		return
	}
	for i := at; i < n; i++ {
		t.Spend(1)
		t.MoveItem(tb, i, t.Item(tb, i+1))
	}
	t.MoveItem(tb, n, lua.LNil)
}

// Pairs visits the entries of tb until visit returns false. It pays for each.
func (t *Thread) Pairs(tb *lua.LTable, visit func(key, v lua.LValue) bool) {
	for e := t.next(tb, lua.LNil, 0); !isNil(e.Value) && visit(e.Key, e.Value); e = t.next(tb, e.Key, e.Next) {
		t.Spend(1)
	}
}
