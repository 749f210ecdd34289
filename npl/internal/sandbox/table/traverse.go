package table

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/layout"
)

// A position counts the slots of the array and then the keys of the hash part.

// After returns the position that follows key, which is nil for the start. It
// tries guess first. It fails if key cannot have been in t.
func After(t *lua.LTable, key lua.LValue, guess int) (next int, ok bool) {
	in := layout.OfTable(t)
	if key == lua.LNil {
		return 0, true
	}
	index, isIndex := slot(key)
	if isIndex && index < len(in.Array) {
		return index + 1, true
	}
	if i := guess - 1 - len(in.Array); i >= 0 && i < len(in.Keys) && in.Keys[i] == key {
		return guess, true
	}
	if i, found := position(in, key); found {
		return len(in.Array) + i + 1, true
	}
	return len(in.Array), isIndex // table.remove has shortened the array
}

// Entry is what Seek finds.
type Entry struct {
	// Key is Go's nil for an item of the array, whose key is Next. The caller
	// can make that number more cheaply.
	Key   lua.LValue
	Value lua.LValue // nil at the end of the table
	Next  int        // the position that follows
	Work  int64      // look-ups that it took
}

// Seek returns the first entry at or after a position.
func Seek(t *lua.LTable, position int) Entry {
	in, at := layout.OfTable(t), position
	for ; at < len(in.Array); at++ {
		if v := in.Array[at]; !IsNil(v) {
			return Entry{nil, v, at + 1, int64(at-position) / holesPerEntry}
		}
	}
	work := int64(at-position) / holesPerEntry
	for ; at < len(in.Array)+len(in.Keys) && live(in) > 0; at++ {
		key := in.Keys[at-len(in.Array)]
		work += 1 + Weight(key)
		if v := t.RawGetH(key); !IsNil(v) {
			return Entry{key, v, at + 1, work}
		}
	}
	return Entry{lua.LNil, lua.LNil, at, work}
}

// Each visits the entries of t in order.
func Each(t *lua.LTable, visit func(key, v lua.LValue)) {
	for e := Seek(t, 0); !IsNil(e.Value); e = Seek(t, e.Next) {
		switch {
		case e.Key != nil:
			visit(e.Key, e.Value)
		case e.Next <= len(counting):
			visit(counting[e.Next-1], e.Value)
		default:
			visit(lua.LNumber(e.Next), e.Value)
		}
	}
}

// Record gives the keys and fields of a table that has only string keys, none of
// them deleted. The caller must change neither.
func Record(t *lua.LTable) (keys []lua.LValue, fields map[string]lua.LValue, ok bool) {
	in := layout.OfTable(t)
	return in.Keys, in.Strdict, len(in.Array) == 0 && len(in.Keys) == len(in.Strdict)
}
