package keep

import (
	"errors"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/machine"
	"paranode/npl/internal/sandbox/table"
)

// ErrTooLarge is wrapped by a Reader's error if the state needs more than its budget.
var ErrTooLarge = errors.New("it needs more memory than the group may have")

// Reader turns records back into tables, and leaves its Writer as if that had written
// them. It trusts nothing in them. After its first error all reads give zero values.
type Reader struct {
	writer *Writer
	// records are those not read yet.
	records map[string][]byte
	left    int64
	err     error

	tables   map[uint64]*lua.LTable
	unfilled []*lua.LTable
	texts    map[uint64]*node
	chunks   map[uint64]chunk
	builtins map[string]*lua.LFunction
	shared   map[string]lua.LValue
	absents  map[Absent]lua.LValue
}

type chunk struct {
	node  *node
	bytes []byte
}

// NewReader takes records, whose slices must not change until Finish, for a writer that has
// none. What it makes of them may take budget bytes.
func (w *Writer) NewReader(records iter.Seq2[string, []byte], budget int64) *Reader {
	r := &Reader{writer: w, records: map[string][]byte{}, left: budget, tables: map[uint64]*lua.LTable{},
		texts: map[uint64]*node{}, chunks: map[uint64]chunk{}, builtins: map[string]*lua.LFunction{},
		shared: map[string]lua.LValue{}, absents: map[Absent]lua.LValue{}}
	for key, value := range records {
		if !r.Charge(int64(len(key)) + indexBytes) {
			break
		}
		r.records[key] = value
	}
	for fn, name := range w.builtins {
		r.builtins[name] = fn
	}
	return r
}

// Empty says, before anything is read, that there are no records.
func (r *Reader) Empty() bool { return len(r.records) == 0 && r.err == nil }

// Err is the first error.
func (r *Reader) Err() error { return r.err }

// Charge takes bytes from the budget, and says whether the reader is still sound.
func (r *Reader) Charge(bytes int64) bool {
	r.writer.machine.Allocated(bytes)
	if r.left -= bytes; r.left < 0 && r.err == nil {
		r.err = ErrTooLarge
	}
	return r.err == nil
}

func (r *Reader) fail(key, why string) {
	if r.err == nil {
		r.err = fmt.Errorf("record %.64q %s", key, why)
	}
}

// Roots gives the keys of the root records, in order.
func (r *Reader) Roots() []string {
	var keys []string
	for key := range r.records {
		if !strings.HasPrefix(key, tablePrefix) && !strings.HasPrefix(key, textPrefix) {
			keys = append(keys, key)
		}
	}
	slices.Sort(keys)
	return keys
}

// Root reads all of a root record. The tables in it are empty until Finish.
func (r *Reader) Root(key string, read func(*Decoder)) {
	d := r.open(key, nil)
	r.Charge(nodeBytes)
	read(d)
	d.close(&r.writer.root(key).pieces[0])
}

func (r *Reader) take(key string) []byte {
	data, found := r.records[key]
	if delete(r.records, key); !found {
		r.fail(key, "is missing")
	}
	return data
}

func (r *Reader) open(key string, owner *node) *Decoder {
	data := r.take(key)
	return &Decoder{reader: r, key: key, owner: owner, whole: data, data: data}
}

// Finish fills the tables. The Writer will delete the records that nothing reached.
func (r *Reader) Finish() error {
	for i := 0; i < len(r.unfilled) && r.err == nil; i++ {
		r.fill(r.unfilled[i])
	}
	for _, key := range slices.Sorted(maps.Keys(r.records)) {
		r.writer.emit(new(piece), key, nil)
	}
	return r.err
}

// table gives the table with an ID, which is still empty if this is its first mention.
func (r *Reader) table(id uint64) *lua.LTable {
	tb := r.tables[id]
	if tb == nil {
		tb = table.New(0, 0)
		n := r.writer.newNode(id)
		n.mark = r.writer.log.Mark(tb)
		n.mark.Saved, r.tables[id], r.unfilled = n, tb, append(r.unfilled, tb)
		// Who mentions it must know what kind it is.
		head := Decoder{reader: r, key: n.key(0), data: r.records[n.key(0)]}
		if n.mark.Traits = table.Traits(head.Uint()); n.mark.Is(table.Globals) {
			r.writer.machine.Globals.Cover(tb)
		}
		r.Charge(table.Size(tb) + n.mark.Size() + nodeBytes)
	}
	return tb
}

func (r *Reader) fill(tb *lua.LTable) {
	n := nodeOf(tb)
	d := r.open(n.key(0), n)
	d.Uint()
	n.mark.Name = d.Uint()
	count := d.Uint()
	meta, _ := d.value(lua.LNil, false).(*lua.LTable)
	given, _ := d.value(lua.LNil, true).(*lua.LTable)
	switch m := n.mark; {
	case count == 0 || count > uint64(len(r.records))+1:
		d.Fail("has pieces that are missing")
	case m.Is(table.Account) && (m.Traits != table.Account || m.Name != 0 || meta != nil || given != nil),
		m.Is(table.Globals) && !m.Is(table.Open), (m.Is(table.Open) || given != nil) && m.Name == 0:
		d.Fail("is of no kind of table")
	}
	if r.err != nil {
		return
	}
	if o := machine.OverlayOf(tb); o != nil {
		o.Meta = meta
	} else if meta != nil {
		tb.Metatable = meta
	}
	n.mark.Given = given
	r.writer.resize(n, int(count))
	var items, entries []lua.LValue
	for i := 0; i < len(n.pieces) && r.err == nil; i++ {
		if i > 0 {
			d = r.open(n.key(i), n)
		}
		items, entries = d.piece(i, items, entries)
		d.close(&n.pieces[i])
	}
	table.AddItems(tb, items)
	before := table.Size(tb)
	for i := 0; i < len(entries) && r.err == nil; i += 2 {
		if !table.AddKey(tb, entries[i], entries[i+1]) {
			d.Fail("has a key that no table can have")
		}
		size := table.Size(tb)
		r.Charge(size - before + table.KeyBytes(entries[i]) - 2*slotBytes)
		before = size
	}
	if r.err == nil && table.Pieces(tb) != len(n.pieces) {
		d.Fail("is an empty piece")
	}
}
