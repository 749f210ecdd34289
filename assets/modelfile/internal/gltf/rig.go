package gltf

import (
	"errors"
	"fmt"
	"slices"

	"paranode/assets/model"
)

// rigger makes a rig of only those nodes that some part moves with, since a pose
// pays for each.
type rigger struct {
	*decoder
	rig model.Rig

	parents []integer
	// driven is the nodes that a channel changes. rigged is those in the rig, and where.
	driven map[integer]bool
	rigged map[integer]int

	skins      map[integer]*model.Skin
	bending    map[*primitive]*model.Mesh
	influences map[influenceKey]*influences
	numbers    map[numbersKey][]float32

	channels, keyNumbers budget
}

// animated gives a model its rig. If that cannot be done it stays still, with a warning.
func (d *decoder) animated(still *model.Model) *model.Model {
	r := &rigger{
		decoder: d, parents: d.doc.parents(),
		driven:     map[integer]bool{},
		rigged:     map[integer]int{},
		skins:      map[integer]*model.Skin{},
		bending:    map[*primitive]*model.Mesh{},
		influences: map[influenceKey]*influences{},
		numbers:    map[numbersKey][]float32{},
		channels:   budget{limit: model.MaxChannels, of: "animation channels"},
		keyNumbers: budget{limit: model.MaxKeyNumbers, of: "numbers in skins and animation keys"},
	}
	for _, a := range d.doc.Animations {
		for _, c := range a.Channels {
			if c.Target.Node != nil {
				r.driven[*c.Target.Node] = true
			}
		}
	}
	if slices.ContainsFunc(d.lamps, func(l lamp) bool { return r.moves(l.node) }) {
		d.warn("animated lights are not supported: they stay at rest")
	}
	m := *still
	m.Parts = slices.Clone(still.Parts)
	switch err := r.rigModel(&m); {
	case err != nil:
		d.warn("skins, morphs and animations are left out: %v", err)
	case m.Rig != nil:
		return &m
	case len(d.doc.Animations) > 0:
		d.warn("the animations are left out: they move no triangles")
	}
	return still
}

func (r *rigger) rigModel(m *model.Model) error {
	placed := map[piece]bool{}
	for i, p := range r.pieces {
		if err := r.rigPart(&m.Parts[i], &p); err != nil {
			return fmt.Errorf("node %d: %w", p.node, err)
		}
		use := piece{primitive: p.primitive, node: p.node}
		if placed[use] && m.Parts[i].Node >= 0 {
			return fmt.Errorf("node %d is in the scene twice", p.node)
		}
		placed[use] = true
	}
	if len(r.rig.Nodes) == 0 {
		return nil
	}
	r.addClips()
	m.Rig = new(r.rig) // a copy, or the model would keep the whole decoder
	return m.Finish()
}

func (r *rigger) rigPart(part *model.Part, p *piece) (err error) {
	n := &r.doc.Nodes[p.node]
	_, hasJoints := p.primitive.Attributes["JOINTS_0"]
	skinned, targets := n.Skin != nil && hasJoints, len(p.primitive.Targets)
	if skinned || targets > 0 {
		if part.Mesh, err = r.bendable(p); err != nil {
			return err
		}
	}
	if skinned {
		if part.Skin, err = r.skin(*n.Skin); err != nil {
			return err
		}
	}
	if part.Node = -1; targets == 0 && (skinned || !r.moves(p.node)) {
		return nil
	}
	if part.Node, err = r.node(p.node, 1); err != nil {
		return err
	}
	if node := &r.rig.Nodes[part.Node]; len(node.Weights) < targets {
		node.Weights = make([]float32, targets)
		copy(node.Weights, r.doc.Meshes[*n.Mesh].Weights)
		copy(node.Weights, n.Weights)
	}
	return nil
}

// moves reports whether a channel changes the node or one of its ancestors.
func (r *rigger) moves(node integer) bool {
	for depth := 0; node >= 0 && depth < maxDepth && len(r.driven) > 0; depth++ {
		if r.driven[node] {
			return true
		}
		node = r.parents[node]
	}
	return false
}

// node finds one of the file's nodes in the rig, or adds it after its ancestors.
func (r *rigger) node(index integer, depth int) (int, error) {
	if known, ok := r.rigged[index]; ok {
		return known, nil
	}
	n, err := at(r.doc.Nodes, index, "node")
	if err != nil {
		return 0, err
	}
	if depth > maxDepth || len(r.rig.Nodes) >= model.MaxNodes {
		return 0, errors.New("a node is its own ancestor, or they are too deep or too many")
	}
	node := model.Node{
		Name: n.Name, Parent: -1, Translation: n.Translation,
		Rotation: valueOr(n.Rotation, noTurn), Scale: valueOr(n.Scale, noStretch),
	}
	if n.Matrix != nil && !node.SetMatrix(n.transform()) {
		r.warn("shear in the matrix of a moving node is not supported")
	}
	if parent := r.parents[index]; parent >= 0 {
		if node.Parent, err = r.node(parent, depth+1); err != nil {
			return 0, err
		}
	}
	r.rigged[index] = len(r.rig.Nodes)
	r.rig.Nodes = append(r.rig.Nodes, node)
	return r.rigged[index], nil
}
