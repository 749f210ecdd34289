package ui

import "slices"

// EventKind is what the player did to an object.
type EventKind uint8

// The kinds of event.
const (
	Clicked   EventKind = iota
	Changed             // an edit box's text
	Submitted           // Enter in an edit box or a list, or a double click on a row
	Cancelled           // Escape in the control that has the keys
	Selected            // another item of a list
	EventKinds
)

// Event is one thing that the player did, with the object's Text and Selected then.
type Event struct {
	Kind     EventKind
	Object   *Object
	Text     string
	Selected int
}

// Result is what came of a tick's input. It lasts until the next.
type Result struct {
	Events []Event
	// Passed are the presses, releases and scrolls that the interface had no use for.
	Passed []Stroke
	// The keys that were down at any time in the tick are Taken if they are the
	// interface's, and otherwise Held.
	Held, Taken []Key
}

// keys remembers where presses went, so that their releases go there too.
type keys struct{ passed, taken []Key }

func with(keys []Key, k Key) []Key {
	if len(keys) >= maxKeys || slices.Contains(keys, k) {
		return keys
	}
	return append(keys, k)
}

func without(keys []Key, k Key) []Key {
	return slices.DeleteFunc(keys, func(other Key) bool { return other == k })
}

// Step takes one tick's input.
func (t *Tree) Step(in Input) Result {
	t.ticks++
	t.SetDisplay(in.Display)
	t.Screen() // input moves no object, so this layout serves for all of it
	r := &t.result
	clear(r.Events)
	*r = Result{Events: r.Events[:0], Passed: r.Passed[:0], Held: r.Held[:0], Taken: r.Taken[:0]}
	for _, s := range in.Strokes[:min(len(in.Strokes), maxStrokes)] {
		t.route(s)
	}
	t.point(in.Pointer)
	if t.typing() && (t.ticks-t.focus.since)%blinkTicks == 0 {
		t.touch()
	}
	t.keys.taken = slices.DeleteFunc(t.keys.taken, func(k Key) bool { return !slices.Contains(in.Held, k) })
	for _, k := range in.Held {
		if t.typing() && k.keyboard() {
			t.keys.taken = with(t.keys.taken, k)
		}
		if slices.Contains(t.keys.taken, k) {
			r.Taken = with(r.Taken, k)
		} else {
			r.Held = with(r.Held, k)
		}
	}
	return *r
}

func (t *Tree) route(s Stroke) {
	r, used := &t.result, true
	switch s.Kind {
	case Press:
		if used = t.press(s); used {
			t.keys.taken, r.Taken = with(t.keys.taken, s.Key), with(r.Taken, s.Key)
		} else {
			t.keys.passed, t.keys.taken, r.Held = with(t.keys.passed, s.Key), without(t.keys.taken, s.Key), with(r.Held, s.Key)
		}
	case Repeat:
		if !s.Key.Mouse() && !slices.Contains(t.keys.passed, s.Key) {
			t.key(s)
		}
	case Release:
		t.release(s)
		used = !slices.Contains(t.keys.passed, s.Key)
		t.keys.passed, t.keys.taken = without(t.keys.passed, s.Key), without(t.keys.taken, s.Key)
	case Type:
		if t.typing() {
			t.edit(func(o *Object) { o.insert(s.Text) })
		}
	case Scroll:
		used = t.wheel(s)
	}
	if !used {
		r.Passed = append(r.Passed, s)
	}
}

func (t *Tree) press(s Stroke) (used bool) {
	if s.Key.Mouse() {
		return t.mouseDown(s)
	}
	return t.key(s)
}

func (t *Tree) release(s Stroke) {
	if s.Key == "mouseleft" {
		t.mouseUp(s)
	} else if t.focus.pushed == s.Key {
		t.focus.pushed, t.stale = "", true
	}
}

func (t *Tree) emit(kind EventKind, o *Object) {
	t.result.Events = append(t.result.Events, Event{kind, o, o.Text(), o.selected})
}

func (t *Tree) moodOf(o *Object) mood {
	p, f := &t.pointer, &t.focus
	m := mood{hovered: p.over == o, pressed: p.held == o && (p.over == o || p.grip >= 0), row: -1}
	if m.hovered {
		m.row = p.row
	}
	if f.on == o {
		m.focused, m.ringed, m.pressed = true, f.ringed, m.pressed || f.pushed != ""
		m.caretOn = (t.ticks-f.since)/blinkTicks%2 == 0
	}
	return m
}
