package collide

import (
	"paranode/world/internal/geom"
	"paranode/world/internal/terrain"
)

// Body is an upright cylinder, and what it can climb.
type Body struct {
	Radius, Height float64
	terrain.Climber
}

// MaxStride is the longest that Space.Stride may be given where the floor can
// rise or fall: too short for it to do so by a step.
func (b Body) MaxStride() float64 {
	return max(minStride, min(geom.Mul(b.Height, 0.5), b.Step/max(2*b.Rise, tolerance)))
}

type pieceKind uint8

const (
	prism  pieceKind = iota // an upright box or cylinder
	pawn                    // a prism that is no floor
	tilted                  // a box; its corners are numbered by bits: 1 is +X, 2 is +Z, 4 is the top
	facet                   // a triangle
)

// piece is a convex part of a shape.
type piece struct {
	kind   pieceKind
	owner  int32
	bounds geom.Box
	// A prism's or a pawn's outline is in Space.flat; the corners of the others
	// are in Space.solid.
	first, count int32
	round        float64
}

// Space is what surrounds one body. Its X and Z are offsets from an origin,
// which keeps them small however far out the scene is; its Y is absolute. Its
// storage is reused, and its zero value is ready for Reset.
type Space struct {
	Body
	// Work grows with all that is done, in units of about ten nanoseconds.
	Work int
	// Struck lists the owners of what has stopped a sweep. One may repeat.
	Struck []int32
	// Margin keeps strides that much further from walls. Wary makes Reach refuse
	// to hang over an edge that it does not then drop from. Reset clears both.
	Margin float64
	Wary   bool

	origin geom.Vec3
	area   geom.Box
	ground terrain.View
	pieces []piece
	flat   []geom.Vec2
	solid  []geom.Vec3

	// outlines are the pieces as last cut by section.
	outlines []outline
	cut      []geom.Vec2
}

// Reset empties the space. It will keep what touches area, which must hold the
// whole body wherever it is to go.
func (s *Space) Reset(body Body, ground *terrain.Field, origin geom.Vec2, area geom.Box) {
	s.Body, s.origin, s.area, s.ground = body, origin.At(0), area, ground.From(origin)
	s.pieces, s.flat, s.solid, s.Struck = s.pieces[:0], s.flat[:0], s.solid[:0], s.Struck[:0]
	s.Margin, s.Wary = 0, false
}

// Empty reports whether there is nothing but ground.
func (s *Space) Empty() bool { return len(s.pieces) == 0 }

// Pieces counts the shapes and triangles.
func (s *Space) Pieces() int { return len(s.pieces) }

// Add takes a shape at its absolute place, under a number of the caller's. It
// fails once there are more than MaxPieces.
func (s *Space) Add(shape *Shape, owner int32) bool {
	s.Work += addWork
	base, local := shape.Base.Sub(s.origin), shape.local()
	p := piece{owner: owner, bounds: shape.Bounds().Moved(base)}
	switch {
	case !p.bounds.Overlaps(s.area):
		return true
	case shape.Form == Triangles:
		s.addMesh(shape, base, owner)
		return len(s.pieces) <= MaxPieces
	case shape.round():
		p.first, p.count, p.round = int32(len(s.flat)), 1, local.Max.X
		s.flat = append(s.flat, base.Flat())
		if shape.Form == Pawn {
			p.kind = pawn
		}
	case shape.Rotation.Upright():
		p.first, p.count = int32(len(s.flat)), 4
		p.bounds.Min.Y, p.bounds.Max.Y = base.Y, base.Y+shape.Size.Y
		along := shape.Rotation.Front().Flat()
		x, z, middle := along.Mul(local.Max.X), along.Right().Mul(local.Max.Z), base.Flat()
		s.flat = append(s.flat, middle.Sub(x).Sub(z), middle.Add(x).Sub(z), middle.Add(x).Add(z), middle.Sub(x).Add(z))
	default:
		p.kind, p.first, p.count = tilted, int32(len(s.solid)), 8
		size := local.Max.Sub(local.Min).Max(geom.Vec3{Y: minThickness})
		for i := range 8 {
			bits := geom.Vec3{X: float64(i & 1), Y: float64(i >> 2), Z: float64(i >> 1 & 1)}
			s.solid = append(s.solid, base.Add(shape.Rotation.Rotate(local.Min.Add(size.Times(bits)))))
		}
	}
	s.pieces = append(s.pieces, p)
	return len(s.pieces) <= MaxPieces
}

func (s *Space) addMesh(shape *Shape, base geom.Vec3, owner int32) {
	area := s.area.Moved(base.Mul(-1)).Rotated(shape.Rotation.Inverse())
	s.Work += shape.Mesh.search(func(b geom.Box) bool { return b.Times(shape.Size).Overlaps(area) }, func(t *Triangle) bool {
		a, b, c := t.scaled(shape.Size)
		a, b, c = base.Add(shape.Rotation.Rotate(a)), base.Add(shape.Rotation.Rotate(b)), base.Add(shape.Rotation.Rotate(c))
		if bounds := (geom.Box{Min: a, Max: a}).With(b).With(c); bounds.Overlaps(s.area) {
			s.pieces = append(s.pieces, piece{kind: facet, owner: owner, bounds: bounds, first: int32(len(s.solid)), count: 3})
			s.solid = append(s.solid, a, b, c)
		}
		return len(s.pieces) <= MaxPieces
	})
}

func (s *Space) plan(p *piece) outline {
	return outline{s.flat[p.first : p.first+p.count], p.round, p.owner}
}

// section sets s.outlines to what can stop a body that stands at feet, with
// legs that long, within a distance of there.
func (s *Space) section(feet geom.Vec3, legs, distance float64) {
	s.outlines, s.cut = s.outlines[:0], s.cut[:0]
	near, head := geom.Around(feet.Flat(), s.Radius+s.Margin+distance+Slop), feet.Y+s.Height-levelTolerance
	s.Work += boundsWork * len(s.pieces)
	for i := range s.pieces {
		p, knee := &s.pieces[i], feet.Y+legs+levelTolerance
		if p.kind == pawn {
			knee = feet.Y
		}
		if p.bounds.Flat().Overlaps(near) && p.bounds.Max.Y > knee && p.bounds.Min.Y < head && (legs == 0 || !s.underfoot(p, feet.Flat(), knee)) {
			s.outline(p, knee, head)
		}
	}
}

// outline adds the shadow of the part of a piece between two heights.
func (s *Space) outline(p *piece, low, high float64) {
	var room [24]geom.Vec2
	points := room[:0]
	switch p.kind {
	case prism, pawn:
		s.outlines = append(s.outlines, s.plan(p))
		return
	case tilted:
		s.Work += tiltedWork
		corners := s.solid[p.first:]
		for i := range 8 {
			for _, bit := range [...]int{1, 2, 4} {
				if i&bit == 0 {
					points = clip(points, corners[i], corners[i|bit], low, high)
				}
			}
		}
	case facet:
		s.Work += clipWork
		corners := s.solid[p.first:]
		for i := range 3 {
			points = clip(points, corners[i], corners[(i+1)%3], low, high)
		}
	}
	first := len(s.cut)
	if s.cut = hull(s.cut, points); len(s.cut) > first {
		s.outlines = append(s.outlines, outline{corners: s.cut[first:], owner: p.owner})
	}
}
