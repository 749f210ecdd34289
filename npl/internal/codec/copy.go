package codec

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox"
)

// Copy copies a measured message.
func Copy(t *lua.LTable, size Size) *lua.LTable {
	if size.Slack == 0 {
		t = sandbox.Copy(t)
	} else {
		// A drained queue must not bring its empty slots along.
		original := t
		t = sandbox.NewTable(0, 0)
		sandbox.Entries(original, func(key, value lua.LValue) { sandbox.Set(t, key, value) })
	}
	Detach(t, size)
	return t
}

// Detach replaces the tables within a measured message by copies.
func Detach(t *lua.LTable, size Size) {
	if size.tables <= 1 {
		return
	}
	sandbox.Entries(t, func(key, value lua.LValue) {
		if inner, ok := value.(*lua.LTable); ok {
			sandbox.Set(t, key, Copy(inner, size))
		}
	})
}
