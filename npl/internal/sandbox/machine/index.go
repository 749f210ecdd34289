package machine

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/layout"
	"paranode/npl/internal/sandbox/table"
)

// NewTable makes a table, and pays for it.
func (t *Thread) NewTable(items, fields int) *lua.LTable {
	t.Create(table.NewSize(items, fields))
	return t.m.Log.Made(table.New(items, fields))
}

// Index is object[key].
func (t *Thread) Index(object, key lua.LValue) lua.LValue { return t.index(object, key, nowhere) }

func (t *Thread) index(object, key lua.LValue, at operandAt) lua.LValue {
	if tb, ok := object.(*lua.LTable); ok {
		var v lua.LValue
		if name, ok := key.(lua.LString); ok {
			v = t.field(tb, name)
		} else {
			v = t.RawGet(tb, key)
		}
		if !isNil(v) || isNil(tb.Metatable) {
			return v
		}
	}
	return t.inherited(object, key, at)
}

// inherited is object[key] when object has no such entry of its own.
func (t *Thread) inherited(object, key lua.LValue, at operandAt) lua.LValue {
	if _, ok := object.(lua.LString); ok && t.stringMetatable() == nil {
		return t.stringMethod(key)
	}
	for range maxChain {
		switch handler := t.Metamethod(object, "__index").(type) {
		case *lua.LTable:
			if v := t.RawGet(handler, key); !isNil(v) {
				return v
			}
			object = handler
		case *lua.LFunction:
			return t.Apply(handler, object, key)
		case *lua.LNilType:
			if object.Type() == lua.LTString && t.stringMetatable() == nil {
				return t.stockMethod(key)
			} else if object.Type() != lua.LTTable {
				t.misuse("index", object, at)
			}
			return lua.LNil
		default:
			object, at = handler, nowhere
		}
	}
	t.fault("loop in gettable")
	return nil
}

// RawGet is rawget.
func (t *Thread) RawGet(tb *lua.LTable, key lua.LValue) lua.LValue {
	in := layout.OfTable(tb)
	switch k := key.(type) {
	case lua.LString:
		return t.field(tb, k)
	case lua.LNumber:
		if i := int(k); uint(i-1) < uint(len(in.Array)) && lua.LNumber(i) == k {
			return in.Array[i-1]
		}
	}
	t.hash(in)
	t.m.left -= lookupCost
	return tb.RawGetH(key)
}

func (t *Thread) field(tb *lua.LTable, name lua.LString) lua.LValue {
	in := layout.OfTable(tb)
	if len(name) >= BytesPerInstruction {
		t.Spend(int64(len(name) / BytesPerInstruction))
	}
	if t.hash(in); in.Strdict != nil {
		if v, found := in.Strdict[string(name)]; found {
			return v
		}
	}
	if o := OverlayOf(tb); o != nil {
		if i, found := o.Library.find(string(name)); found {
			return o.member(t, tb, i)
		}
	}
	return lua.LNil
}

// hash pays for a look-up.
func (t *Thread) hash(in *layout.Table) {
	if t.m.left--; len(in.Keys) > coldKeys {
		t.m.left -= coldCost
	}
}

func (t *Thread) store(object, key, v lua.LValue, at operandAt) {
	for range maxChain {
		tb, isTable := object.(*lua.LTable)
		if isTable && MetatableOf(tb) == nil {
			t.RawSet(tb, key, v)
			return
		}
		handler := t.Metamethod(object, "__newindex")
		switch {
		case isTable && (isNil(handler) || !isNil(t.RawGet(tb, key))):
			t.RawSet(tb, key, v)
			return
		case isTable:
			t.checkKey(key)
		case isNil(handler):
			t.misuse("index", object, at)
		}
		if _, ok := handler.(*lua.LFunction); ok {
			t.Apply(handler, object, key, v)
			return
		}
		object, at = handler, nowhere
	}
	t.fault("loop in settable")
}

func (t *Thread) checkKey(key lua.LValue) {
	if n, ok := key.(lua.LNumber); ok && math.IsNaN(float64(n)) {
		t.fault("table index is NaN")
	} else if isNil(key) {
		t.fault("table index is nil")
	}
}

// RawSet is rawset.
func (t *Thread) RawSet(tb *lua.LTable, key, v lua.LValue) {
	in := layout.OfTable(tb)
	if len(in.Keys) > hugeKeys {
		t.m.left -= hugeCost
	}
	switch k := key.(type) {
	case lua.LNumber:
		if i := int(k); uint(i-1) < uint(len(in.Array)) && lua.LNumber(i) == k {
			if t.m.left--; table.Watched(tb) {
				table.Storing(tb, key, v)
			}
			tb.RawSetInt(i, table.Detach(v))
			return
		} else if i > cap(in.Array) && lua.LNumber(i) == k && !isNil(v) {
			t.makeItemRoom(tb, i)
		}
	case lua.LString:
		t.Spend(int64(uint(len(k)) / BytesPerInstruction))
		if isNil(v) {
			OverlayOf(tb).hide(t, string(k))
		} else if tb != t.m.run.drain.Table {
			t.hash(in)
			if t.m.left -= 2 * lookupCost; table.FieldWatched(tb, key) {
				table.Storing(tb, key, v)
			}
			t.pay(table.SetField(tb, key, table.Detach(v)))
			return
		}
	}
	t.checkKey(key)
	t.hash(in)
	t.m.left -= 2 * lookupCost
	if tb == t.m.run.drain.Table {
		t.Spend(2*lookupCost + table.Weight(key))
		t.pay(t.m.run.drain.Set(key, v))
	} else {
		t.pay(table.Set(tb, key, v))
	}
}

func (t *Thread) makeItemRoom(tb *lua.LTable, i int) {
	if bytes := table.Growth(tb, i); bytes > 0 {
		t.Allocate(bytes)
		t.pay(table.Double(tb))
	}
}

func (t *Thread) pay(cost table.Cost) {
	if cost != (table.Cost{}) {
		t.m.left -= cost.Entries * entryCost
		t.grown(cost.Bytes)
	}
}

// Len is #tb.
func (t *Thread) Len(tb *lua.LTable) int {
	n, probes := table.Len(tb)
	t.m.left -= probes
	return n
}

func (t *Thread) length(v lua.LValue, at operandAt) lua.LValue {
	switch v := v.(type) {
	case *lua.LTable:
		return t.Number(float64(t.Len(v)))
	case lua.LString:
		return t.Number(float64(len(v)))
	}
	handler := t.Metamethod(v, "__len")
	if isNil(handler) {
		t.misuse("get length of", v, at)
	}
	return t.Apply(handler, v, lua.LNil)
}
