package quadtree

import (
	"math"
	"slices"

	"paranode/world/internal/geom"
)

// nodeWork is how many entries can be tested in the time that a node takes.
const nodeWork = 3

func (n *node[T]) bounds() geom.Rect { return geom.Around(n.centre, n.half+float64(n.reach)) }

func (e *entry[T]) bounds() geom.Rect {
	half := geom.Vec2{X: float64(e.halfX), Z: float64(e.halfZ)}
	return geom.Rect{Min: e.centre.Sub(half), Max: e.centre.Add(half)}
}

// Search appends the items that overlap an area, and stops once found has more
// than limit. Work counts what it looked at.
func (t *Tree[T]) Search(found []T, area geom.Rect, limit int) (_ []T, work int) {
	if t.root == 0 {
		return found, 0
	}
	// Distances from the area's middle take one comparison for each axis. The
	// slack covers their rounding.
	middle, half := area.Min.Add(area.Max).Mul(0.5), area.Max.Sub(area.Min).Mul(0.5)
	slack := float64(0x1p-50 * (math.Abs(middle.X) + math.Abs(middle.Z) + half.X + half.Z))
	half = geom.Vec2{X: half.X + slack, Z: half.Z + slack}
	t.stack = append(t.stack[:0], t.root)
	stack := t.stack
	for len(stack) > 0 {
		n := &t.nodes[stack[len(stack)-1]]
		stack = stack[:len(stack)-1]
		work += nodeWork
		from := middle.Sub(n.centre)
		reachX, reachZ := half.X+float64(n.reach), half.Z+float64(n.reach)
		if math.Abs(from.X) > reachX+n.half || math.Abs(from.Z) > reachZ+n.half {
			continue
		}
		if n.branches {
			wanted := 0b1111
			if from.X > reachX {
				wanted = 0b1010
			} else if from.X < -reachX {
				wanted = 0b0101
			}
			if from.Z > reachZ {
				wanted &= 0b1100
			} else if from.Z < -reachZ {
				wanted &= 0b0011
			}
			for quadrant, child := range &n.children {
				if wanted>>quadrant&1 != 0 && child != 0 {
					stack = append(stack, child)
				}
			}
			continue
		}
		for rest := n.entries; len(rest) > 0; rest = rest[min(len(rest), leafSize):] {
			found = collect(found, rest[:min(len(rest), leafSize)], middle, half)
			if work += min(len(rest), leafSize); len(found) > limit {
				return found[:limit+1], work
			}
		}
	}
	t.stack = stack
	return found, work
}

// collect appends the entries that come within half of middle. Which do is too
// random to predict, so each is written and only the count depends on the test.
func collect[T any](found []T, entries []entry[T], middle, half geom.Vec2) []T {
	count := len(found)
	found = slices.Grow(found, len(entries))[:count+len(entries)]
	for i := range entries {
		e := &entries[i]
		found[count] = e.item
		roomX := half.X + float64(e.halfX) - math.Abs(e.centre.X-middle.X)
		roomZ := half.Z + float64(e.halfZ) - math.Abs(e.centre.Z-middle.Z)
		count += int(^(math.Float64bits(roomX) | math.Float64bits(roomZ)) >> 63)
	}
	return found[:count]
}

// Walk visits the items whose areas are wanted. If an area is, so must be any
// that holds it. Neither function may change the tree.
func (t *Tree[T]) Walk(wanted func(geom.Rect) bool, visit func(T)) { t.walk(t.root, wanted, visit) }

func (t *Tree[T]) walk(at int32, wanted func(geom.Rect) bool, visit func(T)) {
	n := &t.nodes[at]
	if at == 0 || !wanted(n.bounds()) {
		return
	}
	for i := range n.entries {
		if wanted(n.entries[i].bounds()) {
			visit(n.entries[i].item)
		}
	}
	for _, child := range n.children {
		t.walk(child, wanted, visit)
	}
}

// Bunch is a branch of a tree.
type Bunch int32

// Bunches visits branches that between them have every item within a distance
// of a point. Each has at most size items, unless they are a pile. One that is
// not changed has the same items, untouched, as when the last call visited it,
// if it did.
func (t *Tree[T]) Bunches(centre geom.Vec2, distance float64, size int, visit func(b Bunch, changed bool)) {
	t.bunches(t.root, centre, distance, size, visit)
}

func (t *Tree[T]) bunches(at int32, centre geom.Vec2, distance float64, size int, visit func(Bunch, bool)) {
	n := &t.nodes[at]
	switch {
	case at == 0 || n.bounds().Distance(centre) > distance:
	case n.branches && int(n.count) > size:
		for _, child := range n.children {
			t.bunches(child, centre, distance, size, visit)
		}
	default:
		visit(Bunch(at), n.changed)
		t.settle(at)
	}
}

func (t *Tree[T]) settle(at int32) {
	if n := &t.nodes[at]; n.changed {
		n.changed = false
		for _, child := range n.children {
			t.settle(child)
		}
	}
}

// Items appends those of a bunch.
func (t *Tree[T]) Items(items []T, b Bunch) []T {
	t.walk(int32(b), func(geom.Rect) bool { return true }, func(item T) { items = append(items, item) })
	return items
}
