package ui

import "image"

// rows is the geometry of a list, in units. Nothing in it goes through the items.
type rows struct {
	// view is where the rows show, and bar is empty if they all fit.
	view, bar             image.Rectangle
	height, count, scroll int
}

func (w *widget) rows(box image.Rectangle) rows {
	r := rows{view: box.Inset(listInset), height: w.face(nil).LineHeight() + 2*rowPadding, count: len(w.items)}
	if r.excess() > 0 && !r.view.Empty() {
		r.bar = image.Rect(box.Max.X-barWidth-1, r.view.Min.Y, box.Max.X-1, r.view.Max.Y)
		r.view.Max.X = max(r.view.Min.X, r.bar.Min.X)
	}
	r.scroll = r.clamp(w.scroll)
	return r
}

func (r rows) excess() int          { return max(0, r.count*r.height-r.view.Dy()) }
func (r rows) clamp(scroll int) int { return min(max(scroll, 0), r.excess()) }

func (r rows) box(i int) image.Rectangle {
	top := r.view.Min.Y + i*r.height - r.scroll
	return image.Rect(r.view.Min.X, top, r.view.Max.X, top+r.height)
}

// at gives the row at a point, or -1.
func (r rows) at(p image.Point) int {
	if i := (p.Y - r.view.Min.Y + r.scroll) / r.height; p.In(r.view) && i < r.count {
		return i
	}
	return -1
}

// thumb needs there to be a bar.
func (r rows) thumb() image.Rectangle {
	track := r.bar.Dy()
	size := min(track, max(minThumb, track*track/(r.count*r.height)))
	top := r.bar.Min.Y + (track-size)*r.scroll/r.excess()
	return image.Rect(r.bar.Min.X, top, r.bar.Max.X, top+size)
}

// scrollFor is the scroll that puts the thumb's top at y.
func (r rows) scrollFor(y int) int {
	if r.bar.Empty() {
		return 0
	}
	return r.clamp((y - r.bar.Min.Y) * r.excess() / max(1, r.bar.Dy()-r.thumb().Dy()))
}

// scrollTo keeps the scroll in range, and shows a row unless that is -1.
func (w *widget) scrollTo(r rows, row int) {
	if w.scroll = r.scroll; row >= 0 {
		w.scroll = r.clamp(min(max(r.scroll, (row+1)*r.height-r.view.Dy()), row*r.height))
	}
}

func (t *Tree) scroll(o *Object, to int) {
	if to != o.scroll {
		o.scroll, t.stale = to, true
	}
}

func (t *Tree) choose(o *Object, r rows, row int) {
	o.scrollTo(r, row)
	if t.touch(); row != o.selected {
		o.selected = row
		t.emit(Selected, o)
	}
}

func (t *Tree) pressList(o *Object, r rows, at image.Point) {
	if row := r.at(at); row >= 0 {
		again := row == o.selected
		if t.choose(o, r, row); again && t.pointer.doubled {
			t.emit(Submitted, o)
		}
	} else if at.In(r.bar) {
		thumb := r.thumb()
		if t.pointer.grip = at.Y - thumb.Min.Y; !at.In(thumb) {
			t.pointer.grip = thumb.Dy() / 2
			t.scroll(o, r.scrollFor(at.Y-t.pointer.grip))
		}
	}
}

// listKey leaves the d-pad at either end, so that it can go on to another control.
func (t *Tree) listKey(o *Object, k Key) (used bool) {
	r := o.rows(t.screen.spots[t.index(o)].box)
	page, row := max(1, r.view.Dy()/r.height), o.selected
	switch k {
	case "up", "padup":
		row--
	case "down", "paddown":
		row++
	case "pageup":
		row -= page
	case "pagedown":
		row += page
	case "home":
		row = 0
	case "end":
		row = r.count
	default:
		return false
	}
	if row = min(max(row, 0), r.count-1); row == o.selected {
		return k.keyboard()
	}
	t.choose(o, r, row)
	return true
}
