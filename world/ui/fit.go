package ui

import "image"

// boxIn is where a widget is within its parent. A Text with no width is as wide as
// its longest line, and one too low for its lines grows, unless margins hold it.
func (w *widget) boxIn(parent image.Rectangle, worlds *Font) image.Rectangle {
	box, place := w.within(parent), w.Place
	if w.kind != Text {
		return box
	}
	width, unsized := box.Dx(), w.Across != Stretched && w.Width <= 0
	if unsized {
		width = MaxCoordinate
	}
	size := w.measure(worlds, width)
	if unsized {
		place.Width = size.X
	}
	if w.Down != Stretched {
		place.Height = max(place.Height, min(size.Y, MaxCoordinate))
	}
	return place.within(parent)
}

// measure is the units that its text takes, wrapped to a width.
func (w *widget) measure(worlds *Font, width int) (size image.Point) {
	face := w.face(worlds)
	for _, line := range wrap(face, w.text, width) {
		size = image.Pt(max(size.X, face.Width(line).Ceil()), size.Y+face.LineHeight())
	}
	return size
}
