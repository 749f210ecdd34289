package npl

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox"
)

func (g *Group) installCommonlib() {
	g.vm.Library("commonlib", map[string]lua.LGFunction{
		"gettable": g.gettable,
		"inherit":  g.inherit,
		"log":      g.log,
		"echo":     g.echo,
	})
	g.types.class = g.functions(map[string]lua.LGFunction{
		"new":        g.classNew,
		"isa":        g.classIsa,
		"class":      func(L *lua.LState) int { return push(L, L.GetField(L.CheckTable(1), "_class")) },
		"superClass": func(L *lua.LState) int { return push(L, L.GetField(L.CheckTable(1), "_super")) },
	}, "new", "isa", "class", "superClass")
	g.vm.SetLibraryField("commonlib", "Timer", g.timerClass())
}

// functions makes a table of functions, in an order that is the same each run.
func (g *Group) functions(byName map[string]lua.LGFunction, order ...string) *lua.LTable {
	t := sandbox.NewTable(0, len(order))
	for _, name := range order {
		t.RawSetString(name, g.vm.State().NewFunction(byName[name]))
	}
	return t
}

// gettable is commonlib.gettable("a.b.c" [, root]). It makes the tables that
// are missing. Without a root they are the group's, and the calling file gets
// the first of them as a global, as scripts written for one set of globals expect.
func (g *Group) gettable(L *lua.LState) int {
	path := L.CheckString(1)
	g.vm.Charge(L, lookupCost+int64(len(path)), 0)
	t := L.OptTable(2, g.shared)
	var globals *lua.LTable
	if t == g.shared {
		globals = g.caller(L).env
	}
	for name := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '.' }) {
		name = strings.Clone(name)
		v := t.RawGetString(name)
		if v == lua.LNil {
			g.vm.Charge(L, sendCost, neuronBytes+int64(len(name)))
			v = sandbox.NewTable(0, 0)
			if globals != nil && globals.RawGetString(name).Type() == lua.LTTable {
				v = globals.RawGetString(name)
			}
			sandbox.Set(t, lua.LString(name), v)
		}
		inner, ok := v.(*lua.LTable)
		if !ok {
			L.RaiseError("commonlib.gettable(%.200q): %.200s is a %s, not a table", path, name, v.Type().String())
		}
		if globals != nil && L.GetField(globals, name) == lua.LNil {
			globals.RawSetString(name, inner)
		}
		t, globals = inner, nil
	}
	if t == g.shared {
		L.ArgError(1, "the name is empty")
	}
	return push(L, t)
}

// inherit is commonlib.inherit(base, class, ctor); each may be nil. The class
// is the metatable of its objects.
func (g *Group) inherit(L *lua.LState) int {
	base, ctor := L.Get(1), L.Get(3)
	if base.Type() == lua.LTFunction {
		base, ctor = lua.LNil, base
	} else if base != lua.LNil {
		L.CheckTable(1)
	}
	g.vm.Charge(L, lookupCost, 4*neuronBytes)
	class := L.OptTable(2, sandbox.NewTable(0, 0))
	sandbox.Entries(g.types.class, func(name, method lua.LValue) { sandbox.Set(class, name, method) })
	class.RawSetString("__index", class)
	class.RawSetString("_class", class)
	class.RawSetString("_super", base)
	if ctor != lua.LNil {
		class.RawSetString("ctor", ctor)
	}
	if base != lua.LNil {
		g.setMetatable(L, class, 2, indexing(base))
	}
	return push(L, class)
}

func indexing(fallback lua.LValue) *lua.LTable {
	meta := sandbox.NewTable(0, 1)
	meta.RawSetString("__index", fallback)
	return meta
}

// setMetatable is setmetatable for argument n. Writing the field directly
// would strip the protection of the sandbox's own tables.
func (g *Group) setMetatable(L *lua.LState, t *lua.LTable, n int, meta *lua.LTable) {
	if _, err := g.vm.Protect(L, g.builtin(L, &g.types.setmetatable, "setmetatable"), t, meta); err != nil {
		L.ArgError(n, "its metatable cannot be changed")
	}
}

// classNew is Class:new([object]). It runs each ctor, the base class's first.
func (g *Group) classNew(L *lua.LState) int {
	class := L.CheckTable(1)
	g.vm.Charge(L, sendCost, neuronBytes)
	object := L.OptTable(2, sandbox.NewTable(0, 0))
	if base, ok := class.RawGetString("_super").(*lua.LTable); ok {
		if baseNew := L.GetField(base, "new"); baseNew != lua.LNil {
			L.Call(push(L, baseNew, base, object)-1, 0)
		}
	}
	g.setMetatable(L, object, 2, class)
	if ctor := class.RawGetString("ctor"); ctor != lua.LNil {
		L.Call(push(L, ctor, object)-1, 0)
	}
	return push(L, object)
}

func (g *Group) classIsa(L *lua.LState) int {
	wanted := L.Get(2)
	class, ok := L.GetField(L.CheckTable(1), "_class").(*lua.LTable)
	for ; ok && class != wanted; class, ok = class.RawGetString("_super").(*lua.LTable) {
		g.vm.Charge(L, 1, 0)
	}
	return push(L, lua.LBool(ok))
}

// builtin gives one of Lua's global functions, and keeps it in cache.
func (g *Group) builtin(L *lua.LState, cache *lua.LValue, name string) lua.LValue {
	if *cache == nil {
		*cache = L.GetField(g.vm.NewEnv(), name)
	}
	return *cache
}
