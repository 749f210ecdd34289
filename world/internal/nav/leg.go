package nav

import "paranode/world/internal/geom"

// leg is a straight walk that is being tried, a stretch at a time.
type leg struct {
	at            geom.Vec3
	gone, stretch float64
	underway      bool
	// halted says that it ended at terrain which has not been loaded.
	halted bool
}

type verdict uint8

const (
	pending verdict = iota
	passed
	failed
)

// try walks on along a leg, with clearance. It must be called with the same
// places until it is no longer pending, and s.leg.at is then how far it got.
func (s *Search) try(from geom.Vec3, to geom.Vec2) verdict {
	l := &s.leg
	if !l.underway {
		*l = leg{at: from, stretch: shortStretch, underway: true}
	}
	way, end := to.Sub(from.Flat()), to
	if l.gone += l.stretch; l.gone < way.Len() {
		end = from.Flat().Add(way.Mul(l.gone / way.Len()))
	}
	space, ok := s.survey(s.origin, geom.Spanning(l.at.Flat(), end))
	if l.stretch > shortStretch && !space.Empty() || l.stretch > leastStretch && space.Pieces() > crowded {
		l.gone, l.stretch = l.gone-l.stretch, min(geom.Mul(l.stretch, 0.5), shortStretch)
		return pending
	}
	if ok {
		space.Margin, space.Wary = clearance, true
		stance, reached := space.Reach(l.at, end, space.Height)
		l.at, l.halted, ok = stance.Feet, stance.Halted, reached
	}
	switch {
	case !ok:
		l.underway = false
		return failed
	case end == to:
		l.at, l.underway = to.At(l.at.Y), false
		return passed
	case space.Empty(), l.stretch < shortStretch && space.Pieces() < crowded/4:
		l.stretch = min(l.stretch+l.stretch, longStretch)
	}
	return pending
}
