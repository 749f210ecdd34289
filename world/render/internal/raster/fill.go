package raster

import "paranode/world/render/internal/kernel"

// Each function here has a twin in assembly that gives the same pixels.

// fillSmall draws a small polygon within an area of the tile. With no ID it sets
// only depths.
func (t *Tile) fillSmall(p *polygon, area bounds, id uint32) {
	x0, y0 := int(area.x0), int(area.y0)
	offset, width, height := t.Offset(x0, y0), int(area.x1)-x0, int(area.y1)-y0
	if kernel.Wide {
		fillSmallAVX2(t, offset, p, float32(x0)+0.5, float32(y0)+0.5, width, height, id)
		return
	}
	var edges, across, down [3]int32
	for i := range edges {
		subpixels := func(v float32) int32 { return int32(v * kernel.Subpixels) }
		a, b := subpixels(p.y[i]-p.y[i+1]), subpixels(p.x[i+1]-p.x[i])
		edges[i] = a*subpixels(float32(x0)+0.5-p.x[i]) + b*subpixels(float32(y0)+0.5-p.y[i])
		if a<<16+b <= 0 {
			edges[i]-- // a centre on an edge is inside only at the left and the top
		}
		across[i], down[i] = a*kernel.Subpixels, b*kernel.Subpixels
	}
	for y := range height {
		a, b, c := edges[0], edges[1], edges[2]
		for x := range width {
			if a|b|c >= 0 {
				t.Put(offset+y*Stride+x, p.depthAt(x0+x, y0+y), id)
			}
			a, b, c = a+across[0], b+across[1], c+across[2]
		}
		edges = [3]int32{edges[0] + down[0], edges[1] + down[1], edges[2] + down[2]}
	}
}

// fillRun draws some pixels of a row.
func (t *Tile) fillRun(offset, width int, depth, step float32, id uint32) {
	if kernel.Wide {
		fillRunAVX2(t, offset, width, depth, step, id)
		return
	}
	for i := range width {
		t.Put(offset+i, depth+float32(step*float32(i)), id)
	}
}

// hides reports whether all of an area is nearer than a depth.
func (t *Tile) hides(area bounds, depth float32) bool {
	offset, width, height := t.Offset(int(area.x0), int(area.y0)), int(area.x1-area.x0), int(area.y1-area.y0)
	if kernel.Wide {
		return hidesAVX2(t, offset, width, height, depth)
	}
	for y := range height {
		for _, d := range t.Depth[offset+y*Stride:][:width] {
			if !(d > depth) {
				return false
			}
		}
	}
	return true
}
