package terrain

import (
	"math"

	"paranode/world/internal/geom"
)

const (
	// nudge takes a march safely over an edge, in metres. A walker is stopped
	// twice as far before one.
	nudge = 1e-4
	// seam is the height of a break between two tiles that is only rounding.
	seam = 1e-2
	// levelRise is the slope of a line that follows a contour.
	levelRise = 1e-6
)

// exit is how far it is to the facet's edge in a direction, and the edge's
// inward normal.
func (f *Facet) exit(direction geom.Vec2) (distance float64, normal geom.Vec2) {
	distance = math.Inf(1)
	edge := func(room, approach float64, inward geom.Vec2) {
		if approach > 0 && room/approach < distance {
			distance, normal = room/approach, inward
		}
	}
	edge(f.within.X, -direction.X, geom.Vec2{X: 1})
	edge(1-f.within.X, direction.X, geom.Vec2{X: -1})
	edge(f.within.Z, -direction.Z, geom.Vec2{Z: 1})
	edge(1-f.within.Z, direction.Z, geom.Vec2{Z: -1})
	if across := f.within.X - f.within.Z; !f.whole && across >= 0 {
		edge(across, direction.Z-direction.X, geom.Vec2{X: math.Sqrt2 / 2, Z: -math.Sqrt2 / 2})
	} else if !f.whole {
		edge(-across, direction.X-direction.Z, geom.Vec2{X: -math.Sqrt2 / 2, Z: math.Sqrt2 / 2})
	}
	return geom.Mul(max(0, distance), f.side), normal
}

// Climber is what a walker can get over.
type Climber struct {
	// Step is the highest ledge, and Rise the steepest slope's tangent.
	Step, Rise float64
}

// Steep reports whether a slope is too much to walk up.
func (c Climber) Steep(slope geom.Vec2) bool { return slope.Dot(slope) > geom.Mul(c.Rise, c.Rise) }

// Stop is where the ground ends a stride.
type Stop struct {
	// Distance is infinite if nothing does.
	Distance float64
	// Normal points back from what is in the way.
	Normal geom.Vec2
	// Unknown says that it is ground which has not been loaded.
	Unknown bool
	// Facets counts those that were crossed.
	Facets int
}

// Sweep follows feet along a stride, through every facet on the way, to the
// first that rises above them too steeply or too suddenly.
func (v *View) Sweep(feet geom.Vec3, direction geom.Vec2, length float64, c Climber) Stop {
	stop := Stop{Distance: math.Inf(1), Normal: direction.Mul(-1)}
	height := feet.Y
	for gone := 0.0; gone < length && !v.level; {
		ahead := min(gone+nudge, length)
		f := v.At(feet.Flat().Add(direction.Mul(ahead)))
		stop.Facets++
		span, edge := f.exit(direction)
		span = min(span, length-ahead)
		rise := f.Slope.Dot(direction)
		end := f.Height + geom.Mul(rise, span)
		steep := rise > levelRise && end > height && c.Steep(f.Slope)
		switch {
		case f.Unknown, f.Height > height+c.Step+seam, steep && gone > 0 && f.Height >= height-seam:
			stop.Distance, stop.Unknown = max(0, gone-2*nudge), f.Unknown
			return stop
		case steep:
			stop.Distance, stop.Normal = max(0, gone+max(0, height-f.Height)/rise-2*nudge), f.Slope.Unit().Mul(-1)
			return stop
		}
		if span == length-ahead {
			break
		}
		gone, height, stop.Normal = ahead+span, max(height, end), edge
	}
	return stop
}

// Ray is the distance along a ray of unit direction to where it first meets
// known ground from above, infinite if that is not within limit. It gives up
// after maxFacets, and counts those that it crossed.
func (v *View) Ray(ray geom.Ray, limit float64, maxFacets int) (distance float64, facets int) {
	heading, pace := ray.Direction.Flat().Unit(), ray.Direction.Flat().Len()
	above := false
	for gone := 0.0; gone <= limit && facets < maxFacets; facets++ {
		at := ray.At(gone)
		f, span := v.At(at.Flat()), limit-gone
		if !v.level && pace > 0 {
			whole := Facet{side: v.field.TileSize, whole: true}
			grid, within := v.tile(at.Flat())
			whole.within = geom.Vec2{X: within.X / whole.side, Z: within.Z / whole.side}
			across, _ := whole.exit(heading)
			if grid != nil && min(at.Y, ray.At(gone+across/pace).Y) <= float64(grid.High) {
				across, _ = f.exit(heading)
			}
			span = min(span, (across+nudge)/pace)
		}
		gap, closing := at.Y-f.Height, f.Slope.Dot(ray.Direction.Flat())-ray.Direction.Y
		switch {
		case f.Unknown:
		case gap < 0 && above:
			return gone, facets // the side of a tile that is higher than its neighbour
		case gap >= 0 && closing > 0 && gap/closing <= span && v.meets(ray.At(gone+gap/closing)):
			return gone + gap/closing, facets
		}
		if gone+span >= limit {
			break
		}
		gone, above = gone+span, gap >= 0 && !f.Unknown
	}
	return math.Inf(1), facets
}

// meets tells a hit from one on a facet's plane, carried on over a tile that
// the ray clears.
func (v *View) meets(p geom.Vec3) bool { return p.Y-v.At(p.Flat()).Height < seam }
