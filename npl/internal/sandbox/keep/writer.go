package keep

import (
	"cmp"
	"crypto/sha256"
	"hash/maphash"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/table"
)

// Host is what a Writer needs of the runtime.
type Host struct {
	// NameHandle gives the name under which a userdata is saved, if it can be.
	NameHandle func(*lua.LUserData) (string, bool)
	// Unsaved is told of each value of the state that cannot be saved.
	Unsaved func(path, what string)
	// Methods are Go functions that scripts can hold but that are no built-ins, by name.
	Methods *lua.LTable
	// Unseen is the name of a global that is no part of the state.
	Unseen lua.LValue
}

// Writer keeps a set of records equal to what its roots reach.
type Writer struct {
	*Tracker
	host     Host
	builtins map[*lua.LFunction]string
	seed     maphash.Seed

	lastID uint64
	nodes  []*node
	roots  map[string]*node
	texts  map[textKey]*node
	chunks map[[sha256.Size]byte]*node
	bytes  int64

	// unwritten are tables that have just got a node, and unused nodes that may have no user.
	unwritten []*lua.LTable
	unused    []*node
	// doubtful says that a node has lost a user but not the last, so a cycle may be dead.
	doubtful bool
	credit   int

	// aside has the tables' nodes in a Pack, which must leave their marks alone.
	aside map[*lua.LTable]*node

	encoder Encoder
	changes []change
	// deleted gives the index among the changes of each key that has been.
	deleted map[string]int
}

type change struct {
	key   string
	value []byte
}

// NewWriter makes a writer with no records.
func (t *Tracker) NewWriter(host Host) *Writer {
	w := &Writer{Tracker: t, host: host, builtins: map[*lua.LFunction]string{}, seed: maphash.MakeSeed(),
		roots: map[string]*node{}, texts: map[textKey]*node{}, chunks: map[[sha256.Size]byte]*node{}}
	w.encoder.writer = w
	t.machine.Globals.Builtins("", func(name string, fn *lua.LFunction) { w.builtins[fn] = name })
	table.Each(host.Methods, func(name, fn lua.LValue) { w.builtins[fn.(*lua.LFunction)] = ":" + name.String() })
	return w
}

// Size is the memory of the writer's accounts.
func (w *Writer) Size() int64 { return w.bytes }

func (w *Writer) grow(bytes int) {
	if w.bytes += int64(bytes); bytes > 0 {
		w.machine.Allocated(int64(bytes))
	}
}

// Put makes the root record at key what write encodes. write must not call the Writer.
func (w *Writer) Put(key string, write func(*Encoder)) {
	e := w.encoder.reset(nil)
	write(e)
	if p := &w.root(key).pieces[0]; w.update(p, e.data, e.refs) {
		w.emit(p, key, slices.Clone(e.data))
	}
}

func (w *Writer) root(key string) *node {
	n := w.roots[key]
	if n == nil {
		n = &node{place: -1, pieces: make([]piece, 1)}
		w.roots[key] = n
		w.grow(nodeBytes + pieceBytes + indexBytes)
	}
	return n
}

// Delete removes a root record, if there is one.
func (w *Writer) Delete(key string) {
	if n := w.roots[key]; n != nil {
		delete(w.roots, key)
		w.refer(&n.pieces[0], nil)
		w.grow(-nodeBytes - pieceBytes - indexBytes)
		w.emit(&n.pieces[0], key, nil)
	}
}

// update notes the new contents of a record, and says whether they differ from the old.
func (w *Writer) update(p *piece, data []byte, refs []*node) bool {
	sum := max(maphash.Bytes(w.seed, data), 1)
	if sum == p.sum {
		return false
	}
	p.sum = sum
	w.refer(p, refs)
	return true
}

// emit makes the one change that a key has in a checkpoint.
func (w *Writer) emit(p *piece, key string, value []byte) {
	if at, known := w.deleted[key]; known {
		p.change = at
	} else if p.change >= len(w.changes) || w.changes[p.change].key != key {
		p.change, w.changes = len(w.changes), append(w.changes, change{key: key})
	}
	if w.changes[p.change].value = value; value == nil {
		if w.deleted == nil {
			w.deleted = map[string]int{}
		}
		w.deleted[key] = p.change
	}
}

// Flush encodes what has been written to tables, for the next Drain. It must come before
// any of them is frozen.
func (w *Writer) Flush() {
	dirty := w.takeDirty()
	w.changes = slices.Grow(w.changes, len(dirty))
	for _, d := range dirty {
		w.writeTable(d.table, d.node)
	}
	for i := 0; i < len(w.unwritten); i++ {
		w.writeTable(w.unwritten[i], nodeOf(w.unwritten[i]))
	}
	w.unwritten = nil
	w.freeUnused()
}

type dirtyTable struct {
	id    uint64
	table *lua.LTable
	node  *node
}

// takeDirty gives the saved tables that have been written, oldest first. That is roughly
// their order in memory, and writing one is mostly waiting for memory.
func (w *Writer) takeDirty() []dirtyTable {
	dirty := make([]dirtyTable, 0, len(w.log.Dirty))
	for _, tb := range w.log.Dirty {
		if n := nodeOf(tb); n != nil {
			dirty = append(dirty, dirtyTable{n.id, tb, n})
		}
	}
	w.log.Dirty = nil
	slices.SortFunc(dirty, func(a, b dirtyTable) int { return cmp.Compare(a.id, b.id) })
	return dirty
}

// Pending says whether Drain has anything to put, after a Flush.
func (w *Writer) Pending() bool { return len(w.changes) > 0 }

// Drain puts the records that have changed, with nil for those that are gone.
func (w *Writer) Drain(put func(key string, value []byte)) {
	if w.Flush(); !w.Pending() {
		return
	}
	if w.credit = min(w.credit+sweepBase+sweepPerRecord*len(w.changes), len(w.nodes)); w.doubtful && w.credit == len(w.nodes) {
		w.sweep()
	}
	for _, c := range w.changes {
		put(c.key, c.value)
	}
	w.changes, w.deleted = nil, nil
}

// writeTable writes the pieces that are dirty or new.
func (w *Writer) writeTable(tb *lua.LTable, n *node) {
	whole, dirty := n.mark.Clean()
	had, count := len(n.pieces), table.Pieces(tb)
	if count != had {
		w.resize(n, count)
	}
	for i := range n.pieces {
		if whole || i >= had || i == 0 && count != had || i/64 < len(dirty) && dirty[i/64]>>(i%64)&1 != 0 {
			e := w.encoder.reset(n)
			if e.piece(tb, i, count); w.update(&n.pieces[i], e.data, e.refs) {
				w.emit(&n.pieces[i], n.key(i), slices.Clone(e.data))
			}
		}
	}
}

func (w *Writer) resize(n *node, count int) {
	w.grow((count - len(n.pieces)) * pieceBytes)
	for i := count; i < len(n.pieces); i++ {
		w.refer(&n.pieces[i], nil)
		w.emit(&n.pieces[i], n.key(i), nil)
	}
	n.pieces = append(n.pieces[:min(count, len(n.pieces))], make([]piece, max(count-len(n.pieces), 0))...)
}
