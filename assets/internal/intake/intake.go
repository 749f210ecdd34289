// Package intake is what the decoders of loosely written model formats share:
// their text and numbers, the files they refer to, their colours, their
// warnings and the limits on all these. It knows no format.
package intake

import (
	"fmt"
	"slices"

	"paranode/assets/internal/excerpt"
	"paranode/assets/internal/spatial"
	"paranode/assets/model"
)

// Notes collects a model's warnings, each once.
type Notes struct {
	first []string
	said  map[string]bool
}

// Warn adds a warning.
func (n *Notes) Warn(format string, args ...any) {
	if len(n.said) == maxWarnings+maxCounted {
		return
	}
	warning := excerpt.Of(fmt.Sprintf(format, args...), maxWarningBytes)
	if n.said == nil {
		n.said = map[string]bool{}
	}
	if !n.said[warning] && len(n.first) < maxWarnings {
		n.first = append(n.first, warning)
	}
	n.said[warning] = true
}

// Warnings lists the first ones, and then says how many more there were.
func (n *Notes) Warnings() []string {
	switch more := len(n.said) - len(n.first); more {
	case 0:
		return n.first
	case maxCounted:
		return append(slices.Clip(n.first), fmt.Sprintf("and at least %d more", more))
	default:
		return append(slices.Clip(n.first), fmt.Sprintf("and %d more", more))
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
	m.Warnings = n.Warnings()
	return m, nil
}
