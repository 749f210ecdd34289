package machine

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/table"
)

// Redirect makes an object refer to the table that to gives for each that it refers to.
func Redirect(object lua.LValue, to func(*lua.LTable) *lua.LTable) {
	value := func(_, v lua.LValue) lua.LValue {
		if tb, ok := v.(*lua.LTable); ok {
			return to(tb)
		}
		return v
	}
	switch object := object.(type) {
	case *lua.LTable:
		table.Swap(object, value)
		if meta := MetatableOf(object); meta != nil && to(meta) != meta {
			SetMetatable(object, to(meta))
		}
	case *lua.LFunction:
		if env := to(object.Env); env != object.Env {
			object.Env = env
		}
	case *Cell:
		cell := (*lua.Upvalue)(object)
		cell.SetValue(value(nil, cell.Value()))
	case *Coroutine:
		if t := object.thread; t != nil {
			for i, v := range t.stack.Array[:t.stack.Top] {
				t.stack.Array[i] = value(nil, v)
			}
		}
	}
}

// Builtins visits the functions that every file starts with, by their names.
func (l *Library) Builtins(prefix string, visit func(name string, fn *lua.LFunction)) {
	for _, member := range l.members {
		name := prefix + member.text
		switch v := member.value.(type) {
		case *lua.LFunction:
			if member.kind == plain {
				visit(name, v)
			}
		case *lua.LTable:
			table.Each(v, func(key, v lua.LValue) {
				if fn, ok := v.(*lua.LFunction); ok {
					visit(name+"."+key.String(), fn)
				}
			})
		}
		if member.kind == nested {
			member.library.Builtins(name+".", visit)
		}
	}
}
