// Package label makes the flat pictures that a renderer keeps from frame to
// frame: name tags, speech bubbles and the interface's stretched images.
package label

import (
	"image"
	"image/color"
	"math"
	"weak"

	"golang.org/x/image/math/fixed"

	"paranode/world/internal/typeset"
	"paranode/world/render/internal/canvas"
)

var (
	// tagPlate is legible under white text over anything, and lets a little through.
	tagPlate = color.NRGBA{18, 18, 24, 185}
	// Ink is for text on a dark plate.
	Ink = color.NRGBA{255, 255, 255, 255}

	paper, paperEdge = color.NRGBA{252, 252, 250, 255}, color.NRGBA{96, 104, 120, 255}
	paperInk         = color.NRGBA{24, 26, 34, 255}
)

// Spec is all that decides how a picture looks. It has Text or a Picture.
type Spec struct {
	Text string
	// Bubble makes it speech, and not a tag.
	Bubble bool
	// Font is tried before the built-in one, unless it is nil.
	Font *typeset.Font
	// Size is the font's, and Width the most for the whole plate, in pixels.
	Size, Width int

	Picture canvas.Stretch

	font   weak.Pointer[typeset.Font]
	source weak.Pointer[image.NRGBA]
}

// Key stands for the spec in a cache, without keeping a large font or image alive.
func (s Spec) Key() Spec {
	s.font, s.source = weak.Make(s.Font), weak.Make(s.Picture.Source)
	s.Font, s.Picture.Source = nil, nil
	return s
}

// Area is the most pixels that the picture can have.
func (s Spec) Area() int {
	if s.Picture.Source != nil {
		return s.Picture.Cost()
	}
	return max(s.Width, 3*s.Size) * (s.maxLines() + 2) * s.Size * 4 / 3
}

// maxLines keeps a label from covering the scene.
func (s Spec) maxLines() int {
	if s.Bubble {
		return 6
	}
	return 4
}

// Draw sets the text in centred lines, with as many glyphs as effort allows. It
// returns nil if the text is blank.
func (s Spec) Draw(effort *int) *image.RGBA {
	if s.Picture.Source != nil {
		return s.Picture.Draw()
	}
	face := typeset.Face{Fonts: [3]*typeset.Font{1: s.Font, 2: typeset.Medium()}, Size: fixed.I(s.Size)}
	plate, ink := canvas.Plate{Radius: s.Size / 2, Fill: tagPlate}, Ink
	pad, tail, lineHeight := image.Pt(s.Size*3/5, s.Size/4), 0, s.Size*5/4
	if s.Bubble {
		face.Fonts[2], ink = typeset.Regular(), paperInk
		plate = canvas.Plate{Radius: s.Size * 3 / 4, Thickness: max(1, s.Size/20), Fill: paper, Border: paperEdge}
		pad, tail = image.Pt(s.Size*3/4, s.Size*2/5), s.Size/2
	}
	lines := wrap(s.Text, face, s.Width-2*pad.X, s.maxLines())
	if len(lines) == 0 {
		return nil
	}
	width := 3 * s.Size * min(tail, 1) // room for the tail between the corners
	for _, line := range lines {
		width = max(width, face.Width(line).Ceil()+2*pad.X)
	}
	plate.Box = image.Rect(0, 0, min(width, max(s.Width, 3*s.Size)), len(lines)*lineHeight+2*pad.Y)
	c := canvas.Canvas{Image: image.NewRGBA(image.Rect(0, 0, plate.Box.Max.X, plate.Box.Max.Y+tail)), Effort: *effort}
	c.Area = maxOverdraw * len(c.Image.Pix) / 4
	c.Plate(plate, plate.Box)
	drawTail(c.Image, plate, tail)
	for i, line := range lines {
		pen := fixed.Point26_6{X: (fixed.I(plate.Box.Dx()) - face.Width(line)) / 2, Y: fixed.I(pad.Y + i*lineHeight + face.Baseline(lineHeight))}
		c.Text(line, face, pen, plate.Box, ink)
	}
	*effort = c.Effort
	return c.Image
}

// drawTail hangs a triangle from the middle of a plate, through its border.
func drawTail(img *image.RGBA, p canvas.Plate, length int) {
	middle := float64(p.Box.Dx()) / 2
	for y := p.Box.Max.Y - p.Thickness; y < p.Box.Max.Y+length; y++ {
		for x := range p.Box.Dx() {
			inside := (float64(p.Box.Max.Y+length-y) - 0.5 - math.Abs(float64(x)+0.5-middle)) / math.Sqrt2
			outer, inner := int(canvas.Cover(inside)), int(canvas.Cover(inside-float64(p.Thickness)))
			if y < p.Box.Max.Y && outer > 0 {
				outer = 255
			}
			part := func(fill, border uint8) uint8 { return uint8((int(fill)*inner + int(border)*(outer-inner)) / 255) }
			if outer > 0 {
				img.SetRGBA(x, y, color.RGBA{part(p.Fill.R, p.Border.R), part(p.Fill.G, p.Border.G), part(p.Fill.B, p.Border.B), uint8(outer)})
			}
		}
	}
}
