package gltf

import (
	"errors"
	"fmt"
	"image"

	"paranode/assets/model"
	"paranode/assets/picture"
)

const (
	filterNearest = 9728
	// blendCutoff stands in for blending: what is all but clear is cut out.
	blendCutoff = 0.1
)

var (
	white = [4]float32{1, 1, 1, 1}
	wraps = map[integer]model.Wrap{33071: model.Clamp, 33648: model.Mirror}
)

// surface is a material and how it wants its texture coordinates.
type surface struct {
	model.Material
	uvSet       integer
	uvTransform *textureTransform
}

func (d *decoder) surface(index *integer) (*surface, error) {
	if index == nil {
		return &surface{Material: model.Material{Color: white}}, nil
	}
	if s, ok := d.materials[*index]; ok {
		return s, nil
	}
	m, err := at(d.doc.Materials, *index, "material")
	if err != nil {
		return nil, err
	}
	s := &surface{Material: model.Material{
		Color:       valueOr(m.PBRMetallicRoughness.BaseColorFactor, white),
		DoubleSided: m.DoubleSided,
		Unlit:       m.Extensions.Unlit != nil,
	}}
	switch m.AlphaMode {
	case "MASK":
		s.AlphaCutoff = valueOr(m.AlphaCutoff, 0.5)
	case "BLEND":
		s.AlphaCutoff = blendCutoff
		d.warn("alpha blending is not supported: translucent surfaces are drawn solid")
	}
	if m.NormalTexture != nil || m.OcclusionTexture != nil || m.PBRMetallicRoughness.MetallicRoughnessTexture != nil {
		d.warn("normal, occlusion and metallic-roughness textures are not supported")
	}
	if m.EmissiveTexture != nil || m.EmissiveFactor != [3]float32{} {
		d.warn("emissive materials are not supported")
	}
	if use := m.PBRMetallicRoughness.BaseColorTexture; use != nil {
		s.uvSet, s.uvTransform = use.TexCoord, use.Extensions.Transform
		if s.uvTransform != nil {
			s.uvSet = valueOr(s.uvTransform.TexCoord, s.uvSet)
		}
		if s.Texture, err = d.texture(use.Index); err != nil {
			d.warn("texture %d is left out: %v", use.Index, err)
		}
	}
	d.materials[*index] = s
	return s, nil
}

// texture returns nil and no error for an image that has already failed.
func (d *decoder) texture(index integer) (*model.Texture, error) {
	t, err := at(d.doc.Textures, index, "texture")
	if err != nil {
		return nil, err
	}
	if t.Source == nil {
		return nil, errors.New("it has no PNG or JPEG image")
	}
	img, tried := d.images[*t.Source]
	if !tried {
		img, err = d.image(*t.Source)
		d.images[*t.Source] = img
	}
	if img == nil {
		return nil, err
	}
	texture := &model.Texture{Image: img}
	if t.Sampler != nil {
		s, err := at(d.doc.Samplers, *t.Sampler, "sampler")
		if err != nil {
			return nil, err
		}
		texture.WrapU, texture.WrapV, texture.Nearest = wraps[s.WrapS], wraps[s.WrapT], s.MagFilter == filterNearest
	}
	return texture, nil
}

func (d *decoder) image(index integer) (*image.NRGBA, error) {
	source, err := at(d.doc.Images, index, "image")
	if err != nil {
		return nil, err
	}
	var file contents
	if source.BufferView != nil {
		file.data, _, file.err = d.view(*source.BufferView)
	} else {
		file = d.fetch(source.URI)
	}
	if file.err != nil {
		return nil, fmt.Errorf("image %d: %w", index, file.err)
	}
	img, err := d.decodePicture(file.data)
	if err != nil {
		return nil, fmt.Errorf("image %d %.60q: %w", index, source.URI, err)
	}
	return img, nil
}

func (d *decoder) decodePicture(data []byte) (*image.NRGBA, error) {
	// Images may share bytes, so the file's size does not bound this work.
	if err := d.imageBytes.spend(len(data)); err != nil {
		return nil, err
	}
	size, err := picture.Size(data)
	if err != nil {
		return nil, err
	}
	if err := d.pixels.spend(size.X * size.Y); err != nil {
		return nil, err
	}
	return picture.Decode(data)
}
