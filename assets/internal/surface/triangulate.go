// Package surface makes the triangles and normals of a mesh from polygons, for
// the formats that leave both to their reader. It knows no format, its cost is
// close to linear, and its results have the same bits on every processor.
package surface

import (
	"cmp"
	"math"
	"slices"

	"paranode/assets/internal/spatial"
)

const (
	// stepsPerCorner bounds the search for ears, which is cubic at worst. It is
	// enough for a jagged star of 2,000 corners.
	stepsPerCorner = 512
	// maxSteps is for polygons too large for the processor's cache, where each step
	// costs many times more.
	maxSteps = 1 << 24
)

// Triangulate appends len(corners)-2 triangles, as indices of corners, wound as
// the polygon is. It may be concave, and touch itself to go round a hole. One
// that crosses itself, or is too intricate to search, gets triangles that overlap.
func Triangulate(dst [][3]int, corners [][3]float32) [][3]int {
	if len(corners) < 3 {
		return dst
	}
	first := 0
	var few [8]corner
	r := flatten(few[:0], corners)
	if blockers := r.blockers(); len(blockers) > 0 {
		dst, first = r.clipEars(dst, blockers)
	}
	for i := r[first].next; r[i].next != first; i = r[i].next {
		dst = append(dst, [3]int{first, i, r[i].next})
	}
	return dst
}

// ring is a counter-clockwise polygon in the plane, as a linked list.
type ring []corner

type corner struct {
	point
	previous, next int
	clipped        bool
}

type point struct{ x, y float64 }

// flatten views the polygon along the axis nearest its normal.
func flatten(r ring, corners [][3]float32) ring {
	n, origin := len(corners), spatial.Widen(corners[0])
	offset := func(i int) spatial.Vector { return spatial.Widen(corners[i]).Minus(origin) }
	var normal spatial.Vector
	for i := 2; i < n; i++ {
		normal = normal.Minus(offset(i).Cross(offset(i - 1)))
	}
	axis := 0
	for i := range normal {
		if math.Abs(normal[i]) > math.Abs(normal[axis]) {
			axis = i
		}
	}
	x, y := (axis+1)%3, (axis+2)%3
	if normal[axis] < 0 {
		x, y = y, x
	}
	r = slices.Grow(r, n)
	for i := range n {
		p := offset(i)
		r = append(r, corner{point: point{p[x], p[y]}, previous: (i + n - 1) % n, next: (i + 1) % n})
	}
	return r
}

// turn is positive where the way from a through b to c bends left.
func turn(a, b, c point) float64 {
	return float64((b.x-a.x)*(c.y-a.y)) - float64((b.y-a.y)*(c.x-a.x))
}

func (r ring) around(i int) (a, b, c point) {
	return r[r[i].previous].point, r[i].point, r[r[i].next].point
}

// blockers lists, from left to right, the corners that are not convex. If any
// corner lies within an ear, one of these does.
func (r ring) blockers() (list []int) {
	for i := range r {
		if turn(r.around(i)) <= 0 {
			list = append(list, i)
		}
	}
	slices.SortFunc(list, func(i, j int) int { return cmp.Compare(r[i].x, r[j].x) })
	return list
}

// clipEars cuts off triangles until one is left or the steps run out, and
// returns a corner of what remains.
func (r ring) clipEars(dst [][3]int, blockers []int) (_ [][3]int, i int) {
	steps, misses := min(stepsPerCorner*len(r), maxSteps), 0
	for left := len(r); left > 3 && steps > 0; {
		ear, cost := r.isEar(i, blockers)
		steps -= cost
		previous, next := r[i].previous, r[i].next
		// After a round with no ear any convex corner will do, and then any at all.
		if !ear && misses < 2*left && (misses < left || turn(r.around(i)) < 0) {
			i, misses = next, misses+1
			continue
		}
		dst = append(dst, [3]int{previous, i, next})
		r[previous].next, r[next].previous, r[i].clipped = next, previous, true
		// Skipping a corner makes small triangles rather than a fan of slivers.
		i, misses, left = r[next].next, 0, left-1
	}
	return dst, i
}

func (r ring) isEar(i int, blockers []int) (ear bool, cost int) {
	a, b, c := r.around(i)
	if bend := turn(a, b, c); bend <= 0 {
		// A repeated corner or a spike covers nothing, and would hide true ears.
		onward := float64((b.x-a.x)*(c.x-b.x)) + float64((b.y-a.y)*(c.y-b.y))
		return bend == 0 && onward <= 0, 1
	}
	start, _ := slices.BinarySearchFunc(blockers, min(a.x, b.x, c.x), func(j int, x float64) int { return cmp.Compare(r[j].x, x) })
	right := max(a.x, b.x, c.x)
	for _, j := range blockers[start:] {
		p := r[j].point
		if p.x > right {
			break
		}
		cost++
		if !r[j].clipped && p != a && p != b && p != c && turn(c, a, p) >= 0 && turn(a, b, p) >= 0 && turn(b, c, p) >= 0 {
			return false, cost
		}
	}
	return true, cost + 1
}
