package ui

import (
	"image"
	"math"

	"golang.org/x/image/math/fixed"
)

// Still is a screen that only shows shapes, which were made for a picture of some
// size. On another they are scaled to fit, in its middle.
func Still(size image.Point, font *Font, shapes []Shape) *Screen {
	return &Screen{display: Display{size.X, size.Y, 1}.tamed(), font: font, still: shapes}
}

// Size is that of the picture that it is laid out on.
func (s *Screen) Size() image.Point { return image.Pt(s.display.Width, s.display.Height) }

// fitted scales a still screen's shapes.
func (s *Screen) fitted(size image.Point) []Shape {
	made := s.Size()
	if size == made || len(s.still) == 0 {
		return s.still
	}
	scale := min(float64(size.X)/float64(made.X), float64(size.Y)/float64(made.Y))
	length := func(v int) int { return int(min(max(math.Round(float64(v)*scale), -1<<30), 1<<30)) }
	corner := size.Sub(image.Pt(length(made.X), length(made.Y))).Div(2)
	box := func(r image.Rectangle) image.Rectangle {
		return image.Rect(length(r.Min.X), length(r.Min.Y), length(r.Max.X), length(r.Max.Y)).Add(corner)
	}
	shapes := make([]Shape, len(s.still))
	for i, p := range s.still {
		p.Box, p.Clip, p.Radius = box(p.Box), box(p.Clip), length(p.Radius)
		p.Face.Size = min(fixed.Int26_6(length(int(p.Face.Size))), fixed.I(MaxFontSize*maxScale))
		p.Pen = fixed.Point26_6{X: fixed.Int26_6(length(int(p.Pen.X))) + fixed.I(corner.X), Y: fixed.I(length(p.Pen.Y.Round()) + corner.Y)}
		if p.Thickness > 0 {
			p.Thickness = max(1, length(p.Thickness))
		}
		for side, margin := range p.Margins {
			p.Margins[side] = length(margin)
		}
		shapes[i] = p
	}
	return shapes
}
