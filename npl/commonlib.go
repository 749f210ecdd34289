package npl

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox"
	"paranode/npl/internal/sandbox/keep"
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
		setField(t, name, g.vm.State().NewFunction(byName[name]))
	}
	return t
}

// newShared makes the root of the tables of gettable.
func (g *Group) newShared() *lua.LTable {
	root := sandbox.NewTable(0, 0)
	g.tracker.Open(root, keep.Root("gettable", 0))
	return root
}

// gettable is commonlib.gettable("a.b.c" [, root]). It makes the tables that
// are missing. Without a root they are the group's, and the calling file gets
// the first of them as a global, as scripts written for one set of globals expect.
func (g *Group) gettable(L *lua.LState) int {
	path := g.Text(L, 1)
	g.vm.Charge(L, lookupCost+valueCost*int64(len(path)), 0)
	if len(path) > maxTableName {
		L.ArgError(1, "the name is too long")
	}
	names := strings.FieldsFunc(strings.Clone(path), func(r rune) bool { return r == '.' })
	if len(names) == 0 {
		L.ArgError(1, "the name is empty")
	}
	if L.Get(2) != lua.LNil {
		return push(L, g.makeTables(L, L.CheckTable(2), names))
	}
	globals, first := g.caller(L).env, lua.LString(names[0])
	if globals == nil {
		globals = g.running.neuron.env
	}
	own := sandbox.Get(globals, first)
	if g.builtin(L, names[0]) != lua.LNil {
		// Built-ins are each file's own. Only what is added below them is shared.
		var v lua.LValue = globals
		for i := 0; i < len(names) && v.Type() == lua.LTTable; i++ {
			v = L.GetField(v, names[i])
		}
		if v.Type() == lua.LTTable {
			return push(L, v)
		}
		return push(L, g.makeTables(L, g.shared, names))
	}
	if own.Type() == lua.LTTable && sandbox.Get(g.shared, first) == lua.LNil {
		sandbox.Set(g.shared, first, own)
	}
	t := g.makeTables(L, g.shared, names)
	if own == lua.LNil {
		sandbox.Set(globals, first, sandbox.Get(g.shared, first))
	}
	return push(L, t)
}

func (g *Group) makeTables(L *lua.LState, t *lua.LTable, names []string) *lua.LTable {
	for _, name := range names {
		v := L.GetField(t, name)
		if v == lua.LNil {
			g.vm.Charge(L, sendCost, neuronBytes+int64(len(name)))
			v = g.tracker.NewTable(0)
			sandbox.Set(t, lua.LString(name), v)
		}
		inner, ok := v.(*lua.LTable)
		if !ok {
			L.RaiseError("commonlib.gettable: %s in %s is a %s, not a table", name, strings.Join(names, "."), v.Type().String())
		}
		g.tracker.OpenField(t, lua.LString(name), inner)
		t = inner
	}
	return t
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
	class := L.OptTable(2, g.tracker.NewTable(0))
	sandbox.Entries(g.types.class, func(name, method lua.LValue) { sandbox.Set(class, name, method) })
	setField(class, "__index", class)
	setField(class, "_class", class)
	setField(class, "_super", base)
	if ctor != lua.LNil {
		setField(class, "ctor", ctor)
	}
	if base != lua.LNil {
		g.setMetatable(L, class, 2, g.indexing(base))
	}
	return push(L, class)
}

func (g *Group) indexing(fallback lua.LValue) *lua.LTable {
	meta := g.tracker.NewTable(1)
	setField(meta, "__index", fallback)
	return meta
}

// setMetatable is setmetatable for argument n. Writing the field directly
// would strip the protection of the sandbox's own tables.
func (g *Group) setMetatable(L *lua.LState, t *lua.LTable, n int, meta *lua.LTable) {
	if _, err := g.vm.Protect(L, g.builtin(L, "setmetatable"), t, meta); err != nil {
		L.ArgError(n, "its metatable cannot be changed")
	}
}

// classNew is Class:new([object]). It runs each ctor, the base class's first.
func (g *Group) classNew(L *lua.LState) int {
	class := L.CheckTable(1)
	g.vm.Charge(L, sendCost, neuronBytes)
	object := L.OptTable(2, g.tracker.NewTable(0))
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

// builtin gives a global that every file starts with, or nil.
func (g *Group) builtin(L *lua.LState, name string) lua.LValue {
	if g.types.pristine == nil {
		g.types.pristine = g.vm.NewEnv()
	}
	return L.GetField(g.types.pristine, name)
}
