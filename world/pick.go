package world

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world/internal/collide"
)

func (s *Scene) click(rays []Ray) []Event {
	var events []Event
	for _, ray := range rays {
		if id := s.Snapshot().Pick(ray); id != 0 {
			event := Event{Kind: Click, Object: id}
			if s.player != nil {
				event.Other = s.player.id
			}
			events = append(events, event)
		}
	}
	return events
}

// Pick returns the object that is seen along a ray, or zero. It goes by the
// models' triangles, so one can click through an arch but not through a wall
// or the ground.
func (s *Snapshot) Pick(ray Ray) ID {
	nearest, limit := ID(0), math.Inf(1)
	if ray.Origin.Y() > 0 && ray.Direction.Y() < 0 {
		// A little past the ground, so that what lies flat on it can be picked.
		limit = (ray.Origin.Y() + 1e-3) / -ray.Direction.Y()
	}
	for i := range s.Objects {
		if distance := s.Objects[i].along(ray, limit); distance < limit {
			nearest, limit = s.Objects[i].ID, distance
		}
	}
	return nearest
}

// seenFrom is the ray in the frame of an object.
func (r Ray) seenFrom(position mgl64.Vec3, rotation mgl64.Quat) collide.Ray {
	undo := rotation.Conjugate()
	return collide.Ray{Origin: undo.Rotate(r.Origin.Sub(position)), Direction: undo.Rotate(r.Direction)}
}

// along is the distance along a ray to the object, or limit if that is less.
func (v *Visible) along(ray Ray, limit float64) float64 {
	if v.Model == nil {
		return limit
	}
	local := ray.seenFrom(v.Position, v.Rotation)
	if local.Box(scaled(v.Model.Min, v.Scale), scaled(v.Model.Max, v.Scale)) >= limit {
		return limit
	}
	stretch := mgl64.Scale3D(v.Scale.Elem())
	for _, part := range v.Model.Parts {
		transform := stretch.Mul4(part.Transform)
		mirrored := mgl64.Mat4(part.Transform).Det() < 0
		twoSided := part.Material != nil && part.Material.DoubleSided
		corner := func(i int) mgl64.Vec3 {
			p := part.Mesh.Positions[part.Mesh.Indices[i]]
			return transform.Mul4x1(mgl64.Vec4{float64(p[0]), float64(p[1]), float64(p[2]), 1}).Vec3()
		}
		for i := 0; i+2 < len(part.Mesh.Indices); i += 3 {
			distance, fromFront := local.Triangle(corner(i), corner(i+1), corner(i+2))
			// The back of a one-sided face is not drawn, so it hides nothing.
			if distance < limit && (twoSided || fromFront != mirrored) {
				limit = distance
			}
		}
	}
	return limit
}
