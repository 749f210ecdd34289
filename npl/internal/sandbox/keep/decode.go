package keep

import (
	"encoding/binary"
	"math"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/table"
)

// maxID leaves room to count on from any ID that a record has.
const maxID = 1 << 60

// Decoder reads one record, as an Encoder wrote it.
type Decoder struct {
	reader *Reader
	key    string
	owner  *node
	// data is what is left of whole.
	whole, data []byte
	refs        []*node
}

// Fail gives the Reader an error, unless it has one.
func (d *Decoder) Fail(why string) {
	d.reader.fail(d.key, why)
	d.data = nil
}

// OK says that there has been no error.
func (d *Decoder) OK() bool { return d.reader.err == nil }

func (d *Decoder) close(p *piece) {
	if len(d.data) > 0 {
		d.Fail("is too long")
	}
	if d.reader.Charge(pieceBytes + refBytes*int64(len(d.refs))) {
		d.reader.writer.update(p, d.whole, d.refs)
	}
}

// Uint reads a number.
func (d *Decoder) Uint() uint64 {
	n, size := binary.Uvarint(d.data)
	if size <= 0 || !d.OK() {
		d.Fail("is missing or cut short")
		return 0
	}
	d.data = d.data[size:]
	return n
}

// Count reads a number that is at most limit.
func (d *Decoder) Count(limit int) int {
	n := d.Uint()
	if n > uint64(limit) {
		d.Fail("has a number that is out of range")
		return 0
	}
	return int(n)
}

// ID reads a number from which the reader may count on.
func (d *Decoder) ID() uint64 {
	id := d.Uint()
	if id > maxID {
		d.Fail("has an ID that is out of range")
	}
	return id
}

// Flags reads booleans.
func (d *Decoder) Flags(flags ...*bool) {
	bits := d.Uint()
	for i, flag := range flags {
		*flag = bits>>i&1 != 0
	}
}

func (d *Decoder) take(length uint64) (taken []byte) {
	if length > uint64(len(d.data)) {
		d.Fail("is cut short")
		return nil
	}
	taken, d.data = d.data[:length], d.data[length:]
	return taken
}

// Bytes reads a text that stays part of the record.
func (d *Decoder) Bytes() []byte { return d.take(d.Uint()) }

// Text reads a string.
func (d *Decoder) Text() string {
	if b := d.Bytes(); d.reader.Charge(int64(len(b))) {
		return string(b)
	}
	return ""
}

// Value reads a value of a root, which messages call label.
func (d *Decoder) Value(label string) lua.LValue { return d.value(lua.LString(label), false) }

// OpenTable reads a value that must be an open table: a file's globals, or else not.
func (d *Decoder) OpenTable(label string, globals bool) *lua.LTable {
	tb, _ := d.Value(label).(*lua.LTable)
	if tb == nil || !table.MarkOf(tb).Is(table.Open) || table.MarkOf(tb).Is(table.Globals) != globals {
		d.Fail("has the wrong kind of table")
	}
	return tb
}

// piece appends the slots, and the keys and values in turn, of the piece with an index.
func (d *Decoder) piece(index int, items, entries []lua.LValue) (_, _ []lua.LValue) {
	count := func(have int) int {
		n := d.Count(table.PieceSize)
		if n > 0 && have != index*table.PieceSize {
			d.Fail("follows a piece that is not full")
		}
		return n
	}
	n := count(len(items))
	if items == nil && n > 0 {
		items = make([]lua.LValue, 0, n)
	}
	for d.reader.Charge(slotBytes * int64(n)); n > 0 && d.OK(); n-- {
		items = append(items, d.value(nil, false))
		if tb, ok := items[len(items)-1].(*lua.LTable); ok {
			nodeOf(tb).reachedBy(d.owner, lua.LNumber(len(items)))
		}
	}
	n = count(len(entries) / 2)
	for d.reader.Charge(2 * slotBytes * int64(n)); n > 0 && d.OK(); n-- {
		key := d.value(lua.LNil, false)
		entries = append(entries, key, d.value(key, false))
	}
	return items, entries
}

// value reads what is at key. Only where account is set may and must a table be an Account.
func (d *Decoder) value(key lua.LValue, account bool) lua.LValue {
	r := d.reader
	switch tag := d.Uint(); tag {
	case tagNil:
	case tagFalse, tagTrue:
		return lua.LBool(tag == tagTrue)
	case tagInteger:
		n := d.Uint()
		r.Charge(refBytes)
		return lua.LNumber(int64(n>>1) ^ -int64(n&1))
	case tagFloat:
		if b := d.take(8); r.Charge(refBytes) {
			return lua.LNumber(math.Float64frombits(binary.LittleEndian.Uint64(b)))
		}
	case tagString:
		return d.shortText()
	case tagText:
		if n := r.longText(d.ID()); n != nil && r.Charge(slotBytes) {
			d.refs = append(d.refs, n)
			return lua.LString(n.text.whole)
		}
	case tagTable:
		return d.table(key, account)
	case tagFunction:
		return r.absent(Absent{function: d.Uint(), What: "a function that the code no longer has"})
	case tagBuiltin:
		if fn := r.builtins[string(d.Bytes())]; fn != nil {
			return fn
		}
		return r.newAbsent(Absent{What: "a built-in that this version lacks"})
	case tagHandle:
		return r.absent(Absent{Handle: d.Text(), What: "the handle of something that is gone"})
	case tagLost:
		return r.newAbsent(Absent{What: d.Text()})
	default:
		d.Fail("has an unknown kind of value")
	}
	return lua.LNil
}

func (d *Decoder) table(key lua.LValue, account bool) lua.LValue {
	id := d.ID()
	if !d.OK() {
		return lua.LNil
	}
	known := d.reader.tables[id] != nil
	tb := d.reader.table(id)
	if table.MarkOf(tb).Is(table.Account) != account || account && known {
		d.Fail("has the wrong kind of table")
	}
	if key != nil {
		nodeOf(tb).reachedBy(d.owner, key)
	}
	d.refs = append(d.refs, nodeOf(tb))
	return tb
}

func (d *Decoder) shortText() lua.LValue {
	r, b := d.reader, d.Bytes()
	if len(b) >= longText {
		d.Fail("has a string that is too long")
		return lua.LNil
	}
	if r.Charge(slotBytes); len(b) >= sharedText {
		if v := r.shared[string(b)]; v != nil {
			return v
		}
		r.Charge(int64(len(b)))
		s := string(b)
		r.shared[s] = lua.LString(s)
		return r.shared[s]
	}
	r.Charge(int64(len(b)))
	return lua.LString(b)
}

// absent gives one value for all mentions of a function or a handle.
func (r *Reader) absent(a Absent) lua.LValue {
	if r.absents[a] == nil {
		r.absents[a] = r.newAbsent(a)
	}
	return r.absents[a]
}

func (r *Reader) newAbsent(a Absent) lua.LValue {
	r.Charge(absentBytes)
	return &lua.LUserData{Value: &a, Metatable: lua.LNil}
}
