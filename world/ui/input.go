// Package ui is a world's flat interface: containers, text, buttons, edit boxes,
// lists and images. Like the simulation it is pure: input goes in, and events
// and an immutable Screen come out.
package ui

// Key names a key or a button, in lower case. Keys go by their place on a US
// keyboard: "a" to "z", "0" to "9", "f1" to "f12", "space", "enter", "escape",
// "tab", "backspace", "delete", "insert", "home", "end", "pageup", "pagedown",
// "up", "down", "left", "right", "shift", "ctrl", "alt", "minus", "equal",
// "comma", "period", "slash", "backslash", "semicolon", "quote", "backquote",
// "leftbracket" and "rightbracket". The mouse has "mouseleft", "mouseright" and
// "mousemiddle". A gamepad has "pada", "padb", "padx", "pady", "padup",
// "paddown", "padleft", "padright", "padl", "padr", "padback", "padstart",
// "padlstick" and "padrstick".
type Key string

// Axis is one of a gamepad's. Sticks go from -1 to 1, right and down being
// positive, and triggers from 0 to 1.
type Axis uint8

// The axes.
const (
	LeftX Axis = iota
	LeftY
	RightX
	RightY
	LeftTrigger
	RightTrigger
	Axes
)

// Point is in the pixels of the picture, from its top left.
type Point struct{ X, Y float64 }

// Display is the picture that the interface is laid out on.
type Display struct {
	Width, Height int
	// Scale is the pixels in one of the units that scripts use.
	Scale float64
}

// Input is what the player's devices do during one tick.
type Input struct {
	// Display is zero if it has not changed.
	Display Display
	Pointer Point
	Held    []Key
	Axes    [Axes]float64
	// Strokes are in the order in which they came.
	Strokes []Stroke
}

// StrokeKind is what a device did.
type StrokeKind uint8

// The kinds of stroke.
const (
	Press   StrokeKind = iota + 1
	Repeat             // a key has been held long enough to act again
	Release            // always follows a Press
	Type               // Text was typed
	Scroll             // the wheel turned Notches, positive away from the player
)

// Stroke is one thing that a device did, with the pointer At a place.
type Stroke struct {
	Kind        StrokeKind
	Key         Key
	Text        string
	Notches     float64
	At          Point
	Shift, Ctrl bool
}

// maxStrokes is more than hands make in a second, which a stalled world may save up.
const maxStrokes = 256

// Add merges a later frame's input.
func (in *Input) Add(later Input) {
	if later.Display != (Display{}) {
		in.Display = later.Display
	}
	in.Pointer, in.Held, in.Axes = later.Pointer, later.Held, later.Axes
	room := max(0, maxStrokes-len(in.Strokes))
	in.Strokes = append(in.Strokes, later.Strokes[:min(room, len(later.Strokes))]...)
}
