package gltf

import (
	"encoding/json"

	"paranode/assets/model"
)

var white = [4]float32{1, 1, 1, 1}

// surface is a material and how it wants its texture coordinates.
type surface struct {
	model.Material
	uvs mapping
}

// materialExtras is what we read of a material's custom properties.
type materialExtras struct{ untinted bool }

// UnmarshalJSON never fails, since extras may hold anything.
func (e *materialExtras) UnmarshalJSON(text []byte) error {
	var given struct{ Tint *bool }
	e.untinted = json.Unmarshal(text, &given) == nil && !valueOr(given.Tint, true)
	return nil
}

func (d *decoder) surface(index *integer) (*surface, error) {
	s := &surface{model.Material{Color: white}, mapping{uvTransform: unmoved}}
	if index == nil || d.shapeOnly {
		return s, nil
	}
	if known, ok := d.materials[*index]; ok {
		return known, nil
	}
	m, err := at(d.doc.Materials, *index, "material")
	if err != nil {
		return nil, err
	}
	s.DoubleSided, s.Unlit, s.Blend = m.DoubleSided, m.Extensions.Unlit != nil, m.AlphaMode == "BLEND"
	s.Untinted = m.Extras.untinted
	if m.AlphaMode == "MASK" {
		s.AlphaCutoff = valueOr(m.AlphaCutoff, 0.5)
	}
	d.paint(s, m)
	if !s.Unlit {
		d.glow(s, m)
	}
	d.materials[*index] = s
	return s, nil
}

func (d *decoder) paint(s *surface, m *material) {
	pbr := &m.PBRMetallicRoughness
	color, use, shine := pbr.BaseColorFactor, pbr.BaseColorTexture, pbr.MetallicRoughnessTexture
	if glossy := m.Extensions.Glossy; glossy != nil {
		color, use, shine = glossy.DiffuseFactor, glossy.DiffuseTexture, glossy.SpecularGlossinessTexture
	}
	for i, c := range valueOr(color, white) {
		s.Color[i] = clamp(c, 1)
	}
	if use != nil {
		texture, err := d.texture(use.Index)
		if err != nil {
			d.warn("a placeholder is shown: %v", err)
			texture = placeholder()
		}
		s.Texture, s.uvs = texture, use.mapping()
	}
	if m.NormalTexture != nil || m.OcclusionTexture != nil || shine != nil {
		d.warn("normal, occlusion, metallic-roughness and specular textures are not supported")
	}
}

func (d *decoder) glow(s *surface, m *material) {
	use := m.EmissiveTexture
	if use != nil && s.Texture != nil && use.mapping() != s.uvs {
		d.warn("an emissive texture is left out: its coordinates are not those of the base colour")
		return
	}
	for i, c := range m.EmissiveFactor {
		s.Emissive[i] = clamp(c*valueOr(m.Extensions.Emissive.EmissiveStrength, 1), maxEmissive)
	}
	if use == nil || s.Emissive == [3]float32{} {
		return
	}
	texture, err := d.texture(use.Index)
	if err != nil {
		// Without its map the whole surface would glow.
		d.warn("an emissive texture is left out: %v", err)
		s.Emissive = [3]float32{}
		return
	}
	s.EmissiveTexture, s.uvs = texture, use.mapping()
}

func clamp[T float32 | float64](v, most T) T { return min(max(v, 0), most) }
