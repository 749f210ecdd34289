package gltf

import (
	"fmt"
	"slices"

	"paranode/assets/internal/spatial"
)

// placeScene gathers the parts of the default scene.
func (d *decoder) placeScene() error {
	roots, err := d.roots()
	if err != nil {
		return err
	}
	for _, root := range roots {
		if err := d.place(root, spatial.Identity(), 1); err != nil {
			return err
		}
	}
	if len(d.pieces) == 0 {
		d.warn("the scene has no triangles")
	}
	return nil
}

// roots are the default scene's nodes or, with no scenes, all without a parent.
func (d *decoder) roots() ([]integer, error) {
	if len(d.doc.Scenes) > 0 {
		scene, err := at(d.doc.Scenes, d.doc.Scene, "scene")
		if err != nil {
			return nil, err
		}
		return scene.Nodes, nil
	}
	parents := d.doc.parents()
	var roots []integer
	for index := range integer(len(d.doc.Nodes)) {
		if parents[index] < 0 {
			roots = append(roots, index)
		}
	}
	return roots, nil
}

// parents gives each node's, or -1.
func (doc *document) parents() []integer {
	parents := slices.Repeat([]integer{-1}, len(doc.Nodes))
	for i := range doc.Nodes {
		for _, child := range doc.Nodes[i].Children {
			if child < integer(len(parents)) {
				parents[child] = integer(i)
			}
		}
	}
	return parents
}

func (d *decoder) place(index integer, parent spatial.Matrix, depth int) error {
	if depth > maxDepth {
		return fmt.Errorf("node %d is its own ancestor, or lies deeper than the limit of %d", index, maxDepth)
	}
	if err := d.visits.spend(1); err != nil {
		return err
	}
	n, err := at(d.doc.Nodes, index, "node")
	if err != nil {
		return err
	}
	transform := parent.Times(n.transform())
	if n.Mesh != nil {
		if err := d.placeMesh(index, *n.Mesh, transform); err != nil {
			return err
		}
	}
	if use := n.Extensions.Punctual; use != nil {
		d.lamps = append(d.lamps, lamp{use.Light, index, transform})
	}
	for _, child := range n.Children {
		if err := d.place(child, transform, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) placeMesh(node, index integer, transform spatial.Matrix) error {
	parts, err := d.mesh(index)
	if err != nil {
		return err
	}
	if err := d.visits.spend(len(parts)); err != nil {
		return err
	}
	for _, part := range parts {
		if err := d.triangles.spend(len(part.Mesh.Indices) / 3); err != nil {
			return err
		}
		part.Transform, part.node = transform, node
		d.pieces = append(d.pieces, part)
	}
	return nil
}

var noTurn, noStretch = [4]float64{3: 1}, [3]float64{1, 1, 1}

func (n *node) transform() spatial.Matrix {
	if n.Matrix != nil {
		m := spatial.Matrix(*n.Matrix)
		m[3], m[7], m[11], m[15] = 0, 0, 0, 1 // glTF allows no projection here
		return m
	}
	rotation, scale := valueOr(n.Rotation, noTurn), valueOr(n.Scale, noStretch)
	return spatial.Translation(n.Translation).Times(spatial.Rotation(rotation)).Times(spatial.Scaling(scale))
}
