package table

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/layout"
)

// New makes a table with room for that many items and fields. Every table that a script
// can reach must come from here, to have room for a Mark.
func New(items, fields int) *lua.LTable {
	if items > 0 {
		fields = max(fields, 1) // or the first field would make room for 32
	}
	made := &layout.Tagged[Mark]{LTable: lua.LTable{Metatable: lua.LNil}}
	in := layout.OfTable(&made.LTable)
	if items > 0 {
		in.Array = make([]lua.LValue, 0, items)
	}
	if fields > 0 && fields <= smallHash {
		in.Strdict = map[string]lua.LValue{} // the same, by a shorter way
	} else if fields > 0 {
		in.Strdict = make(map[string]lua.LValue, fields)
	}
	return &made.LTable
}

// slot returns the index in the array that key would have, if it is an integer.
func slot(key lua.LValue) (int, bool) {
	n, ok := key.(lua.LNumber)
	if !ok || !(n >= 1 && n < maxArray) {
		return 0, false
	}
	return int(n) - 1, lua.LNumber(int(n)) == n
}

// Get returns t[key].
func Get(t *lua.LTable, key lua.LValue) lua.LValue {
	if i, ok := slot(key); ok && i < len(layout.OfTable(t).Array) {
		return layout.OfTable(t).Array[i]
	}
	return t.RawGetH(key)
}

// GetInt returns t[i].
func GetInt(t *lua.LTable, i int) lua.LValue {
	in := layout.OfTable(t)
	if uint(i-1) < uint(len(in.Array)) {
		return in.Array[i-1]
	}
	if v, ok := in.Dict[lua.LNumber(i)]; ok {
		return v
	}
	return lua.LNil
}

// Cost is what a store took.
type Cost struct {
	Bytes   int64 // newly allocated
	Entries int64 // looked at or moved in reorganising, a long key counting as many
}

// Set does t[key] = v for a key that is neither nil nor NaN.
func Set(t *lua.LTable, key, v lua.LValue) Cost {
	if Watched(t) {
		Storing(t, key, v)
	}
	in := layout.OfTable(t)
	i, isIndex := slot(key)
	switch v = Detach(v); {
	case isIndex && i < len(in.Array):
		t.RawSetInt(i+1, v)
		return Cost{}
	case IsNil(v):
		if in.Keys != nil && !IsNil(t.RawGetH(key)) {
			t.RawSetH(key, v)
		}
		return Cost{}
	case isIndex && i == len(in.Array) && (len(in.Dict) == 0 || in.Dict[key] == nil):
		return extend(t, v)
	case isString(key):
		return SetField(t, key, v)
	case in.Strdict == nil && in.Dict == nil && in.Array == nil:
		replace(t, New(0, 1))
	}
	known, indexed := len(in.Keys), in.K2i != nil
	setOther(t, Detach(key), v)
	if len(in.Keys) == known {
		return Cost{}
	}
	cost := gained(t)
	if !indexed {
		cost.Bytes += indexBytes
	}
	return cost
}

// gained finishes a store that has added a key to the hash part.
func gained(t *lua.LTable) Cost {
	keys := layout.OfTable(t).Keys
	n := len(keys)
	cost := Cost{Bytes: hashBytes(n) - hashBytes(n-1) + KeyBytes(keys[n-1])}
	if n >= smallHash && isPowerOfTwo(n) {
		cost.add(tidy(t))
	}
	return cost
}

// SetList stores values, nils too, after the first n items, as a constructor does.
func SetList(t *lua.LTable, n int, values []lua.LValue) (cost Cost) {
	in := layout.OfTable(t)
	before := cap(in.Array)
	for i, v := range values {
		if len(in.Dict) == 0 && in.Array != nil && len(in.Array) >= n+i {
			t.RawSetInt(n+i+1, Detach(v))
		} else {
			cost.add(Set(t, lua.LNumber(n+i+1), v))
		}
	}
	cost.Bytes += int64(max(cap(in.Array)-before, 0)) * slotBytes
	return cost
}

// Len returns a border of t, an n where t[n] is there and t[n+1] is not, or 0,
// and the work of finding it, in reads of the array.
func Len(t *lua.LTable) (n int, work int64) {
	in := layout.OfTable(t)
	low, high, price := 0, len(in.Array), int64(1)
	if high == 0 || !IsNil(in.Array[high-1]) {
		if len(in.Dict) == 0 {
			return high, 0
		}
		price, work = readsPerLookup, readsPerLookup
		for low, high = high, high+1; high < maxBorder && !IsNil(GetInt(t, high)); work += price {
			low, high = high, 2*high
		}
	}
	for ; high-low > 1; work += price {
		if middle := low + (high-low)/2; IsNil(GetInt(t, middle)) {
			high = middle
		} else {
			low = middle
		}
	}
	return low, work
}

// IsNil is v == lua.LNil without a call into the runtime.
func IsNil(v lua.LValue) bool {
	_, is := v.(*lua.LNilType)
	return is
}

// counting holds the first positive integers, ready made.
var counting = func() (counting [1024]lua.LValue) {
	for i := range counting {
		counting[i] = lua.LNumber(i + 1)
	}
	return counting
}()

// Detach gives a number an allocation of its own, so that keeping it does not
// keep the slab in which arithmetic put it.
func Detach(v lua.LValue) lua.LValue {
	n, ok := v.(lua.LNumber)
	if !ok {
		return v
	}
	if i := uint(int(n) - 1); i < uint(len(counting)) && lua.LNumber(i+1) == n {
		return counting[i]
	}
	return n
}
