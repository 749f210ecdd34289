package collide

import (
	"math"

	"paranode/world/internal/geom"
)

// Reach walks a body straight to a place, without sliding, and reports whether
// it gets there standing. It may drop by at most maxDrop at a time. The stance
// is the last that it had.
func (s *Space) Reach(feet geom.Vec3, goal geom.Vec2, maxDrop float64) (Stance, bool) {
	struck := len(s.Struck)
	defer func() { s.Struck = s.Struck[:struck] }()
	way := goal.Sub(feet.Flat())
	switch {
	case s.Empty() && math.Abs(feet.Y-s.ground.At(feet.Flat()).Height) < Slop:
		return s.trek(feet, way, maxDrop)
	case s.flatAround(feet, goal):
		to := s.stride(feet, way, true, 1)
		return to, !to.Stopped
	}
	at, teetering := Stance{Feet: feet, Floor: s.Floor(feet.Flat(), feet)}, false
	for {
		next, more := s.pace(at, goal)
		if next.Stopped {
			return next, false
		}
		if next.Floor.Steep() || next.Floor.Height < next.Feet.Y-maxDrop || s.slips(at, next, maxDrop) {
			return at, false
		}
		dropped := next.Floor.Height < next.Feet.Y
		next.Feet.Y = next.Floor.Height
		brink := s.Wary && s.brink(next.Feet, next.Floor)
		if teetering && !brink && !dropped {
			return at, false
		}
		if at, teetering = next, brink; !more {
			return at, !teetering
		}
	}
}

// pace is the next stride of a Reach. On a slope, whether a body gets onto or
// under something is judged from right beside it, wherever the strides happen to fall.
func (s *Space) pace(at Stance, goal geom.Vec2) (next Stance, more bool) {
	way := goal.Sub(at.Feet.Flat())
	for length := s.sureStride(at.Floor); ; length = geom.Mul(length, 0.5) {
		wish := way
		if more = length < way.Len(); more {
			wish = way.Mul(length / way.Len())
		}
		next = s.stride(at.Feet, wish, true, 1)
		rise := next.Feet.Y - at.Feet.Y
		switch moved := next.Feet.Flat().Sub(at.Feet.Flat()).Len() > Slop; {
		case next.Stopped && moved && !next.Halted && math.Abs(rise) > levelTolerance:
			next.Stopped = false // it may get further from this height
			return next, true
		case length <= edgeStride:
			return next, more
		case next.Stopped && !moved && !s.ground.Level():
			length = edgeStride
		case next.Stopped || next.Floor.overhang == 0 || rise <= s.Step-geom.Mul(length, s.Rise):
			return next, more
		}
	}
}

// sureStride is too short to pass over a hole at the edge of a floor.
func (s *Space) sureStride(floor Floor) float64 {
	if floor.Owner == Ground {
		return s.MaxStride()
	}
	return min(s.MaxStride(), max(edgeStride, s.footing()-floor.overhang))
}

// slips reports whether a stride over terrain passed a part that is too steep.
func (s *Space) slips(from, to Stance, maxDrop float64) bool {
	if s.ground.Level() || from.Floor.Owner != Ground || to.Floor.Owner != Ground {
		return false
	}
	way := to.Feet.Sub(from.Feet).Flat()
	stop := s.ground.Trek(from.Feet.Flat(), way.Unit(), way.Len(), s.Climber, maxDrop)
	s.Work += terrainWork * stop.Facets
	return stop.Distance <= way.Len()
}

// trek is Reach where there is nothing but ground.
func (s *Space) trek(feet geom.Vec3, way geom.Vec2, maxDrop float64) (Stance, bool) {
	stop := s.ground.Trek(feet.Flat(), way.Unit(), way.Len(), s.Climber, maxDrop)
	s.Work += terrainWork * stop.Facets
	stopped := stop.Distance <= way.Len()
	if stopped {
		way = way.Unit().Mul(stop.Distance)
	}
	end := feet.Flat().Add(way)
	floor := s.Floor(end, feet)
	return Stance{Feet: end.At(floor.Height), Floor: floor, Stopped: stopped, Halted: stop.Unknown}, !stopped
}

// flatAround reports whether one level floor bears feet all the way to a goal,
// with nothing to step onto.
func (s *Space) flatAround(feet geom.Vec3, goal geom.Vec2) bool {
	if !s.ground.Level() {
		return false
	}
	borne := feet.Y == 0
	s.Work += boundsWork * len(s.pieces)
	for i := range s.pieces {
		switch p := &s.pieces[i]; {
		case p.kind == pawn || p.bounds.Min.Y > feet.Y+s.Height:
		case p.bounds.Max.Y > feet.Y && (p.kind != prism || p.bounds.Max.Y <= feet.Y+s.Step+levelTolerance):
			return false
		case !borne && p.bounds.Max.Y == feet.Y && feet.Y > 0:
			borne = s.covers(p, feet.Flat(), goal)
		}
	}
	return borne
}

// brink reports whether a body is mostly over a drop.
func (s *Space) brink(feet geom.Vec3, floor Floor) bool {
	half := geom.Mul(s.footing(), 0.5)
	return floor.overhang > half && s.floor(feet.Flat(), feet, half).Height < feet.Y-s.Step-levelTolerance
}
