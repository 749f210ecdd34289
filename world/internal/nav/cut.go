package nav

import (
	"slices"

	"paranode/world/internal/geom"
)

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
