package render

import (
	"encoding/binary"
	"image"

	"paranode/world/render/internal/raster"
	"paranode/world/render/internal/texture"
)

// A worker is one core's scratch space.
type worker struct {
	tile raster.Tile
	// shaded and smoothed are laid out as the tile's own buffers are.
	shaded, smoothed [raster.TileSide * raster.TileSide]uint32
	scratch          scratch
	// A triangle is set up when a pixel of it is first met, and kept for its
	// other rows in the slot that its ID picks.
	surfaces   [256]surface
	surfaceIDs [256]uint32
}

// scratch is room for one row of a tile.
type scratch struct {
	sunshine [raster.TileSide]float32
	texels   [skyStretch + raster.TileSide]uint32
}

func tileCount(size image.Point) int {
	return (size.X + tileWidth - 1) / tileWidth * ((size.Y + tileHeight - 1) / tileHeight)
}

func tileRect(size image.Point, index int) image.Rectangle {
	columns := (size.X + tileWidth - 1) / tileWidth
	x, y := index%columns*tileWidth, index/columns*tileHeight
	return image.Rect(x, y, min(x+tileWidth, size.X), min(y+tileHeight, size.Y))
}

// paint draws one tile of the picture.
func (w *worker) paint(dst *image.RGBA, area image.Rectangle, r *Renderer, b *background) {
	t := &w.tile
	// Smoothing looks at neighbours, so the tile has a margin of one pixel.
	t.Rect = area.Inset(-1).Intersect(image.Rectangle{Max: r.view.size})
	for y := t.Rect.Min.Y; y < t.Rect.Max.Y; y++ {
		b.setDepths(t.Depth[t.Offset(t.Rect.Min.X, y):][:t.Rect.Dx()], t.Rect.Min.X, y)
	}
	used := t.Rect.Dy() * raster.TileSide
	clear(t.IDs[:used])
	r.scene.Fill(t)
	r.hideTags(t, area)

	clear(w.surfaceIDs[:])
	for y := t.Rect.Min.Y; y < t.Rect.Max.Y; y++ {
		w.shadeRow(y, r, b)
	}
	copy(w.smoothed[:used], w.shaded[:])
	if r.scene.Touches(t.Rect) {
		w.smooth(&r.scene, 0)
		w.smooth(&r.scene, 1)
	}
	for x, y := area.Min.X, area.Min.Y; y < area.Max.Y; y++ {
		pix := dst.Pix[y*dst.Stride+4*x:]
		for i, c := range w.smoothed[t.Offset(x, y):][:area.Dx()] {
			binary.LittleEndian.PutUint32(pix[4*i:], c)
		}
	}
}

// shadeRow paints each run of pixels that show the same surface, then the fog.
func (w *worker) shadeRow(y int, r *Renderer, b *background) {
	left := w.tile.Rect.Min.X
	offset := w.tile.Offset(left, y)
	ids, colors, depths := w.tile.IDs[offset:][:w.tile.Rect.Dx()], w.shaded[offset:], w.tile.Depth[offset:]
	fogFrom, fogTo := len(ids), 0
	for from, to := 0, 0; from < len(ids); from = to {
		id := ids[from]
		to += runLength(ids[from:])
		foggy := depths[from] < b.clearDepth || depths[to-1] < b.clearDepth
		if id == 0 {
			foggy = b.paint(colors[from:to], depths[from:to], left+from, y, &w.scratch)
		} else {
			slot := id % uint32(len(w.surfaces))
			if w.surfaceIDs[slot] != id {
				w.surfaceIDs[slot] = id
				w.surfaces[slot].setTriangle(r, id)
			}
			w.surfaces[slot].paint(colors[from:to], left+from, y, &r.shadows, &w.scratch)
		}
		if foggy {
			fogFrom, fogTo = min(fogFrom, from), to
		}
	}
	if fogFrom < fogTo {
		b.addFog(colors[fogFrom:fogTo], depths[fogFrom:], left+fogFrom, y, &w.scratch)
	}
}

// runLength counts the IDs that equal the first. Inlined in a busy loop, it
// would lose its registers.
//
//go:noinline
func runLength(ids []uint32) int {
	for i, id := range ids {
		if id != ids[0] {
			return i
		}
	}
	return len(ids)
}

// smooth removes the steps from the edges that run across an axis. The pixel
// that an edge passes through takes some of the colour on the edge's other side.
func (w *worker) smooth(scene *raster.Pass, axis int) {
	// Colours that agree in these bits show no step.
	const coarse = 0xf0f0f0
	t := &w.tile
	step := 1 + axis*(raster.TileSide-1)
	for y := t.Rect.Min.Y; y < t.Rect.Max.Y-axis; y++ {
		offset := t.Offset(t.Rect.Min.X, y)
		ids := t.IDs[offset:][:t.Rect.Dx()-1+axis]
		for i, next := range t.IDs[offset+step:][:len(ids)] {
			here, there := offset+i, offset+i+step
			if ids[i] == next || (w.shaded[here]^w.shaded[there])&coarse == 0 {
				continue
			}
			at, ok := scene.Boundary(t, t.Rect.Min.X+i, y, axis)
			if !ok {
				continue
			}
			if at > 0.5 {
				here, there, at = there, here, 1-at
			}
			w.smoothed[here] = texture.Mix(w.smoothed[here], w.shaded[there], int(256*(0.5-at)))
		}
	}
}
