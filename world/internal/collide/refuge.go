package collide

import (
	"math"

	"paranode/world/internal/geom"
)

// Overlap returns how deep a body is in what it overlaps most, or zero, and the
// shortest way sideways out of that.
func (s *Space) Overlap(feet geom.Vec3) (depth float64, out geom.Vec2) {
	s.section(feet, s.Step, 0)
	s.Work += testWork * len(s.outlines)
	for i := range s.outlines {
		if gap, away := s.outlines[i].clearance(feet.Flat()); s.Radius-gap > max(depth, Slop) {
			depth, out = s.Radius-gap, away
		}
	}
	return depth, out
}

// Refuge finds the offset to a near place, within limit, where a body that
// overlaps something would be clear of everything, and that its centre can reach
// without entering anything else. It tries ever wider rings of places, starting
// from the shortest way out, or straight up where that is shorter still.
func (s *Space) Refuge(feet geom.Vec3, limit float64) (offset geom.Vec3, found bool) {
	depth, out := s.Overlap(feet)
	rise := s.emergence(feet)
	s.section(feet, s.Step, limit)
	enough := s.Work + maxRefugeWork
	for distance := depth; distance > 0 && distance <= min(limit, rise) && s.Work < enough; distance = geom.Mul(distance, ringGrowth) {
		for i := 0; i < ringPlaces && s.Work < enough; i++ {
			// Alternately left and right, further each time.
			sin, cos := geom.Sincos(geom.Mul(float64((i+1)/2*(i%2*2-1)), 2*math.Pi/ringPlaces))
			if way := out.Mul(cos).Add(out.Right().Mul(sin)); s.roomAt(feet, way, distance) {
				return way.Mul(distance).At(0), true
			}
		}
	}
	return geom.Vec3{Y: rise}, depth > 0 && rise <= limit
}

// emergence is how far a body must rise to stand clear on top of what it is in,
// infinite if it cannot.
func (s *Space) emergence(feet geom.Vec3) float64 {
	top := feet
	for i := range s.pieces {
		// Only what its middle is in counts, or it would climb a wall that it is
		// pressed against, and nothing may be a ceiling to it.
		if p := &s.pieces[i]; p.kind != pawn {
			part := s.within(p, feet.Flat(), Slop)
			if part.low >= feet.Y+s.Height {
				continue
			} else if part.low > feet.Y+geom.Mul(s.Height, 0.5) {
				return math.Inf(1)
			}
			top.Y = max(top.Y, part.high)
		}
	}
	ceiling, _ := s.Ceiling(feet)
	if depth, _ := s.Overlap(top); depth > 0 || ceiling < top.Y || top.Y+s.Height > s.area.Max.Y {
		return math.Inf(1)
	}
	return top.Y - feet.Y
}

func (s *Space) roomAt(feet geom.Vec3, way geom.Vec2, distance float64) bool {
	place := feet.Flat().Add(way.Mul(distance))
	for i := range s.outlines {
		s.Work += 2 * testWork
		gap, _ := s.outlines[i].clearance(place)
		if free, _ := s.outlines[i].sweep(feet.Flat(), Slop, way, distance); s.Radius-gap > Slop || free < distance {
			return false
		}
	}
	return !s.ground.At(place).Unknown
}
