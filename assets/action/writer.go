package action

import (
	"bytes"
	"compress/flate"
	"fmt"
	"slices"
	"sync"
)

// maxPartText leaves room in a part for the most that its numbers and lengths can take.
const maxPartText = maxPartBytes / 2

// Writer packs an action as its ticks come. It holds one part's values, and the rest packed.
type Writer struct {
	header  Header
	pending [][]Value
	// text is the bytes of the texts that begin among those pending.
	text    int
	body    []byte
	lengths []int
}

// NewWriter starts an action whose timer begins at start.
func NewWriter(start int, tracks []Track) (*Writer, error) {
	if start < 0 || start > maxStart {
		return nil, fmt.Errorf("the timer must start from 0 to %d", maxStart)
	}
	if err := checkTracks(tracks); err != nil {
		return nil, err
	}
	return &Writer{header: Header{Start: start, Tracks: slices.Clone(tracks)}, pending: make([][]Value, len(tracks))}, nil
}

// Add takes the next tick's value for each track. If it fails, the action is as it was.
func (w *Writer) Add(row []Value) error {
	if w.header.Ticks == MaxTicks {
		return fmt.Errorf("it is longer than the limit of %d ticks, which is a day", MaxTicks)
	}
	text := w.text
	for i, v := range row {
		if len(v.Text) > maxText {
			return fmt.Errorf("%s has a text of %d bytes, and the limit is %d", w.header.Tracks[i], len(v.Text), maxText)
		}
		if had := w.pending[i]; len(had) == 0 || had[len(had)-1].Text != v.Text {
			text += len(v.Text)
		}
	}
	if text > maxPartText {
		return fmt.Errorf("its texts come to over %d MiB within %d ticks", maxPartText>>20, PartTicks)
	}
	for i, v := range row {
		w.pending[i] = append(w.pending[i], v)
	}
	if w.text, w.header.Ticks = text, w.header.Ticks+1; w.header.Ticks%PartTicks == 0 {
		part := w.packPending()
		w.body, w.lengths, w.text = append(w.body, part...), append(w.lengths, len(part)), 0
		for i := range w.pending {
			w.pending[i] = w.pending[i][:0]
		}
	}
	return nil
}

// Ticks counts those added.
func (w *Writer) Ticks() int { return w.header.Ticks }

// Size is the bytes of the parts that are packed, and of the texts that wait to be.
func (w *Writer) Size() int { return len(w.body) + w.text }

// Bytes is the action so far, which must have a tick.
func (w *Writer) Bytes() []byte {
	if len(w.pending[0]) == 0 {
		return append(w.header.encode(w.lengths), w.body...)
	}
	last := w.packPending()
	return slices.Concat(w.header.encode(append(w.lengths, len(last))), w.body, last)
}

// deflaters take a megabyte each to make.
var deflaters = sync.Pool{New: func() any {
	deflater, _ := flate.NewWriter(nil, flate.DefaultCompression) // the level is valid
	return deflater
}}

func (w *Writer) packPending() []byte {
	var columns []byte
	for _, values := range w.pending {
		columns = appendColumn(columns, values)
	}
	var out bytes.Buffer
	deflater := deflaters.Get().(*flate.Writer)
	defer deflaters.Put(deflater)
	deflater.Reset(&out)
	_, _ = deflater.Write(columns) // a buffer takes all
	_ = deflater.Close()
	return sealed(out.Bytes())
}
