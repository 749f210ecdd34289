package collide

import (
	"cmp"
	"math"
	"slices"

	"paranode/world/internal/geom"
)

// Nudge moves a body sideways, by at most limit, until it is room clear of
// everything, or is in the middle of a gap that has less. It fails if the body
// does not fit there, or if its centre is inside something.
func (s *Space) Nudge(feet geom.Vec3, room, limit float64) (geom.Vec2, bool) {
	s.section(feet, s.Step, limit+room)
	at := feet.Flat()
	for nudges := 0; ; nudges++ {
		gap, away, rival, balance := s.tightest(at)
		need := s.Radius + room - gap
		switch {
		case gap <= 0:
			return at, false
		case need < Slop || nudges == maxNudges || balance < Slop && gap >= s.Radius+geom.Mul(room, 0.25):
			return at, gap >= s.Radius
		}
		move := away.Mul(min(need, balance))
		if balance < Slop {
			// Between two things, the only way to more room is along the gap.
			move = away.Add(rival).Mul(need / max(1+away.Dot(rival), Slop))
		}
		if move == (geom.Vec2{}) || at.Add(move).Sub(feet.Flat()).Len() > limit {
			return at, gap >= s.Radius
		}
		at = at.Add(move)
	}
}

// tightest is the distance from the nearest outline and the way from it; then
// the way from the outline that would be as near after going balance that way.
func (s *Space) tightest(at geom.Vec2) (gap float64, away, rival geom.Vec2, balance float64) {
	gap, balance = math.Inf(1), math.Inf(1)
	s.Work += testWork * len(s.outlines)
	for i := range s.outlines {
		if g, a := s.outlines[i].clearance(at); g < gap {
			gap, away = g, a
		}
	}
	for i := 0; i < len(s.outlines) && gap > 0; i++ {
		g, a := s.outlines[i].clearance(at)
		if closing := 1 - a.Dot(away); closing > 1 && (g-gap)/closing < balance {
			rival, balance = a, (g-gap)/closing
		}
	}
	return gap, away, rival, balance
}

// Storey is a place where a body can stand.
type Storey struct {
	Feet geom.Vec3
	// Brink says that it is mostly over a drop.
	Brink bool
}

// SameStorey reports whether two heights at one place are those of one floor.
func (b Body) SameStorey(y1, y2 float64) bool {
	return math.Abs(y1-y2) <= max(edgeStride, geom.Mul(min(b.Step, b.Height), 0.5))
}

// Storeys fills a list with the places to stand at a point, lowest first, each
// moved as by Nudge. With a limit of zero they may overlap a wall by Slop. There
// are none if the terrain has not been loaded.
func (s *Space) Storeys(list []Storey, at geom.Vec2, room, limit float64) (_ []Storey, loaded bool) {
	under := s.ground.At(at)
	if list = list[:0]; under.Unknown {
		return list, false
	}
	var store [maxLevels]float64
	levels := append(store[:0], under.Height)
	near := geom.Around(at, s.footing())
	s.Work += terrainWork + boundsWork*len(s.pieces)
	for i := 0; i < len(s.pieces) && len(levels) < maxLevels; i++ {
		if p := &s.pieces[i]; p.kind != pawn && p.bounds.Flat().Overlaps(near) {
			top := s.within(p, at, s.footing()).high
			if top > under.Height && !slices.ContainsFunc(levels, func(y float64) bool { return math.Abs(y-top) < edgeStride }) {
				levels = append(levels, top)
			}
		}
	}
	slices.Sort(levels)
	for _, y := range levels {
		found, ok := s.settle(at.At(y), room, limit)
		if ok && len(list) < MaxStoreys && !slices.ContainsFunc(list, func(o Storey) bool { return s.SameStorey(o.Feet.Y, found.Feet.Y) }) {
			list = append(list, found)
		}
	}
	slices.SortFunc(list, func(a, b Storey) int { return cmp.Compare(a.Feet.Y, b.Feet.Y) })
	return list, true
}

// settle takes turns at clearing walls and finding the floor, since each can
// change the other.
func (s *Space) settle(start geom.Vec3, room, limit float64) (Storey, bool) {
	feet := start
	for range maxNudges {
		at, fits := start.Flat(), false
		if limit > 0 {
			at, fits = s.Nudge(at.At(feet.Y), room, limit)
		} else if depth, _ := s.Overlap(feet); depth == 0 {
			fits = true
		}
		floor := s.Floor(at, at.At(feet.Y))
		level := math.Abs(floor.Height-feet.Y) < levelTolerance
		if feet = at.At(floor.Height); level {
			return Storey{feet, fits && s.brink(feet, floor)}, fits && !floor.Steep() && !floor.Unknown
		}
	}
	return Storey{}, false
}

// Plain reports whether an area has the same storeys throughout, on each of
// which a body can go anywhere with room to spare. It errs towards no.
func (s *Space) Plain(area geom.Rect, room float64) bool {
	middle, corners := area.Min.Add(area.Max).Mul(0.5), [...]geom.Vec2{area.Min, area.Max, {X: area.Min.X, Z: area.Max.Z}, {X: area.Max.X, Z: area.Min.Z}}
	near, apart := area.Grown(s.Radius+room), area.Max.Sub(middle).Len()+s.Radius+room
	land := s.ground.Relief(area, s.Climber)
	if s.Work += boundsWork * (2*land.Facets + len(s.pieces)); !land.Gentle {
		return false
	}
	for i := range s.pieces {
		p := &s.pieces[i]
		if p.bounds.Max.Y < land.Low || !p.bounds.Flat().Overlaps(near) {
			continue
		}
		if part := s.within(p, middle, apart); part.low > part.high {
			continue
		}
		overhead := p.bounds.Min.Y >= land.High+s.Height
		instead := p.bounds.Max.Y >= land.High && p.bounds.Min.Y < land.Low+s.Height-Slop
		if !overhead && !instead || !s.covers(p, corners[:]...) {
			return false
		}
	}
	return true
}

// covers reports whether a piece is a level floor under all the points.
func (s *Space) covers(p *piece, points ...geom.Vec2) bool {
	if p.kind != prism && (p.kind != facet || p.bounds.Min.Y != p.bounds.Max.Y) {
		return false
	}
	for _, at := range points {
		if part := s.within(p, at, tolerance); part.low > part.high || part.gap > 0 {
			return false
		}
	}
	return true
}
