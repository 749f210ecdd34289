package directx

import (
	"slices"

	"paranode/assets/internal/intake"
	"paranode/assets/internal/spatial"
	"paranode/assets/model"
)

const (
	// faintWeight is too small a share of a vertex for its loss to show.
	faintWeight = 0.05
	// lastResort is a weight that counts only where a vertex has no other.
	lastResort = 1e-9
)

// readSkin gives each position its four strongest bones, or returns nil. After the
// bones comes a joint for the vertices that none moves, which skinAt fills in.
func (d *decoder) readSkin(mesh *object, p *polygons) *model.Skin {
	if mesh.child("skinweights") == nil {
		return nil
	}
	skin := &model.Skin{}
	p.Joints, p.Weights = make([][4]uint16, len(p.Positions)), make([][4]float32, len(p.Positions))
	for _, o := range mesh.children {
		if o.kind != "skinweights" {
			continue
		}
		v := o.values()
		vertices := make([]int, v.count(2, "weights"))
		for i := range vertices {
			vertices[i] = v.index(len(p.Positions), "vertex")
		}
		weights := &values{rest: v.rest}
		for range vertices {
			v.raw()
		}
		bind := v.matrix()
		if len(skin.Joints) == model.MaxJoints-1 {
			v.fail(intake.OverLimit(model.MaxJoints, "joints in a skin"))
		}
		if !d.accept(o, v) {
			continue
		}
		node, ok := d.frames[o.text]
		if !ok {
			d.Warn("the bone %.80q has no frame, so its vertices follow other bones", o.text)
			// Exporters list bones from the root outwards, so the one before is near.
			for i := 0; i < len(vertices) && len(skin.Joints) > 0; i++ {
				if p.Weights[vertices[i]][0] == 0 {
					p.weigh(vertices[i], uint16(len(skin.Joints)-1), lastResort)
				}
			}
			continue
		}
		for _, vertex := range vertices {
			if lost := p.weigh(vertex, uint16(len(skin.Joints)), float32(weights.float())); lost > faintWeight {
				d.Warn("more than four bones on a vertex are not supported: the weakest are left out")
			}
		}
		skin.Joints, skin.InverseBinds = append(skin.Joints, node), append(skin.InverseBinds, bind)
	}
	if len(skin.Joints) == 0 {
		p.Joints, p.Weights = nil, nil
		return nil
	}
	for vertex, weights := range p.Weights {
		if weights[0] == 0 {
			p.weigh(vertex, uint16(len(skin.Joints)), 1)
		}
	}
	skin.InverseBinds = append(skin.InverseBinds, spatial.Identity())
	return skin
}

// weigh adds a bone to a vertex, strongest first, and returns the weight that
// no longer fits.
func (p *polygons) weigh(vertex int, joint uint16, weight float32) float32 {
	joints, weights := &p.Joints[vertex], &p.Weights[vertex]
	for i := range weights {
		if weight > weights[i] {
			joints[i], joint = joint, joints[i]
			weights[i], weight = weight, weights[i]
		}
	}
	return weight
}

// skinAt gives the skin for a use of the mesh in a node, or nil.
func (m *mesh) skinAt(node int) *model.Skin {
	if m.skin == nil {
		return nil
	}
	return &model.Skin{Joints: append(slices.Clip(m.skin.Joints), node), InverseBinds: m.skin.InverseBinds}
}
