package render

import (
	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/model"
	"paranode/world/render/internal/raster"
	"paranode/world/render/internal/terrain"
	"paranode/world/render/internal/texture"
)

// A patch is a piece of terrain that the camera sees, or whose shadow it may.
type patch struct {
	terrain.Patch
	field *field
	// corner is the tile's, less the eye.
	corner      mgl64.Vec3
	seen, casts bool
	// Its skirts drop by two to the power of dropBits, in metres.
	dropBits int
	cut      terrain.Cut
	mesh     *groundMesh
	mips     *texture.Mips // of the tile's texture, if it has one
}

type meshKey struct {
	terrain.Patch
	dropBits int
	cut      terrain.Cut
}

// submitTerrain adds the ground to the passes. It comes before the objects, so
// that what lies on it shows.
func (r *Renderer) submitTerrain() {
	r.choosePatches()
	if len(r.patches) > 0 {
		// Made as the terrain arrives, or the first cliff would stall a frame.
		Warm()
	}
	for i := range r.patches {
		p := &r.patches[i]
		// The patches of a frame are at most half the limit, so none is refused.
		p.mesh, _ = r.meshes.Get(meshKey{p.Patch, p.dropBits, p.cut}, p.Triangles(), maxKeptTriangles, func() *groundMesh {
			r.unmeshed = append(r.unmeshed, i)
			return &groundMesh{}
		})
	}
	r.crew.run(len(r.unmeshed), func(w *worker, i int) { w.r.patches[w.r.unmeshed[i]].build() })
	r.unmeshed = r.unmeshed[:0]
	for i := range r.patches {
		p := &r.patches[i]
		place := mgl64.Scale3D(p.spacing(), 1, p.spacing())
		place.SetCol(3, p.corner.Vec4(1))
		if p.seen {
			r.stats.Triangles += p.Triangles()
			p.mips = r.tileMips(p)
			d := raster.Draw{Mesh: &p.mesh.Mesh.Mesh, Matrix: r.view.matrix.Mul4(place), Tag: ^i}
			d.Matrix.SetRow(2, mgl64.Vec4{3: 1 - groundBias})
			r.scene.Add(d)
		}
		if p.casts {
			low, high := p.box(min(p.Tile.Low, p.Floor), max(p.Tile.High, p.Floor))
			r.shadows.addTerrain(&p.mesh.Caster, place, low, high)
		}
	}
}

func (r *Renderer) tileMips(p *patch) *texture.Mips {
	if !p.textured() {
		return nil
	}
	t := *p.Tile.Texture
	for _, wrap := range [...]*model.Wrap{&t.WrapU, &t.WrapV} {
		if *wrap == model.Clamp && p.Tile.Repeat > 1 {
			*wrap = model.Repeat
		}
	}
	return r.mips(t)
}

func (p *patch) textured() bool { return hasPicture(p.Tile.Texture) }

func (p *patch) colored() bool { return len(p.Tile.Colors) == len(p.Tile.Heights) }
