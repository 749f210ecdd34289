package ui

import (
	"image"
	"math"
)

// pointer is what the mouse is doing.
type pointer struct {
	// held is what the left button went down on.
	over, held *Object
	// row is the one of a list that it is over, or -1.
	row int
	// grip is how far down a scroll bar's thumb it holds, or -1.
	grip int
	// The last press, which the next may double.
	pressedAt   image.Point
	pressedTick int
	pressedOn   *Object
	doubled     bool
}

// usable gives the enabled object at a point, and whether any object is there.
func (t *Tree) usable(p Point) (o *Object, box image.Rectangle, covered bool) {
	i := t.screen.hit(p)
	if i < 0 || t.screen.spots[i].disabled {
		return nil, box, i >= 0
	}
	return t.shown[i], t.screen.spots[i].box, true
}

// point follows the pointer to where it is now.
func (t *Tree) point(at Point) {
	p, unit := &t.pointer, t.display.Unit(at)
	if at == (Point{}) { // which is what an input with no mouse says
		t.hover(nil, -1)
		return
	}
	if p.held != nil {
		t.drag(unit)
	}
	switch over, box, _ := t.usable(at); {
	case over == nil || !over.control() && !over.Clickable || p.held != nil && p.held != over:
		t.hover(nil, -1)
	case over.kind == List && p.held == nil:
		t.hover(over, over.rows(box).at(unit))
	default:
		t.hover(over, -1)
	}
}

func (t *Tree) hover(o *Object, row int) {
	if p := &t.pointer; o != p.over || o != nil && row != p.row {
		p.over, p.row, t.stale = o, row, true
	}
}

func (t *Tree) mouseDown(s Stroke) (used bool) {
	o, box, covered := t.usable(s.At)
	if s.Key != "mouseleft" {
		return covered
	}
	p, at := &t.pointer, t.display.Unit(s.At)
	near := at.Sub(p.pressedAt).In(image.Rect(-4, -4, 5, 5))
	p.doubled = !p.doubled && near && o == p.pressedOn && t.ticks-p.pressedTick <= doubleClickTicks
	p.held, p.grip, p.pressedOn, p.pressedAt, p.pressedTick = o, -1, o, at, t.ticks
	if o == nil || !o.control() {
		t.Focus(nil)
		return covered
	}
	t.focus, t.stale = focus{on: o, since: t.ticks}, true
	switch o.kind {
	case EditBox:
		if o.moveCaret(t.caretAt(o, box, at), s.Shift); p.doubled {
			o.selectWord()
		}
	case List:
		t.pressList(o, o.rows(box), at)
	}
	return true
}

func (t *Tree) drag(at image.Point) {
	p := &t.pointer
	o, i := p.held, t.index(p.held)
	if i < 0 || t.screen.spots[i].disabled {
		p.held = nil
		return
	}
	switch box := t.screen.spots[i].box; {
	case o.kind == EditBox && !p.doubled && at != p.pressedAt:
		if caret := t.caretAt(o, box, at); caret != o.caret {
			o.caret, t.focus.since, t.stale = caret, t.ticks, true
		}
	case o.kind == List && p.grip >= 0 && at != p.pressedAt:
		t.scroll(o, o.rows(box).scrollFor(at.Y-p.grip))
	}
}

func (t *Tree) mouseUp(s Stroke) {
	p := &t.pointer
	if p.held == nil {
		return
	}
	t.drag(t.display.Unit(s.At))
	if o, _, _ := t.usable(s.At); o != nil && o == p.held && p.grip < 0 && (o.kind == Button || o.Clickable) {
		t.emit(Clicked, o)
	}
	p.held, t.stale = nil, true
}

func (t *Tree) wheel(s Stroke) (used bool) {
	o, box, covered := t.usable(s.At)
	if o != nil && o.kind == List && math.Abs(s.Notches) <= MaxItems {
		rows := o.rows(box)
		t.scroll(o, rows.clamp(rows.scroll-int(math.Round(s.Notches*float64(rowsPerNotch*rows.height)))))
	}
	return covered
}
