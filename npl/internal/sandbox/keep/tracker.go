package keep

import (
	"math"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/machine"
	"paranode/npl/internal/sandbox/table"
)

// Tracker follows the tables of one machine.
type Tracker struct {
	machine *machine.Machine
	log     *table.Log
	// merge is the one whose top levels are running, if any.
	merge *Merge
}

// NewTracker makes the tracker of a machine.
func NewTracker(m *machine.Machine) *Tracker { return &Tracker{machine: m, log: &m.Log} }

// The kinds of step in a name. They and the hash, 64-bit FNV-1a, are in checkpoints.
const (
	stepRoot, stepText, stepNumber, stepBool, stepPosition = 'r', 't', 'n', 'b', 'p'
	stepKey, stepLocal, stepMeta, stepCallback, stepPart   = 'k', 'l', 'm', 'c', 'o'

	hashBasis, hashPrime = 14695981039346656037, 1099511628211
)

// step names what is one step from the thing called parent. It is never 0.
func step(parent uint64, kind byte, number uint64, text string) uint64 {
	h := uint64(hashBasis)
	for _, word := range [...]uint64{parent, uint64(kind), number} {
		for shift := 0; shift < 64; shift += 8 {
			h = (h ^ word>>shift&0xff) * hashPrime
		}
	}
	for i := range len(text) {
		h = (h ^ uint64(text[i])) * hashPrime
	}
	return max(h, 1)
}

// field names the value at a key, which is at a position in the order of pairs.
func field(parent uint64, key lua.LValue, position int) uint64 {
	switch key := key.(type) {
	case lua.LString:
		// A script can use one long key for many tables.
		return step(parent, stepText, uint64(len(key)), string(key[:min(len(key), longText)]))
	case lua.LNumber:
		return step(parent, stepNumber, math.Float64bits(float64(key)), "")
	case lua.LBool:
		return step(parent, stepBool, 0, key.String())
	}
	return step(parent, stepPosition, uint64(position), "")
}

// Root makes a name from nothing but its arguments.
func Root(text string, number uint64) uint64 { return step(0, stepRoot, number, text) }

// Part names something of a file's that is not one of its globals.
func Part(root uint64, what string) uint64 { return step(root, stepPart, 0, what) }

// NewTable makes a table on behalf of the running script.
func (t *Tracker) NewTable(fields int) *lua.LTable { return t.log.Made(table.New(0, fields)) }

// Adopt counts a tree of tables that Go code has just made as the running script's.
func (t *Tracker) Adopt(v lua.LValue) {
	if tb, ok := v.(*lua.LTable); ok && t.log.Fresh(t.log.Made(tb)) {
		table.Each(tb, func(_, v lua.LValue) { t.Adopt(v) })
	}
}

// NewGlobals makes the globals of the file that has that name.
func (t *Tracker) NewGlobals(root uint64) *lua.LTable {
	env := t.machine.NewEnv()
	t.log.Mark(env).Traits = table.Globals
	t.Open(env, root)
	return env
}

// OpenField is Open for a table that is at key in one that is open.
func (t *Tracker) OpenField(parent *lua.LTable, key lua.LValue, tb *lua.LTable) {
	if outer := table.MarkOf(parent); outer.Is(table.Open) && !table.MarkOf(tb).Is(table.Open) {
		t.Open(tb, field(outer.Name, key, 0))
	}
}

// Open has a table's fields kept or replaced one by one. It gets the name unless it has one.
func (t *Tracker) Open(tb *lua.LTable, name uint64) {
	if isView(tb) || table.MarkOf(tb).Is(table.Open) {
		return
	}
	fresh, m := t.log.Fresh(tb), t.log.Mark(tb)
	if fresh {
		table.Each(tb, func(key, _ lua.LValue) { t.log.Wrote(table.Write{Table: tb, Key: key}) })
	} else if m.Name != 0 && !m.Is(table.Changed) {
		table.Each(tb, func(key, _ lua.LValue) { m.Give(tb, key, lua.LTrue) })
	}
	if m.Name == 0 {
		m.Name = name
		t.merge.add(tb)
	}
	m.Traits |= table.Open
	m.Revised(tb)
}

// EachTaken visits the entries of an open table that no top level gave it.
func EachTaken(tb *lua.LTable, visit func(key, v lua.LValue)) {
	table.Each(tb, func(key, v lua.LValue) {
		if lineageOf(tb).Gave(key) != lua.LTrue {
			visit(key, v)
		}
	})
}

// isView says whether a table shows built-ins, and is no neuron's globals.
func isView(tb *lua.LTable) bool {
	return machine.OverlayOf(tb) != nil && !table.MarkOf(tb).Is(table.Globals)
}

var noLineage table.Lineage

// lineageOf is for reading.
func lineageOf(tb *lua.LTable) *table.Lineage {
	if m := table.MarkOf(tb); m != nil {
		return &m.Lineage
	}
	return &noLineage
}

// isCode says whether a value is neither data nor a table.
func isCode(v lua.LValue) bool {
	switch v.(type) {
	case *lua.LFunction, *lua.LUserData, *machine.Coroutine:
		return true
	}
	return false
}
