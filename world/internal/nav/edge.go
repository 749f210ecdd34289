package nav

import (
	"slices"

	"paranode/world/internal/geom"
)

// neighbour is a vertex one edge away. If the edge is across a plain square it
// needs no test, and keeps to its storey.
type neighbour struct {
	vertex
	plain bool
}

// neighbours lists the corners of the four leaves that touch a vertex. The
// least and the greatest of their sides come too.
func (s *Search) neighbours(v vertex, list []neighbour) (_ []neighbour, least, greatest int64) {
	least = tileCells
	for i := range int64(4) {
		corner, side := s.leaf(v.plus(-(i & 1), -(i >> 1)))
		least, greatest = min(least, side), max(greatest, side)
		for j := range int64(4) {
			next := neighbour{corner.plus(j&1*side, j>>1*side), side > 1}
			if at := slices.IndexFunc(list, func(n neighbour) bool { return n.vertex == next.vertex }); at >= 0 {
				list[at].plain = list[at].plain || next.plain
			} else if next.vertex != v {
				list = append(list, next)
			}
		}
	}
	// Settling them all now lets the edges share a survey, and lists of spots stay put.
	s.spots(v)
	for _, n := range list {
		s.spots(n.vertex)
	}
	s.planner.space.Work += expandWork + visitWork*len(list)
	return list, least, greatest
}

// leads is the storey that an edge from a spot arrives on, or -1.
func (s *Search) leads(v vertex, from *spot, next vertex, targets []spot) int {
	known := &from.leads[(next.z-v.z+1)*3+next.x-v.x+1]
	if *known != 0 {
		return max(-1, int(*known)-1)
	}
	*known = -1
	p, body := s.planner, s.query.Body
	climb := s.climb(geom.Mul(edgeReach, s.pitch))
	bend := s.bender(geom.Around(geom.Vec2{}, geom.Mul(edgeReach, s.pitch)))
	for i := len(targets) - 1; i >= 0; i-- {
		if rise := targets[i].y - from.y; rise > climb || rise < -climb-body.Height {
			continue
		}
		if !p.surveyed.valid || p.surveyed.vertex != v {
			if _, ok := s.survey(v.place(s.pitch), bend.area); !ok {
				break
			}
			p.surveyed.vertex, p.surveyed.valid, p.space.Margin = v, true, leastClearance
		}
		to := targets[i].feet(next.from(v, s.pitch))
		if end, ok := bend.walk(from.feet(geom.Vec2{}), to.Flat(), maxBends); ok && body.SameStorey(end.Y, to.Y) {
			*known = int8(i + 1)
			return i
		}
	}
	return -1
}

// climb is the most that a body rises in a distance, on a slope or on stairs.
func (s *Search) climb(distance float64) float64 {
	return s.query.Body.Step + geom.Mul(distance, max(s.query.Body.Rise, 1))
}

// link walks between two places that are close, bending as it must, and leaves
// the corners in the graph's bends.
func (s *Search) link(from geom.Vec3, to geom.Vec2, margin float64, bends int) (end geom.Vec3, ok bool) {
	area := geom.Spanning(from.Flat(), to).Grown(geom.Mul(edgeReach, s.pitch))
	space, ok := s.survey(s.origin, area)
	if !ok {
		return from, false
	}
	space.Margin = margin
	bend := s.bender(area)
	return bend.walk(from, to, bends)
}
