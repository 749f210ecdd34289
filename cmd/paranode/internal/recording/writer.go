package recording

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"io"
	"math"
	"slices"

	"paranode/world"
)

// Writer makes a recording as it goes. After an error it writes no more, and what
// it has written can be read.
type Writer struct {
	parts  *partWriter
	frames coder
	state  state
	// open is the part that frames holds, and its last tick that of the last frame.
	open  part
	begun bool
	// tick is the last snapshot's own.
	tick uint64
	// keySize is the bytes of the last key frame, and since of the frames after it.
	keySize, since int
	talk           []Line
	visit          Visit
}

// NewWriter starts a recording.
func NewWriter(out io.Writer) *Writer {
	parts := newPartWriter(out)
	return &Writer{parts: parts, frames: coder{packer: &packer{parts, map[any]packed{}, map[[sha256.Size]byte]int64{}}}}
}

// Write adds a snapshot, which need not be the next tick's. heard is what has been
// said since the last, and visit the world that it is of.
func (w *Writer) Write(now *world.Snapshot, visit Visit, heard ...Line) error {
	at := uint64(w.open.last)
	if w.begun && now.Tick >= w.tick {
		at += now.Tick - w.tick
	} else if w.begun {
		at++ // the world has started again
	}
	if at > math.MaxUint32 {
		w.frames.fail(errors.New("it is longer than the limit of three years"))
	}
	if err := w.err(); err != nil {
		return err
	}
	if !w.begun || visit.World != w.visit.World || visit.Title != w.visit.Title {
		c := coder{packer: w.frames.packer}
		codeVisit(&c, &visit)
		w.parts.put(part{kind: visitPart, first: uint32(at), last: uint32(at)}, c.data)
		w.visit = visit
	}
	for _, line := range heard {
		line.Tick = uint32(at)
		w.talk = append(slices.Clone(w.talk[max(0, len(w.talk)-maxLines+1):]), line)
	}
	w.frame(uint32(at), now)
	w.begun, w.tick = true, now.Tick
	return w.err()
}

func (w *Writer) frame(at uint32, now *world.Snapshot) {
	c, key := &w.frames, !w.begun || w.since >= max(keyBytes, keyShare*w.keySize)
	if key {
		w.flush()
		w.state, w.open = state{}, part{kind: keyPart, first: at, last: at}
		c.packer.sweep()
	} else if len(c.data) == 0 {
		w.open = part{kind: morePart, first: at, last: at}
	}
	before, step := len(c.data), at-w.open.last
	wholes(c, &step)
	w.state.write(c, at, now, w.talk)
	if w.open.last, w.since = at, w.since+len(c.data)-before; key {
		w.keySize, w.since = len(c.data), 0
	}
	if !w.begun || at-w.open.first >= partTicks-1 || len(c.data) >= partBytes {
		w.flush()
	}
}

func (w *Writer) flush() {
	if c := &w.frames; len(c.data) > 0 && c.err == nil {
		w.parts.put(w.open, c.data)
		c.data = c.data[:0]
	}
}

func (w *Writer) err() error { return cmp.Or(w.parts.err, w.frames.err) }

// Close writes the last frames, and marks the recording as whole.
func (w *Writer) Close() error {
	if w.flush(); w.err() == nil {
		w.parts.put(part{kind: endPart}, nil)
	}
	return w.err()
}
