package render

import (
	"math"

	"paranode/world/render/internal/kernel"
	"paranode/world/render/internal/raster"
	"paranode/world/render/internal/texture"
)

// table holds the surfaces that a tile has met in one pass. A triangle is set up
// when a pixel of it is first met, so those that are hidden never are.
type table struct {
	pass     *raster.Pass
	surfaces []kernel.Surface
	films    []film
	maps     []kernel.Map
	// seconds says that some surface has a second map.
	seconds bool
	// known is by the low bits of an ID. Each surface has the next serial number,
	// so that moving first on forgets them all.
	known [4 * maxSurfaces]struct {
		id     uint32
		serial int64
	}
	first int64
}

// A film is how a surface lets what is behind it show.
type film struct {
	cutoff, opacity float32
	// solid, unless zero, is the number of an object that would be opaque but for
	// its own opacity. Only its nearest layer shows, as if it had been drawn whole.
	solid int32
	glows bool
}

// open empties the table for a pass.
func (w *worker) open(pass *raster.Pass) {
	t := &w.table
	t.first += int64(len(t.surfaces)) + 1
	t.pass, t.surfaces, t.films, t.maps, t.seconds = pass, t.surfaces[:0], t.films[:0], t.maps[:0], false
	// The clouds are always the first map. No row of the tile is higher than its top.
	b, corner := &w.r.background, w.tile.Rect.Min
	at := newAnchor(b.clouds.W, corner.X, corner.Y)
	t.addMap(clouds(), &b.clouds, &at)
}

// makeRoom makes sure that a row's surfaces will fit.
func (w *worker) makeRoom() {
	if len(w.table.surfaces)+kernel.Width > maxSurfaces {
		w.open(w.table.pass)
	}
}

// surface gives the index of the triangle, or for ID 0 the plane, that is at a pixel.
func (w *worker) surface(id uint32, x, y int) int32 {
	t := &w.table
	known := &t.known[id%uint32(len(t.known))]
	if known.id != id || known.serial < t.first {
		known.id, known.serial = id, t.first+int64(len(t.surfaces))
		w.addSurface(id, x, y)
	}
	return int32(known.serial - t.first)
}

// A mapping gives the texture coordinates (U/W, V/W) at each pixel.
type mapping struct{ U, V, W raster.Plane }

// addMap gives the index of a new map, or None for no texture.
func (t *table) addMap(mips *texture.Mips, laid *mapping, at *anchor) int32 {
	if mips == nil {
		return kernel.None
	}
	m := extend(&t.maps)
	m.Frame, m.Texture = at.frame, *mips
	var u, v float64
	u, m.UX, m.UY = at.measure(&laid.U)
	v, m.VX, m.VY = at.measure(&laid.V)
	// Whole repeats are taken off while there are still the bits for it.
	if mips.Mode&kernel.ClampU == 0 {
		u -= 2 * math.Floor(u/2)
	}
	if mips.Mode&kernel.ClampV == 0 {
		v -= 2 * math.Floor(v/2)
	}
	m.U, m.V = float32(u), float32(v)
	return int32(len(t.maps) - 1)
}

// extend adds an element that may hold anything, which spares clearing a large one.
func extend[T any](s *[]T) *T {
	if len(*s) == cap(*s) {
		*s = append(*s, *new(T))
	} else {
		*s = (*s)[:len(*s)+1]
	}
	return &(*s)[len(*s)-1]
}

// An anchor is the pixel that a surface is measured from.
type anchor struct {
	x, y  int
	w     raster.Plane
	scale float64
	frame kernel.Frame
}

func newAnchor(inverseW raster.Plane, x, y int) anchor {
	scale := 1 / inverseW.At(x, y)
	return anchor{x, y, inverseW, scale, kernel.Frame{X: float32(x), Y: float32(y), WX: float32(inverseW.DX * scale), WY: float32(inverseW.DY * scale)}}
}

// measure gives the value and the slopes of a plane that is divided by W.
func (a *anchor) measure(p *raster.Plane) (value float64, across, down float32) {
	value = p.At(a.x, a.y) * a.scale
	return value, float32((p.DX - value*a.w.DX) * a.scale), float32((p.DY - value*a.w.DY) * a.scale)
}
