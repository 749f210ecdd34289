package collide

import (
	"cmp"
	"math"
	"slices"

	"paranode/world/internal/geom"
)

// outline is what lies within round of a convex polygon, seen from above. The
// polygon has its inside to the right of each edge, and may be a line or a point.
type outline struct {
	corners []geom.Vec2
	round   float64
	owner   int32
}

func (o *outline) edge(i int) (start, along geom.Vec2) {
	start = o.corners[i]
	if i++; i == len(o.corners) {
		i = 0
	}
	return start, o.corners[i].Sub(start)
}

// core is the distance from the polygon's boundary to a point, negative inside,
// and the direction in which it grows fastest.
func (o *outline) core(point geom.Vec2) (distance float64, away geom.Vec2) {
	least, inside := math.Inf(1), len(o.corners) > 2
	var side geom.Vec2
	beside := false
	for i := range o.corners {
		start, along := o.edge(i)
		offset := point.Sub(start)
		inside = inside && along.Cross(offset) > 0
		at, span := offset.Dot(along), along.Dot(along)
		if at >= span {
			offset = offset.Sub(along)
		} else if at > 0 {
			offset = offset.Sub(along.Mul(at / span))
		}
		if square := offset.Dot(offset); square < least {
			least, away, side, beside = square, offset, along, at > 0 && at < span
		}
	}
	distance = math.Sqrt(least)
	outward := side.Right().Unit().Mul(-1)
	switch {
	case inside:
		return -distance, outward
	case beside && away.Dot(outward) < 0:
		return distance, outward.Mul(-1) // the other side of a line
	case beside:
		return distance, outward
	case distance > 0:
		return distance, away.Mul(1 / distance)
	case len(o.corners) > 1:
		return 0, outward
	}
	return 0, geom.Vec2{X: 1}
}

// clearance is core for the whole outline.
func (o *outline) clearance(point geom.Vec2) (distance float64, away geom.Vec2) {
	distance, away = o.core(point)
	return distance - o.round, away
}

// sweep returns how far a circle can go in a direction before it touches the
// outline, infinite if further than length, and the normal there. A circle that
// overlaps it already may go no deeper, unless its centre is in the polygon:
// that one is let out in any direction.
func (o *outline) sweep(centre geom.Vec2, radius float64, direction geom.Vec2, length float64) (free float64, normal geom.Vec2) {
	free, radius = math.Inf(1), radius+o.round
	gap, away := o.core(centre)
	if gap <= 0 || gap-radius > length || geom.Mul(direction.Dot(away), length) > -tolerance {
		return free, normal
	}
	if gap <= radius+tolerance {
		return 0, away
	}
	for i := range o.corners {
		start, along := o.edge(i)
		offset, outward := centre.Sub(start), along.Right().Unit().Mul(-1)
		if approach := -direction.Dot(outward); approach > 0 {
			d := (offset.Dot(outward) - radius) / approach
			if at := offset.Add(direction.Mul(d)).Dot(along); d >= 0 && d < free && at >= 0 && at <= along.Dot(along) {
				free, normal = d, outward
			}
		}
		if aside := math.Abs(offset.Cross(direction)); aside < radius-tolerance {
			d := -offset.Dot(direction) - math.Sqrt((radius-aside)*(radius+aside))
			if d >= 0 && d < free {
				free, normal = d, offset.Add(direction.Mul(d)).Unit()
			}
		}
	}
	return free, normal
}

// clip appends the ends of the part of an edge between two heights.
func clip(points []geom.Vec2, a, b geom.Vec3, low, high float64) []geom.Vec2 {
	if max(a.Y, b.Y) <= low || min(a.Y, b.Y) >= high {
		return points
	}
	edge := b.Sub(a)
	for _, p := range [...]geom.Vec3{a, b} {
		if y := geom.Clamp(p.Y, low, high); y != p.Y {
			p = a.Add(edge.Mul((y - a.Y) / edge.Y))
		}
		points = append(points, p.Flat())
	}
	return points
}

// hull appends the convex hull of the points, by Andrew's monotone chain.
func hull(corners, points []geom.Vec2) []geom.Vec2 {
	slices.SortFunc(points, func(a, b geom.Vec2) int { return cmp.Or(cmp.Compare(a.X, b.X), cmp.Compare(a.Z, b.Z)) })
	if points = slices.Compact(points); len(points) < 2 {
		return append(corners, points...)
	}
	first := len(corners)
	for range 2 {
		start := len(corners)
		for _, p := range points {
			for n := len(corners); n-start >= 2 && corners[n-1].Sub(corners[n-2]).Cross(p.Sub(corners[n-2])) <= 0; n-- {
				corners = corners[:n-1]
			}
			corners = append(corners, p)
		}
		corners = corners[:len(corners)-1] // the other chain starts here
		slices.Reverse(points)
	}
	return corners[:first+len(simplify(corners[first:]))]
}

// simplify drops what only rounding made: corners that would make an edge point
// anywhere, and the width of a polygon that is really a line.
func simplify(corners []geom.Vec2) []geom.Vec2 {
	const fine = minThickness / 100
	same := func(a, b geom.Vec2) bool { return a.Sub(b).Len() < fine }
	corners = slices.CompactFunc(corners, same)
	if last := len(corners) - 1; last > 0 && same(corners[0], corners[last]) {
		corners = corners[:last]
	}
	a := farthest(corners, corners[0])
	b := farthest(corners, a)
	along := b.Sub(a).Unit()
	if len(corners) > 2 && !slices.ContainsFunc(corners, func(p geom.Vec2) bool { return math.Abs(along.Cross(p.Sub(a))) > fine }) {
		return append(corners[:0], a, b)
	}
	return corners
}

func farthest(points []geom.Vec2, from geom.Vec2) geom.Vec2 {
	return slices.MaxFunc(points, func(a, b geom.Vec2) int {
		return cmp.Compare(a.Sub(from).Dot(a.Sub(from)), b.Sub(from).Dot(b.Sub(from)))
	})
}
