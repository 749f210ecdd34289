package collide

import (
	"math"

	"paranode/world/internal/geom"
)

// Form is a kind of shape.
type Form uint8

// The forms.
const (
	Box Form = iota
	// Cylinder is a circle seen from above, as wide as the greater of Size.X and
	// Size.Z. One that is tilted counts as its box.
	Cylinder
	// Pawn is a cylinder that stays upright and can be neither stepped over nor
	// stood on: another character.
	Pawn
	// Triangles is Mesh, scaled by Size. It is a shell, with no inside.
	Triangles
)

// Shape is something to collide with. Base is the middle of its bottom, or a
// mesh's origin.
type Shape struct {
	Form     Form
	Base     geom.Vec3
	Rotation geom.Quat
	Size     geom.Vec3
	Mesh     *Mesh
}

func (s *Shape) round() bool { return s.Form == Pawn || s.Form == Cylinder && s.Rotation.Upright() }

// local is the box round the shape before it is rotated and placed.
func (s *Shape) local() geom.Box {
	if s.Form == Triangles {
		return s.Mesh.Bounds().Times(s.Size)
	}
	size := s.Size.Max(geom.Vec3{X: minThickness, Z: minThickness})
	if s.Form != Box {
		size.X = max(size.X, size.Z)
		size.Z = size.X
	}
	half := size.Flat().Mul(0.5)
	return geom.Box{Min: half.Mul(-1).At(0), Max: half.At(size.Y)}
}

// Bounds is the box round the shape, relative to Base.
func (s *Shape) Bounds() geom.Box {
	if s.round() {
		return s.local()
	}
	return s.local().Rotated(s.Rotation)
}

// Hit is the distance along a ray to the shape: zero from inside, and infinite
// for a miss or past limit. Work counts the tests made.
func (s *Shape) Hit(ray geom.Ray, limit float64) (distance float64, work int) {
	rotation := s.Rotation
	if s.round() {
		rotation = geom.Identity
	}
	ray, box := ray.From(s.Base, rotation), s.local()
	distance, leave := ray.Box(box)
	switch {
	case distance > limit:
	case s.Form == Triangles:
		distance, work = s.Mesh.hit(ray, s.Size, limit)
	case s.round():
		if distance = max(distance, circleEntry(ray, box.Max.X, distance)); distance > leave {
			distance = math.Inf(1)
		}
	}
	if distance > limit {
		distance = math.Inf(1)
	}
	return distance, work + testWork
}

// circleEntry is where a ray, seen from above, is first within a circle round
// the origin, looking from start onwards.
func circleEntry(ray geom.Ray, radius, start float64) float64 {
	circle := outline{corners: []geom.Vec2{{}}}
	from, pace := ray.At(start).Flat(), ray.Direction.Flat().Len()
	if from.Len() <= radius {
		return start
	}
	free, _ := circle.sweep(from, radius, ray.Direction.Flat().Unit(), from.Len())
	return start + free/pace
}
