package ui

import "image"

// focus is the control that keys go to.
type focus struct {
	on *Object
	// ringed is false after a click. A button then leaves the keys alone, so that
	// the space bar still jumps.
	ringed bool
	// since is the tick at which the caret last moved.
	since int
	// pushed is the key that holds a button down.
	pushed Key
}

var directions = map[Key]image.Point{
	"left": {X: -1}, "right": {X: 1}, "up": {Y: -1}, "down": {Y: 1},
	"padleft": {X: -1}, "padright": {X: 1}, "padup": {Y: -1}, "paddown": {Y: 1},
}

// Direction reports whether it is an arrow or part of the d-pad.
func (k Key) Direction() bool { return directions[k] != image.Point{} }

// Focus gives the keys to a button, an edit box or a list, or with any other to
// none. A control that is hidden or disabled loses them at the next Screen.
func (t *Tree) Focus(o *Object) {
	if o != nil && !o.control() {
		o = nil
	}
	if o != t.focus.on || o != nil && !t.focus.ringed {
		t.focus, t.stale = focus{on: o, ringed: o != nil, since: t.ticks}, true
	}
}

// Blur takes the keys from an object, if they are its.
func (t *Tree) Blur(o *Object) {
	if o == t.focus.on {
		t.Focus(nil)
	}
}

// Focused is nil if no control that is attached, shown and enabled has the keys.
func (t *Tree) Focused() *Object {
	for o := t.focus.on; o != nil && !o.Hidden && !o.Disabled; o = o.parent {
		if o == t.root {
			return t.focus.on
		}
	}
	return nil
}

func (t *Tree) typing() bool { return t.focus.on != nil && t.focus.on.kind == EditBox }

// key takes a press or a repeat from the keyboard or a gamepad.
func (t *Tree) key(s Stroke) (used bool) {
	o := t.focus.on
	if o != nil && o.kind == Button && !t.focus.ringed {
		o = nil
	}
	switch {
	case s.Key == "tab":
		return t.tab(s.Shift)
	case o == nil:
		return s.Key.Direction() && !s.Key.keyboard() && t.tab(false)
	case s.Key == "escape" || s.Key == "padb":
		t.Focus(nil)
		t.emit(Cancelled, o)
	case s.Key == "enter" || s.Key == "pada" || s.Key == "space" && o.kind == Button:
		if s.Kind == Press {
			t.activate(o, s.Key)
		}
	case o.kind == EditBox && s.Key.keyboard():
		t.edit(func(o *Object) { o.editKey(s, &t.clipboard) })
	case o.kind == List && t.listKey(o, s.Key):
	case s.Key.Direction() && (t.focus.ringed || !s.Key.keyboard()):
		t.steer(directions[s.Key])
	default:
		return false
	}
	return true
}

func (t *Tree) activate(o *Object, k Key) {
	switch {
	case o.kind == Button:
		t.focus.pushed, t.stale = k, true
		t.emit(Clicked, o)
	case o.kind == EditBox || o.selected >= 0:
		t.emit(Submitted, o)
	}
}

// stop says whether the focus can come to a node.
func (t *Tree) stop(i int) bool {
	at := t.screen.spots[i]
	return t.shown[i].control() && !t.shown[i].Skipped && !at.disabled && !at.seen().Empty()
}

// tab goes to the next control in the order of drawing, if there is any.
func (t *Tree) tab(back bool) bool {
	if t.screen == nil {
		return false
	}
	n, i, step := len(t.shown), max(t.index(t.focus.on), 0), 1
	if back {
		step = n - 1
	}
	for range n {
		if i = (i + step) % n; t.stop(i) {
			o := t.shown[i]
			if t.Focus(o); o.kind == EditBox {
				o.mark, o.caret = 0, len(o.text)
			}
			return true
		}
	}
	return false
}

// steer goes to the nearest control that way, preferring those in line.
func (t *Tree) steer(way image.Point) {
	from, best, least := t.screen.spots[t.index(t.focus.on)].box, t.focus.on, 0
	for i, o := range t.shown {
		to := t.screen.spots[i].box
		gapX, gapY := max(to.Min.X-from.Max.X, from.Min.X-to.Max.X), max(to.Min.Y-from.Max.Y, from.Min.Y-to.Max.Y)
		along, aside := gapX, gapY
		if way.Y != 0 {
			along, aside = gapY, gapX
		}
		shift := to.Min.Sub(from.Min)
		if along < 0 || shift.X*way.X+shift.Y*way.Y <= 0 || !t.stop(i) {
			continue
		}
		if cost := 1 + along + 4*max(aside, 0); least == 0 || cost < least {
			best, least = o, cost
		}
	}
	t.Focus(best)
}
