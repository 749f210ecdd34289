// Package vrml decodes VRML97 and X3D.
package vrml

import (
	"bytes"
	"errors"
	"image"

	"paranode/assets/model"
)

// Sniff reports whether data looks like VRML or X3D, gzipped or not.
func Sniff(data []byte) bool {
	head := data[:min(len(data), 4096)]
	return bytes.Contains(head, []byte("#VRML")) || bytes.Contains(head, []byte("<X3D"))
}

// Decode gives a file's scene at rest as one model.
func Decode(data []byte, open func(reference string) ([]byte, error)) (*model.Model, error) {
	_, err := DecodeScene(data, open)
	return nil, err
}

// DecodeShape is Decode without the textures, for colliders.
func DecodeShape(data []byte, open func(reference string) ([]byte, error)) (*model.Model, error) {
	return Decode(data, open)
}

// Scene is a file with its sensors and routes.
type Scene struct{}

// DecodeScene gives a file's scene, ready to come alive.
func DecodeScene([]byte, func(reference string) ([]byte, error)) (*Scene, error) {
	return nil, errors.ErrUnsupported
}

// Bytes is about how much memory it holds, its Images apart.
func (s *Scene) Bytes() int64 { return 0 }

// Warnings name what the file uses but the decoder left out.
func (s *Scene) Warnings() []string { return nil }

// Images lists its pictures, each once.
func (s *Scene) Images() []*image.NRGBA { return nil }
