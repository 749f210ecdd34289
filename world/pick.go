package world

import (
	"cmp"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	collide "paranode/world/internal/flat"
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
// or the ground. Of two level surfaces it takes the later, as a picture does.
// Models are tried nearest first, and those past pickTriangles are left out.
func (s *Snapshot) Pick(ray Ray) ID {
	limit := math.MaxFloat64 / 2
	if ray.Origin.Y() > 0 && ray.Direction.Y() < 0 {
		// A little past the ground, so that what lies flat on it can be picked.
		limit = min(limit, (ray.Origin.Y()+1e-3)/-ray.Direction.Y())
	}
	nearest, room := -1, pickTriangles
	for _, c := range s.candidates(ray, limit) {
		v, tie := &s.Clusters[0].Objects[c.index], limit*pickTie
		// Counting a model's triangles is work too, even if they do not fit.
		if room -= partTriangles * len(v.Model.Parts); room < 0 || c.distance > limit+tie {
			break
		}
		if triangles := v.Model.Triangles(); triangles <= room {
			room -= triangles
			if d := v.along(ray); d < limit-tie || d <= limit+tie && c.index > nearest {
				nearest, limit = c.index, d
			}
		}
	}
	if nearest < 0 {
		return 0
	}
	return s.Clusters[0].Objects[nearest].ID
}

// A candidate is an object whose box a ray meets.
type candidate struct {
	distance float64
	index    int
}

// candidates lists those within limit, nearest first and then latest first.
func (s *Snapshot) candidates(ray Ray, limit float64) (list []candidate) {
	if len(s.Clusters) == 0 {
		return nil
	}
	for i := range s.Clusters[0].Objects {
		v := &s.Clusters[0].Objects[i]
		if v.Model == nil {
			continue
		}
		local := ray.seenFrom(v.Position, v.Rotation)
		if d := local.Box(scaled(v.Model.Min, v.Scale), scaled(v.Model.Max, v.Scale)); d < limit {
			list = append(list, candidate{d, i})
		}
	}
	slices.SortFunc(list, func(a, b candidate) int { return cmp.Or(cmp.Compare(a.distance, b.distance), b.index-a.index) })
	return list
}

// seenFrom is the ray in the frame of an object.
func (r Ray) seenFrom(position mgl64.Vec3, rotation mgl64.Quat) collide.Ray {
	undo := rotation.Conjugate()
	return collide.Ray{Origin: undo.Rotate(r.Origin.Sub(position)), Direction: undo.Rotate(r.Direction)}
}

// along is the distance along a ray to the object's model, infinite for a miss.
func (v *Visible) along(ray Ray) float64 {
	local, nearest := ray.seenFrom(v.Position, v.Rotation), math.Inf(1)
	stretch := mgl64.Scale3D(v.Scale.Elem())
	for _, part := range v.Model.Parts {
		transform := stretch.Mul4(part.Transform)
		mirrored := mgl64.Mat4(part.Transform).Det() < 0
		twoSided := part.Material != nil && part.Material.DoubleSided
		corner := func(i int) mgl64.Vec3 {
			p := part.Mesh.Positions[part.Mesh.Indices[i]]
			x, y, z, m := float64(p[0]), float64(p[1]), float64(p[2]), &transform
			return mgl64.Vec3{m[0]*x + m[4]*y + m[8]*z + m[12], m[1]*x + m[5]*y + m[9]*z + m[13], m[2]*x + m[6]*y + m[10]*z + m[14]}
		}
		for i := 0; i+2 < len(part.Mesh.Indices); i += 3 {
			distance, fromFront := local.Triangle(corner(i), corner(i+1), corner(i+2))
			// The back of a one-sided face is not drawn, so it hides nothing.
			if distance < nearest && (twoSided || fromFront != mirrored) {
				nearest = distance
			}
		}
	}
	return nearest
}
