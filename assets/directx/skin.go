package directx

import (
	"slices"

	"paranode/assets/internal/intake"
	"paranode/assets/internal/spatial"
	"paranode/assets/model"
)

// faintWeight is too small a share of a vertex for its loss to show.
const faintWeight = 0.05

// readSkin gives each position its four strongest bones, or returns nil. Joint 0
// is the mesh's own frame, for the vertices that no bone moves: see skinAt.
func (d *decoder) readSkin(mesh *object, p *polygons) *model.Skin {
	if mesh.child("skinweights") == nil {
		return nil
	}
	skin := &model.Skin{Joints: []int{0}, InverseBinds: [][16]float64{spatial.Identity()}}
	p.Joints, p.Weights = make([][4]uint16, len(p.Positions)), make([][4]float32, len(p.Positions))
	for _, o := range mesh.children {
		if o.kind != "skinweights" {
			continue
		}
		node, ok := d.frames[o.text]
		if !ok {
			d.Warn("the bone %.80q has no frame, so its vertices follow their other bones", o.text)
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
		if len(skin.Joints) == model.MaxJoints {
			v.fail(intake.OverLimit(model.MaxJoints, "joints in a skin"))
		}
		if !d.accept(o, v) {
			continue
		}
		for _, vertex := range vertices {
			if lost := p.weigh(vertex, uint16(len(skin.Joints)), float32(weights.float())); lost > faintWeight {
				d.Warn("more than four bones on a vertex are not supported: the weakest are left out")
			}
		}
		skin.Joints, skin.InverseBinds = append(skin.Joints, node), append(skin.InverseBinds, bind)
	}
	if len(skin.Joints) == 1 {
		p.Joints, p.Weights = nil, nil
		return nil
	}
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
	joints := slices.Clone(m.skin.Joints)
	joints[0] = node
	return &model.Skin{Joints: joints, InverseBinds: m.skin.InverseBinds}
}
