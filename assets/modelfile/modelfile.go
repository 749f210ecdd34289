// Package modelfile decodes a model of any supported format, which it tells by
// content. Whatever a decoder does with a stranger's bytes, the outcome is a
// model or an error.
package modelfile

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"paranode/assets/model"
	"paranode/assets/modelfile/internal/directx"
	"paranode/assets/modelfile/internal/gltf"
	"paranode/assets/modelfile/internal/obj"
	"paranode/assets/vrml"
)

// Opener reads a file that a model refers to, named as the model writes it.
type Opener = func(reference string) ([]byte, error)

const advice = "export it as glTF, OBJ, DirectX .x, VRML97 or X3D"

// Format is a kind of model file.
type Format struct {
	// Name is "gltf", "x", "vrml" (which includes X3D) or "obj".
	Name       string
	extensions []string
	sniff      func([]byte) bool
	// decodeShape leaves out all but the geometry.
	decode, decodeShape func([]byte, Opener) (*model.Model, error)
	// fileBox is nil if the decoder keeps the file's axes.
	fileBox func(*model.Model) (low, high [3]float64)
}

// OBJ comes last because it has no signature.
var formats = []Format{
	{"gltf", []string{".gltf", ".glb"}, gltf.Sniff, gltf.Decode, gltf.DecodeShape, nil},
	{"x", []string{".x"}, directx.Sniff, directx.Decode, directx.DecodeShape, directx.FileBox},
	{"vrml", []string{".wrl", ".wrz", ".vrml", ".x3d", ".x3dz", ".x3dv"}, vrml.Sniff, vrml.Decode, vrml.DecodeShape, nil},
	{"obj", []string{".obj"}, obj.Sniff, obj.Decode, obj.DecodeShape, nil},
}

// foreign are the formats that are known only so that they can be named.
var foreign = map[string]string{
	".fbx": "FBX", ".dae": "COLLADA", ".blend": "Blender's own format", ".stl": "STL", ".ply": "PLY", ".3ds": "3DS",
	".max": "3ds Max's own format", ".usd": "USD", ".usda": "USD", ".usdc": "USD", ".usdz": "USD", ".x3db": "binary X3D",
}

// ErrUnknown is for a file that gives no sign of being a model.
var ErrUnknown = errors.New("it is not a model of a known format: " + advice)

// Identify goes by content. If that tells nothing it goes by the file's name, so
// that a damaged file is refused by the decoder that can say what is wrong.
func Identify(name string, data []byte) (Format, error) {
	extension := strings.ToLower(path.Ext(name))
	at := slices.IndexFunc(formats, func(f Format) bool { return f.sniff(data) })
	if at < 0 {
		at = slices.IndexFunc(formats, func(f Format) bool { return slices.Contains(f.extensions, extension) })
	}
	if at >= 0 {
		return formats[at], nil
	}
	if known, ok := foreign[extension]; ok {
		return Format{}, fmt.Errorf("%s is not supported: %s", known, advice)
	}
	return Format{}, ErrUnknown
}

// Decode gives a right-handed model.
func (f Format) Decode(data []byte, open Opener) (*model.Model, error) {
	return Guard(func() (*model.Model, error) { return f.decode(data, open) })
}

// DecodeShape gives only the geometry, and opens no pictures.
func (f Format) DecodeShape(data []byte, open Opener) (*model.Model, error) {
	return Guard(func() (*model.Model, error) { return f.decodeShape(data, open) })
}

// FileBox gives a decoded model's box in its file's own axes.
func (f Format) FileBox(m *model.Model) (low, high [3]float64) {
	if f.fileBox != nil {
		return f.fileBox(m)
	}
	return m.Min, m.Max
}

// Guard turns a decoder's panic into an error, so that one file cannot end a node.
func Guard[T any](decode func() (T, error)) (decoded T, err error) {
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("its decoder failed (%v): export the file again, and please report this", cause)
		}
	}()
	return decode()
}
