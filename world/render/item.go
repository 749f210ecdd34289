package render

import (
	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/model"
	"paranode/world/render/internal/kernel"
	"paranode/world/render/internal/raster"
	"paranode/world/render/internal/texture"
)

// shadowCutoff is the opacity from which what is transparent casts a shadow.
const shadowCutoff = 0.5

// An item is one part of one object, or an emitter's particles, ready to shade.
type item struct {
	mesh     *model.Mesh
	material *model.Material
	look
	tint kernel.Vec
	// paint is the material's, in sRGB and tinted.
	paint    kernel.Paint
	emissive kernel.Vec
	flags    int32
	// turn is the rows of what takes the mesh's normals to the world, apart from
	// their length.
	turn  [3]kernel.Vec
	toSun kernel.Vec
	// particles says that the mesh's colours are sRGB, and are all of its paint.
	particles bool
}

// submit adds the parts of an object to the passes that they belong in.
func (r *Renderer) submit(o *object) {
	if o.seen {
		r.stats.Objects++
		r.stats.Triangles += o.Model.Triangles()
	}
	for i := range o.parts {
		part := &o.parts[i]
		place, m := o.place.Mul4(part.Transform), part.Material
		r.items = append(r.items, item{mesh: part.Mesh, material: m})
		it := &r.items[len(r.items)-1]
		r.dress(it, o)
		d := raster.Draw{Mesh: it.mesh, Mirrored: it.orient(&place), DoubleSided: m.DoubleSided, Tag: len(r.items) - 1}
		if o.seen {
			pass := &r.scene
			if d.Matrix, d.Sifted = r.view.matrix.Mul4(place), m.AlphaCutoff > 0; m.Blend || o.opacity < 1 {
				pass, d.Sifted = &r.glass, true
			}
			pass.Add(d)
		}
		if o.casts && (!m.Blend || m.Color[3]*o.opacity > shadowCutoff) {
			d.Matrix, d.Sifted = r.shadows.near.matrix.Mul4(place), m.AlphaCutoff > 0 || m.Blend
			// A roof of one face stops the sun from either side.
			d.DoubleSided = d.Sifted || !r.closed(o.Model.Parts[i].Mesh)
			r.shadows.near.pass.Add(d)
		}
	}
}

// dress works out how the item's material looks on an object.
func (r *Renderer) dress(it *item, o *object) {
	m := it.material
	tint := rgb{1, 1, 1}
	if !m.Untinted {
		tint = saturated(o.Color)
	}
	it.tint, it.toSun = narrow(tint), narrow(r.sky.cast)
	it.paint = kernel.Paint{Color: narrow(product(encoded(m.Color[0], m.Color[1], m.Color[2]), tint)), Alpha: m.Color[3]}
	it.film = film{cutoff: m.AlphaCutoff, opacity: o.opacity}
	if !m.Blend {
		it.solid = o.number
	}
	if m.Unlit {
		it.flags |= kernel.Unlit
	}
	mapped := len(it.mesh.UVs) > 0
	if hasPicture(m.Texture) && mapped && (o.seen || m.AlphaCutoff > 0 || m.Blend) {
		it.textures[0] = r.mips(*m.Texture)
	}
	if m.Emissive != [3]float32{} && o.seen {
		it.flags, it.emissive = it.flags|kernel.Emits, narrow(encoded(m.Emissive[0], m.Emissive[1], m.Emissive[2]))
		if hasPicture(m.EmissiveTexture) && mapped {
			it.textures[1] = r.mips(*m.EmissiveTexture)
		}
	}
}

// orient sets turn, and reports whether place mirrors the mesh.
func (it *item) orient(place *mgl64.Mat4) (mirrored bool) {
	// The cofactors are the inverse's transpose times the determinant, and unlike
	// it they exist for a shape that has been scaled flat.
	x, y, z := place.Mat3().Cols()
	cofactors := [3]mgl64.Vec3{y.Cross(z), z.Cross(x), x.Cross(y)}
	scale := 1 / (cofactors[0].Len() + cofactors[1].Len() + cofactors[2].Len())
	if mirrored = x.Dot(cofactors[0]) < 0; mirrored {
		scale = -scale
	}
	for row := range it.turn {
		it.turn[row] = narrow(mgl64.Vec3{cofactors[0][row], cofactors[1][row], cofactors[2][row]}.Mul(scale))
	}
	return mirrored
}

func hasPicture(t *model.Texture) bool { return t != nil && t.Image != nil && !t.Image.Rect.Empty() }

// unbuilt is mip maps that this frame is the first to need.
type unbuilt struct {
	mips   *texture.Mips
	source model.Texture
}

// mips returns nil when the frame has had too many. New ones are left for Draw
// to build on every core.
func (r *Renderer) mips(t model.Texture) *texture.Mips {
	cost := textureOverhead + (t.Image.Rect.Dx()+textureMargin)*(t.Image.Rect.Dy()+textureMargin)
	mips, _ := r.textures.Get(t, cost, maxTexels, func() *texture.Mips {
		r.named = max(r.named+1, patternNames)
		mips := &texture.Mips{Name: r.named}
		r.unbuilt = append(r.unbuilt, unbuilt{mips, t})
		return mips
	})
	return mips
}
