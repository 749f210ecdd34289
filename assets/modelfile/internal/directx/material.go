package directx

import (
	"slices"

	"paranode/assets/internal/intake"
	"paranode/assets/model"
)

var white = [4]float32{1, 1, 1, 1}

func plain() *model.Material { return &model.Material{Color: white} }

// readMaterials gives a mesh's materials, and sets which each face has.
func (d *decoder) readMaterials(mesh *object, owners []int) (materials []*model.Material) {
	list := mesh.child("meshmateriallist")
	if list == nil {
		return []*model.Material{d.material(mesh.child("material"))}
	}
	for _, child := range list.children {
		switch o := d.resolve(child, "material"); {
		case o == nil:
			d.Warn("the file has no material %.80q", child.name)
			materials = append(materials, &model.Material{Color: intake.Grey})
		case o.kind == "material":
			materials = append(materials, d.material(o))
		default:
			d.unsupported(o)
		}
	}
	if len(materials) == 0 {
		return []*model.Material{plain()}
	}
	v := list.values()
	v.raw() // the number of materials, which the children tell better
	listed, owner := v.count(1, "faces"), 0
	for face := range owners {
		// The last of a short list goes for the remaining faces.
		if face < listed {
			owner = v.index(len(materials), "material")
		}
		owners[face] = owner
	}
	d.accept(list, v)
	return materials
}

func (d *decoder) material(o *object) *model.Material {
	if o == nil {
		return plain()
	}
	m, known := d.materials[o]
	if known {
		return m
	}
	v := o.values()
	m = &model.Material{Color: v.color()}
	if !d.accept(o, v) {
		m.Color = intake.Grey
	}
	m.Blend = m.Color[3] < 1
	// Next are the power and colour of highlights, which no surface has.
	if glow := v.rest[min(len(v.rest), 4):]; len(glow) >= 3 {
		color := intake.Color(glow[0], glow[1], glow[2], 1)
		m.Emissive = [3]float32(color[:3])
	}
	for _, child := range o.children {
		switch texture := d.resolve(child, "texturefilename"); {
		case texture == nil:
			d.Warn("the file has no texture %.80q", child.name)
		case texture.kind != "texturefilename":
			d.unsupported(texture)
		case texture.text == "":
		case m.Texture != nil:
			d.Warn("a second texture in a material is not supported")
		default:
			d.files.Picture(texture.text).Cover(m, model.Repeat)
			// Direct3D adds the glow to the light, and then multiplies by the texture.
			if m.Emissive != [3]float32{} {
				m.EmissiveTexture = m.Texture
			}
		}
	}
	d.materials[o] = m
	return m
}

// withVertexAlpha gives a material that blends, if the mesh's colours need one.
func withVertexAlpha(m *model.Material, mesh *model.Mesh) *model.Material {
	if m.Blend || !slices.ContainsFunc(mesh.Colors, func(c [4]float32) bool { return c[3] < 1 }) {
		return m
	}
	blended := *m
	blended.Blend, blended.AlphaCutoff = true, 0
	return &blended
}
