// Package directx decodes DirectX .x models: text or binary, plain or MSZIP,
// with frames, materials, skins and animation sets. What a file uses beyond that
// is named in the model's warnings. The package knows only bytes, and takes them
// to come from strangers.
//
// The format is left-handed and models are right-handed, so z is negated, and
// winding, frames and keys with it. The model then looks as its author saw it.
package directx

import (
	"fmt"

	"paranode/assets/internal/intake"
	"paranode/assets/internal/spatial"
	"paranode/assets/model"
)

// Decode reads a model. It calls open for each texture with the name as written,
// which open must confine. A texture that fails gives a placeholder and a
// warning. A nil open allows no files.
func Decode(data []byte, open func(reference string) ([]byte, error)) (*model.Model, error) {
	d := &decoder{}
	d.files = intake.NewFiles(open, &d.Notes)
	return d.decode(data)
}

// DecodeShape reads the same triangles as Decode, with no materials and no rig.
// A skin is where its bones hold it at rest, which may be far from where the file
// stores it. It opens no files.
func DecodeShape(data []byte, _ func(reference string) ([]byte, error)) (*model.Model, error) {
	return (&decoder{shapeOnly: true}).decode(data)
}

// FileBox gives the box of a decoded model in its file's own left-handed axes.
func FileBox(m *model.Model) (low, high [3]float64) {
	low, high = m.Min, m.Max
	low[2], high[2] = 0-m.Max[2], 0-m.Min[2] // -z would make a negative zero
	return low, high
}

// decoder holds what has been read so far, since a file may use each thing many
// times.
type decoder struct {
	intake.Notes
	*document
	files     *intake.Files
	shapeOnly bool

	rig       model.Rig
	frames    map[string]int // the first node of each name
	uses      []use
	meshes    map[*object]*mesh
	materials map[*object]*model.Material

	visits, triangles, joints, channels, keyNumbers int
	sheared, mirrors                                bool // some frame does
}

func (d *decoder) decode(data []byte) (*model.Model, error) {
	m, err := d.build(data)
	if err != nil {
		return nil, fmt.Errorf("decoding DirectX .x: %w", err)
	}
	return m, nil
}

func (d *decoder) build(data []byte) (_ *model.Model, err error) {
	if d.document, err = parse(data); err != nil {
		return nil, err
	}
	d.frames, d.meshes, d.materials = map[string]int{}, map[*object]*mesh{}, map[*object]*model.Material{}
	if err := d.walk(d.root, place{-1, spatial.Identity()}, 0); err != nil {
		return nil, err
	}
	parts, err := d.parts()
	if err != nil {
		return nil, err
	}
	if !d.shapeOnly {
		if err := d.readClips(); err != nil {
			return nil, err
		}
	}
	moves := len(d.rig.Clips) > 0 || d.joints > 0
	if moves && d.sheared {
		d.Warn("frames that shear are not supported in animation")
	}
	m, err := d.Model(parts)
	if err != nil || !moves {
		return m, err
	}
	m.Rig = new(d.rig) // a copy, or the model would keep the whole decoder
	if err := m.Finish(); err != nil {
		d.Warn("skinning and animation are left out: %v", err)
		m.Rig, m.Warnings = nil, d.Warnings()
	} else if d.shapeOnly {
		return d.Model(atRest(m))
	}
	return m, nil
}

func atRest(m *model.Model) []model.Part {
	parts := new(model.Poser).Pose(m, nil)
	for i := range parts {
		parts[i].Skin = nil
	}
	return parts
}
