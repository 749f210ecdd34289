// Package intake is what the decoders of loosely written model formats share:
// their text and numbers, the files they refer to, their colours, their
// warnings and the limits on all these. It knows no format.
package intake

import (
	"fmt"
	"slices"

	"paranode/assets/internal/spatial"
	"paranode/assets/model"
)

// Notes collects a model's warnings, each once.
type Notes struct{ warnings []string }

// Warn adds a warning.
func (n *Notes) Warn(format string, args ...any) {
	if len(n.warnings) > maxWarnings {
		return
	}
	switch warning := fmt.Sprintf(format, args...); {
	case slices.Contains(n.warnings, warning):
	case len(n.warnings) == maxWarnings:
		n.warnings = append(n.warnings, "further warnings are left out")
	default:
		n.warnings = append(n.warnings, warning)
	}
}

// Part makes a part that is not transformed. A textured mesh with no UVs gets
// zeros, so that at least a placeholder shows.
func Part(mesh *model.Mesh, material *model.Material) model.Part {
	if material.Texture != nil && len(mesh.UVs) == 0 {
		mesh.UVs = make([][2]float32, len(mesh.Positions))
	}
	return model.Part{Mesh: mesh, Material: material, Transform: spatial.Identity()}
}

// Model makes a model of the parts, with the warnings so far.
func (n *Notes) Model(parts []model.Part) (*model.Model, error) {
	m := model.New(parts...)
	for axis := range 3 {
		if !InRange(m.Min[axis]) || !InRange(m.Max[axis]) {
			return nil, fmt.Errorf("the model reaches more than %g units from its origin", MaxCoordinate)
		}
	}
	if len(parts) == 0 {
		n.Warn("the file has no faces, so there is nothing to draw")
	}
	m.Warnings = n.warnings
	return m, nil
}
