package flat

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
	// maxRefugeTests lets the search try every place among hundreds of obstacles,
	// and ends it within a tenth of a second among any number.
	maxRefugeTests = 500_000
	// Outlining a box takes as long as this many tests of its outline.
	uprightTests, tiltedTests = 2, 20
)

// Obstacles are the boxes round a circle that stands at the origin.
type Obstacles struct {
	radius   float64
	corners  []mgl64.Vec2
	polygons []polygon
	tests    int
}

// Tests is the work done since Reset, in tests of the circle against one obstacle.
func (o *Obstacles) Tests() int { return o.tests }

// Reset empties the set, keeping its storage, for a circle of this radius.
func (o *Obstacles) Reset(radius float64) {
	o.radius, o.corners, o.polygons, o.tests = radius, o.corners[:0], o.polygons[:0], 0
}

// Add makes an obstacle of the part of a box that lies between two heights.
func (o *Obstacles) Add(box Box, low, high float64) {
	if box.upright() {
		o.tests += uprightTests
	} else {
		o.tests += tiltedTests
	}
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
		o.tests += len(o.polygons)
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
	o.tests += len(o.polygons)
	for _, p := range o.polygons {
		if gap, away := p.clearance(mgl64.Vec2{}); o.radius-gap > max(depth, slop) {
			depth, out = o.radius-gap, away
		}
	}
	return depth, out
}

// Refuge finds a near place, within limit, where a circle that overlaps
// something would be clear of everything, and that its centre can reach
// without entering another obstacle. It tries ever wider rings of places,
// starting from the shortest way out of the deepest overlap, and gives up
// after maxRefugeTests.
func (o *Obstacles) Refuge(limit float64) (place mgl64.Vec2, found bool) {
	depth, out := o.Overlap()
	enough := o.tests + maxRefugeTests
	for distance := depth; distance > 0 && distance <= limit; distance *= ringGrowth {
		for i := range ringPlaces {
			if o.tests > enough {
				return mgl64.Vec2{}, false
			}
			// Alternately left and right, further each time.
			steps := (i + 1) / 2 * (i%2*2 - 1)
			place = mgl64.Rotate2D(float64(steps) * 2 * math.Pi / ringPlaces).Mul2x1(out).Mul(distance)
			if o.clearAt(place) && o.reaches(place) {
				return place, true
			}
		}
	}
	return mgl64.Vec2{}, false
}

func (o *Obstacles) clearAt(place mgl64.Vec2) bool {
	return !slices.ContainsFunc(o.polygons, func(p polygon) bool {
		o.tests++
		gap, _ := p.clearance(place)
		return o.radius-gap > slop
	})
}

func (o *Obstacles) reaches(place mgl64.Vec2) bool {
	return !slices.ContainsFunc(o.polygons, func(p polygon) bool {
		o.tests++
		free, _ := p.sweep(mgl64.Vec2{}, slop, place)
		return free < place.Len()
	})
}
