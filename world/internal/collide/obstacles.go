package collide

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
)

const (
	// maxSlides is how many faces one move may meet; what is left of it after
	// that is dropped. A corner takes two.
	maxSlides = 4
	// slop is the overlap that is not worth undoing, and so that rounding far
	// from the origin never keeps a circle moving.
	slop = 1e-3
	// The rings of a search for a refuge are fine enough to find the way out of
	// a corner, and few enough to cover metres from a start of millimetres.
	ringPlaces = 16
	ringGrowth = 1.25
)

// Obstacles are the boxes round a circle that stands at the origin.
type Obstacles struct {
	radius   float64
	corners  []mgl64.Vec2
	polygons []polygon
}

// Reset empties the set, keeping its storage, for a circle of this radius.
func (o *Obstacles) Reset(radius float64) {
	o.radius, o.corners, o.polygons = radius, o.corners[:0], o.polygons[:0]
}

// Add makes an obstacle of the part of a box that lies between two heights.
func (o *Obstacles) Add(box Box, low, high float64) {
	start := len(o.corners)
	if o.corners = box.outline(o.corners, low, high); len(o.corners) > start {
		o.polygons = append(o.polygons, o.corners[start:])
	}
}

// Slide returns where the circle ends up when it tries to move by wish. The
// whole path is tested, so no move is long enough to skip an obstacle.
func (o *Obstacles) Slide(wish mgl64.Vec2) mgl64.Vec2 {
	var at mgl64.Vec2
	move := wish
	for range maxSlides {
		length := move.Len()
		free, normal := length, mgl64.Vec2{}
		for _, p := range o.polygons {
			if d, n := p.sweep(at, o.radius, move); d < free {
				free, normal = d, n
			}
		}
		if free == length {
			return at.Add(move)
		}
		at = at.Add(move.Mul(free / length))
		move = move.Mul(1 - free/length)
		move = move.Sub(normal.Mul(move.Dot(normal)))
		if move.Dot(wish) <= 0 {
			break // sliding backwards would only jitter in a corner
		}
	}
	return at
}

// Overlap returns how deep the circle is in the obstacle that it overlaps
// most, or zero, and the shortest way out of that one.
func (o *Obstacles) Overlap() (depth float64, out mgl64.Vec2) {
	return o.overlap(mgl64.Vec2{})
}

func (o *Obstacles) overlap(at mgl64.Vec2) (depth float64, out mgl64.Vec2) {
	for _, p := range o.polygons {
		if gap, away := p.clearance(at); o.radius-gap > max(depth, slop) {
			depth, out = o.radius-gap, away
		}
	}
	return depth, out
}

// Refuge finds a near place, within limit, where a circle that overlaps
// something would be clear of everything, and that its centre can reach
// without entering another obstacle. It tries ever wider rings of places,
// starting from the shortest way out of the deepest overlap.
func (o *Obstacles) Refuge(limit float64) (place mgl64.Vec2, found bool) {
	depth, out := o.Overlap()
	for distance := depth; distance > 0 && distance <= limit; distance *= ringGrowth {
		for i := range ringPlaces {
			// Alternately left and right, further each time.
			steps := (i + 1) / 2 * (i%2*2 - 1)
			place = mgl64.Rotate2D(float64(steps) * 2 * math.Pi / ringPlaces).Mul2x1(out).Mul(distance)
			if left, _ := o.overlap(place); left == 0 && o.reaches(place) {
				return place, true
			}
		}
	}
	return mgl64.Vec2{}, false
}

func (o *Obstacles) reaches(place mgl64.Vec2) bool {
	return !slices.ContainsFunc(o.polygons, func(p polygon) bool {
		free, _ := p.sweep(mgl64.Vec2{}, slop, place)
		return free < place.Len()
	})
}
