package collide

import "paranode/world/internal/geom"

// Stance is where a stride has left a body.
type Stance struct {
	Feet geom.Vec3
	// Floor is what is under it. It is in the air if Feet are higher.
	Floor Floor
	// Stopped says that something was in the way, and Halted that it was terrain
	// which has not been loaded.
	Stopped, Halted bool
}

// Stride takes a body as far along wish as it can go, sliding along what it
// meets and stepping up onto what it can. One that is walking also steps down.
func (s *Space) Stride(feet geom.Vec3, wish geom.Vec2, walking bool) Stance {
	return s.stride(feet, wish, walking, maxSlides)
}

func (s *Space) stride(feet geom.Vec3, wish geom.Vec2, walking bool, slides int) Stance {
	for _, legs := range [...]float64{s.Step, 0} {
		s.section(feet, legs, wish.Len())
		to := s.slide(feet, wish, slides)
		to.Floor = s.Floor(to.Feet.Flat(), feet)
		if to.Floor.Height > feet.Y {
			// With no room to step up, what it would have stepped on is a wall.
			if ceiling, _ := s.Ceiling(to.Feet); ceiling < to.Floor.Height-levelTolerance {
				continue
			}
		}
		if to.Floor.Height > feet.Y || walking && to.Floor.Height >= feet.Y-s.stepDown(wish) {
			to.Feet.Y = to.Floor.Height
		}
		return to
	}
	return Stance{Feet: feet, Floor: s.Floor(feet.Flat(), feet), Stopped: true}
}

// stepDown is how far the floor may drop in a stride without the feet leaving it.
func (s *Space) stepDown(wish geom.Vec2) float64 {
	return max(s.Step, geom.Mul(min(wish.Len(), s.MaxStride()), s.Rise)) + levelTolerance
}

func (s *Space) slide(feet geom.Vec3, wish geom.Vec2, slides int) Stance {
	to, move := Stance{Feet: feet}, wish
	for range slides {
		length, direction := move.Len(), move.Unit()
		ground := s.ground.Sweep(to.Feet, direction, length, s.Climber)
		s.Work += terrainWork*ground.Facets + testWork*len(s.outlines)
		free, normal, owner := ground.Distance, ground.Normal, int32(Ground)
		for i := range s.outlines {
			if d, n := s.outlines[i].sweep(to.Feet.Flat(), s.Radius+s.Margin, direction, length); d < free {
				free, normal, owner = d, n, s.outlines[i].owner
			}
		}
		if free >= length {
			to.Feet = to.Feet.Add(move.At(0))
			break
		}
		to.Feet, to.Stopped = to.Feet.Add(direction.Mul(free).At(0)), true
		if owner != Ground {
			s.Struck = append(s.Struck, owner)
		} else if ground.Unknown {
			to.Halted = true
			break
		}
		move = move.Mul(1 - free/length)
		move = move.Sub(normal.Mul(move.Dot(normal)))
		if move.Dot(wish) <= 0 {
			break // sliding backwards would only jitter in a corner
		}
	}
	return to
}

// Touches reports whether a body comes within margin of anything in the space
// as it goes straight from one place to another. It errs towards yes for a long
// move that both rises and advances.
func (s *Space) Touches(from, to geom.Vec3, margin float64) bool {
	low, high := min(from.Y, to.Y)-margin, max(from.Y, to.Y)+s.Height+margin
	s.outlines, s.cut = s.outlines[:0], s.cut[:0]
	for i := range s.pieces {
		if p := &s.pieces[i]; p.bounds.Max.Y > low && p.bounds.Min.Y < high {
			s.outline(p, low, high)
		}
	}
	way, radius := to.Sub(from).Flat(), s.Radius+margin
	for i := range s.outlines {
		s.Work += 2 * testWork
		gap, _ := s.outlines[i].clearance(from.Flat())
		if free, _ := s.outlines[i].sweep(from.Flat(), radius, way.Unit(), way.Len()); gap < radius || free <= way.Len() {
			return true
		}
	}
	return false
}
