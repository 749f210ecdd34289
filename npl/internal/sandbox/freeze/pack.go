package freeze

import (
	"encoding/binary"
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/code"
	"paranode/npl/internal/sandbox/layout"
	"paranode/npl/internal/sandbox/machine"
	"paranode/npl/internal/sandbox/table"
)

type packer struct {
	machine   *machine.Machine
	owners    *owners
	candidate int

	data    []byte
	kept    []lua.LValue
	marks   []*table.Mark
	objects []lua.LValue
	strings int
	// indexes says where a value already is: among the objects, the strings or
	// what is kept.
	indexes map[lua.LValue]int
}

func (p *packer) pack(candidate int, values []lua.LValue) *Frozen {
	p.candidate, p.indexes, p.strings = candidate, map[lua.LValue]int{}, 0
	p.data, p.kept, p.marks, p.objects = p.data[:0], p.kept[:0], p.marks[:0], p.objects[:0]
	p.values(values)
	for i := 0; i < len(p.objects); i++ {
		switch object := p.objects[i].(type) {
		case *lua.LTable:
			p.table(object)
		case *lua.LFunction:
			p.function(object)
		case *machine.Cell:
			p.value((*lua.Upvalue)(object).Value())
		}
	}
	return &Frozen{slices.Clone(p.data), slices.Clone(p.kept), slices.Clone(p.marks)}
}

func (p *packer) counts(counts ...int) {
	for _, n := range counts {
		p.data = binary.AppendUvarint(p.data, uint64(n))
	}
}

func (p *packer) values(values []lua.LValue) {
	p.counts(len(values))
	for _, v := range values {
		p.value(v)
	}
}

func (p *packer) value(v lua.LValue) {
	switch v := v.(type) {
	case *lua.LNilType:
		p.counts(tagNil)
	case lua.LBool:
		if v {
			p.counts(tagTrue)
		} else {
			p.counts(tagFalse)
		}
	case lua.LNumber:
		if bits := math.Float64bits(float64(v)); bits == math.Float64bits(float64(int32(v))) {
			p.data = binary.AppendVarint(append(p.data, tagInteger), int64(v))
		} else {
			p.data = binary.LittleEndian.AppendUint64(append(p.data, tagFloat), bits)
		}
	case lua.LString:
		p.text(v)
	default:
		p.object(v)
	}
}

func (p *packer) text(s lua.LString) {
	if len(s) >= longString {
		p.keep(s)
	} else if i, known := p.indexes[s]; known {
		p.counts(tagRepeated, i)
	} else {
		p.indexes[s], p.strings = p.strings, p.strings+1
		p.counts(tagString, len(s))
		p.data = append(p.data, s...)
	}
}

func (p *packer) keep(v lua.LValue) {
	p.counts(tagKept, len(p.kept))
	p.kept = append(p.kept, v)
}

func (p *packer) object(v lua.LValue) {
	i, known := p.indexes[v]
	switch owned := p.owners.owns(p.candidate, v); {
	case v == nil || v == lua.LValue((*lua.LTable)(nil)):
		p.counts(tagAbsent)
	case known && owned:
		p.counts(tagObject, i)
	case known:
		p.counts(tagKept, i)
	case !owned:
		p.indexes[v] = len(p.kept)
		p.keep(v)
	default:
		p.indexes[v], p.objects = len(p.objects), append(p.objects, v)
		switch v := v.(type) {
		case *lua.LTable:
			p.counts(tagTable)
		case *lua.LFunction:
			p.counts(tagFunction)
		case *machine.Cell:
			p.counts(tagCell)
		case *code.Info:
			p.counts(tagProgram, len(v.Program.Path))
			p.data = binary.LittleEndian.AppendUint64(append(p.data, v.Program.Path...), v.Program.Digest)
		}
		p.data = binary.AppendUvarint(p.data, p.machine.TakeName(v))
	}
}

// table keeps holes, deleted keys and spare room: they decide # and the order of
// pairs from here on.
func (p *packer) table(t *lua.LTable) {
	in := layout.OfTable(t)
	p.counts(cap(in.Array), len(in.Strdict))
	p.values(in.Array)
	p.counts(len(in.Keys))
	for _, key := range in.Keys {
		p.value(key)
		p.value(t.RawGetH(key))
	}
	p.mark(table.MarkOf(t))
	o := machine.OverlayOf(t)
	if o == nil {
		p.counts(0)
		p.value(t.Metatable)
		return
	}
	p.counts(1+o.Library.Number(), len(o.Own))
	for _, own := range o.Own {
		p.counts(own.Member)
		p.value(own.Value)
	}
	p.values([]lua.LValue{o.Meta, o.Strings, o.StringMeta})
}

func (p *packer) mark(m *table.Mark) {
	if m.Blank() {
		p.counts(0)
		return
	}
	p.counts(1)
	p.value(m.Given)
	m.Rest()
	m.Given, p.marks = nil, append(p.marks, m)
}

func (p *packer) function(fn *lua.LFunction) {
	if fn.IsG {
		p.keep(&lua.LFunction{IsG: true, GFunction: fn.GFunction})
	} else {
		p.value(machine.ProgramOf(fn))
		p.counts(code.InfoOf(fn.Proto).Index)
		p.data = binary.AppendUvarint(p.data, layout.OfClosure(fn).Name)
	}
	p.value(fn.Env)
	p.counts(len(fn.Upvalues))
	for _, upvalue := range fn.Upvalues {
		p.value((*machine.Cell)(upvalue))
	}
}
