package gallery

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"regexp"

	"paranode/assets/gltf"
	"paranode/assets/model"
	"paranode/assets/picture"
	"paranode/world"
)

// decode takes what open gave, and reads the files that it refers to.
func (s *source) decode(ctx context.Context, kind Kind, data []byte) (*content, error) {
	switch {
	case kind == Texture:
		pixels, err := picture.Decode(data)
		return &content{texture: &model.Texture{Image: pixels}}, err
	case kind == Heights:
		heights, err := picture.DecodeHeights(data)
		return &content{heights: heights}, err
	case kind == Font:
		return &content{font: data}, checkFont(data)
	case kind == Sound:
		return nil, errors.ErrUnsupported
	case kind == Scene:
		scene, err := decodeScene(data, func(reference string) ([]byte, error) { return s.referred(ctx, reference) })
		return &content{scene: scene}, err
	case s.twin != nil:
		return colliderOf(s.twin.model)
	case !gltf.Sniff(data):
		return nil, errors.New("it is not a glTF model: export it as .glb or .gltf")
	case kind == Collider:
		hideImages(data)
	}
	ctx, cancel := context.WithTimeout(ctx, loadTimeout)
	defer cancel()
	m, err := gltf.Decode(data, func(reference string) ([]byte, error) { return s.referred(ctx, reference) })
	if err == nil && kind == Collider {
		return colliderOf(m)
	}
	return &content{model: m}, err
}

func colliderOf(m *model.Model) (*content, error) {
	c, err := world.NewCollider(m)
	return &content{collider: c}, err
}

var imagesKey = regexp.MustCompile(`"images"\s*:`)

// hideImages renames a glTF file's list of pictures in place, so that the
// decoder, which does without those it cannot find, fetches and decodes none.
func hideImages(data []byte) {
	// A GLB's JSON is its first chunk, whose length and type follow the header.
	const lengthAt, textAt = 12, 20
	if bytes.HasPrefix(data, []byte("glTF")) && len(data) >= textAt {
		length := int64(binary.LittleEndian.Uint32(data[lengthAt:]))
		data = data[textAt:min(textAt+length, int64(len(data)))]
	}
	for at := imagesKey.FindIndex(data); at != nil; at = imagesKey.FindIndex(data) {
		data[at[0]+1] = '_'
		data = data[at[1]:]
	}
}
