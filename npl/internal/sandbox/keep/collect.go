package keep

import (
	"slices"
)

// A node goes when its last user does. Cycles wait for a sweep, which checkpoints pay for
// a little at a time.

func (w *Writer) newNode(id uint64) *node {
	n := &node{id: id, place: int32(len(w.nodes))}
	w.nodes, w.lastID = append(w.nodes, n), max(w.lastID, id)
	w.grow(nodeBytes)
	return n
}

// refer changes what a record refers to.
func (w *Writer) refer(p *piece, refs []*node) {
	if slices.Equal(p.refs, refs) {
		return
	}
	for _, n := range refs {
		n.users++
		n.marked = true
	}
	for _, n := range p.refs {
		if n.users--; n.users == 0 {
			w.unused = append(w.unused, n)
		} else if !n.marked && n.text == nil {
			w.doubtful = true
		}
	}
	for _, n := range refs {
		n.marked = false
	}
	w.grow((len(refs) - len(p.refs)) * refBytes)
	p.refs = slices.Clone(refs)
}

func (w *Writer) freeUnused() {
	for len(w.unused) > 0 {
		n := w.unused[len(w.unused)-1]
		if w.unused = w.unused[:len(w.unused)-1]; n.users == 0 {
			w.free(n)
		} else if n.text == nil {
			w.doubtful = true // its new user may be within it
		}
	}
	w.unused = nil
}

func (w *Writer) free(n *node) {
	if n.place < 0 {
		return
	}
	w.resize(n, 0)
	last := w.nodes[len(w.nodes)-1]
	w.nodes[n.place], last.place = last, n.place
	w.nodes[len(w.nodes)-1], w.nodes = nil, w.nodes[:len(w.nodes)-1]
	switch w.grow(-nodeBytes); {
	case n.mark != nil:
		n.mark.Saved = nil
		n.mark.Clean()
	case n.text.whole != "":
		delete(w.texts, keyOf(n.text.whole))
		w.grow(-2 * indexBytes)
	default:
		if w.chunks[n.text.digest] == n {
			delete(w.chunks, n.text.digest)
		}
		w.grow(-2 * indexBytes)
	}
	*n = node{place: -1, users: n.users}
}

// sweep frees the nodes that no root reaches.
func (w *Writer) sweep() {
	var pending, dead []*node
	for _, root := range w.roots {
		pending = append(pending, root)
	}
	for len(pending) > 0 {
		n := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for _, p := range n.pieces {
			for _, inner := range p.refs {
				if !inner.marked {
					inner.marked, pending = true, append(pending, inner)
				}
			}
		}
	}
	for _, n := range w.nodes {
		if !n.marked {
			dead = append(dead, n)
		}
		n.marked = false
	}
	for _, n := range dead {
		w.free(n)
	}
	w.unused, w.doubtful, w.credit = nil, false, 0
}
