package table

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/layout"
)

// gopher-lua keeps a map from each key to its position, which doubles the cost
// of a small record. Here a table gets that map only when it has more than
// smallHash keys, a long one or one that is no string. Until then
// LTable.RawSetString would panic, so every store goes through Set.

func isString(v lua.LValue) bool {
	_, is := v.(lua.LString)
	return is
}

// SetField is Set for a string key and a detached value that is not nil. The caller
// sees to the write barrier.
func SetField(t *lua.LTable, key, v lua.LValue) Cost {
	switch in := layout.OfTable(t); {
	case !store(in, key, v):
		return Cost{}
	case len(in.Keys) > 1 && len(in.Keys) <= firstKeys:
		return Cost{Bytes: KeyBytes(key)} // the first paid for its room
	}
	return gained(t)
}

func store(in *layout.Table, key, v lua.LValue) (isNew bool) {
	if in.Strdict == nil {
		in.Strdict = map[string]lua.LValue{}
	}
	name, had := string(key.(lua.LString)), len(in.Strdict)
	if in.Strdict[name] = v; len(in.Strdict) == had {
		return false
	}
	if in.Keys == nil {
		in.Keys = new([firstKeys]lua.LValue)[:0]
	} else if someDeleted := len(in.Keys) >= live(in); someDeleted {
		if _, known := position(in, key); known {
			return false
		}
	}
	if in.K2i != nil || len(in.Keys) >= smallHash || len(name) >= keyBytes {
		index(in)[key] = len(in.Keys)
	}
	in.Keys = append(in.Keys, key)
	return true
}

// setOther stores a value that is not nil at a key of the hash part that is no string.
func setOther(t *lua.LTable, key, v lua.LValue) {
	index(layout.OfTable(t))
	t.RawSetH(key, v)
}

// position finds a key, deleted or not, among the keys of the hash part.
func position(in *layout.Table, key lua.LValue) (at int, found bool) {
	if in.K2i == nil {
		at = slices.Index(in.Keys, key)
		return at, at >= 0
	}
	at, found = in.K2i[key]
	return at, found
}

func index(in *layout.Table) map[lua.LValue]int {
	if in.K2i == nil {
		in.K2i = map[lua.LValue]int{}
		for at, key := range in.Keys {
			in.K2i[key] = at
		}
	}
	return in.K2i
}
