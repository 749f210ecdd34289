package obj

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"paranode/assets/internal/intake"
	"paranode/assets/internal/spatial"
)

// file is the statements of an OBJ file.
type file struct {
	intake.Notes
	positions, normals [][3]float32 // a normal is zero or of length 1
	uvs                [][2]float32
	colors             [][4]float32 // as written; the last positions may have none
	faces              []face
	corners            []corner
	materials          []string // as usemtl names them; the first is ""
	libraries          []string

	materialIndex   map[string]int
	material, group int
}

func parse(data []byte) (*file, error) {
	if len(data) > intake.MaxBytes {
		return nil, intake.OverLimit(intake.MaxBytes, "bytes")
	}
	f := &file{materials: []string{""}, materialIndex: map[string]int{"": 0}}
	for s := range statements(intake.Text(data)) {
		if err := f.read(s); err != nil {
			return nil, fmt.Errorf("line %d: %w", s.line, err)
		}
		if max(len(f.positions), len(f.normals), len(f.uvs), len(f.colors)) > intake.MaxVertices {
			return nil, fmt.Errorf("line %d: %w", s.line, intake.OverLimit(intake.MaxVertices, "vertices"))
		}
	}
	return f, f.checkFaces()
}

func (f *file) read(s statement) (err error) {
	var v spatial.Vector
	switch s.keyword {
	case "v":
		return f.readVertex(s.rest)
	case "vt":
		_, err = numbers(v[:2], s.rest)
		f.uvs = append(f.uvs, [2]float32{float32(intake.Tame(v[0])), float32(intake.Tame(v[1]))})
	case "vn":
		_, err = numbers(v[:], s.rest)
		if v = v.Unit(); !intake.InRange(v.Dot(v)) {
			v = spatial.Vector{}
		}
		f.normals = append(f.normals, v.Narrow())
	case "f", "fo":
		return f.readFace(s)
	case "s":
		f.group = smoothingGroup(s.rest)
	case "usemtl":
		return f.useMaterial(s.rest)
	case "mtllib":
		return f.addLibraries(s.rest)
	case polypaint:
		f.readPolypaint(s.rest)
	case "g", "o":
	case "p", "l":
		f.Warn("points and lines are not supported")
	case "vp", "cstype", "deg", "bmat", "step", "curv", "curv2", "surf", "parm", "trim", "hole", "scrv", "sp", "end", "con",
		"mg", "ctech", "stech":
		f.Warn("free-form curves and surfaces are not supported: export them as polygons")
	default:
		f.Warn("the statement %.40q is not supported", s.keyword)
	}
	return err
}

func (f *file) readVertex(text string) error {
	v := [7]float64{6: 1}
	n, err := numbers(v[:], text)
	switch {
	case err != nil:
		return err
	case n < 3:
		return errors.New("a vertex needs three numbers, with spaces between them")
	case !intake.InRange(v[0]) || !intake.InRange(v[1]) || !intake.InRange(v[2]):
		return fmt.Errorf("the vertex %.80q is not within %g units of the origin", text, intake.MaxCoordinate)
	case n >= 6: // a fourth number alone is a weight, which only curves use
		for len(f.colors) < len(f.positions) {
			f.colors = append(f.colors, [4]float32{})
		}
		f.colors = append(f.colors[:len(f.positions)], [4]float32{float32(v[3]), float32(v[4]), float32(v[5]), 1})
		if v[6] != 1 && v[6] != 255 {
			f.Warn("the alpha of vertex colours is not supported")
		}
	}
	f.positions = append(f.positions, spatial.Vector(v[:3]).Narrow())
	return nil
}

// readPolypaint reads a run of colours, each a mask and then RGB in hexadecimal.
func (f *file) readPolypaint(text string) {
	const digits = 8
	for ; len(text) >= digits && len(f.colors) < len(f.positions); text = text[digits:] {
		c, err := strconv.ParseUint(text[:digits], 16, 32)
		if err != nil {
			return
		}
		f.colors = append(f.colors, [4]float32{float32(c>>16&255) / 255, float32(c>>8&255) / 255, float32(c&255) / 255, 1})
	}
}

func smoothingGroup(text string) int {
	word, _ := cutWord(text)
	if group, err := strconv.Atoi(word); err == nil {
		return max(group, -group)
	}
	if strings.EqualFold(word, "on") {
		return 1
	}
	return 0
}

func (f *file) useMaterial(name string) error {
	var known bool
	if f.material, known = f.materialIndex[name]; known {
		return nil
	}
	if len(f.materials) > maxMaterials {
		return intake.OverLimit(maxMaterials, "materials")
	}
	f.material, f.materialIndex[name] = len(f.materials), len(f.materials)
	f.materials = append(f.materials, name)
	return nil
}

// addLibraries reads a list of names that may have spaces in them, so each runs
// to its closing quote or its ".mtl".
func (f *file) addLibraries(text string) error {
	for text != "" && text[0] != '#' {
		name, rest := "", text
		if text[0] == '"' {
			name, rest, _ = strings.Cut(text[1:], `"`)
		} else {
			for word := ""; rest != "" && !strings.EqualFold(word[max(len(word)-len(".mtl"), 0):], ".mtl"); {
				word, rest = cutWord(rest)
			}
			name = fileName(strings.TrimRightFunc(text[:len(text)-len(rest)], blank))
		}
		if text = strings.TrimLeftFunc(rest, blank); name != "" && !slices.Contains(f.libraries, name) {
			f.libraries = append(f.libraries, name)
		}
		if len(f.libraries) > maxLibraries {
			return intake.OverLimit(maxLibraries, "material libraries")
		}
	}
	return nil
}
