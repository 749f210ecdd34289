package nav

import (
	"math"

	"paranode/world/internal/collide"
	"paranode/world/internal/geom"
)

// storey is the floor to arrive on.
type storey struct {
	height          float64
	known, required bool
}

// remaining is the distance to the goal, seen from above.
func (s *Search) remaining(at geom.Vec3) float64 { return s.goal.Sub(at.Flat()).Len() }

// aim is the nearest place that counts as arriving, whatever the rounding.
func (s *Search) aim(from geom.Vec3) geom.Vec2 {
	switch distance := s.remaining(from); {
	case s.near == 0:
		return s.goal
	case distance <= s.near:
		return from.Flat()
	default:
		return s.goal.Add(from.Flat().Sub(s.goal).Mul(max(0, s.near-collide.Slop) / distance))
	}
}

// onStorey reports whether arriving at a height will do.
func (s *Search) onStorey(y float64) bool {
	body, wanted := s.query.Body, s.query.To.Y
	if s.distant || body.SameStorey(y, wanted) {
		return true
	}
	if p := s.planner; !s.storey.known {
		s.storey.known = true
		if space, ok := s.survey(s.query.To.Flat(), geom.Rect{}); ok {
			p.storeys, _ = space.Storeys(p.storeys, geom.Vec2{}, 0, 0)
			least := body.Height
			for _, at := range p.storeys {
				if off := math.Abs(at.Feet.Y - wanted); off <= least {
					least, s.storey.height, s.storey.required = off, at.Feet.Y, true
				}
			}
		}
	}
	if s.storey.required && s.near > 0 {
		// The floor may slope between there and the goal.
		return math.Abs(y-s.storey.height) <= max(body.Height, geom.Mul(s.near, body.Rise)+body.Step)
	}
	return !s.storey.required || body.SameStorey(y, s.storey.height)
}
