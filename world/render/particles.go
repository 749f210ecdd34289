package render

import (
	"cmp"
	"slices"

	"paranode/assets/model"
	"paranode/world/render/internal/cache"
	"paranode/world/render/internal/kernel"
	"paranode/world/render/internal/raster"
)

// particles turns each emitter's into a mesh of squares that face the eye.
type particles struct {
	emitters []emitter
	trails   cache.Cache[rank, *trail]
	alive    []particle
	// all has room for every square, and meshes are the emitters' shares of it.
	all    model.Mesh
	meshes [maxEmitters]model.Mesh
	// count is the squares so far, and room the pixels that more may cover.
	count int
	room  float64
}

func (p *particles) keepNearest() {
	slices.SortFunc(p.emitters, func(a, b emitter) int { return cmp.Or(cmp.Compare(a.distance, b.distance), a.rank.compare(b.rank)) })
	p.emitters = slices.Delete(p.emitters, min(len(p.emitters), maxEmitters), len(p.emitters))
}

func (r *Renderer) submitParticles() {
	p := &r.particles
	if len(p.emitters) > 0 && p.all.Indices == nil {
		p.all.Positions, p.all.Colors = make([][3]float32, 4*maxParticles), make([][4]float32, 4*maxParticles)
		for i := uint32(0); i < 4*maxEmitted; i += 4 {
			p.all.UVs = append(p.all.UVs, [2]float32{0, 1}, [2]float32{1, 1}, [2]float32{1, 0}, [2]float32{0, 0})
			p.all.Indices = append(p.all.Indices, i, i+1, i+2, i, i+2, i+3)
		}
	}
	p.keepNearest()
	p.count, p.room = 0, float64(particleLayers*r.view.size.X*r.view.size.Y)
	room := maxParticles
	for i := range p.emitters {
		e := &p.emitters[i]
		p.alive = e.emit(p.alive[:0], min(room, maxEmitted))
		room -= len(p.alive)
		if r.shape(&p.meshes[i], e); len(p.meshes[i].Indices) == 0 {
			continue
		}
		picture := e.Texture
		if !hasPicture(picture) {
			picture = dot()
		}
		it := item{mesh: &p.meshes[i], flags: kernel.Unlit, particles: true}
		it.textures[0], it.opacity, it.glows = r.mips(*picture), 1, e.Glow
		if e.Glow {
			it.flags |= kernel.Glows
		}
		r.items = append(r.items, it)
		r.glass.Add(raster.Draw{Mesh: it.mesh, Matrix: r.view.matrix, DoubleSided: true, Sifted: true, Tag: len(r.items) - 1})
		r.stats.Triangles += len(it.mesh.Indices) / 3
	}
	clear(p.emitters)
	p.emitters = p.emitters[:0]
}

// shape makes a mesh of the particles that are alive and in view, from front to back.
func (r *Renderer) shape(mesh *model.Mesh, e *emitter) {
	p, v, kept := &r.particles, &r.view, 0
	for _, one := range p.alive {
		one.ahead = one.at.Dot(v.forward)
		// One that is about to fill the view fades, rather than blind and then vanish.
		one.color[3] *= float32(saturate(2*one.ahead/one.size - 1))
		if !(one.size > 0 && one.color[3] > 0 && v.frustum.Sees(around(one.at, one.size))) {
			continue
		}
		side := one.size * v.focal / one.ahead
		if pixels := min(side, float64(v.size.X)) * min(side, float64(v.size.Y)); pixels <= p.room {
			p.alive[kept], p.room = one, p.room-pixels
			kept++
		}
	}
	slices.SortFunc(p.alive[:kept], func(a, b particle) int { return cmp.Compare(a.ahead, b.ahead) })
	*mesh = model.Mesh{
		Positions: p.all.Positions[4*p.count:][:4*kept], Colors: p.all.Colors[4*p.count:][:4*kept],
		UVs: p.all.UVs[:4*kept], Indices: p.all.Indices[:6*kept],
	}
	p.count += kept
	for i, one := range p.alive[:kept] {
		for c := 0; c < 3 && !e.Glow; c++ {
			one.color[c] *= float32(r.sky.daylight[c])
		}
		for j, uv := range mesh.UVs[:4] {
			corner := narrow(one.at.Add(v.right.Mul(one.size * float64(uv[0]-0.5))).Add(v.down.Mul(one.size * float64(uv[1]-0.5))))
			mesh.Positions[4*i+j], mesh.Colors[4*i+j] = [3]float32{corner.X, corner.Y, corner.Z}, one.color
		}
	}
}
