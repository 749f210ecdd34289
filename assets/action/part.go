package action

import (
	"bytes"
	"compress/flate"
	"fmt"
	"io"
	"unsafe"
)

// Part is every track's values for up to PartTicks. It never changes.
type Part struct {
	columns []column
	weight  int64
}

// At is a track's value at a tick, counted from the action's first, that the part has.
func (p *Part) At(track, tick int) Value { return p.columns[track].at(tick % PartTicks) }

// Bytes is about the memory that it takes.
func (p *Part) Bytes() int64 { return p.weight }

// DecodePart takes the bytes of a part's Span.
func (h *Header) DecodePart(part int, data []byte) (*Part, error) {
	content, sound := checked(data)
	inflated, err := io.ReadAll(io.LimitReader(flate.NewReader(bytes.NewReader(content)), maxPartBytes+1))
	r := &reader{data: inflated, bad: !sound || err != nil || len(inflated) > maxPartBytes}
	p := &Part{columns: make([]column, len(h.Tracks))}
	for i := range p.columns {
		c := r.column(min(PartTicks, h.Ticks-part*PartTicks))
		p.columns[i] = c
		p.weight += int64(unsafe.Sizeof(c)) + 8*int64(len(c.numbers)) + int64(unsafe.Sizeof(run{}))*int64(cap(c.runs))
		for _, held := range c.runs {
			p.weight += int64(len(held.value.Text))
		}
	}
	if r.bad || len(r.data) > 0 {
		return nil, fmt.Errorf("from timer %d: %w", h.Start+part*PartTicks, errDamaged)
	}
	return p, nil
}

// PartOf is DecodePart for one who has the whole file.
func (h *Header) PartOf(part int, file []byte) (*Part, error) {
	offset, length := h.Span(part)
	return h.DecodePart(part, file[offset:offset+length])
}

// rows gives each tick of a whole file in turn, in a row that lasts until the next.
func (h *Header) rows(file []byte, take func(tick int, row []Value) error) (err error) {
	var part *Part
	row := make([]Value, len(h.Tracks))
	for tick := 0; tick < h.Ticks && err == nil; tick++ {
		if tick%PartTicks == 0 {
			if part, err = h.PartOf(tick/PartTicks, file); err != nil {
				break
			}
		}
		for track := range row {
			row[track] = part.At(track, tick)
		}
		err = take(tick, row)
	}
	return err
}
