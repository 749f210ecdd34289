package quadtree

import (
	"math"

	"paranode/world/internal/geom"
)

// segment is a line's middle, and the way from there to an end.
type segment struct {
	middle, half geom.Vec2
	least        float32
}

// crosses tests a rectangle on its own two axes and across the line.
func (s *segment) crosses(centre geom.Vec2, halfX, halfZ float64) bool {
	const slack = 1e-3 // more than the rounding of the farthest coordinates
	from, x, z := centre.Sub(s.middle), math.Abs(s.half.X), math.Abs(s.half.Z)
	halfX, halfZ = halfX+slack, halfZ+slack
	return math.Abs(from.X) <= halfX+x && math.Abs(from.Z) <= halfZ+z &&
		math.Abs(from.Cross(s.half)) <= geom.Mul(halfX, z)+geom.Mul(halfZ, x)
}

// AnyAlong reports whether an item is wanted among those whose areas a segment crosses
// and that reach at least so far from their centres. Branches that have only smaller
// ones cost nothing. wanted must not change the tree.
func (t *Tree[T]) AnyAlong(from, to geom.Vec2, reach float32, wanted func(T) bool) bool {
	half := to.Sub(from).Mul(0.5)
	return t.anyAlong(t.root, &segment{from.Add(half), half, reach}, wanted)
}

func (t *Tree[T]) anyAlong(at int32, s *segment, wanted func(T) bool) bool {
	n := &t.nodes[at]
	if half := n.half + float64(n.reach); at == 0 || n.reach < s.least || !s.crosses(n.centre, half, half) {
		return false
	}
	for i := range n.entries {
		if e := &n.entries[i]; (e.halfX >= s.least || e.halfZ >= s.least) && s.crosses(e.centre, float64(e.halfX), float64(e.halfZ)) && wanted(e.item) {
			return true
		}
	}
	for _, child := range n.children {
		if child != 0 && t.anyAlong(child, s, wanted) {
			return true
		}
	}
	return false
}
