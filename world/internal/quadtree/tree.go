package quadtree

import (
	"math"

	"paranode/world/internal/geom"
)

const (
	// leafSize entries are quicker to scan than to tell apart by more nodes.
	leafSize = 16
	// minHalf, in metres, is where leaves stop splitting, so that a pile of things
	// on one spot has a leaf of any size.
	minHalf = 0.125
	// firstHalf is the size of a new root. Being a power of two keeps every
	// node's centre exact.
	firstHalf = 32
)

// Place is where an item is in a tree. Its zero value is nowhere.
type Place struct{ leaf, slot int32 }

// Somewhere reports whether the item is in a tree.
func (p Place) Somewhere() bool { return p.leaf != 0 }

type entry[T any] struct {
	centre geom.Vec2
	// Half of its width along X and Z, rounded up.
	halfX, halfZ float32
	item         T
}

func (e *entry[T]) reach() float32 { return max(e.halfX, e.halfZ) }

type node[T any] struct {
	centre geom.Vec2
	half   float64
	// reach bounds how far the entries below extend from their centres.
	reach  float32
	count  int32
	parent int32
	// changed is set below a change and on all nodes above, until Bunches sees it.
	changed  bool
	branches bool
	children [4]int32 // bit 0 is +X, bit 1 is +Z; zero is none
	entries  []entry[T]
}

func (n *node[T]) holds(p geom.Vec2) bool {
	return p.X >= n.centre.X-n.half && p.X < n.centre.X+n.half && p.Z >= n.centre.Z-n.half && p.Z < n.centre.Z+n.half
}

func (n *node[T]) quadrant(p geom.Vec2) (q int) {
	if p.X >= n.centre.X {
		q = 1
	}
	if p.Z >= n.centre.Z {
		q |= 2
	}
	return q
}

// towards is a point that far from centre, along both axes, in a quadrant.
func towards(centre geom.Vec2, quadrant int, by float64) geom.Vec2 {
	return centre.Add(geom.Vec2{X: float64(quadrant&1*2 - 1), Z: float64(quadrant&2 - 1)}.Mul(by))
}

// Tree is an index of items, each of which keeps its own Place.
type Tree[T any] struct {
	place func(T) *Place
	root  int32
	nodes []node[T] // the first is never used
	store store[T]
	stack []int32
}

// New returns an empty tree, given where an item keeps its Place.
func New[T any](place func(T) *Place) *Tree[T] {
	return &Tree[T]{place: place, nodes: make([]node[T], 1)}
}

// Len counts the items.
func (t *Tree[T]) Len() int { return int(t.nodes[t.root].count) }

// Put adds an item, or moves one that is there. It reaches half from centre.
func (t *Tree[T]) Put(item T, centre, half geom.Vec2) {
	e := entry[T]{centre, roundUp(half.X), roundUp(half.Z), item}
	if place := t.place(item); place.Somewhere() {
		leaf := &t.nodes[place.leaf]
		if old := &leaf.entries[place.slot]; leaf.holds(centre) && e.reach() <= leaf.reach && e.reach() >= old.reach()/2 {
			*old = e
			t.Touch(*place)
			return
		}
		t.Remove(item)
	}
	t.cover(centre)
	t.insert(t.root, e)
}

func roundUp(v float64) float32 {
	near := float32(v)
	if float64(near) < v {
		return math.Float32frombits(math.Float32bits(near) + 1)
	}
	return near
}

// cover grows the root until it holds a point.
func (t *Tree[T]) cover(p geom.Vec2) {
	if t.root == 0 {
		corner := geom.Vec2{X: math.Floor(p.X / firstHalf), Z: math.Floor(p.Z / firstHalf)}
		t.root = t.newNode(0, corner.Mul(firstHalf), firstHalf)
	}
	for root := &t.nodes[t.root]; !root.holds(p); root = &t.nodes[t.root] {
		quadrant := root.quadrant(p)
		centre, half := towards(root.centre, quadrant, root.half), root.half+root.half
		if !root.branches {
			root.centre, root.half = centre, half
			continue
		}
		below := t.root
		t.root = t.newNode(0, centre, half)
		above, old := &t.nodes[t.root], &t.nodes[below]
		above.branches, above.count, above.reach = true, old.count, old.reach
		above.children[quadrant^3], old.parent = below, t.root
	}
}

func (t *Tree[T]) insert(at int32, e entry[T]) {
	for {
		n := &t.nodes[at]
		if !n.branches && len(n.entries) >= leafSize && n.half > minHalf {
			t.split(at)
			n = &t.nodes[at]
		}
		n.count++
		n.reach, n.changed = max(n.reach, e.reach()), true
		if !n.branches {
			t.list(at, e)
			return
		}
		quadrant := n.quadrant(e.centre)
		if n.children[quadrant] == 0 {
			half := float64(n.half / 2)
			child := t.newNode(at, towards(n.centre, quadrant, half), half)
			n = &t.nodes[at]
			n.children[quadrant] = child
		}
		at = n.children[quadrant]
	}
}

func (t *Tree[T]) list(leaf int32, e entry[T]) {
	n := &t.nodes[leaf]
	*t.place(e.item) = Place{leaf, int32(len(n.entries))}
	n.entries = t.store.append(n.entries, e)
}

func (t *Tree[T]) split(at int32) {
	n := &t.nodes[at]
	entries := n.entries
	n.entries, n.branches, n.count = nil, true, 0
	for _, e := range entries {
		t.insert(at, e)
	}
	t.store.recycle(entries)
}

// Touch notes that an item has changed, for Bunches.
func (t *Tree[T]) Touch(place Place) {
	for at := place.leaf; at != 0 && !t.nodes[at].changed; at = t.nodes[at].parent {
		t.nodes[at].changed = true
	}
}
