package collide

import (
	"math"

	"paranode/world/internal/geom"
)

// face is a flat convex polygon: a triangle, or a side of a tilted box.
type face struct {
	corners [4]geom.Vec3
	count   int
}

var boxFaces = [6][4]int{{0, 1, 3, 2}, {4, 5, 7, 6}, {0, 1, 5, 4}, {2, 3, 7, 6}, {0, 2, 6, 4}, {1, 3, 7, 5}}

// faces counts those of a tilted box or a facet.
func (p *piece) faces() int {
	if p.kind == tilted {
		return len(boxFaces)
	}
	return 1
}

func (s *Space) face(p *piece, i int) face {
	c := s.solid[p.first:]
	if p.kind == facet {
		return face{[4]geom.Vec3{c[0], c[1], c[2]}, 3}
	}
	at := &boxFaces[i]
	return face{[4]geom.Vec3{c[at[0]], c[at[1]], c[at[2]], c[at[3]]}, 4}
}

// slope is the face's rise along each axis. A wall has none.
func (f *face) slope() (slope geom.Vec2, ok bool) {
	normal := f.corners[1].Sub(f.corners[0]).Cross(f.corners[2].Sub(f.corners[0]))
	if math.Abs(normal.Y) <= geom.Mul(1e-6, normal.Len()) {
		return geom.Vec2{}, false
	}
	return geom.Vec2{X: -normal.X / normal.Y, Z: -normal.Z / normal.Y}, true
}

// plane is the height at a point of the face, carried on past its edges.
func (f *face) plane(slope, p geom.Vec2) float64 {
	return f.corners[0].Y + slope.Dot(p.Sub(f.corners[0].Flat()))
}

// covers reports whether a face that is no wall is over or under a point.
func (f *face) covers(p geom.Vec2) bool {
	var left, right bool
	for i := range f.count {
		a, b := f.corners[i].Flat(), f.corners[(i+1)%f.count].Flat()
		side := b.Sub(a).Cross(p.Sub(a))
		left, right = left || side < 0, right || side > 0
	}
	return left != right
}

// span is the part of something that is within a circle, seen from above.
type span struct {
	// low is greater than high if there is no such part.
	low, high float64
	// nearest is the height of its point nearest to the centre, and peak is where
	// it is highest.
	nearest float64
	peak    geom.Vec2
	// gap is how far the centre is from that nearest point, seen from above.
	gap float64
}

func (s *span) take(p geom.Vec3) {
	if s.low = min(s.low, p.Y); p.Y > s.high {
		s.high, s.peak = p.Y, p.Flat()
	}
}

func nothing() span { return span{low: math.Inf(1), high: math.Inf(-1)} }

func (f *face) within(centre geom.Vec2, radius float64) span {
	s, least := nothing(), math.Inf(1)
	// The extremes are on an edge, or straight up and down the slope.
	for i := range f.count {
		a := f.corners[i]
		edge, offset := f.corners[(i+1)%f.count].Sub(a), centre.Sub(a.Flat())
		from, to, closest := 0.0, 1.0, 0.0
		square := edge.Flat().Dot(edge.Flat())
		if square > tolerance*tolerance {
			closest = offset.Dot(edge.Flat()) / square
		}
		aside := offset.Sub(edge.Flat().Mul(closest))
		room := geom.Mul(radius, radius) - aside.Dot(aside)
		if room < 0 {
			continue
		}
		if square > tolerance*tolerance {
			half := math.Sqrt(room / square)
			from, to = max(0, closest-half), min(1, closest+half)
		}
		if from > to {
			continue
		}
		s.take(a.Add(edge.Mul(from)))
		s.take(a.Add(edge.Mul(to)))
		p := a.Add(edge.Mul(geom.Clamp(closest, 0, 1)))
		if distance := p.Flat().Sub(centre).Len(); distance < least {
			least, s.nearest, s.gap = distance, p.Y, distance
		}
	}
	if slope, ok := f.slope(); ok {
		uphill := slope.Unit().Mul(radius)
		for _, p := range [...]geom.Vec2{centre.Add(uphill), centre.Sub(uphill), centre} {
			if f.covers(p) {
				s.take(p.At(f.plane(slope, p)))
			}
		}
		if f.covers(centre) {
			s.nearest, s.gap = f.plane(slope, centre), 0
		}
	}
	return s
}

// tread is the upper side of a piece that the body could walk on, if it has one.
func (s *Space) tread(p *piece) (f face, slope geom.Vec2, ok bool) {
	if p.kind == facet {
		f = s.face(p, 0)
		slope, ok = f.slope()
		return f, slope, ok && !s.Steep(slope)
	}
	// Of each two opposite faces, the upper; and of those the most level.
	for i := 0; i < len(boxFaces); i += 2 {
		upper := s.face(p, i)
		if other := s.face(p, i+1); other.corners[0].Y > upper.corners[0].Y {
			upper = other
		}
		if rise, level := upper.slope(); level && !s.Steep(rise) && (!ok || rise.Dot(rise) < slope.Dot(slope)) {
			f, slope, ok = upper, rise, true
		}
	}
	return f, slope, ok
}

// underfoot reports whether a piece is a ramp that the body is on or can step
// onto. Such a one is not in its way, however far it rises within its circle.
func (s *Space) underfoot(p *piece, at geom.Vec2, knee float64) bool {
	if p.kind != tilted && p.kind != facet {
		return false
	}
	s.Work += testWork * p.faces()
	f, slope, ok := s.tread(p)
	return ok && f.plane(slope, at) <= knee && p.bounds.Min.Y <= knee+geom.Mul(slope.Len(), s.Radius)
}
