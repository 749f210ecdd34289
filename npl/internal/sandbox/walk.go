package sandbox

import (
	lua "github.com/yuin/gopher-lua"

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
