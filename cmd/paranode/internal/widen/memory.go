package main

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"
)

var sizes = types.SizesFor("gc", "amd64")

// A place is so many bytes into the receiver, or into each lane's record.
type place struct {
	records *records
	offset  int64
	// perLane says that the lanes' numbers follow one another there. They may be
	// indirect: in an array that the receiver has a pointer to, at pointer.
	perLane, indirect bool
	pointer           int64
}

// reference is value, but leaves what is in memory as a place.
func (t *translator) reference(expression ast.Expr) value {
	switch e := ast.Unparen(expression).(type) {
	case *ast.SelectorExpr:
		whole := t.info.TypeOf(e.X)
		if pointer, ok := whole.(*types.Pointer); ok {
			whole = pointer.Elem()
		}
		fields := slices.Collect(whole.Underlying().(*types.Struct).Fields())
		i := slices.IndexFunc(fields, func(f *types.Var) bool { return f.Name() == e.Sel.Name })
		v := t.reference(e.X)
		if p, ok := v.(place); ok {
			p.offset += sizes.Offsetsof(fields)[i]
			return p
		}
		return v.(tuple)[i]
	case *ast.IndexExpr:
		return t.index(e)
	}
	return t.value(expression)
}

func (t *translator) index(e *ast.IndexExpr) place {
	p, list, size := t.reference(e.X).(place), t.info.TypeOf(e.X), sizes.Sizeof(t.info.TypeOf(e))
	if pointer, ok := list.(*types.Pointer); ok {
		// A variable is the place itself, and a field holds a pointer to it.
		list = pointer.Elem()
		if _, field := e.X.(*ast.SelectorExpr); field {
			p = place{indirect: true, pointer: p.offset}
		}
	}
	switch i := t.value(e.Index).(type) {
	case int:
		p.offset += int64(i) * size
		return p
	case laneIndex:
		t.mostLanes = min(t.mostLanes, (list.Underlying().(*types.Array).Len()-int64(i))/lanes*lanes)
		if size != 4 {
			return t.element(p, list, t.number(i), size)
		}
		if p.offset%(4*lanes) != 0 {
			panic("an array that is not aligned to a vector")
		}
		p.offset, p.perLane = p.offset+4*int64(i), true
		return p
	default:
		return t.element(p, list, i.(*step), size)
	}
}

// element points each lane at size bytes of a list. Lanes that are masked or past
// the last hold any index, so all are brought within the list.
func (t *translator) element(p place, list types.Type, index *step, size int64) place {
	if p.records != nil {
		panic("a list within a record")
	}
	r := &records{at: p.offset, size: size, alike: index == t.alike}
	var length *step
	var stride int64
	switch l := list.Underlying().(type) {
	case *types.Slice:
		p.offset += 8
		r.slice, length, stride = true, t.word(p), sizes.Sizeof(l.Elem())
	case *types.Array:
		length, stride = t.pool.each(uint32(l.Len())), sizes.Sizeof(l.Elem())
	}
	last := t.operate("VPMAXSD", t.operate("VPSUBD", length, t.pool.each(uint32(size/stride))), t.pool.each(0))
	r.offsets = t.operate("VPMULLD", t.operate("VPMINUD", index, last), t.pool.each(uint32(stride)))
	return place{records: r}
}

func (t *translator) load(p place, kind types.Type) value {
	s, ok := kind.Underlying().(*types.Struct)
	if !ok {
		if sizes.Sizeof(kind) != 4 {
			panic("a read of " + kind.String())
		}
		return t.word(p)
	}
	var all tuple
	fields := slices.Collect(s.Fields())
	for i, offset := range sizes.Offsetsof(fields) {
		field := p
		field.offset += offset
		all = append(all, t.load(field, fields[i].Type()))
	}
	return all
}

// address is that of a place in the receiver, and what must be done first.
func (p place) address() (first, operand string) {
	base := "DI"
	if p.indirect {
		first, base = fmt.Sprintf("MOVQ %d(DI), AX; ", p.pointer), "AX"
	}
	return first, fmt.Sprintf("%d(%s)(SI*4)", p.offset, base)
}

func (t *translator) word(p place) *step {
	switch {
	case p.records != nil:
		return t.gather(p)
	case p.perLane:
		first, operand := p.address()
		return t.emit(&step{text: first + "VMOVDQU " + operand + ", %d"})
	}
	return t.compute(fmt.Sprintf("VBROADCASTSS %d(DI), %%d", p.offset))
}

// gather reads up to four words of each record and transposes them, which is
// several times as fast as the processor's own gather of each.
func (t *translator) gather(p place) *step {
	if p.records.alike {
		return t.emit(&step{text: fmt.Sprintf("VBROADCASTSS %d(DX)(R8*1), %%d", p.offset), records: p.records})
	}
	start, word := p.offset/16*16, p.offset%16/4
	row := func(lane int, text string) *step {
		key := fmt.Sprintf("%p %d %d", p.records, start, lane)
		if t.known[key] == nil {
			at := func(by int64, lane int) string { return fmt.Sprintf("%d(DX)(R%d*1)", start+by, 8+lane) }
			text = strings.NewReplacer("%a", at(0, lane), "%b", at(0, lane+4), "%A", at(8, lane), "%B", at(8, lane+4),
				"%n", at(0, lane+1), "%N", at(0, lane+5)).Replace(text)
			t.known[key] = t.emit(&step{text: text, records: p.records})
		}
		return t.known[key]
	}
	const join = "; VINSERTF128 $1, X15, %d, %d"
	text := "VMOVUPS %a, %x; VINSERTF128 $1, %b, %d, %d"
	switch p.records.size - start {
	case 4:
		text = "VMOVSS %a, %x; VINSERTPS $0x20, %n, %x, %x; VMOVSS %b, X15; VINSERTPS $0x20, %N, X15, X15" + join
		return t.operate("VSHUFPS $0x88,", row(0, text), row(2, text))
	case 8:
		text = "VMOVQ %a, %x; VMOVHPS %n, %x, %x; VMOVQ %b, X15; VMOVHPS %N, X15, X15" + join
		return t.operate([]string{"VSHUFPS $0x88,", "VSHUFPS $0xdd,"}[word], row(0, text), row(2, text))
	case 12:
		text = "VMOVQ %a, %x; VINSERTPS $0x20, %A, %x, %x; VMOVQ %b, X15; VINSERTPS $0x20, %B, X15, X15" + join
	}
	unpack := []string{"VUNPCKLPS", "VUNPCKHPS"}[word/2]
	return t.operate([]string{"VSHUFPS $0x44,", "VSHUFPS $0xee,"}[word%2],
		t.operate(unpack, row(0, text), row(1, text)), t.operate(unpack, row(2, text), row(3, text)))
}

func (t *translator) store(p place, v *step) {
	if !p.perLane {
		panic("a write to what is not the lane's own")
	}
	if t.mask != nil {
		v = t.pick(t.mask, v, t.word(p))
	}
	first, operand := p.address()
	t.emit(&step{text: first + "VMOVDQU %0, " + operand, args: []*step{v}, effect: true})
}

// mark is Marks.set.
func (t *translator) mark(marks place, on *step) {
	if t.depth > 0 {
		panic("a mark within an if")
	}
	text := fmt.Sprintf("VMOVMSKPS %%0, AX; RORQ $3, SI; MOVB AX, %d(DI)(SI*1); ROLQ $3, SI", marks.offset)
	t.emit(&step{text: text, args: []*step{on}, effect: true})
}
