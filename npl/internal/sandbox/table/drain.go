package table

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/layout"
)

// Drain remembers where the deleted keys at the start of one table end. Without
// it, emptying a set by "k = next(t); t[k] = nil" would take quadratic time.
type Drain struct {
	Table *lua.LTable // nil when nothing is remembered
	at    int         // in the keys, all before it being deleted
	key   lua.LValue  // the key there, which moves if the table is reorganised
	live  int         // entries, which change if a store goes unreported
}

func (d *Drain) holds(t *lua.LTable) bool {
	in := layout.OfTable(t)
	return d.Table == t && len(in.Array) == 0 && d.live == live(in) && d.at < len(in.Keys) && in.Keys[d.at] == d.key
}

// First is Seek from the start of t.
func (d *Drain) First(t *lua.LTable) Entry {
	in, from := layout.OfTable(t), 0
	if d.holds(t) {
		from = d.at
	}
	e := Seek(t, from)
	if e.Next > smallHash && len(in.Array) == 0 && !IsNil(e.Value) {
		*d = Drain{t, e.Next - 1, e.Key, live(in)}
	}
	return e
}

// Set stands in for the function Set, for the table that d remembers.
func (d *Drain) Set(key, v lua.LValue) Cost {
	t := d.Table
	if !d.holds(t) {
		*d = Drain{}
		return Set(t, key, v)
	}
	in := layout.OfTable(t)
	if at, known := position(in, key); known && at < d.at && !IsNil(v) {
		d.at, d.key = at, key
	}
	cost := Set(t, key, v)
	if d.live = live(in); cost.Entries > 0 {
		*d = Drain{}
	}
	return cost
}

func live(in *layout.Table) int { return len(in.Dict) + len(in.Strdict) }
