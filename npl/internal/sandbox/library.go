package sandbox

import (
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/layout"
	"paranode/npl/internal/sandbox/machine"
)

func function(fn lua.LGFunction) *lua.LFunction { return &lua.LFunction{IsG: true, GFunction: fn} }

// Library defines a global table, or adds to it. Each file has its own view of
// the table, as of string and math. Call it before the first NewEnv.
func (vm *VM) Library(name string, functions map[string]lua.LGFunction) {
	library := vm.machine.Globals.Nested(name)
	for _, name := range slices.Sorted(maps.Keys(functions)) {
		library.Define(name, function(functions[name]))
	}
}

// Global defines a global function.
func (vm *VM) Global(name string, fn lua.LGFunction) { vm.machine.Globals.Define(name, function(fn)) }

// GlobalValue defines a global that is neither a function nor a table.
func (vm *VM) GlobalValue(name string, v lua.LValue) { vm.machine.Globals.Define(name, v) }

// SetLibraryField defines a member of a library that is not a function. Each file
// gets its own Copy of a table.
func (vm *VM) SetLibraryField(library, field string, v lua.LValue) {
	vm.machine.Globals.Nested(library).Define(field, v)
}

// NewObject makes a metatable for userdata, which scripts can neither read nor
// change. An "__index" in meta is asked for what is not one of the methods.
func (vm *VM) NewObject(methods, meta map[string]lua.LGFunction) *lua.LTable {
	tableOf := func(functions map[string]lua.LGFunction) *lua.LTable {
		t := NewTable(0, len(functions)+1)
		for _, name := range slices.Sorted(maps.Keys(functions)) {
			t.RawSetString(name, function(functions[name]))
		}
		return t
	}
	metatable, byName := tableOf(meta), tableOf(methods)
	vm.types = append(vm.types, objectType{metatable, byName})
	metatable.RawSetString("__metatable", lua.LFalse)
	metatable.RawSetString("__index", byName)
	if fallback := meta["__index"]; fallback != nil {
		metatable.RawSetString("__index", machine.Function(func(t *machine.Thread) int {
			if method := t.RawGet(byName, t.Arg(2)); method != lua.LNil {
				return t.Return(method)
			}
			return fallback(t.L)
		}))
	}
	return metatable
}

// Fresh reports whether argument n of the running Go function is a table that a
// constructor in its caller's argument list built for this very call, so that no
// script holds it. The tables inside it may be held by anyone.
func (vm *VM) Fresh(state *lua.LState, n int) bool { return machine.Of(state).Fresh(n) }

// CallingFile names the file of the innermost Lua function among that many callers of the
// running Go function. Unlike LState.GetStack it allocates nothing.
func CallingFile(state *lua.LState, callers int) (path string, ok bool) {
	for f := layout.OfState(state).CurrentFrame; f != nil && f.Parent != nil && callers > 0; callers-- {
		if f = f.Parent; !f.Fn.IsG {
			return f.Fn.Proto.SourceName, true
		}
	}
	return "", false
}

// ToString is Lua's tostring. It may call a metamethod, and so raise an error.
func (vm *VM) ToString(state *lua.LState, v lua.LValue) string {
	t := machine.Of(state)
	text, ok := t.ToText(t.ToString(v))
	if !ok {
		t.Fail("'__tostring' must return a string")
	}
	return text
}

// CheckString returns argument n, a string or a number, as a string.
func CheckString(state *lua.LState, n int) string { return machine.Of(state).CheckString(n) }

// CheckNumber returns argument n, a number or a numeral, as a number.
func CheckNumber(state *lua.LState, n int) float64 { return machine.Of(state).CheckNumber(n) }
