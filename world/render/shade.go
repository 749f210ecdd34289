package render

import (
	"paranode/world/render/internal/kernel"
	"paranode/world/render/internal/raster"
)

// fill rasterises a pass into the worker's tile.
func (w *worker) fill(pass *raster.Pass, sifter raster.Sifter) {
	w.open(pass)
	w.tile.Sifter = sifter
	pass.Fill(&w.tile)
}

// shade colours the first n pixels that the shader has been given, which are in
// the rows from top to bottom. Solid says that some are not the sky.
func (w *worker) shade(n, top, bottom int, solid bool) {
	k, shadows := &w.shader, &w.r.shadows
	k.Locate(n)
	if k.Cloudy.Any(n) {
		w.sample(n, &k.CloudMap, &k.Clouds)
	}
	if solid {
		w.texture(n)
		if w.table.seconds {
			w.sample(n, &k.Second, &k.Seconds)
			k.Outcrop(n)
		}
		k.Ambient(n)
		for _, l := range w.lamps {
			if l.area.Min.Y <= bottom && top < l.area.Max.Y {
				k.Lamp = l.Lamp
				k.Shine(n)
			}
		}
		if !shadows.empty {
			k.Shadow = shadows.near.Shadow
			k.Darken(n)
		}
		if shadows.far.pass.Batches() > 0 {
			k.Shadow = shadows.far.Shadow
			k.Darken(n)
		}
		k.Compose(n)
	}
	k.Finish(n)
}

// texture finds each pixel's paint and texel.
func (w *worker) texture(n int) {
	k := &w.shader
	k.Surfaces = w.table.surfaces
	k.Interpolate(n)
	w.sample(n, &k.Map, &k.Texels)
}

func (w *worker) sample(n int, using *[kernel.Width]int32, into *[kernel.Width]uint32) {
	s := &w.shader.Sampler
	s.Maps, s.Using, s.Into = w.table.maps, using, into
	s.Measure(n)
	s.Address(n)
	s.Filter(n)
}

// take gives the shader some fragments.
func (w *worker) take(f *raster.Fragments) {
	k := &w.shader
	w.makeRoom()
	k.Sampler.X, k.Sampler.Y, k.Depth = f.X, f.Y, f.Depth
	for i, id := range f.IDs[:f.Count] {
		if i > 0 && id == f.IDs[i-1] {
			k.Surface[i] = k.Surface[i-1]
		} else {
			k.Surface[i] = w.surface(id, int(f.X[i]), int(f.Y[i]))
		}
	}
}

// A cutter draws the pixels whose alpha is enough.
type cutter worker

// Sift implements raster.Sifter.
func (c *cutter) Sift(t *raster.Tile, f *raster.Fragments) {
	w, k := (*worker)(c), &c.shader
	w.take(f)
	w.texture(f.Count)
	for i, id := range f.IDs[:f.Count] {
		film := &w.table.films[k.Surface[i]]
		cutoff := film.cutoff
		if film.solid == 0 {
			cutoff = max(cutoff, shadowCutoff/film.opacity) // what blends is here only for its shadow
		}
		if float32(k.Texels[i]>>24)*k.Alpha[i] >= 255*cutoff-1e-3 {
			t.Put(int(f.Offsets[i]), f.Depth[i], id)
		}
	}
}
