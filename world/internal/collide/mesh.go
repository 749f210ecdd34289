package collide

import (
	"math"
	"unsafe"

	"paranode/world/internal/geom"
)

// Triangle is three corners.
type Triangle [3][3]float32

func corner(p [3]float32) geom.Vec3 {
	return geom.Vec3{X: float64(p[0]), Y: float64(p[1]), Z: float64(p[2])}
}

func (t *Triangle) scaled(by geom.Vec3) (a, b, c geom.Vec3) {
	return corner(t[0]).Times(by), corner(t[1]).Times(by), corner(t[2]).Times(by)
}

// middle is three times the centre's coordinate along an axis.
func (t *Triangle) middle(axis int) float32 { return t[0][axis] + t[1][axis] + t[2][axis] }

// Mesh is triangles in a tree of boxes. It never changes.
type Mesh struct {
	triangles []Triangle
	// nodes are in depth-first order.
	nodes []meshNode
}

type meshNode struct {
	low, high [3]float32
	// A leaf has count triangles from first. next is the node after all below this one.
	first, count, next int32
}

func (n *meshNode) box() geom.Box { return geom.Box{Min: corner(n.low), Max: corner(n.high)} }

// NewMesh keeps and reorders the triangles, whose corners must be finite.
func NewMesh(triangles []Triangle) *Mesh {
	m := &Mesh{triangles: triangles, nodes: make([]meshNode, 0, len(triangles)*3/4+1)}
	if len(triangles) > 0 {
		m.build(0, len(triangles), 0)
	}
	return m
}

// maxUneven splits may go by position. After that they halve the list, which
// bounds the depth whatever the triangles are.
const maxUneven = 40

func (m *Mesh) build(first, count, depth int) {
	list := m.triangles[first : first+count]
	n := meshNode{low: list[0][0], high: list[0][0]}
	for i := range list {
		for _, p := range &list[i] {
			for axis, v := range p {
				n.low[axis], n.high[axis] = min(n.low[axis], v), max(n.high[axis], v)
			}
		}
	}
	at := len(m.nodes)
	m.nodes = append(m.nodes, n)
	if count <= leafTriangles {
		m.nodes[at].first, m.nodes[at].count = int32(first), int32(count)
	} else {
		left := partition(list)
		if left == 0 || left == count || depth > maxUneven {
			left = count / 2
		}
		m.build(first, left, depth+1)
		m.build(first+left, count-left, depth+1)
	}
	m.nodes[at].next = int32(len(m.nodes))
}

// partition splits the triangles' centres along the axis where they spread
// most, and counts those that it put first.
func partition(list []Triangle) (left int) {
	var axis int
	var spread, split float32
	for a := range 3 {
		low, high := list[0].middle(a), list[0].middle(a)
		for i := range list {
			low, high = min(low, list[i].middle(a)), max(high, list[i].middle(a))
		}
		if high-low > spread {
			axis, spread, split = a, high-low, (low+high)/2
		}
	}
	for i := range list {
		if list[i].middle(axis) < split {
			list[i], list[left] = list[left], list[i]
			left++
		}
	}
	return left
}

// Bounds is the box round the triangles.
func (m *Mesh) Bounds() geom.Box {
	if len(m.nodes) == 0 {
		return geom.Box{}
	}
	return m.nodes[0].box()
}

// Bytes is the memory that the mesh holds.
func (m *Mesh) Bytes() int64 {
	return int64(cap(m.triangles))*int64(unsafe.Sizeof(Triangle{})) + int64(cap(m.nodes))*int64(unsafe.Sizeof(meshNode{}))
}

// search visits the triangles in the boxes that are wanted, until visit says
// to stop.
func (m *Mesh) search(wanted func(geom.Box) bool, visit func(*Triangle) bool) (work int) {
	for at := int32(0); int(at) < len(m.nodes); {
		n := &m.nodes[at]
		if work += 3 * boundsWork; !wanted(n.box()) {
			at = n.next
			continue
		}
		for i := n.first; i < n.first+n.count; i++ {
			if work += testWork; !visit(&m.triangles[i]) {
				return work
			}
		}
		at++
	}
	return work
}

func (m *Mesh) hit(ray geom.Ray, scale geom.Vec3, limit float64) (nearest float64, work int) {
	nearest = math.Inf(1)
	work = m.search(func(b geom.Box) bool {
		enter, _ := ray.Box(b.Times(scale))
		return enter <= min(limit, nearest)
	}, func(t *Triangle) bool {
		d, _ := ray.Triangle(t.scaled(scale))
		nearest = min(nearest, d)
		return true
	})
	return nearest, work
}
