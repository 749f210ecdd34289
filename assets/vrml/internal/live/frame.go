package live

import (
	"paranode/assets/internal/spatial"
	"paranode/assets/vrml/internal/affine"
	"paranode/assets/vrml/internal/graph"
)

// frame is a use of a node that can move or hide what is within it.
type frame struct {
	placed
	// choice, unless it is -1, is the child of a Switch that it holds.
	choice int
	pieces []*Piece

	world spatial.Matrix
	// version is that of its node when world was worked out, and moved says that
	// it changed then.
	version      int
	shown, moved bool
}

func transformOf(n *graph.Node) spatial.Matrix {
	center, stretch := n.Vector("center"), spatial.Scaling(n.Vector("scale"))
	if by := n.Numbers("scaleOrientation"); by[3] != 0 {
		stretch = affine.Rotation(by).Times(stretch).Times(affine.Rotation([]float64{by[0], by[1], by[2], -by[3]}))
	}
	return spatial.Translation(affine.Along(n.Vector("translation"), center, 1)).Times(affine.Rotation(n.Numbers("rotation"))).
		Times(stretch).Times(spatial.Translation(affine.Negated(center)))
}

// place works out the frames that have changed. Billboards face the eye, if any.
func (p *plan) place(root spatial.Matrix, eye *spatial.Vector) {
	top := p.frames[0]
	top.world, top.moved = root, root != top.world
	for _, f := range p.frames[1:] {
		n, outer := f.node, f.frame
		turns := eye != nil && n.Is("Billboard")
		if f.moved = false; !outer.moved && f.version == n.Version && !turns {
			continue
		}
		world, shown := f.placed.world(), outer.shown && (n.Type.Role == graph.Light || n.Bool("visible"))
		switch {
		case f.choice >= 0:
			shown = shown && n.Number("whichChoice") == float64(f.choice)
		case n.Type.Role == graph.Transform:
			world = world.Times(transformOf(n))
		case turns:
			world = world.Times(facing(world, n.Vector("axisOfRotation"), *eye))
		}
		f.moved = world != f.world || shown != f.shown || n.Type.Role == graph.Light
		f.world, f.shown, f.version = world, shown, n.Version
	}
}

// facing turns Z towards an eye about an axis, or with no axis straight at it.
func facing(world spatial.Matrix, axis, eye spatial.Vector) spatial.Matrix {
	var none spatial.Vector
	inverse, _ := affine.Inverse(world)
	toEye, z := inverse.Point(eye), spatial.Vector{2: 1}
	if axis == none {
		z = affine.UnitOr(toEye, z)
		x := affine.UnitOr(affine.Direction(inverse, spatial.Vector{1: 1}).Cross(z), spatial.Vector{0: 1})
		return affine.Axes(x, z.Cross(x), z, none)
	}
	axis = affine.UnitOr(axis, none)
	from, to := affine.UnitOr(axis.Cross(z), none), affine.UnitOr(axis.Cross(toEye), none)
	// The quaternion of half way from one to the other.
	sin, cos := from.Cross(to).Dot(axis), from.Dot(to)
	if sin == 0 && cos < 0 {
		sin, cos = 1, -1
	}
	v := affine.Along(none, axis, sin)
	return spatial.Rotation([4]float64{v[0], v[1], v[2], 1 + cos})
}
