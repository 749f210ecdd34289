package table

import (
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/layout"
)

// These keep holes and deleted keys where they are, since they decide #, the order of
// pairs and which piece an entry is in.

// AddItems appends slots to the array of a table that has no other keys yet.
func AddItems(t *lua.LTable, items []lua.LValue) {
	in := layout.OfTable(t)
	if in.Array == nil && len(items) > 0 {
		in.Array = items
	} else {
		in.Array = append(in.Array, items...)
	}
}

// AddKey appends a key to the hash part, a deleted one if v is nil. A nil key only fills
// a position. It fails if the table could not have come to have that entry.
func AddKey(t *lua.LTable, key, v lua.LValue) bool {
	in := layout.OfTable(t)
	if IsNil(key) {
		if len(in.Keys) >= smallHash {
			index(in)
		}
		in.Keys = append(in.Keys, key)
		return IsNil(v)
	}
	if i, isIndex := slot(key); !CanBeKey(key) || isIndex && i < len(in.Array) && !IsNil(v) {
		return false
	}
	known, value := len(in.Keys), v
	if IsNil(v) {
		value = lua.LTrue
	}
	if isString(key) {
		store(in, key, value)
	} else {
		if in.Keys == nil {
			in.Keys = make([]lua.LValue, 0, firstKeys) // or gopher-lua would make the index anew
		}
		setOther(t, key, value)
	}
	if IsNil(v) {
		t.RawSetH(key, v)
	}
	return len(in.Keys) > known
}

// Swap puts what with gives in place of each key and value that is an object, and drops
// the entry for nil.
func Swap(t *lua.LTable, with func(key, object lua.LValue) lua.LValue) {
	in := layout.OfTable(t)
	for i, v := range in.Array {
		if isObject(v) {
			if other := with(lua.LNumber(i+1), v); other != v {
				Set(t, lua.LNumber(i+1), other)
			}
		}
	}
	for at, key := range in.Keys {
		v := t.RawGetH(key)
		if isObject(v) {
			if other := with(key, v); other != v {
				v = other
				Set(t, key, v)
			}
		}
		if isObject(key) && !IsNil(v) {
			if other := with(key, key); other != key {
				rekey(t, at, other, v)
			}
		}
	}
}

func rekey(t *lua.LTable, at int, key, v lua.LValue) {
	in := layout.OfTable(t)
	Set(t, in.Keys[at], lua.LNil)
	if _, known := in.K2i[key]; known {
		Set(t, key, v)
	} else if !IsNil(key) {
		delete(in.K2i, in.Keys[at])
		in.Keys[at], in.K2i[key], in.Dict[key] = key, at, v
	}
}

func isObject(v lua.LValue) bool {
	switch v.(type) {
	case lua.LNumber, lua.LString, lua.LBool, *lua.LNilType:
		return false
	}
	return true
}

// Clone gives contents that Overwrite can put back.
func Clone(t *lua.LTable) *lua.LTable {
	in, clone := layout.OfTable(t), New(0, 0)
	*layout.OfTable(clone) = layout.Table{Metatable: in.Metatable, Array: slices.Clone(in.Array), Dict: maps.Clone(in.Dict),
		Strdict: maps.Clone(in.Strdict), Keys: slices.Clone(in.Keys), K2i: maps.Clone(in.K2i)}
	return clone
}

// Overwrite gives t the entries and the metatable of a table that is not used again.
func Overwrite(t, from *lua.LTable) {
	*t = *from
	Soil(t)
}
