package raster

import "paranode/world/render/internal/kernel"

// A Sifter decides what becomes of pixels that are not simply opaque.
type Sifter interface {
	Sift(t *Tile, f *Fragments)
}

// Fragments are pixels of triangles that were in front when they were found. They
// are gathered from any number of triangles, so that small ones fill the lanes too.
type Fragments struct {
	Count       int
	X, Y, Depth [kernel.Width]float32
	IDs         [kernel.Width]uint32
	// Offsets are in the tile.
	Offsets [kernel.Width]int32
}

func (t *Tile) queue(x, y, width int, depth, step float32, id uint32) {
	f, offset := &t.fragments, t.Offset(x, y)
	for i, old := range t.Depth[offset:][:width] {
		d, n := depth+float32(step*float32(i)), f.Count
		if !(d > old*t.ties[0]) {
			continue
		}
		f.X[n], f.Y[n], f.Depth[n], f.IDs[n], f.Offsets[n] = float32(x+i), float32(y), d, id, int32(offset+i)
		if f.Count++; f.Count == len(f.IDs) {
			t.sift()
		}
	}
}

func (t *Tile) sift() {
	if t.fragments.Count > 0 {
		t.Sifter.Sift(t, &t.fragments)
		t.fragments.Count = 0
	}
}

// Put draws a pixel of a triangle, if it is in front.
func (t *Tile) Put(offset int, depth float32, id uint32) {
	factor := t.ties[1]
	if id > t.IDs[offset] {
		factor = t.ties[0]
	}
	if depth > t.Depth[offset]*factor {
		t.Depth[offset], t.IDs[offset] = depth, id
	}
}
