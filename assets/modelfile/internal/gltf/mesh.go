package gltf

import (
	"errors"
	"fmt"

	"paranode/assets/model"
)

const (
	modeTriangles = 4
	modeStrip     = 5
	modeFan       = 6
)

// A piece is a part and where in the file it came from.
type piece struct {
	model.Part
	primitive *primitive
	node      integer
}

// mesh returns a piece, not yet placed, for each primitive that has triangles.
func (d *decoder) mesh(index integer) ([]piece, error) {
	if parts, ok := d.meshes[index]; ok {
		return parts, nil
	}
	m, err := at(d.doc.Meshes, index, "mesh")
	if err != nil {
		return nil, err
	}
	var parts []piece
	for i := range m.Primitives {
		part, err := d.primitive(&m.Primitives[i])
		if err != nil {
			return nil, fmt.Errorf("mesh %d, primitive %d: %w", index, i, err)
		}
		if part.Mesh != nil && len(part.Mesh.Indices) > 0 {
			parts = append(parts, piece{Part: part, primitive: &m.Primitives[i]})
		}
	}
	d.meshes[index] = parts
	return parts, nil
}

func (d *decoder) primitive(p *primitive) (model.Part, error) {
	mode := valueOr(p.Mode, modeTriangles)
	if mode > modeFan {
		return model.Part{}, fmt.Errorf("mode %d is unknown", mode)
	}
	if mode < modeTriangles {
		d.warn("points and lines are not supported")
		return model.Part{}, nil
	}
	if _, ok := p.Attributes["POSITION"]; !ok {
		d.warn("a primitive with no positions is left out")
		return model.Part{}, nil
	}
	s, err := d.surface(p.Material)
	if err != nil {
		return model.Part{}, err
	}
	mesh, err := d.vertices(p, s)
	if err != nil {
		return model.Part{}, err
	}
	corners, err := d.corners(p.Indices, len(mesh.Positions))
	if err != nil {
		return model.Part{}, fmt.Errorf("indices: %w", err)
	}
	if mode != modeTriangles && len(corners)-2 > maxTriangles {
		return model.Part{}, d.triangles.exceeded() // before they take three times the room
	}
	mesh.Indices = triangulate(corners, mode)
	return model.Part{Mesh: mesh, Material: &s.Material}, nil
}

// corners lists the vertices that a primitive uses, in order.
func (d *decoder) corners(accessor *integer, vertices int) ([]uint32, error) {
	if accessor == nil {
		if err := d.elements.spend(vertices); err != nil {
			return nil, err
		}
		corners := make([]uint32, vertices)
		for i := range corners {
			corners[i] = uint32(i)
		}
		return corners, nil
	}
	r, err := d.array(*accessor, 1, 1)
	if err != nil {
		return nil, err
	}
	if !r.unsigned || r.normalized {
		return nil, errors.New("they are not unsigned integers")
	}
	corners := make([]uint32, r.count)
	if err := r.each(func(i, _ int, value float64) { corners[i] = uint32(value) }); err != nil {
		return nil, err
	}
	for _, corner := range corners {
		if corner >= uint32(vertices) {
			return nil, fmt.Errorf("there is no vertex %d among %d", corner, vertices)
		}
	}
	return corners, nil
}

func triangulate(corners []uint32, mode integer) []uint32 {
	if mode == modeTriangles {
		return corners[:len(corners)/3*3]
	}
	indices := make([]uint32, 0, 3*len(corners))
	for i := 2; i < len(corners); i++ {
		switch {
		case mode == modeFan:
			indices = append(indices, corners[0], corners[i-1], corners[i])
		case i%2 == 0:
			indices = append(indices, corners[i-2], corners[i-1], corners[i])
		default: // every other triangle of a strip winds backwards
			indices = append(indices, corners[i-1], corners[i-2], corners[i])
		}
	}
	return indices
}
