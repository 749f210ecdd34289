package keep

import (
	"encoding/binary"
	"math"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/layout"
	"paranode/npl/internal/sandbox/machine"
	"paranode/npl/internal/sandbox/table"
)

// A piece of a table is a count and so many slots of the array, then a count and so many
// keys with their values. The first starts with the traits, the name, the number of pieces,
// the metatable and Given. Numbers are varints, and a text follows its length. A value is
// one of these tags and what follows it.
const (
	tagNil      = iota
	tagFalse    //
	tagTrue     //
	tagInteger  // a signed varint
	tagFloat    // 8 bytes
	tagString   // a text
	tagText     // the ID of a long string
	tagTable    // the ID of a table
	tagFunction // a lasting name
	tagBuiltin  // a text: its name
	tagHandle   // a text: its name
	tagLost     // a text: what it was
)

// The record of a long string is one of these, and then its bytes or the IDs of its chunks.
const textPlain, textChunked = 0, 1

// Encoder writes one record.
type Encoder struct {
	writer *Writer
	// owner is the table that is being written, or nil for a root.
	owner *node
	data  []byte
	refs  []*node
}

func (e *Encoder) reset(owner *node) *Encoder {
	clear(e.refs)
	if cap(e.data) > chunkText {
		e.data = nil
	}
	e.owner, e.data, e.refs = owner, e.data[:0], e.refs[:0]
	return e
}

// Uint writes numbers.
func (e *Encoder) Uint(numbers ...uint64) {
	for _, n := range numbers {
		e.data = binary.AppendUvarint(e.data, n)
	}
}

// Flags writes up to 64 booleans as one number.
func (e *Encoder) Flags(flags ...bool) {
	var bits uint64
	for i, set := range flags {
		if set {
			bits |= 1 << i
		}
	}
	e.Uint(bits)
}

// Text writes strings.
func (e *Encoder) Text(texts ...string) {
	for _, s := range texts {
		e.data = append(binary.AppendUvarint(e.data, uint64(len(s))), s...)
	}
}

// Bytes writes bytes as Text does.
func (e *Encoder) Bytes(b []byte) {
	e.data = append(binary.AppendUvarint(e.data, uint64(len(b))), b...)
}

// Value writes a value of a root, which messages call label. It may be Go's nil.
func (e *Encoder) Value(label string, v lua.LValue) {
	if tb, isTable := v.(*lua.LTable); v == nil || isTable && tb == nil {
		v = lua.LNil
	} else if isTable && nodeOf(tb) != nil {
		nodeOf(tb).via = nil
	}
	if what := e.value(lua.LString(label), v); what != "" {
		e.writer.host.Unsaved(label, what)
	}
}

func (e *Encoder) piece(tb *lua.LTable, index, count int) {
	in, m := layout.OfTable(tb), e.owner.mark
	if index == 0 {
		e.Uint(uint64(m.Traits), m.Name, uint64(count))
		e.optional(machine.MetatableOf(tb))
		if m.Given != nil {
			e.writer.log.Mark(m.Given).Traits = table.Account
		}
		e.optional(m.Given)
	}
	part := func(all []lua.LValue) []lua.LValue {
		return all[min(index*table.PieceSize, len(all)):min((index+1)*table.PieceSize, len(all))]
	}
	e.Uint(uint64(len(part(in.Array))))
	for i, v := range part(in.Array) {
		if !e.scalar(v) {
			key := lua.LNumber(index*table.PieceSize + i + 1)
			e.report(tb, key, e.value(key, v))
		}
	}
	e.Uint(uint64(len(part(in.Keys))))
	for _, key := range part(in.Keys) {
		v := tb.RawGetH(key)
		if m.Is(table.Globals) && key == e.writer.host.Unseen {
			v = lua.LNil
		}
		switch {
		case e.scalar(key):
		case table.IsNil(v):
			e.data = append(e.data, tagNil) // a deleted key must keep nothing alive
		default:
			e.report(tb, key, e.value(key, key))
		}
		if !e.scalar(v) {
			e.report(tb, key, e.value(key, v))
		}
	}
}

func (e *Encoder) optional(tb *lua.LTable) {
	if tb == nil || isView(tb) {
		e.data = append(e.data, tagNil)
	} else {
		e.value(lua.LNil, tb)
	}
}

// report tells of a value that was lost, unless a top level will make it again.
func (e *Encoder) report(tb *lua.LTable, key lua.LValue, what string) {
	if m := e.owner.mark; what != "" && !untouched(tb) && !m.Is(table.Account) && m.Gave(key) != lua.LTrue {
		e.writer.host.Unsaved(e.owner.path(key), what)
	}
}

// scalar writes v if it needs no other record.
func (e *Encoder) scalar(v lua.LValue) bool {
	switch v := v.(type) {
	case lua.LNumber:
		if f := float64(v); math.Abs(f) < 1<<48 && math.Float64bits(f) == math.Float64bits(float64(int64(f))) {
			e.data = binary.AppendVarint(append(e.data, tagInteger), int64(f))
		} else {
			e.data = binary.LittleEndian.AppendUint64(append(e.data, tagFloat), math.Float64bits(f))
		}
	case lua.LString:
		if len(v) >= longText {
			return false
		}
		e.tagged(tagString, string(v))
	case lua.LBool:
		if v {
			e.data = append(e.data, tagTrue)
		} else {
			e.data = append(e.data, tagFalse)
		}
	case *lua.LNilType:
		e.data = append(e.data, tagNil)
	default:
		return false
	}
	return true
}

func (e *Encoder) tagged(tag byte, text string) {
	e.data = append(e.data, tag)
	e.Text(text)
}

func (e *Encoder) refer(tag uint64, n *node) {
	e.Uint(tag, n.id)
	e.refs = append(e.refs, n)
}

// value writes what is at key, and says what it is if it is lost by that.
func (e *Encoder) value(key, v lua.LValue) (what string) {
	if e.scalar(v) {
		return ""
	}
	w := e.writer
	switch v := v.(type) {
	case lua.LString:
		e.refer(tagText, w.longText(string(v)))
		return ""
	case *lua.LTable:
		if what = "a library"; !isView(v) {
			n := w.table(v)
			n.reachedBy(e.owner, key)
			e.refer(tagTable, n)
			return ""
		}
	case *lua.LFunction:
		if name := w.builtins[v]; name != "" {
			e.tagged(tagBuiltin, name)
			return ""
		} else if what = "a function made at run time"; !v.IsG && layout.OfClosure(v).Name != 0 {
			e.Uint(tagFunction, layout.OfClosure(v).Name)
			return ""
		}
	case *lua.LUserData:
		if a := absent(v); a != nil {
			e.absent(a)
			return ""
		} else if name, ok := w.host.NameHandle(v); ok {
			e.tagged(tagHandle, name)
			return ""
		}
		what = "a handle that ends with the process"
	default:
		what = "a coroutine"
	}
	e.tagged(tagLost, what)
	return what
}

func (e *Encoder) absent(a *Absent) {
	switch {
	case a.function != 0:
		e.Uint(tagFunction, a.function)
	case a.Handle != "":
		e.tagged(tagHandle, a.Handle)
	default:
		e.tagged(tagLost, a.What)
	}
}

func (w *Writer) table(tb *lua.LTable) *node {
	if w.aside != nil {
		return w.packed(tb)
	}
	n := nodeOf(tb)
	if n == nil {
		n = w.newNode(w.lastID + 1)
		n.mark = w.log.Mark(tb)
		n.mark.Saved, w.unwritten = n, append(w.unwritten, tb)
	}
	return n
}
