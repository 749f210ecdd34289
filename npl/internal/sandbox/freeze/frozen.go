package freeze

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/code"
	"paranode/npl/internal/sandbox/machine"
	"paranode/npl/internal/sandbox/table"
)

const (
	// longString is the length from which a string is kept by reference, since
	// others may share its bytes.
	longString = 64
	// modestString is the length up to which a shared string may be counted twice.
	modestString = 256
	// frozenBytes and slotBytes are the sizes of a Frozen and of a reference.
	frozenBytes, slotBytes = 72, 16
	// markBytes is the size of a mark and the reference to it.
	markBytes = 72
)

// The data is a count of values, the values, and then the contents of each object
// in the order in which objects were first mentioned. Counts and indexes are
// varints. A value is one of these tags and what follows it.
const (
	tagAbsent   = iota // Go's nil
	tagNil             //
	tagFalse           //
	tagTrue            //
	tagInteger         // a signed varint
	tagFloat           // 8 bytes
	tagString          // length and bytes
	tagRepeated        // an index of the strings so far
	tagKept            // an index of Frozen.kept
	tagObject          // an index of the objects so far
	tagTable           // a new object, as are those below
	tagFunction        //
	tagCell            //
	tagProgram         // with its path and digest
)

// Frozen is one candidate's values.
type Frozen struct {
	data []byte
	kept []lua.LValue
	// marks are those of its tables, in their order.
	marks []*table.Mark
}

// Held visits what f keeps by reference, and returns its own size.
func (f *Frozen) Held(visit func(lua.LValue)) (bytes int64) {
	for _, v := range f.kept {
		visit(v)
	}
	return int64(frozenBytes + len(f.data) + slotBytes*len(f.kept) + markBytes*len(f.marks))
}

// Fixed gives the whole size of a Frozen that keeps nothing but modest strings,
// which a census therefore need not visit; or 0.
func (f *Frozen) Fixed() (bytes int64) {
	plain := true
	own := f.Held(func(v lua.LValue) {
		text, isText := v.(lua.LString)
		plain = plain && isText && len(text) <= modestString
		bytes += machine.StringBytes + int64(len(text))
	})
	if !plain {
		return 0
	}
	return own + bytes
}

// All packs each candidate whose first value it alone reaches, and gives nil for
// the others. The machine's roots must not include the candidates.
func All(m *machine.Machine, candidates [][]lua.LValue, recompilable func(*code.Program) bool) []*Frozen {
	p := packer{machine: m, owners: findOwners(m, candidates, recompilable)}
	frozen := make([]*Frozen, len(candidates))
	for i, values := range candidates {
		if len(values) > 0 && p.owners.owns(i, values[0]) {
			frozen[i] = p.pack(i, values)
		}
	}
	return frozen
}
