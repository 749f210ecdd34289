package gltf

import (
	"cmp"
	"errors"
	"fmt"
	"image"

	"paranode/assets/model"
)

const filterNearest = 9728

var wraps = map[integer]model.Wrap{33071: model.Clamp, 33648: model.Mirror}

func placeholder() *model.Texture { return model.Placeholder().Parts[0].Material.Texture }

func (d *decoder) texture(index integer) (*model.Texture, error) {
	t, err := d.readTexture(index)
	if err != nil {
		return nil, err
	}
	// A renderer prepares each texture that it meets, so like ones are one.
	if d.textures[t] == nil {
		d.textures[t] = &t
	}
	return d.textures[t], nil
}

func (d *decoder) readTexture(index integer) (texture model.Texture, err error) {
	t, err := at(d.doc.Textures, index, "texture")
	if err != nil {
		return texture, err
	}
	source := cmp.Or(t.Extensions.WebP.Source, t.Source)
	if source == nil {
		return texture, errors.New("a texture has no PNG, JPEG or WebP image")
	}
	if t.Sampler != nil {
		s, err := at(d.doc.Samplers, *t.Sampler, "sampler")
		if err != nil {
			return texture, err
		}
		texture.WrapU, texture.WrapV, texture.Nearest = wraps[s.WrapS], wraps[s.WrapT], s.MagFilter == filterNearest
	}
	img, tried := d.images[*source]
	if !tried {
		img.pixels, img.err = d.image(*source)
		d.images[*source] = img
	}
	texture.Image = img.pixels
	return texture, img.err
}

// decodedImage is the outcome of reading an image.
type decodedImage struct {
	pixels *image.NRGBA
	err    error
}

func (d *decoder) image(index integer) (img *image.NRGBA, err error) {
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
	if err = file.err; err == nil {
		img, err = d.decodePicture(file.data)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", label("image", index, source.URI), err)
	}
	return img, nil
}

func (d *decoder) decodePicture(data []byte) (*image.NRGBA, error) {
	// Images may share bytes, so the file's size does not bound this work.
	if err := d.imageBytes.spend(len(data)); err != nil {
		return nil, err
	}
	return d.album.Decode(data)
}
