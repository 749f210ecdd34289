package gallery

import (
	"context"
	"errors"
	"strings"

	"paranode/assets"
	"paranode/assets/gltf"
	"paranode/assets/model"
	"paranode/assets/picture"
)

// source reads the files of one attempt to load an asset.
type source struct {
	cfg   *Config
	files Files
	path  string // of the asset's own file as stored, once it is found
	room  int64  // bytes that may still be read
	// timedOut is noted here because a decoder may get by without a file.
	timedOut bool
}

func builtin(k key) (content, error) {
	if m, ok := model.Builtin(strings.TrimPrefix(k.path, builtinPrefix)); ok && k.kind == Model {
		return content{model: m}, nil
	}
	return content{}, errors.New("the only built-in assets are the models box, sphere, plane and biped")
}

// decode takes what open gave, and reads the files that it refers to.
func (s *source) decode(ctx context.Context, kind Kind, data []byte) (content, error) {
	ctx, cancel := context.WithTimeout(ctx, loadTimeout)
	defer cancel()
	if kind == Texture {
		pixels, err := picture.Decode(data)
		return content{texture: &model.Texture{Image: pixels}}, err
	}
	if !gltf.Sniff(data) {
		return content{}, errors.New("it is not a glTF model: export it as .glb or .gltf")
	}
	m, err := gltf.Decode(data, func(reference string) ([]byte, error) {
		path, err := beside(s.path, reference)
		if err != nil {
			return nil, err
		}
		_, data, err := s.read(ctx, path)
		return data, err
	})
	return content{model: m}, err
}

// open reads the asset's own file. What that refers to is looked for in the
// same namespace.
func (s *source) open(ctx context.Context, path string) (data []byte, err error) {
	ctx, cancel := context.WithTimeout(ctx, loadTimeout)
	defer cancel()
	s.files = s.cfg.Files
	if isLink(path) {
		if s.cfg.Open == nil {
			return nil, errors.New("links need the mesh: play the world, or copy the file into it")
		}
		if s.files, path, err = s.cfg.Open(ctx, path); err != nil {
			return nil, s.note(ctx, err)
		}
	}
	s.path, data, err = s.read(ctx, path)
	return data, err
}

func (s *source) read(ctx context.Context, path string) (stored string, data []byte, err error) {
	if stored, err = s.files.Find(ctx, path); err != nil {
		return "", nil, s.note(ctx, err)
	}
	if data, err = s.files.ReadFile(ctx, stored, s.room); err != nil {
		return "", nil, s.note(ctx, err)
	}
	s.room -= int64(len(data))
	return stored, data, nil
}

func (s *source) note(ctx context.Context, err error) error {
	var slow interface{ Timeout() bool }
	if ctx.Err() != nil || errors.Is(err, assets.ErrUnavailable) || errors.As(err, &slow) && slow.Timeout() {
		s.timedOut = true
	}
	return err
}
