package ui

import (
	"image"
	"slices"

	"golang.org/x/image/math/fixed"

	"paranode/world/internal/typeset"
)

// widget is what a Screen knows of an object.
type widget struct {
	Style
	kind Kind
	text string

	// An edit box has selected from mark to caret, which count bytes, and its text
	// is moved left by shift.
	caret, mark int
	shift       fixed.Int26_6

	// items may be shared with Screens, so they are only appended to or replaced.
	items []string
	// selected is -1 for none. scroll is the units above the first in view.
	selected, scroll int
}

func (w *widget) control() bool { return w.kind == Button || w.kind == EditBox || w.kind == List }

// solid says whether the pointer stops at it.
func (w *widget) solid() bool {
	return w.control() || w.Clickable || w.kind == Container && (w.fill().A > 0 || w.Picture.Image != nil)
}

// face is in units.
func (w *widget) face(worlds *Font) typeset.Face {
	last := typeset.Regular()
	if w.kind == Button {
		last = typeset.Medium()
	}
	return typeset.Face{Fonts: [3]*Font{w.Font, worlds, last}, Size: fixed.I(w.FontSize)}
}

// Object is one part of a Tree. Its Style is for reading: Restyle changes it.
type Object struct {
	widget
	tree     *Tree
	id       int
	parent   *Object
	children []*Object
	// attached orders siblings of equal Z.
	attached int
	// wanted is a row to bring into view once the list's size is known, or -1.
	wanted int
}

// ID is never used again in the same tree.
func (o *Object) ID() int { return o.id }

// Kind is what it was made as.
func (o *Object) Kind() Kind { return o.kind }

// Parent is nil for the root, and for what has not been attached.
func (o *Object) Parent() *Object { return o.parent }

// Children are in no set order, and must not be changed.
func (o *Object) Children() []*Object { return o.children }

// Restyle replaces its style.
func (o *Object) Restyle(s Style) {
	if s != o.Style {
		o.Style = s
		o.tree.touch()
	}
}

// Box is where it is on the display, in units, or would be if it were attached.
func (o *Object) Box() image.Rectangle {
	if o.parent == nil {
		return o.boxIn(image.Rectangle{Max: o.tree.display.Units()}, o.tree.font)
	}
	return o.boxIn(o.parent.Box(), o.tree.font)
}

// Text is what it shows, or for a list the selected item.
func (o *Object) Text() string {
	if o.kind == List && o.selected >= 0 {
		return o.items[o.selected]
	}
	return o.text
}

// SetText takes at most MaxText bytes. An edit box keeps what could have been
// typed, with the caret at the end.
func (o *Object) SetText(text string) {
	if text == o.text {
		return
	}
	if o.tree.touch(); o.kind == EditBox {
		o.mark, o.caret = 0, len(o.text)
		o.insert(text)
	} else {
		o.text = text
	}
}

// TextSize is the units that its text takes, wrapped to its width.
func (o *Object) TextSize() image.Point { return o.measure(o.tree.font, o.textBox(o.Box()).Dx()) }

// Items are a list's, and must not be changed.
func (o *Object) Items() []string { return o.items }

// SetItems takes over the items, and selects none.
func (o *Object) SetItems(items []string) {
	o.items, o.selected, o.wanted = items, -1, -1
	o.tree.touch()
}

// AddItem appends one.
func (o *Object) AddItem(item string) {
	o.items = append(o.items, item)
	o.tree.touch()
}

// RemoveItem takes one out. The selection stays with its item.
func (o *Object) RemoveItem(i int) {
	o.items = slices.Concat(o.items[:i], o.items[i+1:])
	for _, row := range [...]*int{&o.selected, &o.wanted} {
		if *row == i {
			*row = -1
		} else if *row > i {
			*row--
		}
	}
	o.tree.touch()
}

// Selected is -1 if no item is.
func (o *Object) Selected() int { return o.selected }

// Select chooses an item, or none with -1, and brings it into view.
func (o *Object) Select(i int) {
	o.selected = i
	o.Reveal(i)
}

// Reveal scrolls as little as shows an item.
func (o *Object) Reveal(i int) {
	o.wanted = i
	o.tree.touch()
}
