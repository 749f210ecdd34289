package render

import (
	"encoding/binary"
	"image"
	"unsafe"

	"golang.org/x/sys/cpu"

	"paranode/world/render/internal/kernel"
	"paranode/world/render/internal/raster"
)

// foldPixels is how steeply a smooth surface may recede, in widths of a pixel for
// each pixel, before it counts as passing behind itself and is smoothed there.
const foldPixels = 12

func tileCount(size image.Point) int {
	return (size.X + tileWidth - 1) / tileWidth * ((size.Y + tileHeight - 1) / tileHeight)
}

func tileRect(size image.Point, index int) image.Rectangle {
	columns := (size.X + tileWidth - 1) / tileWidth
	x, y := index%columns*tileWidth, index/columns*tileHeight
	return image.Rect(x, y, min(x+tileWidth, size.X), min(y+tileHeight, size.Y))
}

// paint draws one tile of the picture.
func (w *worker) paint(index int) {
	r, t := w.r, &w.tile
	// The sky is quickest, so it comes last, when a core may be left waiting.
	area := tileRect(r.view.size, tileCount(r.view.size)-1-index)
	// Smoothing looks at neighbours, so the tile has a margin of one pixel.
	t.Rect = area.Inset(-1).Intersect(image.Rectangle{Max: r.view.size})
	for y := t.Rect.Min.Y; y < t.Rect.Max.Y; y++ {
		r.background.setDepths(t.Depth[t.Offset(t.Rect.Min.X, y):][:t.Rect.Dx()], t.Rect.Min.X, y)
	}
	clear(t.IDs[:])
	w.fill(&r.scene, (*cutter)(w))
	r.hideTags(t, area)

	w.shadeTile()
	colors := &w.shaded
	if r.scene.Touches(t.Rect) {
		w.smooth()
		colors = &w.smoothed
	}
	if r.glass.Touches(area) {
		w.glaze(colors[:])
	}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		putPixels(r.target.Pix[y*r.target.Stride+4*area.Min.X:], colors[t.Offset(area.Min.X, y):][:area.Dx()])
	}
}

func putPixels(pix []byte, colors []uint32) {
	if cpu.IsBigEndian {
		for i, c := range colors {
			binary.LittleEndian.PutUint32(pix[4*i:], c)
		}
		return
	}
	copy(pix, unsafe.Slice((*byte)(unsafe.Pointer(&colors[0])), 4*len(colors)))
}

func (w *worker) shadeTile() {
	t, k, width := &w.tile, &w.shader, w.tile.Rect.Dx()
	k.Air = w.r.sky.seenBy(&w.r.view)
	if k.Air.Opaque = 1; k.Air.Cover == 0 {
		k.Air.CloudMap = kernel.None
	}
	w.chooseLamps()
	for i := range width {
		k.Sampler.X[i] = float32(t.Rect.Min.X + i)
	}
	for y := t.Rect.Min.Y; y < t.Rect.Max.Y; y++ {
		offset := t.Offset(t.Rect.Min.X, y)
		fill(k.Sampler.Y[:width], float32(y))
		copy(k.Depth[:width], t.Depth[offset:])
		solid := w.findSurfaces(y)
		w.shade(width, y, y, solid)
		copy(w.shaded[offset:], k.Pixels[:width])
		if solid {
			copy(w.sheets[offset:], k.Sheet[:width])
		} else {
			fill(w.sheets[offset:][:width], kernel.None)
		}
	}
}

// findSurfaces gives the shader those of a row, and reports whether it has any.
func (w *worker) findSurfaces(y int) (solid bool) {
	t, k, left, width := &w.tile, &w.shader, w.tile.Rect.Min.X, w.tile.Rect.Dx()
	ids := (*[2 * raster.Stride]uint32)(t.IDs[t.Offset(left, y):])
	w.makeRoom()
	w.scanner.IDs = ids
	w.scanner.FindEnds(width)
	w.scanner.Ends[(width-1)/64] |= 1 << ((width - 1) % 64)
	from, ground := 0, w.r.background.depth(y) > 0
	for last := range w.scanner.Ends.All(width) {
		id, index := ids[last], int32(kernel.None)
		if id != 0 || ground {
			solid, index = true, w.surface(id, left+from, y)
		}
		// Eight at a time is no slower than one, and the next run covers the excess.
		for i := from; i <= last; i += 8 {
			run := (*[8]int32)(k.Surface[i:])
			run[0], run[1], run[2], run[3], run[4], run[5], run[6], run[7] = index, index, index, index, index, index, index, index
		}
		for i := from; id == 0 && ground && len(w.r.land.fields) > 0 && i <= last; i++ {
			if k.Depth[i] == 0 {
				k.Surface[i] = kernel.None // a tile takes the plane's place, and is out of sight
			}
		}
		from = last + 1
	}
	return solid
}

// smooth removes the steps from edges. The pixel that an edge passes through takes
// some of the colour on the edge's other side.
func (w *worker) smooth() {
	t, s, width := &w.tile, &w.scanner, w.tile.Rect.Dx()
	copy(w.smoothed[:t.Rect.Dy()*raster.Stride], w.shaded[:])
	s.Gap = float32(foldPixels / w.r.view.focal)
	for y := t.Rect.Min.Y; y < t.Rect.Max.Y; y++ {
		const rows = 2 * raster.Stride
		offset := t.Offset(t.Rect.Min.X, y)
		s.IDs, s.Colors = (*[rows]uint32)(t.IDs[offset:]), (*[rows]uint32)(w.shaded[offset:])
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
				w.smoothed[here] = kernel.Mix(w.smoothed[here], w.shaded[there], uint32(256*(0.5-at)))
			}
		}
	}
}
