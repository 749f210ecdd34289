package viewer

import (
	"slices"
	"time"

	"paranode/world/ui"
)

// button is a key, or a button of the mouse or a gamepad, during one frame.
type button struct {
	name ui.Key
	// down is its state at the end of the frame, and pressed says that it went down
	// in it. One that was tapped within the frame is only pressed.
	down, pressed bool
}

// devices are the keyboard, the mouse and the gamepads during one frame.
type devices struct {
	now time.Duration
	// buttons lists those that are down or pressed, each once.
	buttons []button
	text    []rune
	cursor  ui.Point
	wheel   float64
	axes    [ui.Axes]float64
	// blurred says that the window has just lost the focus.
	blurred bool
}

func (d *devices) button(name ui.Key) button {
	for _, b := range d.buttons {
		if b.name == name {
			return b
		}
	}
	return button{}
}

// note adds a button's state to that of others of the same name.
func (d *devices) note(b button) {
	if i := slices.IndexFunc(d.buttons, func(other button) bool { return other.name == b.name }); i >= 0 {
		d.buttons[i] = button{b.name, b.down || d.buttons[i].down, b.pressed || d.buttons[i].pressed}
	} else if b.down || b.pressed {
		d.buttons = append(d.buttons, b)
	}
}

// held is whether a button was down at any time in the frame.
func (d *devices) held(name ui.Key) bool { return d.button(name) != button{} }

// edits reports whether a key acts on text. Within a frame the order of keys is
// not known, and these are likelier to have come after what was typed.
func edits(key ui.Key) bool {
	switch key {
	case "enter", "escape", "tab", "backspace", "delete", "home", "end", "up", "down", "left", "right":
		return true
	}
	return false
}

func repeats(key ui.Key) bool {
	return !key.Mouse() && key != "shift" && key != "ctrl" && key != "alt"
}

// keyboard turns the states of all buttons into strokes.
type keyboard struct {
	// held is replaced and never changed, because the world keeps it.
	held    []ui.Key
	strokes []ui.Stroke

	// Only the latest key repeats.
	repeating ui.Key
	repeatAt  time.Duration
}

// read gives strokes that are valid until the next call.
func (k *keyboard) read(d *devices) ui.Input {
	k.strokes = k.strokes[:0]
	for _, key := range k.held {
		if b := d.button(key); !b.down || b.pressed || d.blurred {
			k.release(d, key)
		}
	}
	k.pressAll(d, false)
	if len(d.text) > 0 {
		k.add(d, ui.Stroke{Kind: ui.Type, Text: string(d.text)})
	}
	k.pressAll(d, true)
	if k.repeating != "" && d.now >= k.repeatAt {
		k.repeatAt = max(k.repeatAt+repeatTime, d.now)
		k.add(d, ui.Stroke{Kind: ui.Repeat, Key: k.repeating})
	}
	if d.wheel != 0 {
		k.add(d, ui.Stroke{Kind: ui.Scroll, Notches: d.wheel})
	}
	return ui.Input{Pointer: d.cursor, Held: k.held, Axes: d.axes, Strokes: k.strokes}
}

func (k *keyboard) pressAll(d *devices, editing bool) {
	for _, b := range d.buttons {
		// Alt+Enter is the window's, and must not send what is being typed.
		if !b.pressed || edits(b.name) != editing || b.name == "enter" && d.held("alt") {
			continue
		}
		k.add(d, ui.Stroke{Kind: ui.Press, Key: b.name})
		if !b.down || d.blurred {
			k.add(d, ui.Stroke{Kind: ui.Release, Key: b.name})
			continue
		}
		if k.held = append(slices.Clip(k.held), b.name); repeats(b.name) {
			k.repeating, k.repeatAt = b.name, d.now+repeatDelay
		}
	}
}

func (k *keyboard) release(d *devices, key ui.Key) {
	k.add(d, ui.Stroke{Kind: ui.Release, Key: key})
	k.held = slices.DeleteFunc(slices.Clone(k.held), func(other ui.Key) bool { return other == key })
	if k.repeating == key {
		k.repeating = ""
	}
}

func (k *keyboard) add(d *devices, s ui.Stroke) {
	s.At, s.Shift, s.Ctrl = d.cursor, d.held("shift"), d.held("ctrl")
	k.strokes = append(k.strokes, s)
}
