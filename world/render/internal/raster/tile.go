package raster

import (
	"image"
	"math"

	"paranode/world/render/internal/kernel"
)

// Tile is a rectangle of the screen, small enough to stay in one core's cache.
type Tile struct {
	// Depth and IDs hold the nearest surface at each pixel. The caller sets them
	// to the background's depth and to zero before Fill. There is a spare row.
	Depth [(MaxRows + 1) * Stride]float32
	IDs   [(MaxRows + 1) * Stride]uint32
	// Rect is at most kernel.Width by MaxRows.
	Rect image.Rectangle
	// Sifter is needed if the pass has a draw that is sifted.
	Sifter Sifter

	// ties are the factors on a pixel's depth that a later and an earlier
	// triangle must pass.
	ties [2]float32
	// ends holds where a polygon's falling and rising sides cross each row.
	ends      [2][MaxRows]int32
	fragments Fragments
	// visits lists the polygons of a batch that are in the tile.
	visits [kernel.Batch + 1]uint8
}

// Offset is the index in Depth and IDs of a pixel of the screen.
func (t *Tile) Offset(x, y int) int { return (y-t.Rect.Min.Y)*Stride + x - t.Rect.Min.X }

// Touches reports whether Fill may draw anything within r.
func (p *Pass) Touches(r image.Rectangle) bool {
	area := boundsOf(r)
	for _, b := range p.order {
		if b.overlaps(area) {
			return true
		}
	}
	return false
}

// Fill draws the pass's triangles into a tile, from front to back. A batch that
// is behind all that the tile has within its bounds is passed over whole.
func (p *Pass) Fill(t *Tile) {
	if t.ties = [2]float32{1 - tie, 1 + tie}; p.DepthOnly {
		t.ties = [2]float32{1, 1}
	}
	area, effort := boundsOf(t.Rect), p.effort
	for i, all := range p.order {
		if !all.overlaps(area) {
			continue
		}
		b := &p.batches[uint32(p.keys[i])]
		if effort -= polygonEffort; !t.hides(all.within(area), b.nearest*(1+2*tie)) {
			effort = p.fillBatch(t, b, effort)
		} else {
			// Looking is several times as quick as writing.
			effort -= all.within(area).effort(false) / 4
		}
		if effort < 0 {
			break
		}
	}
	t.sift()
}

// fillBatch returns what is left of the effort.
func (p *Pass) fillBatch(t *Tile, b *batch, effort int) int {
	area, sifted, all := boundsOf(t.Rect), p.draws[b.draw].Sifted, p.bounds[b.slot:][:b.kept]
	count, idMask := 0, uint32(math.MaxUint32)
	if p.DepthOnly {
		idMask = 0
	}
	for j, within := range all {
		t.visits[count] = uint8(j)
		count += within.overlap(area)
	}
	for _, j := range t.visits[:count] {
		id, within := uint32(b.slot)+uint32(j)+1, all[j].within(area)
		if poly := &p.polygons[id-1]; poly.small && !sifted {
			t.fillSmall(poly, within, id&idMask)
		} else {
			p.fillRows(t, id, within, sifted)
		}
		if p.effort == math.MaxInt {
			continue
		}
		if effort -= within.effort(sifted); effort < 0 {
			break
		}
	}
	return effort
}

// fillRows finds the run of pixels that a polygon has in each row.
func (p *Pass) fillRows(t *Tile, id uint32, area bounds, sifted bool) {
	poly := &p.polygons[id-1]
	t.scanEdges(poly)
	depth := Plane{DX: float64(poly.depthX), DY: float64(poly.depthY)}
	depth.C = float64(poly.depth) - depth.DX*float64(poly.x[0]) - depth.DY*float64(poly.y[0])
	if !poly.small {
		// Its first corner may be too far off for float32.
		var corners triangle
		d := &p.draws[poly.draw]
		corners.project(d.Mesh, &d.Matrix, int(poly.triangle))
		depth = corners.depth()
	}
	for y := int(area.y0); y < int(area.y1); y++ {
		a, b := t.ends[0][y-t.Rect.Min.Y], t.ends[1][y-t.Rect.Min.Y]
		x, width := int(min(a, b)), int(max(a-b, b-a))
		switch {
		case width == 0:
		case sifted:
			t.queue(x, y, width, float32(depth.At(x, y)), float32(depth.DX), id)
		default:
			t.fillRun(t.Offset(x, y), width, float32(depth.At(x, y)), float32(depth.DX), id)
		}
	}
}

func (t *Tile) scanEdges(poly *polygon) {
	r := t.Rect
	for i := range 4 {
		// Always from the top down, so that two triangles that share this edge
		// do the same arithmetic and leave no crack.
		top, bottom, ends := i, (i+1)%4, &t.ends[0]
		if poly.y[top] > poly.y[bottom] {
			top, bottom, ends = bottom, top, &t.ends[1]
		}
		x0, y0, y1 := float64(poly.x[top]), float64(poly.y[top]), float64(poly.y[bottom])
		run, rise := float64(poly.x[bottom])-x0, y1-y0
		for y, end := firstPixel(y0, r.Min.Y, r.Max.Y), firstPixel(y1, r.Min.Y, r.Max.Y); y < end; y++ {
			// Dividing last is exact for a centre on the edge, as edge functions are.
			ends[y-r.Min.Y] = int32(firstPixel(x0+(float64(y)+0.5-y0)*run/rise, r.Min.X, r.Max.X))
		}
	}
}
