// Package obj decodes Wavefront OBJ models and their MTL material libraries.
// What a file uses beyond polygons, colours and textures is named in the model's
// warnings. The package knows only bytes, and takes them to come from strangers.
package obj

import (
	"errors"
	"fmt"

	"paranode/assets/internal/intake"
	"paranode/assets/internal/surface"
	"paranode/assets/model"
)

// Sniff reports whether data starts as an OBJ file does. The format has no
// signature, so that is a vertex or a material library before much else.
func Sniff(data []byte) bool {
	strange := 0
	for s := range statements(intake.Text(data[:min(len(data), sniffBytes)])) {
		var xyz [3]float64
		switch s.keyword {
		case "v":
			n, err := numbers(xyz[:], s.rest)
			return n == len(xyz) && err == nil
		case "mtllib":
			return true
		case "g", "o", "s", "usemtl", "vt", "vn", "f", polypaint:
		default:
			if strange++; strange > maxStrange {
				return false
			}
		}
	}
	return false
}

// Decode reads a model, with a part for each material. It calls open for each
// library and texture with the name as written, which open must confine; a
// texture is first looked for in its library's folder. A file that
// fails gives a placeholder and a warning. A nil open allows no files.
func Decode(data []byte, open func(reference string) ([]byte, error)) (*model.Model, error) {
	return decode(data, func(f *file) []model.Part {
		mesh, owners := f.mesh(true)
		library := loadLibraries(f.libraries, intake.NewFiles(open, &f.Notes), &f.Notes)
		var parts []model.Part
		for i, mesh := range surface.Divide(mesh, owners, len(f.materials)) {
			if mesh != nil {
				parts = append(parts, intake.Part(mesh, library.dress(mesh, f.materials[i])))
			}
		}
		return parts
	})
}

// DecodeShape reads the same triangles as Decode, as one plain part. It opens no
// files.
func DecodeShape(data []byte, _ func(reference string) ([]byte, error)) (*model.Model, error) {
	return decode(data, func(f *file) []model.Part {
		if len(f.faces) == 0 {
			return nil
		}
		mesh, _ := f.mesh(false)
		return []model.Part{intake.Part(mesh, plain())}
	})
}

func decode(data []byte, parts func(*file) []model.Part) (*model.Model, error) {
	f, err := parse(data)
	if err == nil && len(f.positions) == 0 && !Sniff(data) {
		err = errors.New("the file has no vertices: it may be in another format")
	}
	if err != nil {
		return nil, fmt.Errorf("decoding OBJ: %w", err)
	}
	return f.Model(parts(f))
}
