package render

import (
	"image"
	"math"
	"slices"

	"paranode/world/render/internal/kernel"
	"paranode/world/render/internal/raster"
)

// fillShadows draws the sun's passes into the maps. The near one is needed with
// the far, even if it is empty, to say where that takes over.
func (r *Renderer) fillShadows() {
	s := &r.shadows
	maps := 2
	if s.far.pass.Batches() == 0 {
		maps = 1
	}
	if s.empty = maps == 1 && s.near.pass.Batches() == 0; s.empty {
		return
	}
	for i := range maps {
		if m := s.at(i); m.Heights == nil {
			m.Heights, m.Peaks = make([]float32, shadowSide*shadowSide), make([]float32, kernel.ShadowBlocks*kernel.ShadowBlocks)
		}
	}
	r.crew.run(maps*shadowTiles, func(w *worker, i int) { w.fillShadow(w.r.shadows.at(i/shadowTiles), i%shadowTiles) })
	for i := range maps {
		s.at(i).spreadPeaks()
	}
}

func (s *shadows) at(i int) *shadowMap { return [...]*shadowMap{&s.near, &s.far}[i] }

// fillShadow draws one tile of a map.
func (w *worker) fillShadow(m *shadowMap, index int) {
	const columns, block = shadowSide / shadowTileWidth, kernel.ShadowBlock
	t := &w.tile
	t.Rect = image.Rect(0, 0, shadowTileWidth, shadowTileHeight).Add(image.Pt(index%columns*shadowTileWidth, index/columns*shadowTileHeight))
	touched := m.pass.Touches(t.Rect)
	if !touched && !m.marked[index] {
		return
	}
	m.marked[index] = touched
	clear(t.Depth[:])
	w.fill(&m.pass, (*cutter)(w))
	for y := t.Rect.Min.Y; y < t.Rect.Max.Y; y += block {
		rows := t.Depth[t.Offset(t.Rect.Min.X, y):]
		w.peaks.Rows = (*[block * raster.Stride]float32)(rows)
		w.peaks.Climb(shadowTileWidth)
		// Blocks that were empty and still are need not be written, and most are.
		from, to := shadowTileWidth, 0
		for x := 0; x < shadowTileWidth; x += block {
			peak, kept := slices.Max(w.peaks.Columns[x:x+block]), &m.blocks[y/block][(t.Rect.Min.X+x)/block]
			if peak|*kept != 0 {
				from, to = min(from, x), x+block
			}
			*kept = peak
		}
		for row := 0; row < block && from < to; row++ {
			copy(m.Heights[(y+row)*shadowSide+t.Rect.Min.X+from:], rows[row*raster.Stride:][from:to])
		}
	}
}

// spreadPeaks gives each block the peaks of those that a filter in it may reach.
func (m *shadowMap) spreadPeaks() {
	const last = kernel.ShadowBlocks - 1
	for y := range m.blocks {
		row, below, peaks := &m.blocks[y], &m.blocks[min(y+1, last)], m.Peaks[y*kernel.ShadowBlocks:]
		for x := range row {
			next := min(x+1, last)
			peaks[x] = math.Float32frombits(uint32(max(row[x], row[next], below[x], below[next])))
		}
	}
}
