package table

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/layout"
)

// Traits say where a table came from and what has been done to it.
type Traits uint8

// The values are in checkpoints.
const (
	// Changed is a table that an activation has written.
	Changed Traits = 1 << iota
	// MetaChanged is one that an activation has given a metatable.
	MetaChanged
	// Open is one whose fields are kept or replaced one by one.
	Open
	// Globals is a file's.
	Globals
	// Local is one that its top level left in no global.
	Local
	// Account is the Given of another table.
	Account
)

// Lineage is the part of a Mark that outlasts the process.
type Lineage struct {
	// Name is the same in each run of the top level that made the table, or else 0.
	Name uint64
	// Given has true at each key whose value is still a top level's, and false once an
	// activation has written there. Unless the table is Open it has only the keys of code.
	Given  *lua.LTable
	Traits Traits
}

// Mark is what is known of a table that a top level made or that a checkpoint holds.
// Other tables have none, so a store into one of them costs a comparison.
type Mark struct {
	log *Log
	// quiet are the modes in which a store has nothing left to note.
	quiet Mode
	// whole says that every piece is dirty.
	whole, listed bool
	Lineage
	// Saved is the checkpoint's own account of the table, if it holds it.
	Saved any
	hot   *hot
}

// hot is what a table has once it is written.
type hot struct {
	// pieces has a bit for each dirty piece.
	pieces []uint64
	// keys are some that have been noted in this epoch of the log.
	keys  [hotKeys]*byte
	epoch uint64
}

// MarkOf gives the table's mark, or nil.
func MarkOf(t *lua.LTable) *Mark { return *layout.Tag[Mark](t) }

// SetMark moves a mark to a table that stands for the one that had it.
func SetMark(t *lua.LTable, m *Mark) { *layout.Tag[Mark](t) = m }

// Blank says that the table has no mark of its own.
func (m *Mark) Blank() bool { return m == nil || m.quiet == always }

// Is says whether the table has one of the traits. m may be nil.
func (m *Mark) Is(traits Traits) bool { return m != nil && m.Traits&traits != 0 }

// Gave is the entry of Given at key: true, false or nil.
func (l *Lineage) Gave(key lua.LValue) lua.LValue {
	if l.Given == nil {
		return lua.LNil
	}
	return Get(l.Given, key)
}

// Give sets an entry of the Given of t, whose mark m is.
func (m *Mark) Give(t *lua.LTable, key, state lua.LValue) {
	if m.Given == nil {
		m.Given = New(0, 0)
		m.Revised(t)
	}
	mode := m.log.mode
	m.log.mode = Runtime
	*m.log.room -= Set(m.Given, key, state).Bytes
	m.log.mode = mode
}

// Revised follows a change of the Lineage of t.
func (m *Mark) Revised(t *lua.LTable) {
	m.quiet = 0
	m.soil(t, 0)
}

// Clean tells which pieces have been written since the last call.
func (m *Mark) Clean() (whole bool, pieces []uint64) {
	if whole = m.whole; m.hot != nil {
		pieces = m.hot.pieces
	}
	m.whole, m.listed, m.quiet, m.hot = false, false, 0, nil
	return whole, pieces
}

// Rest lets go of what only makes stores faster, in a table that is clean.
func (m *Mark) Rest() { m.hot = nil }

// Size is the memory of the mark, without Given and Saved.
func (m *Mark) Size() int64 {
	switch {
	case m.Blank():
		return 0
	case m.hot == nil:
		return markBytes
	}
	return markBytes + hotBytes
}

// Pieces is how many the table has. Piece p holds the slots of the array and the
// keys of the hash part from p*PieceSize on.
func Pieces(t *lua.LTable) int {
	in := layout.OfTable(t)
	return max(len(in.Array)-1, len(in.Keys)-1, 0)/PieceSize + 1
}

func (m *Mark) heat() *hot {
	if m.hot == nil {
		m.hot = new(hot)
		*m.log.room -= hotBytes
	}
	return m.hot
}

// soil notes a write to the piece that has a position of the array or the hash part.
func (m *Mark) soil(t *lua.LTable, position int) {
	if m == nil || m.Saved == nil || m.whole {
		return
	}
	if m.list(t); Pieces(t) == 1 {
		m.whole = true
		return
	}
	h, piece := m.heat(), uint(position/PieceSize)
	for uint(len(h.pieces)) <= piece/64 {
		h.pieces = append(h.pieces, 0)
	}
	h.pieces[piece/64] |= 1 << (piece % 64)
}

// Soil notes that any part of t may have changed, by no script's doing.
func Soil(t *lua.LTable) {
	if m := MarkOf(t); m != nil && m.Saved != nil {
		m.whole, m.quiet = true, 0
		m.list(t)
	}
}

func (m *Mark) list(t *lua.LTable) {
	if !m.listed {
		m.listed, m.log.Dirty = true, append(m.log.Dirty, t)
	}
}
