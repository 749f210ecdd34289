package sandbox

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/layout"
	"paranode/npl/internal/sandbox/machine"
	"paranode/npl/internal/sandbox/table"
)

// Walk is Entries for a table that a script chose. It stops when visit returns
// false, and returns the look-ups that it took, which holes and deleted keys can
// make far more than the entries.
func Walk(t *lua.LTable, visit func(k, v lua.LValue) bool) (work int64) {
	if machine.OverlayOf(t) != nil {
		going := true
		Entries(t, func(k, v lua.LValue) { going = going && visit(k, v) })
		return table.Size(t) / machine.BytesPerInstruction
	}
	if keys, fields, ok := table.Record(t); ok {
		for _, key := range keys {
			work += 1 + table.Weight(key)
			if v := fields[string(key.(lua.LString))]; v != nil && !visit(key, v) {
				break
			}
		}
		return work
	}
	for e := table.Seek(t, 0); ; e = table.Seek(t, e.Next) {
		if work += e.Work; table.IsNil(e.Value) {
			return work
		}
		if e.Key == nil {
			e.Key = lua.LNumber(e.Next)
		}
		if !visit(e.Key, e.Value) {
			return work
		}
	}
}

// SameFields says whether two tables have the same string keys in the same
// order, and nothing else. It may miss some that do.
func SameFields(a, b *lua.LTable) bool {
	first, _, firstOK := table.Record(a)
	second, _, secondOK := table.Record(b)
	// Keys from one place in a script are one value, which saves comparing their text.
	return firstOK && secondOK && slices.EqualFunc(first, second, func(a, b lua.LValue) bool {
		return layout.Identity(a) == layout.Identity(b) || a == b
	})
}
