package npl

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox"
)

// Library gives scripts a global table of functions. Each file has its own
// copy. It must be called before the first slice.
func (g *Group) Library(name string, functions map[string]lua.LGFunction) {
	g.vm.Library(name, functions)
}

// Object gives scripts a global of a type from ObjectType, which all files share.
// It must be called before the first slice.
func (g *Group) Object(name string, metatable *lua.LTable) {
	g.vm.GlobalValue(name, &lua.LUserData{Metatable: metatable})
}

// ObjectType makes a metatable for userdata that scripts can neither read nor
// change. The __index of meta serves the names that are not methods.
func (g *Group) ObjectType(methods, meta map[string]lua.LGFunction) *lua.LTable {
	return g.vm.NewObject(methods, meta)
}

// Charge pays for a library function's work from the running activation's
// budgets, and raises the error if they are spent.
func (g *Group) Charge(L *lua.LState, instructions, bytes int64) { g.vm.Charge(L, instructions, bytes) }

// Current is the path of the running neuron.
func (g *Group) Current() string { return g.running.neuron.name }

// Text reads argument n, a string or a number, as Lua formats it.
func (g *Group) Text(L *lua.LState, n int) string { return sandbox.CheckString(L, n) }

// Number reads a value as Lua's tonumber does.
func (g *Group) Number(L *lua.LState, v lua.LValue) (float64, bool) { return sandbox.ToNumber(L, v) }

// Call calls a script's function on the running activation's budgets, and gives
// its first result. An error is raised in the caller, as if by the library.
func (g *Group) Call(L *lua.LState, fn lua.LValue, args ...lua.LValue) lua.LValue {
	return sandbox.Apply(L, fn, args...)
}

// Field is rawget. LTable's own methods miss some keys of a script's table.
func (g *Group) Field(t *lua.LTable, key lua.LValue) lua.LValue { return sandbox.Get(t, key) }

// Each visits a script's table in the order of pairs, and charges for that.
// visit may raise an error, but must not add to the table or run a script.
func (g *Group) Each(L *lua.LState, t *lua.LTable, visit func(key, value lua.LValue)) {
	var paid int64
	work := sandbox.Walk(t, func(key, value lua.LValue) bool {
		g.vm.Charge(L, valueCost, 0)
		paid++
		visit(key, value)
		return true
	})
	g.vm.Charge(L, valueCost*max(work-paid, 0), 0)
}

// NewTable makes a table with room for that many items and fields, and charges
// for it.
func (g *Group) NewTable(L *lua.LState, items, fields int) *lua.LTable {
	return sandbox.NewPaidTable(L, items, fields)
}

// NewList makes a table for an event's field, to which the caller appends that many items.
// Scripts must be given no table that gopher-lua has made.
func NewList(items int) *lua.LTable { return sandbox.NewTable(items, 0) }

// Set is rawset, charged. A key that is nil or NaN raises an error.
func (g *Group) Set(L *lua.LState, t *lua.LTable, key, value lua.LValue) {
	sandbox.SetPaid(L, t, key, value)
}

// SetList makes a script's table the list of those values, with no later items.
func (g *Group) SetList(L *lua.LState, t *lua.LTable, values []lua.LValue) {
	g.walk(L, t, func(key, _ lua.LValue) bool {
		if index, ok := key.(lua.LNumber); ok && index >= lua.LNumber(len(values)+1) {
			sandbox.Set(t, key, lua.LNil)
		}
		g.vm.Charge(L, 1, 0)
		return true
	})
	for i, v := range values {
		g.vm.Charge(L, valueCost, sandbox.Set(t, lua.LNumber(i+1), v))
	}
}

// Memory is the group's limit, in bytes.
func (g *Group) Memory() int64 { return g.cfg.Limits.Memory }
