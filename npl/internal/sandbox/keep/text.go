package keep

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"strings"

	"paranode/npl/internal/sandbox/machine"
)

// longText gives the node of a string. One that has grown, or changed in place, shares
// most of its chunks with what it was.
func (w *Writer) longText(s string) *node {
	if n := w.texts[keyOf(s)]; n != nil {
		return n
	}
	n := w.newText(w.lastID+1, &text{whole: s})
	if len(s) <= chunkText {
		w.emit(&n.pieces[0], n.key(0), append([]byte{textPlain}, s...))
		return n
	}
	record, scratch := []byte{textChunked}, make([]byte, 1, 1+chunkText)
	var chunks []*node
	for ; s != ""; s = s[min(len(s), chunkText):] {
		scratch = append(scratch[:1], s[:min(len(s), chunkText)]...)
		digest := sha256.Sum256(scratch[1:])
		chunk := w.chunks[digest]
		if chunk == nil {
			chunk = w.newText(w.lastID+1, &text{digest: digest})
			w.emit(&chunk.pieces[0], chunk.key(0), slices.Clone(scratch))
		}
		record, chunks = binary.AppendUvarint(record, chunk.id), append(chunks, chunk)
	}
	w.refer(&n.pieces[0], chunks)
	w.emit(&n.pieces[0], n.key(0), record)
	return n
}

func (w *Writer) newText(id uint64, t *text) *node {
	n := w.newNode(id)
	if n.text = t; t.whole != "" {
		w.texts[keyOf(t.whole)] = n
	} else {
		w.chunks[t.digest] = n
	}
	w.resize(n, 1)
	w.grow(2 * indexBytes)
	return n
}

func (r *Reader) longText(id uint64) *node {
	if n := r.texts[id]; n != nil {
		return n
	}
	key := (&node{id: id, text: &text{}}).key(0)
	d := r.open(key, nil)
	var whole strings.Builder
	var chunks []chunk
	size := 0
	switch kind := d.Uint(); kind {
	case textPlain:
		chunks, size = []chunk{{bytes: d.data}}, len(d.data)
	case textChunked:
		for len(d.data) > 0 && r.Charge(pieceBytes) {
			c := r.chunk(d.ID())
			chunks, size, d.refs = append(chunks, c), size+len(c.bytes), append(d.refs, c.node)
		}
	}
	if size < longText || size > machine.MaxString {
		d.Fail("is no long string")
	}
	if !r.Charge(int64(size) + nodeBytes) {
		return nil
	}
	whole.Grow(size)
	for _, c := range chunks {
		whole.Write(c.bytes)
	}
	n := r.writer.newText(id, &text{whole: whole.String()})
	r.writer.refer(&n.pieces[0], d.refs)
	r.texts[id] = n
	return n
}

func (r *Reader) chunk(id uint64) chunk {
	c, known := r.chunks[id]
	if !known {
		key := (&node{id: id, text: &text{}}).key(0)
		data := r.take(key)
		if len(data) < 2 || len(data) > 1+chunkText || data[0] != textPlain {
			r.fail(key, "is no part of a string")
			return c
		}
		c = chunk{r.writer.newText(id, &text{digest: sha256.Sum256(data[1:])}), data[1:]}
		r.chunks[id] = c
		r.Charge(nodeBytes)
	}
	return c
}
