package nav

import (
	"paranode/world/internal/collide"
	"paranode/world/internal/geom"
)

// bender gets round corners and through gaps that no straight edge does.
type bender struct {
	space *collide.Space
	// area is where the body may go.
	area geom.Rect
	// corners gets the end of each straight part.
	corners *[]geom.Vec3
}

func (s *Search) bender(area geom.Rect) bender {
	s.graph.bends = s.graph.bends[:0]
	return bender{&s.planner.space, area, &s.graph.bends}
}

// walk goes straight if it can, and otherwise bends. It gives up clearance only
// for a part that has no room for it.
func (b *bender) walk(from geom.Vec3, to geom.Vec2, bends int) (geom.Vec3, bool) {
	stance, ok := b.space.Reach(from, to, b.space.Height)
	if !ok && stance.Stopped {
		kept := len(*b.corners)
		if end, bent := b.bend(from, to, stance.Feet.Y, bends); bent {
			return end, true
		}
		*b.corners = (*b.corners)[:kept]
		if margin := b.space.Margin; margin > leastClearance {
			b.space.Margin = leastClearance
			stance, ok = b.space.Reach(from, to, b.space.Height)
			b.space.Margin = margin
		}
	}
	end := to.At(stance.Feet.Y)
	if ok {
		*b.corners = append(*b.corners, end)
	}
	return end, ok
}

// bend goes by way of the middle, nudged clear of what is in the way at a height.
func (b *bender) bend(from geom.Vec3, to geom.Vec2, height float64, bends int) (geom.Vec3, bool) {
	way := to.Sub(from.Flat())
	if bends == 0 || way.Dot(way) < geom.Mul(8*finestBend, b.space.Radius) {
		return from, false
	}
	middle, ok := b.space.Nudge(from.Flat().Add(way.Mul(0.5)).At(height), elbowRoom, geom.Mul(way.Len(), 0.5))
	if !ok || !b.area.Holds(geom.Around(middle, 0)) {
		return from, false
	}
	if from, ok = b.walk(from, middle, bends-1); !ok {
		return from, false
	}
	return b.walk(from, to, bends-1)
}
