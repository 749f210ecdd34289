package render

import (
	"encoding/binary"
	"image"
	"unsafe"

	"golang.org/x/sys/cpu"

	"paranode/world/render/internal/kernel"
	"paranode/world/render/internal/raster"
)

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
	if r.scene.Touches(t.Rect) {
		w.smooth()
	}
	if r.glass.Touches(area) {
		w.glaze()
	}
	for y := area.Min.Y; y < area.Max.Y; y++ {
		putPixels(r.target.Pix[y*r.target.Stride+4*area.Min.X:], w.colors[t.Offset(area.Min.X, y):][:area.Dx()])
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
	// If any row of the tile is above the horizon, its top is.
	var at raster.Anchor
	sky := &w.r.background.clouds
	at.Set(sky.W, float64(t.Rect.Min.X)+0.5, float64(t.Rect.Min.Y)+0.5)
	k.Air.Clouds, k.Air.CloudFrame, k.Air.Opaque = sky.lay(&k.Air.CloudMap, clouds(), &at), at.Frame, 0xff000000
	w.chooseLamps()
	for i := range width {
		k.Sampler.X[i] = float32(t.Rect.Min.X + i)
	}
	for y := t.Rect.Min.Y; y < t.Rect.Max.Y; y++ {
		offset := t.Offset(t.Rect.Min.X, y)
		k.Row, k.Depth = float32(y), (*[kernel.Width]float32)(t.Depth[offset:])
		k.Sheet, k.Pixels = (*[kernel.Width]int32)(w.sheets[offset:]), (*[kernel.Width]uint32)(w.colors[offset:])
		k.Start(width)
		w.shade(width, y, y, w.findSurfaces(y))
	}
}

// findSurfaces gives the shader those of a row, and reports whether it has any.
func (w *worker) findSurfaces(y int) (solid bool) {
	t, k, left, width := &w.tile, &w.shader, w.tile.Rect.Min.X, w.tile.Rect.Dx()
	w.makeRoom()
	k.IDs = (*[kernel.Width]uint32)(t.IDs[t.Offset(left, y):])
	k.Recognise(width)
	for i := range k.Unknown.All(width) {
		k.Surface[i] = w.surface(k.IDs[i], left+i, y)
	}
	return k.Solid.First(width) != kernel.None
}
