package nav

import "paranode/world/internal/geom"

// key names a spot by its vertex's offset from the search's home.
type key struct{ x, z, storey int32 }

// node is a spot that a search has come to.
type node struct {
	key
	// next is the following node in its bucket.
	next int32
	at   geom.Vec3
	// cost is the length of the best way here so far, which comes from parent and
	// has been about straight since anchor.
	cost           float64
	parent, anchor int32
	// sleeve is set when the node is closed.
	sleeve sleeve
	// reached is from the start, and flooded from the goal.
	reached, closed, flooded, brink bool
}

// The first two nodes are no spots, and are in no bucket.
const (
	startNode = iota
	goalNode
	none = 0
)

// graph is the memory of a search that needs more than a straight line.
type graph struct {
	nodes   []node
	buckets []int32
	open    heap
	// steps counts those since the phase began.
	steps int
	// best is the closed node that is nearest to the goal.
	best  int32
	flood flood

	// route is the way through the nodes, from the start.
	route  []geom.Vec3
	bends  []geom.Vec3
	puller puller
	cutter cutter
}

func (g *graph) reset(start geom.Vec3) {
	*g = graph{
		nodes: append(g.nodes[:0], node{at: start, reached: true, closed: true}, node{}), buckets: g.buckets,
		open: g.open[:0], flood: flood{open: g.flood.open[:0]}, route: g.route[:0], bends: g.bends,
	}
	g.rehash(64)
}

func (g *graph) bucket(k key) *int32 {
	// Neighbours along x share a line of memory.
	hash := uint32(k.x) + uint32(k.z)*0x9e3779b1>>8 + uint32(k.storey)*0x85ebca6b>>8
	return &g.buckets[hash&uint32(len(g.buckets)-1)]
}

func (g *graph) rehash(size int) {
	if cap(g.buckets) < size {
		g.buckets = make([]int32, size)
	}
	g.buckets = g.buckets[:size]
	clear(g.buckets)
	for i := goalNode + 1; i < len(g.nodes); i++ {
		head := g.bucket(g.nodes[i].key)
		g.nodes[i].next, *head = *head, int32(i)
	}
}

func (g *graph) find(k key) int32 {
	at := *g.bucket(k)
	for at != none && g.nodes[at].key != k {
		at = g.nodes[at].next
	}
	return at
}

func (s *Search) keyOf(v vertex, storey int) key {
	return key{int32(v.x - s.home.x), int32(v.z - s.home.z), int32(storey)}
}

func (s *Search) vertexOf(k key) vertex { return s.home.plus(int64(k.x), int64(k.z)) }

// node finds or makes the node of a spot, which may move the others.
func (s *Search) node(v vertex, storey int, at *spot) int32 {
	g, k := s.graph, s.keyOf(v, storey)
	if found := g.find(k); found != none {
		return found
	}
	if len(g.nodes) > len(g.buckets) {
		g.rehash(4 * len(g.buckets))
		s.planner.space.Work += len(g.nodes)
	}
	s.planner.space.Work += nodeWork
	head := g.bucket(k)
	g.nodes = append(g.nodes, node{key: k, next: *head, at: at.feet(v.from(s.home, s.pitch)), brink: at.brink})
	*head = int32(len(g.nodes) - 1)
	return *head
}

// heap gives the entry of least rank first. A node may be in it many times.
type heap []entry

type entry struct {
	rank float64
	node int32
}

func (h *heap) push(e entry) {
	list := append(*h, e)
	at := len(list) - 1
	for ; at > 0 && e.rank < list[(at-1)/2].rank; at = (at - 1) / 2 {
		list[at] = list[(at-1)/2]
	}
	list[at], *h = e, list
}

func (h *heap) pop() entry {
	list, last := *h, len(*h)-1
	top, e, at := list[0], list[last], 0
	for child := 1; child < last; at, child = child, 2*child+1 {
		if child+1 < last && list[child+1].rank < list[child].rank {
			child++
		}
		if list[child].rank >= e.rank {
			break
		}
		list[at] = list[child]
	}
	list[at], *h = e, list[:last]
	return top
}
