package model

import "paranode/assets/internal/spatial"

// Poser puts models in poses. Its zero value is ready, and it serves one caller
// at a time. Once it has made as much between two Resets, it allocates nothing.
type Poser struct {
	skeleton skeleton
	palette  palette

	parts   arena[Part]
	meshes  arena[Mesh]
	vectors arena[[3]float32]
}

// Reset lets it reuse the storage of every pose so far.
func (p *Poser) Reset() {
	// These point into models, which would otherwise be kept alive.
	clear(p.parts.block)
	clear(p.meshes.block)
	p.parts.reset()
	p.meshes.reset()
	p.vectors.reset()
}

// Pose gives a model's parts, with the transforms and meshes of a blend of clips.
// They last until Reset. Weights that add up to less than 1 leave the rest to the
// nodes at rest, and more than 1 are scaled down. Clips hold their first and last
// keys, and those that the model lacks are ignored.
//
// The parts are in the order of m.Parts. One that bends has a new Mesh, which
// shares all but its Positions and Normals with the original.
func (p *Poser) Pose(m *Model, playing []Playing) []Part {
	if m.Rig == nil {
		return m.Parts
	}
	p.skeleton.pose(m.Rig, playing)
	parts := p.parts.take(len(m.Parts))
	copy(parts, m.Parts)
	var bound *Skin
	for i := range parts {
		part := &parts[i]
		rest := part.Mesh
		if part.Node >= 0 {
			part.Transform = p.skeleton.world[part.Node]
			p.morph(part, p.skeleton.weightsOf(part.Node))
		}
		if !part.skinned() {
			continue
		}
		if part.Skin != bound {
			bound = part.Skin
			p.palette.bind(bound, p.skeleton.world)
		}
		from := part.Mesh
		if from == rest {
			part.Mesh = p.blank(rest)
		}
		p.palette.skin(part.Mesh, from)
		part.Transform = spatial.Scaling(spatial.Vector{p.palette.hand, 1, 1})
	}
	return parts
}

func (p *Part) skinned() bool { return p.Skin != nil && len(p.Mesh.Joints) > 0 }

// blank is a copy of a mesh whose positions and normals are yet to be filled.
func (p *Poser) blank(rest *Mesh) *Mesh {
	mesh := &p.meshes.take(1)[0]
	*mesh = *rest
	mesh.Positions, mesh.Normals = p.vectors.take(len(rest.Positions)), p.vectors.take(len(rest.Normals))
	return mesh
}

// morph gives the part a new mesh if any of its targets has weight.
func (p *Poser) morph(part *Part, weights []float64) {
	rest := part.Mesh
	for i, weight := range weights[:min(len(weights), len(rest.Targets))] {
		if weight == 0 {
			continue
		}
		if part.Mesh == rest {
			part.Mesh = p.blank(rest)
			copy(part.Mesh.Positions, rest.Positions)
			copy(part.Mesh.Normals, rest.Normals)
		}
		displace(part.Mesh.Positions, rest.Targets[i].Positions, float32(weight))
		displace(part.Mesh.Normals, rest.Targets[i].Normals, float32(weight))
	}
	if part.Mesh != rest {
		for i := range part.Mesh.Normals {
			n := &part.Mesh.Normals[i]
			setUnit(n, n[0], n[1], n[2])
		}
	}
}

func displace(vectors, offsets [][3]float32, weight float32) {
	for i := range min(len(vectors), len(offsets)) {
		v, by := &vectors[i], &offsets[i]
		v[0] += float32(weight * by[0])
		v[1] += float32(weight * by[1])
		v[2] += float32(weight * by[2])
	}
}
