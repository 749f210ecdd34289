package obj

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"paranode/assets/internal/intake"
	"paranode/assets/model"
)

// library is the materials of all a model's MTL files.
type library struct {
	*intake.Notes
	files *intake.Files
	// A name that no material has exactly is matched loosely.
	exact, loose map[string]*material
	defined      int
	failed       bool
}

func loadLibraries(names []string, files *intake.Files, notes *intake.Notes) *library {
	l := &library{Notes: notes, files: files, exact: map[string]*material{}, loose: map[string]*material{}}
	for _, name := range names {
		if err := l.load(name); err != nil {
			l.Warn("the material library %.200q is left out: %v", name, err)
			l.failed = true
		}
	}
	return l
}

// load passes over a statement that is wrong, and keeps each material's first.
func (l *library) load(name string) error {
	data, err := l.files.Read(name)
	if err != nil {
		return err
	}
	var m *material
	var wrong error
	for s := range statements(intake.Text(data)) {
		switch {
		case s.keyword == "newmtl":
			if l.defined++; l.defined > maxMaterials {
				return fmt.Errorf("line %d: %w", s.line, intake.OverLimit(maxMaterials, "materials"))
			}
			m = &material{folder: name[:strings.LastIndexAny(name, `/\`)+1]}
			// The first definition counts, as libraries are searched in order.
			l.exact[s.rest], l.loose[loosely(s.rest)] = cmp.Or(l.exact[s.rest], m), cmp.Or(l.loose[loosely(s.rest)], m)
		case m == nil:
			wrong = cmp.Or(wrong, errors.New("it defines no materials"))
		default:
			if err := m.read(s, l.Notes); err != nil && m.wrong == nil {
				m.wrong = fmt.Errorf("line %d of %.200q is left out: %w", s.line, name, err)
			}
		}
	}
	if m == nil {
		return wrong
	}
	return nil
}

func loosely(name string) string {
	return strings.ToLower(strings.Join(strings.FieldsFunc(strings.Trim(uncommented(name), `"`), blank), "_"))
}

// unnamed is what exporters write after usemtl for faces that have no material.
var unnamed = []string{"", "(null)", "none", "default"}

// dress gives the named material, and fits a mesh's UVs to it.
func (l *library) dress(mesh *model.Mesh, name string) *model.Material {
	look, mapping := plain(), &textureMap{scale: [3]float64{1, 1}}
	switch m := cmp.Or(l.exact[name], l.loose[loosely(name)]); {
	case m != nil:
		if m.wrong != nil {
			l.Warn("%v", m.wrong)
		}
		look, mapping = m.build(l.files), cmp.Or(m.diffuseMap, m.opacityMap, m.emissiveMap, mapping)
	case slices.Contains(unnamed, strings.ToLower(name)):
	default:
		if look.Color = intake.Grey; !l.failed {
			l.Warn("the material %.80q is in no library that the model names", name)
		}
	}
	for i, uv := range mesh.UVs {
		mesh.UVs[i] = mapping.place(uv)
	}
	return look
}
