package nav

import (
	"math/bits"

	"paranode/world/internal/geom"
)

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

// page is a piece of a graph. Growing by pages copies nothing, so no step takes long.
type page [pageNodes]node

// graph is the memory of a search that needs more than a straight line.
type graph struct {
	pages []*page
	count int32
	// buckets is a hash table that grows by splitting one bucket for each node.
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

// empty gives the pages back, and keeps the other storage.
func (g *graph) empty(spare *[]*page) {
	*spare = append(*spare, g.pages...)
	clear(g.pages)
	*g = graph{
		pages: g.pages[:0], buckets: append(g.buckets[:0], none), open: g.open[:0],
		flood: flood{open: g.flood.open[:0]}, route: g.route[:0], bends: g.bends,
	}
}

func (g *graph) node(at int32) *node { return &g.pages[uint32(at)/pageNodes][uint32(at)%pageNodes] }

func (g *graph) add(n node, spare *[]*page) int32 {
	if g.count%pageNodes == 0 {
		g.pages = append(g.pages, take(spare))
	}
	*g.node(g.count) = n
	g.count++
	return g.count - 1
}

func (g *graph) bucket(k key) *int32 {
	// Neighbours along x share a line of memory.
	hash := uint32(k.x) + uint32(k.z)*0x9e3779b1>>8 + uint32(k.storey)*0x85ebca6b>>8
	mask := uint32(1)<<bits.Len32(uint32(len(g.buckets))) - 1
	if hash &= mask; int(hash) >= len(g.buckets) {
		hash &= mask >> 1
	}
	return &g.buckets[hash]
}

func (g *graph) list(at int32) {
	head := g.bucket(g.node(at).key)
	g.node(at).next, *head = *head, at
}

// split adds a bucket, which takes some of the nodes of an old one.
func (g *graph) split() {
	old := len(g.buckets) - 1<<(bits.Len(uint(len(g.buckets)))-1)
	at := g.buckets[old]
	g.buckets[old] = none
	g.buckets = append(g.buckets, none)
	for at != none {
		next := g.node(at).next
		g.list(at)
		at = next
	}
}

func (g *graph) find(k key) int32 {
	at := *g.bucket(k)
	for at != none && g.node(at).key != k {
		at = g.node(at).next
	}
	return at
}

func (s *Search) keyOf(v vertex, storey int) key {
	return key{int32(v.x - s.home.x), int32(v.z - s.home.z), int32(storey)}
}

func (s *Search) spotOf(at int32) (v vertex, storey int) {
	k := s.graph.node(at).key
	return s.home.plus(int64(k.x), int64(k.z)), int(k.storey)
}

// nodeOf finds or makes the node of a spot.
func (s *Search) nodeOf(v vertex, storey int, at *spot) int32 {
	g, k := s.graph, s.keyOf(v, storey)
	found := g.find(k)
	if found == none {
		s.planner.space.Work += nodeWork
		found = g.add(node{key: k, at: at.feet(v.from(s.home, s.pitch)), brink: at.brink}, &s.planner.pages)
		g.split()
		g.list(found)
	}
	return found
}
