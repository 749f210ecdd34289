package table

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// Mode says who is writing.
type Mode uint8

// The modes.
const (
	Activation Mode = 1 << iota
	TopLevel
	// Runtime's writes are saved, but are neither code nor state.
	Runtime

	always = Activation | TopLevel | Runtime
)

// Log gathers what is written to the marked tables of one machine.
type Log struct {
	mode Mode
	// epoch rises when what a store has to note may have changed.
	epoch uint64
	// room is the machine's, and pays for marks.
	room *int64
	// fresh is the blank mark of all tables that the running top levels have made.
	fresh *Mark

	// Dirty are the saved tables that have been written.
	Dirty []*lua.LTable
	// Writes are the slots that the running top levels have written, once each.
	Writes  []Write
	written map[slotKey]struct{}
}

type slotKey struct {
	table *lua.LTable
	key   lua.LValue
}

// Write is a top level's store into a marked table.
type Write struct {
	Table *lua.LTable
	Key   lua.LValue
	// Taken says that an activation had written there.
	Taken bool
}

// NewLog makes a log that takes its memory from room.
func NewLog(room *int64) Log { return Log{mode: Activation, epoch: 1, room: room} }

// Enter changes the mode, and gives the one before.
func (l *Log) Enter(mode Mode) (before Mode) {
	before, l.mode = l.mode, mode
	l.epoch++
	switch {
	case mode != TopLevel:
		l.fresh, l.written = nil, nil
	case l.fresh == nil:
		l.fresh, l.written = &Mark{log: l, quiet: always}, map[slotKey]struct{}{}
	}
	return before
}

// Made notes a new table, which matters if a top level is running.
func (l *Log) Made(t *lua.LTable) *lua.LTable {
	if l.fresh != nil {
		SetMark(t, l.fresh)
	}
	return t
}

// Fresh says that a running top level made t, and that it has no mark of its own yet.
func (l *Log) Fresh(t *lua.LTable) bool { return l.fresh != nil && MarkOf(t) == l.fresh }

// Mark gives t a mark of its own, unless it has one.
func (l *Log) Mark(t *lua.LTable) *Mark {
	if MarkOf(t).Blank() {
		*l.room -= markBytes
		SetMark(t, &Mark{log: l})
	}
	return MarkOf(t)
}

// Wrote adds to Writes.
func (l *Log) Wrote(w Write) {
	known := len(l.written)
	w.Key = Detach(w.Key)
	if l.written[slotKey{w.Table, w.Key}] = struct{}{}; len(l.written) > known {
		*l.room -= writeBytes
		l.Writes = append(l.Writes, w)
	}
}

// TakeWrites removes the Writes from one on.
func (l *Log) TakeWrites(first int) []Write {
	taken := l.Writes[first:]
	if l.Writes = l.Writes[:first:first]; first == 0 {
		l.Writes = nil
	}
	for _, w := range taken {
		delete(l.written, slotKey{w.Table, w.Key})
	}
	return taken
}

// Prune takes from Dirty the tables that are not alive.
func (l *Log) Prune(alive func(*lua.LTable) bool) {
	l.Dirty = slices.DeleteFunc(l.Dirty, func(t *lua.LTable) bool {
		m := MarkOf(t)
		m.listed = alive(t) // an undo may bring it back
		return !m.listed
	})
}

// Size is the memory of the log.
func (l *Log) Size() int64 { return writeBytes * int64(len(l.Writes)) }
