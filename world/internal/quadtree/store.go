package quadtree

import "paranode/world/internal/geom"

const (
	// Lists of entries grow by listStep, so that a leaf wastes little.
	listStep = 4
	// maxSpare lists of each size cover the splits and merges of a crowd's
	// wandering, and no more is kept after a scene has been cleared.
	maxSpare = 4096
)

// store keeps what leaves and nodes have let go, so that things can move
// about without allocation.
type store[T any] struct {
	lists [leafSize / listStep][][]entry[T]
	// firstFree starts a chain of unused nodes through their parents.
	firstFree int32
}

func (s *store[T]) append(list []entry[T], e entry[T]) []entry[T] {
	if len(list) < cap(list) || len(list) >= leafSize {
		return append(list, e)
	}
	var larger []entry[T]
	if spare := &s.lists[len(list)/listStep]; len(*spare) > 0 {
		larger, *spare = (*spare)[len(*spare)-1], (*spare)[:len(*spare)-1]
	} else {
		larger = make([]entry[T], 0, len(list)+listStep)
	}
	larger = append(append(larger, list...), e)
	s.recycle(list)
	return larger
}

func (s *store[T]) recycle(list []entry[T]) {
	if cap(list) == 0 || cap(list) > leafSize {
		return
	}
	if spare := &s.lists[cap(list)/listStep-1]; len(*spare) < maxSpare {
		clear(list)
		*spare = append(*spare, list[:0])
	}
}

// newNode may move the others.
func (t *Tree[T]) newNode(parent int32, centre geom.Vec2, half float64) int32 {
	at := t.store.firstFree
	if at == 0 {
		at = int32(len(t.nodes))
		t.nodes = append(t.nodes, node[T]{})
	}
	t.store.firstFree = t.nodes[at].parent
	t.nodes[at] = node[T]{parent: parent, centre: centre, half: half, changed: true}
	return at
}

func (t *Tree[T]) freeNode(at int32) {
	t.store.recycle(t.nodes[at].entries)
	t.nodes[at] = node[T]{parent: t.store.firstFree}
	t.store.firstFree = at
}
