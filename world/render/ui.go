package render

import (
	"image"
	"strings"

	"paranode/world/internal/typeset"
	"paranode/world/render/internal/cache"
	"paranode/world/render/internal/canvas"
	"paranode/world/render/internal/label"
	"paranode/world/ui"
)

const (
	// flatLayers is how many times over tags, and then the interface, may cover the
	// picture. What comes later is left out. A small picture counts as minFlatArea.
	flatLayers, minFlatArea = 12, 1280 * 720
	// glyphEffort makes some thousands of glyphs in a frame. More wait for the next.
	glyphEffort = 1 << 24
)

// sheet is the flat part of one frame.
type sheet struct {
	canvas.Canvas
	size image.Point
	kept *cache.Cache[label.Spec, *image.RGBA]
}

func (r *Renderer) newSheet(dst *image.RGBA) sheet {
	s := sheet{size: image.Pt(min(dst.Rect.Dx(), maxSide), min(dst.Rect.Dy(), maxSide)), kept: &r.labels}
	s.Canvas = canvas.Canvas{Image: dst, Area: s.allowance(), Effort: glyphEffort}
	return s
}

func (s *sheet) allowance() int { return flatLayers * max(s.size.X*s.size.Y, minFlatArea) }

func (s *sheet) fontSize(scale int) int { return min(max(s.size.Y/scale, minFontSize), maxFontSize) }

// label returns nil for blank text, and when the frame has had too much.
func (s *sheet) label(spec label.Spec) *image.RGBA {
	if spec.Text == "" {
		return nil
	}
	if len(spec.Text) > label.MaxBytes {
		// One byte over still shows as cut, and the cache keeps no long string alive.
		spec.Text = strings.Clone(spec.Text[:label.MaxBytes+1])
	}
	return s.picture(spec)
}

func (s *sheet) picture(spec label.Spec) *image.RGBA {
	// An entry takes room, however few its pixels.
	const overhead = 1024
	picture, _ := s.kept.Get(spec.Key(), spec.Area()+overhead, maxLabelPixels, func() *image.RGBA { return spec.Draw(&s.Effort) })
	return picture
}

func (s *sheet) drawScreen(screen *ui.Screen) {
	shapes := screen.Shapes(s.size)
	for i := 0; i < len(shapes) && s.Area > 0; i++ {
		switch p := &shapes[i]; {
		case p.Text != "":
			s.Text(p.Text, typeset.Face(p.Face), p.Pen, p.Clip, p.Color)
		case p.Picture.Image != nil:
			seen := p.Box.Intersect(p.Clip).Intersect(image.Rectangle{Max: s.size})
			s.Paste(s.picture(label.Spec{Picture: canvas.Stretch{
				Source: p.Picture.Image, Part: p.Picture.Part, Margins: p.Picture.Margins, Nearest: p.Picture.Nearest,
				Size: p.Box.Size(), Seen: seen.Sub(p.Box.Min), Drawn: p.Margins, Tint: p.Color,
			}}), seen.Min)
		default:
			s.Plate(canvas.Plate{Box: p.Box, Radius: p.Radius, Thickness: p.Thickness, Fill: p.Color, Border: p.Border}, p.Clip)
		}
	}
}
