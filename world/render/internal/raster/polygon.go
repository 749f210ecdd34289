package raster

import (
	"image"
	"math"
)

// A polygon is a triangle on the screen. The near plane may cut off a corner
// and leave four.
type polygon struct {
	points         [4][2]float32
	depth          Plane
	draw, triangle int32
	count          uint8
}

// outline clips a triangle and reports whether it may cover a pixel's centre.
func (p *polygon) outline(t *triangle, screen image.Point) (area bounds, shows bool) {
	p.count = 0
	for i := range t {
		a, b := &t[i], &t[(i+1)%3]
		if a.w >= Near {
			p.add(a.x/a.w, a.y/a.w)
		}
		if (a.w >= Near) != (b.w >= Near) {
			// Always from the inside out, so that both triangles on this edge
			// get the very same point.
			if b.w >= Near {
				a, b = b, a
			}
			k := (a.w - Near) / (a.w - b.w)
			p.add((a.x+k*(b.x-a.x))/Near, (a.y+k*(b.y-a.y))/Near)
		}
	}
	if p.count < 3 {
		return area, false
	}
	low, high := p.points[0], p.points[0]
	for _, point := range p.points[1:p.count] {
		low[0], high[0] = min(low[0], point[0]), max(high[0], point[0])
		low[1], high[1] = min(low[1], point[1]), max(high[1], point[1])
	}
	if !(high[0]-low[0]+high[1]-low[1] < maxPixelCoordinate) {
		return area, false
	}
	area = bounds{
		int16(firstPixel(float64(low[0]), 0, screen.X)), int16(firstPixel(float64(low[1]), 0, screen.Y)),
		int16(firstPixel(float64(high[0]), 0, screen.X)), int16(firstPixel(float64(high[1]), 0, screen.Y)),
	}
	return area, area.x0 < area.x1 && area.y0 < area.y1
}

func (p *polygon) add(x, y float64) {
	p.points[p.count] = [2]float32{float32(x), float32(y)}
	p.count++
}

// edge returns the ends of the polygon's i-th side.
func (p *polygon) edge(i uint8) (from, to *[2]float32) {
	if i+1 == p.count {
		return &p.points[i], &p.points[0]
	}
	return &p.points[i], &p.points[i+1]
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

func (b bounds) overlaps(o bounds) bool {
	return b.y0 < o.y1 && o.y0 < b.y1 && b.x0 < o.x1 && o.x0 < b.x1
}
