package ui

import (
	"image"
	"image/color"
	"math"

	"golang.org/x/image/math/fixed"

	"paranode/world/internal/typeset"
)

// Shape is one thing to draw, in pixels: a line of Text, or else a Picture, or
// else a rounded plate.
type Shape struct {
	Box, Clip image.Rectangle
	// Color is the text's, the picture's tint or the plate's fill.
	Color color.NRGBA

	Text string
	Face Face
	// Pen is where the text starts, on its baseline.
	Pen fixed.Point26_6

	Picture Picture
	// Margins are the picture's, as drawn.
	Margins [4]int

	Radius, Thickness int
	Border            color.NRGBA
}

// Face is fonts at a size in pixels.
type Face struct {
	// Fonts are tried in order for each character. Only the last must be there.
	Fonts [3]*Font
	Size  fixed.Int26_6
}

// drawing is a screen's shapes on one display.
type drawing struct {
	Display
	font   *Font
	shapes []Shape
	// text is the bytes that may still be shown.
	text int
}

// Shapes lists what to draw, from the back, on a picture of any size. They must
// not be changed. Asking again for the same size costs nothing.
func (s *Screen) Shapes(size image.Point) []Shape {
	if s == nil {
		return nil
	}
	display := Display{size.X, size.Y, s.display.Scale}.tamed()
	if d := s.drawn.Load(); d != nil && d.Display == display {
		return d.shapes
	}
	d, spots := &drawing{Display: display, font: s.font, text: maxShownText, shapes: s.fitted(size)}, s.spots
	if display != s.display {
		spots = s.arrange(display)
	}
	for i := range s.nodes {
		d.node(&s.nodes[i], spots[i])
	}
	s.drawn.Store(d)
	return d.shapes
}

// add takes a shape whose Box and Clip are in units.
func (d *drawing) add(s Shape) {
	if (s.Color.A > 0 || s.Border.A > 0) && s.Box.Overlaps(s.Clip) && len(d.shapes) < maxShapes {
		s.Box, s.Clip = d.pixelBox(s.Box), d.pixelBox(s.Clip)
		d.shapes = append(d.shapes, s)
	}
}

func (d *drawing) plate(box, clip image.Rectangle, radius int, fill color.NRGBA) {
	d.add(Shape{Box: box, Clip: clip, Color: fill, Radius: d.pixels(radius)})
}

// stroke is a line's pixels, rounded down since a thick one looks clumsy.
func (d *drawing) stroke(units int) int { return max(1, int(float64(units)*d.Scale)) }

func (d *drawing) fine(v fixed.Int26_6) fixed.Int26_6 {
	return fixed.Int26_6(min(max(math.Round(float64(v)*d.Scale), -1<<30), 1<<30))
}

// afford takes a text from what may be shown, if there is that much left.
func (d *drawing) afford(text string) bool {
	d.text -= len(text)
	return d.text >= 0
}

// line puts text in the middle of the height of row, from x.
func (d *drawing) line(text string, face typeset.Face, x fixed.Int26_6, row, clip image.Rectangle, ink color.NRGBA) {
	if text == "" {
		return
	}
	face.Size = d.fine(face.Size)
	box := d.pixelBox(row)
	pen := fixed.Point26_6{X: d.fine(x), Y: fixed.I(box.Min.Y + face.Baseline(box.Dy()))}
	d.add(Shape{Box: row, Clip: clip, Color: ink, Text: text, Face: Face(face), Pen: pen})
}
