package gallery

import (
	"context"

	"paranode/assets/model"
	"paranode/assets/modelfile"
	"paranode/assets/picture"
	"paranode/assets/sound"
	"paranode/assets/vrml"
	"paranode/world"
)

// decode takes what open gave, and reads the files that it refers to.
func (s *source) decode(ctx context.Context, kind Kind, data []byte) (*content, error) {
	ctx, cancel := context.WithTimeout(ctx, loadTimeout)
	defer cancel()
	open := func(reference string) ([]byte, error) { return s.referred(ctx, reference) }
	return modelfile.Guard(func() (c *content, err error) {
		c = &content{}
		switch kind {
		case Model, Collider:
			return s.decodeModel(kind, data, open)
		case Texture:
			c.texture = &model.Texture{}
			c.texture.Image, err = picture.Decode(data)
			c.notes = picture.Warnings(data)
		case Heights:
			c.heights, err = picture.DecodeHeights(data)
		case Sound:
			c.sound, err = sound.Decode(ctx, data)
		case Font:
			c.font, err = data, checkFont(data)
		case Scene:
			c.scene, err = vrml.DecodeScene(data, open)
		}
		return c, err
	})
}

func (s *source) decodeModel(kind Kind, data []byte, open modelfile.Opener) (*content, error) {
	if s.twin != nil {
		return colliderOf(s.twin.model)
	}
	format, err := modelfile.Identify(s.stored, data)
	if err != nil {
		return nil, err
	}
	if kind == Model {
		m, err := format.Decode(data, open)
		return &content{model: m}, err
	}
	m, err := format.DecodeShape(data, open)
	if err != nil {
		return nil, err
	}
	return colliderOf(m)
}

func colliderOf(m *model.Model) (*content, error) {
	c, err := world.NewCollider(m)
	return &content{collider: c}, err
}
