package table

import (
	"slices"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/layout"
)

// Each check below is made when the array is reallocated or the number of keys
// reaches a power of two, so that its cost is spread over the stores that led there.

// replace gives t the contents of fresh, and keeps its identity and metatable.
func replace(t, fresh *lua.LTable) {
	fresh.Metatable = t.Metatable
	Overwrite(t, fresh)
}

// extend stores v just past the array.
func extend(t *lua.LTable, v lua.LValue) (cost Cost) {
	in := layout.OfTable(t)
	before, n := cap(in.Array), len(in.Array)
	if in.Array == nil && in.Keys == nil {
		replace(t, New(firstArray, 1))
	}
	t.RawSetInt(n+1, v)
	for len(in.Dict) > 0 && pull(t) {
		cost.Entries++
	}
	cost.Bytes = slotBytes * int64(cap(in.Array)-before)
	if n >= smallArray && cost.Bytes > 0 {
		if sparse(in.Array) {
			hole := slices.Index(in.Array, lua.LNil)
			cost.add(rebuild(t, hole, hole)) // a queue has moved on
		}
	}
	if cost.Entries > 0 && wasteful(in) {
		cost.add(rebuild(t, len(in.Array), cap(in.Array)))
	}
	return cost
}

// pull moves the key that follows the array from the hash part into it.
func pull(t *lua.LTable) bool {
	in := layout.OfTable(t)
	next := len(in.Array) + 1
	v, found := in.Dict[lua.LNumber(next)]
	if found = found && next < maxArray; found {
		MarkOf(t).soil(t, next-1)
		MarkOf(t).soil(t, in.K2i[lua.LNumber(next)])
		t.RawSetH(lua.LNumber(next), lua.LNil)
		t.RawSetInt(next, v)
	}
	return found
}

func sparse(array []lua.LValue) bool {
	missing := len(array) / sparseOneIn
	for i := 0; i < len(array) && missing > 0; i++ {
		if !IsNil(array[i]) {
			missing--
		}
	}
	return missing > 0
}

// Growth is the bytes by which Double would grow t before it gains key, or 0 if
// there is no need. Left to Go, a big array grows by quarters, and is copied five
// times over before anyone has paid.
func Growth(t *lua.LTable, key int) int64 {
	in := layout.OfTable(t)
	if n := len(in.Array); key != n+1 || n < cap(in.Array) || n < max(bigArray, len(in.Keys)) || sparse(in.Array) {
		return 0
	}
	return slotBytes * int64(len(in.Array))
}

// Double doubles the room of the array. Its bytes are those of Growth.
func Double(t *lua.LTable) Cost {
	n := len(layout.OfTable(t).Array)
	return Cost{Entries: rebuild(t, n, 2*n).Entries}
}

// tidy moves integer keys that have become dense into the array, and drops
// deleted keys when they outweigh the rest.
func tidy(t *lua.LTable) (cost Cost) {
	in := layout.OfTable(t)
	if len(in.Dict) > 0 {
		before := cap(in.Array)
		for end := denseEnd(in); len(in.Array) < end; {
			if !pull(t) {
				MarkOf(t).soil(t, len(in.Array))
				t.RawSetInt(len(in.Array)+1, lua.LNil)
			}
		}
		cost = Cost{slotBytes * int64(cap(in.Array)-before), int64(len(in.Keys))}
	}
	if wasteful(in) {
		cost.add(rebuild(t, len(in.Array), cap(in.Array)))
	}
	return cost
}

// denseEnd returns the greatest length to which the array is worth extending.
func denseEnd(in *layout.Table) (end int) {
	var beyond []int
	reach := len(in.Array) + denseOneIn*len(in.Dict)
	for key := range in.Dict {
		if i, ok := slot(key); ok && i >= len(in.Array) && i < reach {
			beyond = append(beyond, i+1)
		}
	}
	if len(beyond) < smallHash/2 {
		return 0
	}
	slices.Sort(beyond)
	for n, key := range beyond {
		if key-len(in.Array) <= (n+1)*denseOneIn {
			end = key
		}
	}
	return end
}

func wasteful(in *layout.Table) bool {
	return len(in.Keys) > 2*live(in)+cap(in.Array)/smallArray
}

// rebuild drops deleted keys, keeps so many slots in an array of some capacity, and
// moves the other items to the hash part.
func rebuild(t *lua.LTable, kept, capacity int) Cost {
	in := layout.OfTable(t)
	fresh := withArray(in.Array[:kept], capacity, max(len(in.Strdict), 1))
	for i := kept; i < len(in.Array); i++ {
		if v := in.Array[i]; v != lua.LNil {
			setOther(fresh, lua.LNumber(i+1), v)
		}
	}
	copyHash(fresh, t)
	cost := Cost{Size(fresh), int64(len(in.Keys) + len(in.Array)/sparseOneIn)}
	for _, key := range in.Keys {
		cost.Entries += Weight(key)
	}
	replace(t, fresh)
	return cost
}

func withArray(items []lua.LValue, capacity, fields int) *lua.LTable {
	t := New(capacity, fields)
	for i, v := range items {
		t.RawSetInt(i+1, v)
	}
	return t
}

func copyHash(to, from *lua.LTable) {
	for _, key := range layout.OfTable(from).Keys {
		switch v := from.RawGetH(key); {
		case IsNil(v):
		case isString(key):
			store(layout.OfTable(to), key, v)
		default:
			setOther(to, key, v)
		}
	}
}

// Copy returns a table with the same entries in the same order.
func Copy(t *lua.LTable) *lua.LTable {
	in := layout.OfTable(t)
	fresh := withArray(in.Array, len(in.Array), len(in.Strdict))
	copyHash(fresh, t)
	return fresh
}
