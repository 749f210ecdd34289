package table

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/layout"
)

const (
	// maxArray keeps below lua.MaxArrayIndex, where gopher-lua stops using arrays.
	maxArray = 1 << 26
	// maxBorder ends the search for a length among keys that keep doubling.
	maxBorder = 1 << 30
	// firstArray is the room for items that an empty table gets.
	firstArray = 4
	// smallHash is how many entries Go keeps in a map's first group.
	smallHash = 8
	// smallArray is the length up to which holes are not worth removing.
	smallArray = 64
	// bigArray is the length from which an array is doubled.
	bigArray = 1 << 14
	// An array is made when a quarter of it would be used and given up when less
	// than an eighth is, since an entry of the hash part takes eight slots' room.
	denseOneIn, sparseOneIn = 4, 8

	// keyBytes is how much of a string is hashed in the time of one look-up.
	keyBytes = 128
	// holesPerEntry is how many empty slots are passed in that time.
	holesPerEntry = 16
	// firstKeys is room for most records, and for a message with its stamps.
	firstKeys = 4
	// readsPerLookup is how many steps of a binary search take that time.
	readsPerLookup = 4

	// PieceSize entries are saved together: a kilobyte or two, as a rule.
	PieceSize = 128
	// hotKeys is about how many globals an activation writes.
	hotKeys = 8
	// maxErased bounds what is remembered of globals that come and go.
	maxErased = 1024

	// Sizes are those of 64-bit Go, fixed so that budgets are alike everywhere.
	tableBytes = 96
	slotBytes  = 16
	markBytes  = 64
	hotBytes   = 96
	writeBytes = 96
	mapBytes   = 48  // a map with no entries
	groupBytes = 288 // its first group
	indexBytes = 256 // the map of positions, with its first group
	entryBytes = 128 // in two maps that are on average two thirds full
)

// NewSize is the Size of New(items, fields).
func NewSize(items, fields int) int64 {
	return tableBytes + slotBytes*int64(items) + mapBytes*int64(min(items+fields, 1))
}

// Size is the memory of t itself, without its keys and values.
func Size(t *lua.LTable) int64 {
	in := layout.OfTable(t)
	size := tableBytes + slotBytes*int64(cap(in.Array))
	if in.Strdict != nil {
		size += mapBytes
	}
	if len(in.Dict) > 0 && len(in.Strdict) > 0 {
		size += mapBytes + groupBytes
	}
	if in.K2i != nil && len(in.Keys) <= smallHash {
		size += indexBytes
	}
	return size + hashBytes(len(in.Keys))
}

func hashBytes(keys int) int64 {
	if keys == 0 {
		return 0
	}
	if keys <= smallHash {
		return groupBytes + slotBytes*int64(max(keys, firstKeys))
	}
	return indexBytes + groupBytes + slotBytes*int64(keys) + entryBytes*int64(keys-smallHash/2)
}

// Weight is how many ordinary keys take as long to hash as key does, less one.
func Weight(key lua.LValue) int64 {
	s, _ := key.(lua.LString)
	return int64(len(s) / keyBytes)
}

// KeyBytes is what a key counts for in each table that has it, though its bytes
// are shared. So the memory limit also bounds the time that rehashing can take.
func KeyBytes(key lua.LValue) int64 { return Weight(key) * keyBytes }

func (c *Cost) add(more Cost) {
	c.Bytes += more.Bytes
	c.Entries += more.Entries
}

func isPowerOfTwo(n int) bool { return n&(n-1) == 0 }
