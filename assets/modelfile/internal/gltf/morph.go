package gltf

import (
	"fmt"

	"paranode/assets/model"
)

// bendable is a piece's mesh with its joints and morph targets.
func (r *rigger) bendable(p *piece) (*model.Mesh, error) {
	if known, ok := r.bending[p.primitive]; ok {
		return known, nil
	}
	mesh := *p.Mesh
	in, err := r.influencesOf(p.primitive, len(mesh.Positions))
	if err != nil {
		return nil, err
	}
	if in != nil {
		mesh.Joints, mesh.Weights = in.joints, in.weights
	}
	if len(p.primitive.Targets) > model.MaxTargets {
		return nil, fmt.Errorf("its mesh is over the limit of %d morph targets", model.MaxTargets)
	}
	for i, attributes := range p.primitive.Targets {
		target, err := r.target(attributes)
		if err != nil {
			return nil, fmt.Errorf("morph target %d: %w", i, err)
		}
		mesh.Targets = append(mesh.Targets, target)
	}
	r.bending[p.primitive] = &mesh
	return &mesh, nil
}

func (r *rigger) target(attributes map[string]integer) (target model.Target, err error) {
	// Offsets go under names of their own, so that they share nothing with normals.
	offsets := map[string]integer{}
	for name, accessor := range attributes {
		offsets[name+" offsets"] = accessor
		if name != "POSITION" && name != "NORMAL" && name != "TANGENT" {
			r.warn("morphs of colours and texture coordinates are not supported")
		}
	}
	if target.Positions, err = attribute[[3]float32](r.decoder, offsets, "POSITION offsets"); err == nil {
		target.Normals, err = attribute[[3]float32](r.decoder, offsets, "NORMAL offsets")
	}
	return target, err
}
