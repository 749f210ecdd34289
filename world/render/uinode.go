package render

import (
	"image"
	"image/color"
	"strings"

	"golang.org/x/image/math/fixed"

	"paranode/world/internal/typeset"
	"paranode/world/render/internal/canvas"
	"paranode/world/render/internal/label"
)

// maxOverlayBytes is a screenful.
const maxOverlayBytes = 8 << 10

var (
	// nodePlate is dense enough to be read over a world's own text.
	nodePlate            = color.NRGBA{14, 14, 20, 232}
	trackColor, barColor = color.NRGBA{255, 255, 255, 56}, color.NRGBA{92, 160, 255, 255}
)

// Progress is a bar with a label. The zero Progress shows nothing.
type Progress struct {
	Label string
	// Done is the share of the bar that is full, from 0 to 1.
	Done float64
}

// drawProgress stays low, since the player may be walking while a world loads. It
// gives the area that it took.
func (s *sheet) drawProgress(p Progress) image.Rectangle {
	if p == (Progress{}) {
		return image.Rectangle{}
	}
	size := s.fontSize(captionScale)
	face := typeset.Face{Fonts: [3]*typeset.Font{2: typeset.Medium()}, Size: fixed.I(size)}
	text := typeset.Clean(typeset.Cut(p.Label, label.MaxBytes), true)
	width, thickness := min(max(22*size, face.Width(text).Ceil()), s.size.X-3*size), size*2/5
	track := image.Rect(0, -thickness, max(width, 0), 0).Add(image.Pt((s.size.X-width)/2, s.size.Y-5*size))
	plate := track.Inset(-size * 4 / 5)
	if text != "" {
		plate.Min.Y -= size * 3 / 2
	}
	s.Plate(canvas.Plate{Box: plate, Radius: size / 2, Fill: nodePlate}, plate)
	text = face.Shorten(text, fixed.I(width), false)
	s.Text(text, face, fixed.Point26_6{X: (fixed.I(s.size.X) - face.Width(text)) / 2, Y: fixed.I(track.Min.Y - size*3/4)}, plate, label.Ink)
	s.Plate(canvas.Plate{Box: track, Radius: thickness, Fill: trackColor}, plate)
	if p.Done > 0 {
		track.Max.X = track.Min.X + int(min(p.Done, 1)*float64(track.Dx()))
		s.Plate(canvas.Plate{Box: track, Radius: thickness, Fill: barColor}, plate)
	}
	return plate
}

// drawOverlay uses a font of one width, so that figures stay in their columns.
func (s *sheet) drawOverlay(text string) {
	if text = strings.TrimRight(typeset.Clean(typeset.Cut(text, maxOverlayBytes), false), " \n"); text == "" {
		return
	}
	size := s.fontSize(overlayScale)
	face := typeset.Face{Fonts: [3]*typeset.Font{2: typeset.Mono()}, Size: fixed.I(size)}
	box := image.Rect(size, size, size, size)
	for line := range strings.SplitSeq(text, "\n") {
		box.Max = image.Pt(max(box.Max.X, size+face.Width(line).Ceil()), box.Max.Y+face.LineHeight())
	}
	plate := box.Inset(-size / 2)
	s.Plate(canvas.Plate{Box: plate, Radius: size / 2, Fill: nodePlate}, plate)
	pen := fixed.P(size, size+face.Baseline(face.LineHeight()))
	for line := range strings.SplitSeq(text, "\n") {
		s.Text(line, face, pen, plate, label.Ink)
		pen.Y += fixed.I(face.LineHeight())
	}
}
