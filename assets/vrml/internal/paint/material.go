package paint

import (
	"paranode/assets/model"
	"paranode/assets/vrml/internal/graph"
)

// smallSide is the size up to which a PixelTexture is a pattern, to be kept sharp.
const smallSide = 16

// Material follows VRML97's lighting model as far as model.Material goes.
func (p Pictures) Material(shape *graph.Node) *model.Material {
	appearance, geometry := shape.Child("appearance"), shape.Child("geometry")
	given, colors := appearance.Child("material"), geometry.Child("color")
	white := [4]float32{1, 1, 1, 1}
	m := &model.Material{Color: white, DoubleSided: !geometry.Bool("solid")}
	switch emissive := Linear(given.Numbers("emissiveColor")); {
	case given.Is("Material"):
		m.Color, m.Emissive = Linear(given.Numbers("diffuseColor")), [3]float32(emissive[:3])
	case given.Is("UnlitMaterial"):
		m.Color, m.Unlit = emissive, true
	default:
		// The standard leaves a bare shape unlit too, but a white blot shows no form.
		m.Unlit = colors != nil || appearance.Child("texture") != nil
	}
	if colors != nil {
		m.Color, m.Blend = white, colors.Is("ColorRGBA")
	}
	if node := appearance.Child("texture"); node != nil && p[node.ID] != nil {
		p[node.ID].cover(m, node)
	}
	if m.Color[3] = 1 - unit(given.Number("transparency")); m.Color[3] < 1 {
		m.Blend, m.AlphaCutoff = true, 0
	}
	return m
}

func (p *Picture) cover(m *model.Material, node *graph.Node) {
	wrap := func(field string) model.Wrap {
		if node.Bool(field) {
			return model.Repeat
		}
		return model.Clamp
	}
	size := p.Image.Rect.Size()
	m.Texture = &model.Texture{
		Image: p.Image, WrapU: wrap("repeatS"), WrapV: wrap("repeatT"),
		Nearest: (node.Is("PixelTexture") || p.Embedded) && max(size.X, size.Y) <= smallSide || p.Image == placeholder(),
	}
	if p.coloured {
		m.Color = [4]float32{1, 1, 1, 1}
	}
	if m.Blend = m.Blend || p.hazy; p.holed && !m.Blend {
		m.AlphaCutoff = 0.5
	}
}
