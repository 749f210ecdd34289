package sandbox

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/machine"
	"paranode/npl/internal/sandbox/number"
	"paranode/npl/internal/sandbox/table"
)

// FormatNumber writes a number as tostring does.
func FormatNumber(f float64) string { return number.Format(f) }

// Truncate is int64(f) with one answer, on every processor, for what does not fit.
func Truncate(f float64) int64 { return number.Truncate(f) }

// NewTable makes the cheapest table for that many items and fields.
func NewTable(array, hash int) *lua.LTable { return table.New(array, hash) }

// Get is rawget. Use it in place of LTable.RawGet for a key that may be a number:
// the sandbox keeps sparse integer keys where RawGet does not look.
func Get(t *lua.LTable, key lua.LValue) lua.LValue { return table.Get(t, key) }

// Set is rawset, for a key that is neither nil nor NaN, and returns the bytes that
// it allocated. It replaces LTable.RawSet and its kin, which fill an array up to
// any integer, never forget a deleted key, and panic on a small record.
func Set(t *lua.LTable, key, v lua.LValue) (bytes int64) { return table.Set(t, key, v).Bytes }

// SetUnseen is Set for a table under a name that is no part of the state.
func SetUnseen(t *lua.LTable, name, v lua.LValue) { table.SetUnseen(t, name, v) }

// Entries visits a table in the order of pairs. A file's globals come without
// the built-ins. visit may change or delete entries, but not add any.
func Entries(t *lua.LTable, visit func(k, v lua.LValue)) { machine.Entries(t, visit) }

// Copy is a shallow copy of a table's own entries, without its metatable.
func Copy(t *lua.LTable) *lua.LTable { return table.Copy(t) }

// ToNumber is tonumber, for a Go function that is running on state.
func ToNumber(state *lua.LState, v lua.LValue) (float64, bool) { return machine.Of(state).ToNumber(v) }

// NewPaidTable is NewTable on the budgets of a Go function that is running on state.
func NewPaidTable(state *lua.LState, array, hash int) *lua.LTable {
	return machine.Of(state).NewTable(array, hash)
}

// SetPaid is Set on those budgets. It raises an error for a key that is nil or NaN.
func SetPaid(state *lua.LState, t *lua.LTable, key, v lua.LValue) {
	thread := machine.Of(state)
	thread.RawSet(t, key, v)
	thread.Spend(0)
}

// Apply calls fn on those budgets, and returns its first result. Errors pass through.
func Apply(state *lua.LState, fn lua.LValue, args ...lua.LValue) lua.LValue {
	return machine.Of(state).Apply(fn, args...)
}
