package collide

import (
	"math"

	"paranode/world/internal/geom"
)

// Ground is the owner of the terrain.
const Ground = -1

// Floor is what a body would come down on.
type Floor struct {
	Height float64
	Owner  int32
	// Downhill is the way that it would slide, or zero if it can stand there.
	Downhill geom.Vec2
	// Unknown says that the terrain there has not been loaded.
	Unknown bool

	// overhang is how far the body's centre is past the edge of what bears it.
	overhang float64
}

// Steep reports whether the floor is too steep to stand on.
func (f Floor) Steep() bool { return f.Downhill != geom.Vec2{} }

// Floor is the highest thing at a place that is not above the knees of a body
// which has come there from feet. The terrain counts whatever its height.
func (s *Space) Floor(at geom.Vec2, feet geom.Vec3) Floor { return s.floor(at, feet, s.footing()) }

func (s *Space) floor(at geom.Vec2, feet geom.Vec3, radius float64) Floor {
	under := s.ground.At(at)
	floor := Floor{Height: under.Height, Owner: Ground, Unknown: under.Unknown}
	if s.Steep(under.Slope) {
		floor.Downhill = under.Slope.Unit().Mul(-1)
	}
	knee := feet.Y + s.Step + levelTolerance
	near := geom.Around(at, radius)
	s.Work += terrainWork + boundsWork*len(s.pieces)
	for i := range s.pieces {
		p := &s.pieces[i]
		if p.kind == pawn || p.bounds.Max.Y < floor.Height || !p.bounds.Flat().Overlaps(near) {
			continue
		}
		part := s.within(p, at, radius)
		if part.low > part.high {
			continue
		}
		bears := Floor{Height: part.high, Owner: p.owner, overhang: part.gap}
		if p.kind != prism {
			bears = s.bearing(p, part, at, radius)
		}
		better := bears.Height > floor.Height || bears.Height == floor.Height && !bears.Steep()
		if better && (part.high <= knee || !bears.Steep() && s.underfoot(p, feet.Flat(), knee)) {
			if bears.Unknown = floor.Unknown; bears.Height == floor.Height && !floor.Steep() {
				bears.overhang = min(bears.overhang, floor.overhang)
			}
			floor = bears
		}
	}
	return floor
}

func (s *Space) footing() float64 { return max(s.Radius-rim, geom.Mul(s.Radius, 0.5)) }

// bearing is how a sloping piece holds a body up.
func (s *Space) bearing(p *piece, part span, at geom.Vec2, radius float64) Floor {
	if f, slope, ok := s.tread(p); ok {
		if top := f.within(at, radius); top.low <= top.high {
			// The plane keeps the feet on a ramp that goes on into the next triangle.
			return Floor{Height: min(f.plane(slope, at), top.nearest), Owner: p.owner, overhang: top.gap}
		}
	}
	// The legs find nothing, so it rests on its knees.
	downhill := at.Sub(part.peak).Unit()
	if downhill == (geom.Vec2{}) {
		downhill.X = 1
	}
	return Floor{Height: part.high - s.Step, Owner: p.owner, Downhill: downhill}
}

func (s *Space) within(p *piece, centre geom.Vec2, radius float64) span {
	s.Work += testWork * p.faces()
	whole := nothing()
	if p.kind == prism || p.kind == pawn {
		plan := s.plan(p)
		if gap, _ := plan.clearance(centre); gap < radius {
			whole.low, whole.high, whole.gap = p.bounds.Min.Y, p.bounds.Max.Y, max(0, gap)
		}
		return whole
	}
	for i := range p.faces() {
		f := s.face(p, i)
		if part := f.within(centre, radius); part.low <= part.high {
			whole.take(part.peak.At(part.high))
			whole.low = min(whole.low, part.low)
		}
	}
	return whole
}

// Ceiling is the greatest height to which feet can go straight up, and the
// owner of what stops them there.
func (s *Space) Ceiling(feet geom.Vec3) (height float64, owner int32) {
	height, owner = math.Inf(1), Ground
	radius, head := s.footing(), feet.Y+s.Height-Slop
	near := geom.Around(feet.Flat(), radius)
	s.Work += boundsWork * len(s.pieces)
	for i := range s.pieces {
		if p := &s.pieces[i]; p.kind != pawn && p.bounds.Max.Y >= head && p.bounds.Flat().Overlaps(near) {
			if low := s.within(p, feet.Flat(), radius).low; low >= head && low-s.Height < height {
				height, owner = low-s.Height, p.owner
			}
		}
	}
	return max(height, feet.Y), owner
}
