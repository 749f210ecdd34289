package nav

import (
	"slices"

	"paranode/world/internal/geom"
)

// trace lists the places on the way to the node that the search ended at.
func (s *Search) trace() {
	g := s.graph
	for at := g.best; at != startNode; at = g.node(at).parent {
		g.route = append(g.route, g.node(at).at)
	}
	g.route = append(g.route, s.start)
	slices.Reverse(g.route)
	s.planner.space.Work += len(g.route)
	g.puller = puller{kept: len(s.path), bad: len(g.route), leap: firstLeap}
	s.phase = pulling
}

// puller looks for the furthest place on the route that can be walked to straight
// from the last corner: in ever longer leaps, and then by halving.
type puller struct {
	// kept counts the corners of the path that lead to the start.
	kept int
	// The last corner is at from. It can go to good, and not to bad.
	from, good, bad int
	leap            int
}

const firstLeap = 4

func (s *Search) pull() {
	g := s.graph
	p := &g.puller
	if p.from == len(g.route)-1 {
		g.cutter, s.phase = cutter{corner: p.kept, low: -1}, cutting
		return
	}
	if p.bad > p.good+1 {
		next := (p.good + p.bad) / 2
		if p.bad == len(g.route) {
			next = min(p.good+p.leap, p.bad-1)
		}
		switch v := s.try(g.route[p.from], g.route[next].Flat()); {
		case v == pending:
		case v == passed && s.query.Body.SameStorey(s.leg.at.Y, g.route[next].Y):
			p.good, p.leap = next, 2*p.leap
		default:
			p.bad = next
		}
		return
	}
	if p.good > p.from {
		s.path = append(s.path, g.route[p.good])
	} else if p.good++; !s.squeeze(g.route[p.from], g.route[p.good]) {
		s.retry()
		return
	}
	p.from, p.bad, p.leap = p.good, len(g.route), firstLeap
}

// squeeze adds an edge that is too tight to go straight with clearance.
func (s *Search) squeeze(from, to geom.Vec3) bool {
	for _, margin := range [...]float64{clearance, 0} {
		if end, ok := s.link(from, to.Flat(), margin, maxBends); ok && s.query.Body.SameStorey(end.Y, to.Y) {
			s.path = append(s.path, s.graph.bends...)
			return true
		}
	}
	return false
}

// retry deals with an edge that has been blocked since it was explored.
func (s *Search) retry() {
	p := &s.graph.puller
	s.planner.Invalidate(geom.Spanning(s.graph.route[p.from].Flat(), s.graph.route[p.good].Flat()).Moved(s.origin))
	if s.retries++; s.retries > maxRetries {
		s.finish(shortfall(s.outcome != Unreachable))
		return
	}
	s.path = s.path[:p.kept]
	s.restart()
}
