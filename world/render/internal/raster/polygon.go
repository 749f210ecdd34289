package raster

import (
	"image"
	"math"
	"slices"

	"paranode/world/render/internal/kernel"
)

// A polygon is a triangle on the screen. The near plane may cut off a corner
// and leave four. Otherwise the fourth is the first again.
type polygon struct {
	x, y [4]float32
	// depth is that at the first corner.
	depth, depthX, depthY float32
	draw, triangle        int32
	// A small one runs clockwise, and is filled by its edge functions.
	// Turned says that its last two corners were swapped for that.
	small, turned bool
}

// depthAt rounds as the assembly does.
func (p *polygon) depthAt(x, y int) float32 {
	return p.depth + float32(p.depthX*(float32(x)+0.5-p.x[0])) + float32(p.depthY*(float32(y)+0.5-p.y[0]))
}

// clip outlines the i-th triangle that k has projected, and reports whether it may
// cover a pixel's centre. The corners that it keeps are k's, so it leaves no crack
// beside a small triangle.
func (p *polygon) clip(t *triangle, k *kernel.Projector, i int, screen image.Point) (area bounds, shows bool) {
	count := 0
	for c := range t {
		a, b, inside := &t[c], &t[(c+1)%3], k.W[c][i] >= Near
		if inside {
			p.x[count], p.y[count] = k.X[c][i], k.Y[c][i]
			count++
		}
		if inside != (k.W[(c+1)%3][i] >= Near) {
			// Always from the inside out, so that both triangles on this edge
			// get the very same point.
			if !inside {
				a, b = b, a
			}
			share := min(max((a.w-Near)/(a.w-b.w), 0), 1)
			p.x[count], p.y[count] = float32((a.x+share*(b.x-a.x))/Near), float32((a.y+share*(b.y-a.y))/Near)
			count++
		}
	}
	if count == 3 {
		p.x[3], p.y[3] = p.x[0], p.y[0]
	}
	left, right, top, bottom := slices.Min(p.x[:]), slices.Max(p.x[:]), slices.Min(p.y[:]), slices.Max(p.y[:])
	if count < 3 || !(right-left+bottom-top < maxPixelCoordinate) {
		return area, false
	}
	area = bounds{
		int16(firstPixel(float64(left), 0, screen.X)), int16(firstPixel(float64(top), 0, screen.Y)),
		int16(firstPixel(float64(right), 0, screen.X)), int16(firstPixel(float64(bottom), 0, screen.Y)),
	}
	return area, area.x0 < area.x1 && area.y0 < area.y1
}

// firstPixel is the first pixel, from low to high, whose centre is at or after
// v. Every edge is rounded by this one rule, so each pixel along an edge falls
// to exactly one of the triangles that share it.
func firstPixel(v float64, low, high int) int {
	if v >= float64(high) {
		return high
	}
	if v > float64(low) {
		return int(math.Ceil(v - 0.5))
	}
	return low
}

// bounds is a half-open rectangle of pixels, small so that scanning many is quick.
type bounds struct{ x0, y0, x1, y1 int16 }

var nowhere = bounds{math.MaxInt16, math.MaxInt16, 0, 0}

func boundsOf(r image.Rectangle) bounds {
	return bounds{int16(r.Min.X), int16(r.Min.Y), int16(r.Max.X), int16(r.Max.Y)}
}

func (b bounds) union(o bounds) bounds {
	return bounds{min(b.x0, o.x0), min(b.y0, o.y0), max(b.x1, o.x1), max(b.y1, o.y1)}
}

func (b bounds) within(o bounds) bounds {
	return bounds{max(b.x0, o.x0), max(b.y0, o.y0), min(b.x1, o.x1), min(b.y1, o.y1)}
}

func (b bounds) overlaps(o bounds) bool { return b.overlap(o) != 0 }

// overlap is 1 or 0. It has no branch, since none could be foreseen.
func (b bounds) overlap(o bounds) int {
	return int(uint16((b.y0-o.y1)&(o.y0-b.y1)&(b.x0-o.x1)&(o.x0-b.x1)) >> 15)
}
