package render

import (
	"paranode/world/render/internal/kernel"
	"paranode/world/render/internal/raster"
	"paranode/world/render/internal/texture"
)

// table holds the surfaces that a tile has met in one pass. A triangle is set up
// when a pixel of it is first met, so those that are hidden never are.
type table struct {
	pass     *raster.Pass
	surfaces []kernel.Surface
	looks    []look
	// seconds says that some surface has a second map.
	seconds bool
}

// A look is what is known of a surface apart from its numbers.
type look struct {
	film
	// textures are its own and its second.
	textures [2]*texture.Mips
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
	if len(t.surfaces) > 0 {
		clear(w.shader.Known[:])
	}
	t.pass, t.surfaces, t.looks, t.seconds = pass, t.surfaces[:0], t.looks[:0], false
}

// makeRoom makes sure that a row's surfaces will fit.
func (w *worker) makeRoom() {
	if len(w.table.surfaces)+kernel.Width > kernel.MaxSurfaces {
		w.open(w.table.pass)
	}
}

// surface gives the index of the triangle, or for ID 0 the plane, that is at a pixel.
func (w *worker) surface(id uint32, x, y int) int32 {
	if index := w.shader.Known.Find(id); index != kernel.None {
		return index
	}
	w.shader.Known.Add(id, len(w.table.surfaces))
	w.addSurface(id, x, y)
	return int32(len(w.table.surfaces) - 1)
}

// A mapping gives the texture coordinates (U/W, V/W) at each pixel.
type mapping struct{ U, V, W raster.Plane }

// lay sets a map, and gives the name of its texture, which may be nil.
func lay(m *kernel.Map, mips *texture.Mips, u, v raster.Slopes) int32 {
	if mips == nil {
		*m = kernel.Map{}
		return kernel.None
	}
	// Whole repeats are taken off while there are still the bits for it.
	if mips.Mode&kernel.ClampU == 0 {
		u.Value -= float64(int64(u.Value) &^ 1)
	}
	if mips.Mode&kernel.ClampV == 0 {
		v.Value -= float64(int64(v.Value) &^ 1)
	}
	width, height := float32(mips.Width), float32(mips.Height)
	m.U, m.UX, m.UY = float32(u.Value)*width, u.Across*width, u.Down*width
	m.V, m.VX, m.VY = float32(v.Value)*height, v.Across*height, v.Down*height
	return mips.Name
}

func (p *mapping) lay(m *kernel.Map, mips *texture.Mips, at *raster.Anchor) int32 {
	return lay(m, mips, at.Measure(p.U), at.Measure(p.V))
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
