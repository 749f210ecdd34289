package render

import (
	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/model"
	"paranode/world/render/internal/raster"
	"paranode/world/render/internal/texture"
)

// An item is one part of one object, ready to shade.
type item struct {
	mesh     *model.Mesh
	material *model.Material
	mips     *texture.Mips // nil: untextured
	tint     rgb
	// color is the material's, in sRGB and tinted.
	color rgb
	// place takes the mesh's points to the world, less the eye, and turn its
	// normals, apart from their length.
	place    mgl64.Mat4
	turn     mgl64.Mat3
	mirrored bool
}

func (r *Renderer) newItem(o *object, part *model.Part) item {
	it := item{mesh: part.Mesh, material: part.Material, tint: rgb{1, 1, 1}, place: o.place.Mul4(part.Transform)}
	if !it.material.Untinted {
		for i, c := range o.Color {
			it.tint[i] = saturate(float64(c))
		}
	}
	for c, tint := range it.tint {
		it.color[c] = toSRGB(it.material.Color[c]) * tint
	}
	// The cofactors are the inverse's transpose times the determinant, and unlike
	// it they exist for a shape that has been scaled flat.
	x, y, z := it.place.Mat3().Cols()
	it.turn = mgl64.Mat3FromCols(y.Cross(z), z.Cross(x), x.Cross(y))
	if it.mirrored = x.Dot(y.Cross(z)) < 0; it.mirrored {
		it.turn = it.turn.Mul(-1)
	}
	t := it.material.Texture
	if hasPicture(t) && len(it.mesh.UVs) > 0 && (o.seen || it.material.AlphaCutoff > 0) {
		it.mips = r.mips(*t)
	}
	return it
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
		mips := &texture.Mips{}
		r.unbuilt = append(r.unbuilt, unbuilt{mips, t})
		return mips
	})
	return mips
}

func (it *item) corners(triangle int) *[3]uint32 { return (*[3]uint32)(it.mesh.Indices[3*triangle:]) }

// mapping lays the texture on a triangle. Untextured, only its W is set.
func (it *item) mapping(triangle int, basis *raster.Basis) texture.Mapping {
	m := texture.Mapping{W: basis.Plane(1, 1, 1)}
	if it.mips != nil {
		v := it.corners(triangle)
		a, b, c := &it.mesh.UVs[v[0]], &it.mesh.UVs[v[1]], &it.mesh.UVs[v[2]]
		m.U = basis.Plane(float64(a[0]), float64(b[0]), float64(c[0]))
		m.V = basis.Plane(float64(a[1]), float64(b[1]), float64(c[1]))
	}
	return m
}

// Mask hides the pixels whose alpha is below the material's cutoff.
func (it *item) Mask(run []uint32, x, y, triangle int, basis *raster.Basis) {
	mapping := it.mapping(triangle, basis)
	sample(it.mips, run, x, y, &mapping)
	alpha := mapping.W
	if colors := it.mesh.Colors; len(colors) > 0 {
		v := it.corners(triangle)
		alpha = basis.Plane(float64(colors[v[0]][3]), float64(colors[v[1]][3]), float64(colors[v[2]][3]))
	}
	scale, cutoff := float64(it.material.Color[3]), 255*float64(it.material.AlphaCutoff)-1e-3
	for i, texel := range run {
		run[i] = 0
		if float64(texel>>24)*scale*alpha.At(x+i, y) >= cutoff*mapping.W.At(x+i, y) {
			run[i] = 1
		}
	}
}

// sample reads a run of texels, which are white where there is no texture.
func sample(mips *texture.Mips, run []uint32, x, y int, mapping *texture.Mapping) {
	if mips != nil {
		mips.Sample(run, x, y, mapping)
		return
	}
	fill(run, 0xffffffff)
}

func fill[T any](s []T, value T) {
	for i := range s {
		s[i] = value
	}
}
