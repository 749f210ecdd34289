package typeset

import (
	"image"
	"image/draw"

	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"
)

// smallSize is that below which a fraction of a pixel shows.
const smallSize = 26 << 6

type maskKey struct {
	index       sfnt.GlyphIndex
	size, phase fixed.Int26_6
}

// Mask is the glyph's coverage for a pen at x on the baseline, and the whole
// pixel along the line that its coordinates start from. It is nil if there is
// nothing to draw, or if it is not at hand and effort has run out.
func (g Glyph) Mask(size, x fixed.Int26_6, effort *int) (mask *image.Alpha, origin int) {
	step := fixed.Int26_6(64)
	if size < smallSize {
		step = 16
	}
	x = (x + step/2) &^ (step - 1)
	f, key := g.font, maskKey{g.index, min(size, MaxSize<<6), x & 63}
	f.mu.Lock()
	defer f.mu.Unlock()
	mask, known := f.masks[key]
	if !known && *effort > 0 {
		mask = f.rasterise(key, effort)
		f.keep(key, mask)
	}
	return mask, x.Floor()
}

func (f *Font) keep(key maskKey, mask *image.Alpha) {
	bytes := maskOverhead
	if mask != nil {
		bytes += len(mask.Pix)
	}
	if f.maskBytes += bytes; f.maskBytes > maxMaskBytes {
		clear(f.masks)
		f.maskBytes = bytes
	}
	f.masks[key] = mask
}

func (f *Font) rasterise(key maskKey, effort *int) *image.Alpha {
	segments := f.outline(key.index)
	*effort -= glyphBudget - max(f.file.left, 0)
	work := f.scale(segments, key)
	b := segments.Bounds()
	box := image.Rect(b.Min.X.Floor(), b.Min.Y.Floor(), b.Max.X.Ceil(), b.Max.Y.Ceil())
	if work += box.Dx() * box.Dy(); box.Empty() || work > maxMaskEffort {
		return nil
	}
	*effort -= work
	pen, corner := vector.NewRasterizer(box.Dx(), box.Dy()), fixed.P(box.Min.X, box.Min.Y)
	for _, s := range segments {
		var x, y [3]float32
		for i, p := range s.Args {
			x[i], y[i] = float32(p.X-corner.X)/64, float32(p.Y-corner.Y)/64
		}
		switch s.Op {
		case sfnt.SegmentOpMoveTo:
			pen.ClosePath()
			pen.MoveTo(x[0], y[0])
		case sfnt.SegmentOpLineTo:
			pen.LineTo(x[0], y[0])
		case sfnt.SegmentOpQuadTo:
			pen.QuadTo(x[0], y[0], x[1], y[1])
		case sfnt.SegmentOpCubeTo:
			pen.CubeTo(x[0], y[0], x[1], y[1], x[2], y[2])
		}
	}
	pen.ClosePath()
	mask := image.NewAlpha(box)
	pen.DrawOp = draw.Src
	pen.Draw(mask, box, image.Opaque, image.Point{})
	for i, cover := range mask.Pix {
		// Blending in sRGB makes thin strokes faint.
		mask.Pix[i] += uint8(int(cover) * int(255-cover) >> 9)
	}
	return mask
}

// scale puts an outline in pixels, and gives the effort of tracing it.
func (f *Font) scale(segments sfnt.Segments, key maskKey) (work int) {
	wide, high := int64(key.size), int64(key.size)
	// Small letters are sharper for ending on a whole pixel.
	if x := int64(f.xHeight) * high / em; x >= 4<<6 && key.size < smallSize {
		high = high * ((x + 36) &^ 63) / x
	}
	var last fixed.Point26_6
	for i := range segments {
		s := &segments[i]
		for j := range max(1, int(s.Op)) { // the Ops after MoveTo have 1, 2 and 3 points
			p := fixed.Point26_6{X: fixed.Int26_6(int64(s.Args[j].X)*wide/em) + key.phase, Y: fixed.Int26_6(int64(s.Args[j].Y) * high / em)}
			d := p.Sub(last)
			work += segmentEffort + 2*(max(d.X, -d.X)+max(d.Y, -d.Y)).Ceil()
			s.Args[j], last = p, p
		}
	}
	return work
}
