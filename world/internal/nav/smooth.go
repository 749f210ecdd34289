package nav

import (
	"slices"

	"paranode/world/internal/geom"
)

// trace lists the places on the way to the node that the search ended at.
func (s *Search) trace() {
	g := s.graph
	for at := g.best; at != startNode; at = g.nodes[at].parent {
		g.route = append(g.route, g.nodes[at].at)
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
	for _, margin := range [...]float64{clearance, leastClearance, 0} {
		if end, ok := s.link(from, to.Flat(), margin); ok && s.query.Body.SameStorey(end.Y, to.Y) {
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

// cutter moves each corner back along the leg before it, as far as the next
// corner stays in reach. Pulling leaves corners late, past what they go round.
type cutter struct {
	corner int
	// Of the leg before, the corner can go to the fraction high and not to low,
	// which is negative until leaving it out has been tried.
	low, high float64
	cuts      int
	// trial is where it is being tried, once the leg to there has been walked.
	trial, best geom.Vec3
	walked      bool
}

func (s *Search) cut() {
	c := &s.graph.cutter
	if c.corner >= len(s.path)-1 {
		s.finish(s.outcome)
		return
	}
	before, corner, after := s.start, s.path[c.corner], s.path[c.corner+1]
	if c.corner > 0 {
		before = s.path[c.corner-1]
	}
	way, part := corner.Sub(before).Flat(), geom.Mul(c.low+c.high, 0.5)
	if c.low < 0 {
		c.high, c.trial, c.best, c.walked = 1, before, corner, true
	} else if !s.leg.underway && !c.walked && (c.cuts == maxCuts || !worthCutting(before.Flat().Add(way.Mul(c.low)), c.best.Flat(), after.Flat())) {
		s.path[c.corner], *c = c.best, cutter{corner: c.corner + 1, low: -1}
		return
	}
	var v verdict
	if c.walked {
		v = s.try(c.trial, after.Flat())
	} else if v = s.try(before, before.Flat().Add(way.Mul(part))); v == passed {
		c.trial, c.walked = s.leg.at, true
		return
	}
	switch works := v == passed && s.query.Body.SameStorey(s.leg.at.Y, after.Y); {
	case v == pending:
		return
	case c.low < 0 && works:
		s.path = slices.Delete(s.path, c.corner, c.corner+1)
	case c.low < 0:
		c.low = 0
	case works:
		c.high, c.best, c.cuts = part, c.trial, c.cuts+1
	default:
		c.low, c.cuts = part, c.cuts+1
	}
	c.walked = false
}

// worthCutting reports whether going straight from a to c would save enough to notice.
func worthCutting(a, b, c geom.Vec2) bool {
	return b.Sub(a).Len()+c.Sub(b).Len()-c.Sub(a).Len() > leastSaving
}
