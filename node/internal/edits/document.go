package edits

import (
	"slices"
	"strings"
)

// Document is the file of edits. It is never changed: its methods give another, which
// shares the lines that are the same. The zero value is a file that is yet to be made.
type Document struct {
	pieces []*piece
	// marked is whether the file starts with a byte order mark.
	marked, crlf bool
}

// piece is whole lines: one call that is understood, or else the author's own.
type piece struct {
	text   string
	item   *Item
	stroke *Stroke
	// within are the comments inside the call, a line each, and after is what ends its last line.
	within, after string
}

func (p *piece) sameEdit(other *piece) bool {
	return p.item != nil && other.item != nil && *p.item == *other.item || p.stroke != nil && other.stroke != nil && p.stroke.Equal(*other.stroke)
}

// Bytes is the file.
func (d Document) Bytes() []byte {
	var text strings.Builder
	if d.marked {
		text.WriteString(byteOrderMark)
	}
	for _, p := range d.pieces {
		text.WriteString(p.text)
	}
	if d.crlf {
		return []byte(strings.ReplaceAll(text.String(), "\n", "\r\n"))
	}
	return []byte(text.String())
}

// Layout is the edits that are understood.
func (d Document) Layout() (l Layout) {
	for _, p := range d.pieces {
		if p.item != nil {
			l.Items = append(l.Items, *p.item)
		} else if p.stroke != nil {
			l.Strokes = append(l.Strokes, *p.stroke)
		}
	}
	return l
}

func (d Document) index(key Key) int {
	return slices.IndexFunc(d.pieces, func(p *piece) bool { return p.item != nil && p.item.Key == key })
}

// Item gives one that changes nothing if the document has none.
func (d Document) Item(key Key) (it Item, found bool) {
	if at := d.index(key); at >= 0 {
		return *d.pieces[at].item, true
	}
	return Item{Key: key}, false
}

// With has an item in place of any with its key.
func (d Document) With(it Item) Document { return d.Replace(it.Key, it) }

// Replace has an item on the line of the one with that key, or else on a new line.
func (d Document) Replace(key Key, it Item) Document {
	at := d.index(key)
	if at < 0 {
		return d.add(&piece{text: it.String() + "\n", item: &it})
	}
	old := d.pieces[at]
	if *old.item == it {
		return d
	}
	return d.splice(at, 1, append(appendLines(nil, old.within), &piece{text: it.String() + old.after + "\n", item: &it, after: old.after})...)
}

// Without lacks an item, but not its comments.
func (d Document) Without(key Key) Document { return d.drop(d.index(key)) }

// Brushed has one more stroke.
func (d Document) Brushed(s Stroke) Document {
	return d.add(&piece{text: s.String() + "\n", stroke: &s})
}

// add puts a stroke last, and an object after the last object or else before the strokes.
func (d Document) add(p *piece) Document {
	if len(d.pieces) == 0 {
		d.pieces = appendLines(nil, header+"\n")
	}
	at := len(d.pieces)
	if p.item != nil {
		for i, other := range slices.Backward(d.pieces) {
			if other.item != nil {
				at = i + 1
				break
			} else if other.stroke != nil && i > 0 && (d.pieces[i-1].stroke != nil || strings.HasSuffix(d.pieces[i-1].text, "\n\n")) {
				at = i // which parts no stroke from a comment above it
			}
		}
	}
	return d.splice(at, 0, p)
}

func (d Document) drop(at int) Document {
	if at < 0 {
		return d
	}
	comments := d.pieces[at].within
	if after := strings.TrimSpace(d.pieces[at].after); after != "" {
		comments += after + "\n"
	}
	return d.splice(at, 1, appendLines(nil, comments)...)
}

func (d Document) splice(at, count int, pieces ...*piece) Document {
	d.pieces = slices.Concat(d.pieces[:at], pieces, d.pieces[at+count:])
	return d
}

// Same reports whether one document is the other, with no change between them.
func (d Document) Same(other Document) bool { return slices.Equal(d.pieces, other.pieces) }

// Follow makes the change that leads from one document to another, which was made from it
// or the reverse. Whatever else has been done to d since stays. It fails if that includes
// a change to the same object.
func (d Document) Follow(from, to Document) (_ Document, ok bool) {
	if d.Same(from) && len(to.pieces) > 0 {
		return to, true
	}
	for _, p := range slices.Concat(from.lacking(to), to.lacking(from)) {
		if p.item != nil {
			was, _ := from.Item(p.item.Key)
			if is, _ := d.Item(p.item.Key); is != was {
				return d, false
			}
		}
	}
	for _, gone := range from.lacking(to) {
		if gone.item == nil {
			d = d.drop(d.lastLike(gone))
		} else if to.index(gone.item.Key) < 0 {
			d = d.Without(gone.item.Key)
		}
	}
	for _, come := range to.lacking(from) {
		if come.item == nil {
			d = d.add(come)
		} else {
			d = d.With(*come.item)
		}
	}
	return d, true
}

func (d Document) lastLike(p *piece) int {
	for i, other := range slices.Backward(d.pieces) {
		if p.sameEdit(other) {
			return i
		}
	}
	return -1
}

// lacking lists the edits of d that the other does not share.
func (d Document) lacking(other Document) []*piece {
	shared := make(map[*piece]bool, len(other.pieces))
	for _, p := range other.pieces {
		shared[p] = true
	}
	return slices.DeleteFunc(slices.Clone(d.pieces), func(p *piece) bool { return shared[p] || p.item == nil && p.stroke == nil })
}
