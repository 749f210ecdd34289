package raster

import "image"

// Tile is a rectangle of the screen, small enough to stay in one core's cache.
type Tile struct {
	// Rect is at most TileSide each way.
	Rect image.Rectangle
	// Depth and IDs hold the nearest surface at each pixel. The caller sets them
	// to the background's depth and to zero before Fill.
	Depth [TileSide * TileSide]float32
	IDs   [TileSide * TileSide]uint32

	// ends holds where a polygon's falling and rising sides cross each row.
	ends   [2][TileSide]int32
	mask   [TileSide]uint32
	basis  Basis
	effort int
}

// Offset is the index in Depth and IDs of a pixel of the screen.
func (t *Tile) Offset(x, y int) int { return (y-t.Rect.Min.Y)*TileSide + x - t.Rect.Min.X }

// Touches reports whether Fill may draw anything within r.
func (p *Pass) Touches(r image.Rectangle) bool {
	area := boundsOf(r)
	for i := range p.batches {
		if p.batches[i].bounds.overlaps(area) {
			return true
		}
	}
	return false
}

// Fill draws the pass's triangles into a tile.
func (p *Pass) Fill(t *Tile) {
	area := boundsOf(t.Rect)
	t.effort = 0
	for i := range p.batches {
		b := &p.batches[i]
		if !b.bounds.overlaps(area) {
			continue
		}
		for j, within := range p.bounds[b.slot:][:b.kept] {
			if !within.overlaps(area) {
				continue
			}
			before := t.effort
			p.fillPolygon(t, uint32(int(b.slot)+j)+1, p.draws[b.draw].Cutout)
			if within.speck() {
				t.effort = before
			} else if t.effort > p.effort {
				return
			}
		}
	}
}

func (p *Pass) fillPolygon(t *Tile, id uint32, cutout Cutout) {
	poly, area := &p.polygons[id-1], p.bounds[id-1]
	t.scanEdges(poly)
	t.effort += polygonEffort
	if cutout != nil {
		t.effort += polygonEffort
		p.Triangle(id, &t.basis)
	}
	step := poly.depth.DX
	for y := max(int(area.y0), t.Rect.Min.Y); y < min(int(area.y1), t.Rect.Max.Y); y++ {
		a, b := t.ends[0][y-t.Rect.Min.Y], t.ends[1][y-t.Rect.Min.Y]
		x, width := int(min(a, b)), int(max(a-b, b-a))
		t.effort += rowEffort + width
		if width == 0 {
			continue
		}
		offset, depth := t.Offset(x, y), poly.depth.At(x, y)
		depths, ids := t.Depth[offset:][:width], t.IDs[offset:][:width]
		if cutout != nil {
			t.effort += cutoutEffort * (rowEffort + width)
			cutout.Mask(t.mask[:width], x, y, int(poly.triangle), &t.basis)
		}
		for i := range depths {
			if d := float32(depth); d*tie >= depths[i] && (cutout == nil || t.mask[i] != 0) {
				depths[i], ids[i] = d, id
			}
			depth += step
		}
	}
}

func (t *Tile) scanEdges(poly *polygon) {
	r := t.Rect
	for i := range poly.count {
		// Always from the top down, so that two triangles that share this edge
		// do the same arithmetic and leave no crack.
		top, bottom := poly.edge(i)
		ends := &t.ends[0]
		if top[1] > bottom[1] {
			top, bottom, ends = bottom, top, &t.ends[1]
		}
		x0, y0 := float64(top[0]), float64(top[1])
		first, end := firstPixel(y0, r.Min.Y, r.Max.Y), firstPixel(float64(bottom[1]), r.Min.Y, r.Max.Y)
		if first == end {
			continue
		}
		slope := (float64(bottom[0]) - x0) / (float64(bottom[1]) - y0)
		for y := first; y < end; y++ {
			ends[y-r.Min.Y] = int32(firstPixel(x0+(float64(y)+0.5-y0)*slope, r.Min.X, r.Max.X))
		}
	}
}
