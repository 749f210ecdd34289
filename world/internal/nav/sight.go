package nav

import "paranode/world/internal/geom"

// land moves the start to where the body will come to rest.
func (s *Search) land() {
	s.phase = sighting
	stride := s.query.Body.MaxStride()
	for slid := range maxSlide {
		space, ok := s.survey(s.origin, geom.Around(s.start.Flat(), stride))
		if !ok {
			s.finish(Unreachable)
			return
		}
		floor := space.Floor(s.start.Flat(), s.start)
		if floor.Unknown {
			s.finish(Partial)
			return
		}
		if s.start.Y = floor.Height; !floor.Steep() {
			if slid > 0 {
				s.path = append(s.path, s.start)
			}
			return
		}
		s.start = space.Stride(s.start, floor.Downhill.Mul(stride), true).Feet
	}
	// It is still sliding, and must ask again from further down.
	s.path = append(s.path, s.start)
	s.finish(shortfall(s.start.Y < s.query.From.Y-stride))
}

// sight tries the straight line.
func (s *Search) sight() {
	switch v := s.try(s.start, s.aim(s.start)); {
	case v == pending:
	case v == passed && s.onStorey(s.leg.at.Y):
		s.path = append(s.path, s.leg.at)
		s.finish(s.success())
	case s.leg.halted:
		if s.leg.at.Sub(s.start).Flat().Len() > clearance {
			s.path = append(s.path, s.leg.at)
		}
		s.finish(Partial)
	default:
		s.graph = s.planner.takeGraph()
		s.restart()
	}
}
