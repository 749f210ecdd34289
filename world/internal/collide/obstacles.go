package collide

import "github.com/go-gl/mathgl/mgl64"

const (
	// maxSlides is how many faces one move may meet; what is left of it after
	// that is dropped. A corner takes two.
	maxSlides = 4
	// slop is the overlap that is not worth undoing, and so that rounding far
	// from the origin never keeps a circle moving.
	slop = 1e-3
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

// Ease returns a move, no longer than limit, out of what the circle overlaps.
// Every such move lessens the overlap, so repeating it comes to an end: it is
// zero once the circle is clear, or wedged where no small move helps.
func (o *Obstacles) Ease(limit float64) mgl64.Vec2 {
	before, push := o.overlap(mgl64.Vec2{})
	if push.Len() < slop {
		return mgl64.Vec2{}
	}
	move := o.Slide(push.Mul(min(1, limit/push.Len())))
	if after, _ := o.overlap(move); after > before-slop*slop/2 {
		return mgl64.Vec2{}
	}
	return move
}

// overlap returns the sum of the squared depths of a circle at this point,
// and the mean of the moves that would clear each obstacle.
func (o *Obstacles) overlap(at mgl64.Vec2) (total float64, push mgl64.Vec2) {
	count := 0.0
	for _, p := range o.polygons {
		gap, away := p.clearance(at)
		if depth := o.radius - gap; depth > slop {
			total += depth * depth
			push = push.Add(away.Mul(depth))
			count++
		}
	}
	return total, push.Mul(1 / max(count, 1))
}
