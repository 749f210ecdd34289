package render

import (
	"paranode/world/render/internal/kernel"
	"paranode/world/render/internal/raster"
	"paranode/world/render/internal/texture"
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
	k := &w.shader
	k.Locate(n)
	foggy := k.Foggy.First(n) != kernel.None
	if foggy && k.Air.Cover > 0 && w.r.view.ray[1].At(0, top) > 0 {
		k.Sampler.Into = &k.Clouds
		if k.LayClouds(n); k.Sampler.Pending.First(n) != kernel.None {
			w.sample(n, clouds())
		}
	}
	if solid {
		w.texture(n)
		if w.table.seconds {
			k.Sampler.Into = &k.Seconds
			k.LaySecond(n)
			w.sampleAll(n, 1)
			k.Outcrop(n)
		}
		if k.Lit.First(n) != kernel.None {
			w.light(n, top, bottom)
		}
		k.Compose(n)
	}
	if foggy {
		k.Finish(n)
	}
}

func (w *worker) light(n, top, bottom int) {
	k, shadows := &w.shader, &w.r.shadows
	k.Ambient(n)
	for _, l := range w.lamps {
		if l.area.Min.Y <= bottom && top < l.area.Max.Y {
			k.Lamp = l.Lamp
			k.Shine(n)
		}
	}
	if !shadows.empty {
		w.darken(n, &shadows.near)
	}
	if shadows.far.pass.Batches() > 0 {
		w.darken(n, &shadows.far)
	}
}

func (w *worker) darken(n int, m *shadowMap) {
	k := &w.shader
	k.Shadow = m.Shadow
	k.Aim(n)
	k.Spare(n)
	k.Darken(n)
}

// texture finds each pixel's paint and texel.
func (w *worker) texture(n int) {
	k := &w.shader
	k.Surfaces, k.Sampler.Into = w.table.surfaces, &k.Texels
	k.Interpolate(n)
	w.sampleAll(n, 0)
}

// sampleAll reads the first or the second texture of each pixel's surface.
func (w *worker) sampleAll(n, which int) {
	k := &w.shader
	for i := k.Sampler.Pending.First(n); i != kernel.None; i = k.Sampler.Pending.First(n) {
		w.sample(n, w.table.looks[k.Surface[i]].textures[which])
	}
}

func (w *worker) sample(n int, mips *texture.Mips) {
	s := &w.shader.Sampler
	s.Texture = *mips
	s.Address(n)
	s.Filter(n)
}

// take gives the shader some fragments.
func (w *worker) take(f *raster.Fragments) {
	k := &w.shader
	w.makeRoom()
	k.Sampler.X, k.Sampler.Y = f.X, f.Y
	k.Depth, k.Sheet, k.Pixels = &f.Depth, (*[kernel.Width]int32)(w.sheets[:]), &w.pixels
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
		film := &w.table.looks[k.Surface[i]]
		cutoff := film.cutoff
		if film.solid == 0 {
			cutoff = max(cutoff, shadowCutoff/film.opacity) // what blends is here only for its shadow
		}
		if float32(k.Texels[i]>>24)*k.Alpha[i] >= 255*cutoff-1e-3 {
			t.Put(int(f.Offsets[i]), f.Depth[i], id)
		}
	}
}
