package flat

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"
)

// tolerance is the distance in metres below which things count as touching.
// It lets a circle slide along a face, and over the seam between two boxes.
const tolerance = 1e-7

// polygon is convex, with its inside to the left of each edge.
type polygon []mgl64.Vec2

// edge returns the start, direction, outward normal and length of edge i.
func (p polygon) edge(i int) (start, along, normal mgl64.Vec2, length float64) {
	along = p[(i+1)%len(p)].Sub(p[i])
	length = along.Len()
	along = along.Mul(1 / length)
	return p[i], along, mgl64.Vec2{along.Y(), -along.X()}, length
}

// clearance is the distance from the boundary to a point, negative inside,
// and the direction in which it grows fastest.
func (p polygon) clearance(point mgl64.Vec2) (distance float64, away mgl64.Vec2) {
	distance = math.Inf(-1)
	for i := range p {
		start, _, normal, _ := p.edge(i)
		if d := point.Sub(start).Dot(normal); d > distance {
			distance, away = d, normal
		}
	}
	if distance <= tolerance {
		return distance, away
	}
	distance = math.Inf(1)
	for i := range p {
		start, along, normal, length := p.edge(i)
		offset := point.Sub(start)
		if at, d := offset.Dot(along), offset.Dot(normal); at >= 0 && at <= length && d > 0 {
			return d, normal
		}
		if d := offset.Len(); d < distance {
			distance, away = d, offset.Mul(1/d)
		}
	}
	return distance, away
}

// sweep returns how far a circle can go along move before it touches the
// polygon, infinite if the whole way, and the normal there. A circle that
// overlaps it already may go no deeper, unless its centre is inside: that one
// is let out in any direction.
func (p polygon) sweep(centre mgl64.Vec2, radius float64, move mgl64.Vec2) (free float64, normal mgl64.Vec2) {
	free = math.Inf(1)
	gap, away := p.clearance(centre)
	if gap <= 0 || gap-radius > move.Len() || move.Dot(away) > -tolerance {
		return free, normal
	}
	if gap <= radius+tolerance {
		return 0, away
	}
	direction := move.Normalize()
	for i := range p {
		start, along, outward, length := p.edge(i)
		offset := centre.Sub(start)
		if approach := -direction.Dot(outward); approach > 0 {
			d := (offset.Dot(outward) - radius) / approach
			if at := offset.Add(direction.Mul(d)).Dot(along); d >= 0 && d < free && at >= 0 && at <= length {
				free, normal = d, outward
			}
		}
		if aside := math.Abs(cross(offset, direction)); aside < radius-tolerance {
			d := -offset.Dot(direction) - math.Sqrt((radius-aside)*(radius+aside))
			if d >= 0 && d < free {
				free, normal = d, offset.Add(direction.Mul(d)).Normalize()
			}
		}
	}
	return free, normal
}
