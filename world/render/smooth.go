package render

import (
	"paranode/world/render/internal/kernel"
	"paranode/world/render/internal/raster"
)

// foldPixels is how steeply a smooth surface may recede, in widths of a pixel for
// each pixel, before it counts as passing behind itself and is smoothed there.
const foldPixels = 12

// A blend is some of a colour that a pixel of the tile is to take.
type blend struct{ offset, color, weight uint32 }

// smooth removes the steps from edges. The pixel that an edge passes through takes
// some of the colour on the edge's other side.
func (w *worker) smooth() {
	t, s, width := &w.tile, &w.scanner, w.tile.Rect.Dx()
	s.Gap, w.blends = float32(foldPixels/w.r.view.focal), w.blends[:0]
	for y := t.Rect.Min.Y; y < t.Rect.Max.Y; y++ {
		const rows = 2 * raster.Stride
		offset := t.Offset(t.Rect.Min.X, y)
		s.IDs, s.Colors = (*[rows]uint32)(t.IDs[offset:]), (*[rows]uint32)(w.colors[offset:])
		s.Sheets, s.Depth = (*[rows]int32)(w.sheets[offset:]), (*[rows]float32)(t.Depth[offset:])
		s.FindSteps(width)
		for axis := range min(2, t.Rect.Max.Y-y) {
			for i := range s.Steps[axis].All(width - 1 + axis) {
				at, ok := w.r.scene.Boundary(t, t.Rect.Min.X+i, y, axis)
				if !ok {
					continue
				}
				here, there := offset+i, offset+i+1+axis*(raster.Stride-1)
				if at > 0.5 {
					here, there, at = there, here, 1-at
				}
				w.blends = append(w.blends, blend{uint32(here), w.colors[there], uint32(256 * (0.5 - at))})
			}
		}
	}
	for _, b := range w.blends {
		w.colors[b.offset] = kernel.Mix(w.colors[b.offset], b.color, b.weight)
	}
}
