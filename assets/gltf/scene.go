package gltf

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl64"
)

// placeScene gathers the parts of the default scene.
func (d *decoder) placeScene() error {
	roots, err := d.roots()
	if err != nil {
		return err
	}
	for _, root := range roots {
		if err := d.place(root, mgl64.Ident4(), 1); err != nil {
			return err
		}
	}
	if len(d.parts) == 0 {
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
	hasParent := map[integer]bool{}
	for _, n := range d.doc.Nodes {
		for _, child := range n.Children {
			hasParent[child] = true
		}
	}
	var roots []integer
	for index := range integer(len(d.doc.Nodes)) {
		if !hasParent[index] {
			roots = append(roots, index)
		}
	}
	return roots, nil
}

func (d *decoder) place(index integer, parent mgl64.Mat4, depth int) error {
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
	transform := parent.Mul4(n.transform())
	if n.Mesh != nil {
		if err := d.placeMesh(*n.Mesh, transform); err != nil {
			return err
		}
	}
	for _, child := range n.Children {
		if err := d.place(child, transform, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (d *decoder) placeMesh(index integer, transform mgl64.Mat4) error {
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
		part.Transform = transform
		d.parts = append(d.parts, part)
	}
	return nil
}

func (n *node) transform() mgl64.Mat4 {
	if n.Matrix != nil {
		m := mgl64.Mat4(*n.Matrix)
		m.SetRow(3, mgl64.Vec4{0, 0, 0, 1}) // glTF allows no projection here
		return m
	}
	t, r, s := n.Translation, valueOr(n.Rotation, [4]float64{3: 1}), valueOr(n.Scale, [3]float64{1, 1, 1})
	rotation := mgl64.Quat{W: r[3], V: mgl64.Vec3{r[0], r[1], r[2]}}.Normalize()
	return mgl64.Translate3D(t[0], t[1], t[2]).Mul4(rotation.Mat4()).Mul4(mgl64.Scale3D(s[0], s[1], s[2]))
}
