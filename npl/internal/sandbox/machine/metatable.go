package machine

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/table"
)

// ownMetatable is the metatable of v as gopher-lua sees it.
func ownMetatable(v lua.LValue) (meta *lua.LTable) {
	switch v := v.(type) {
	case *lua.LTable:
		meta, _ = v.Metatable.(*lua.LTable)
	case *lua.LUserData:
		meta, _ = v.Metatable.(*lua.LTable)
	}
	return meta
}

// Metatable returns the metatable that a script gave v, or nil.
func (t *Thread) Metatable(v lua.LValue) *lua.LTable {
	switch v := v.(type) {
	case *lua.LTable:
		return MetatableOf(v)
	case lua.LString:
		return t.stringMetatable()
	}
	return ownMetatable(v)
}

// MetatableOf returns the metatable that a script gave tb, or nil.
func MetatableOf(tb *lua.LTable) *lua.LTable {
	meta, ok := tb.Metatable.(*lua.LTable)
	if ok {
		if o, ok := meta.Metatable.(*Overlay); ok {
			return o.Meta
		}
	}
	return meta
}

// SetMetatable gives tb a metatable, or none.
func SetMetatable(tb, meta *lua.LTable) {
	table.GivingMetatable(tb)
	switch o := OverlayOf(tb); {
	case o != nil:
		o.Meta = meta
	case meta == nil:
		tb.Metatable = lua.LNil
	default:
		tb.Metatable = meta
	}
}

// Metamethod returns a field of the metatable of v.
func (t *Thread) Metamethod(v lua.LValue, event string) lua.LValue {
	meta := t.Metatable(v)
	if meta == nil {
		return lua.LNil
	}
	t.m.left -= lookupCost
	return meta.RawGetString(event)
}

// Each file has its own metatable for strings, made when it first asks for it.
// Until then a string's methods are those of the file's own string library.

func (t *Thread) stringMetatable() *lua.LTable {
	if o := OverlayOf(t.Home()); o != nil {
		return o.StringMeta
	}
	return nil
}

// StringMetatable is getmetatable("") for the file of the running function.
func (t *Thread) StringMetatable() *lua.LTable {
	o := OverlayOf(t.Home())
	if o.StringMeta == nil {
		meta := t.NewTable(0, 1)
		t.RawSet(meta, lua.LString("__index"), o.stringLibrary(t))
		o.StringMeta = meta
	}
	return o.StringMeta
}

func (t *Thread) stringMethod(key lua.LValue) lua.LValue {
	if o := OverlayOf(t.Home()); o != nil && o.Strings != nil {
		return t.Index(o.Strings, key)
	}
	return t.stockMethod(key)
}

func (t *Thread) stockMethod(key lua.LValue) lua.LValue {
	t.m.left -= lookupCost
	name, _ := key.(lua.LString)
	library := t.m.Globals.strings
	if i, found := library.find(string(name)); found && library.members[i].kind == plain {
		return library.members[i].value
	}
	return lua.LNil
}
