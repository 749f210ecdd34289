package world

import (
	"cmp"
	"math"
	"slices"

	"paranode/world/internal/geom"
	"paranode/world/internal/terrain"
)

func (s *Scene) click(rays []Ray) {
	for _, ray := range rays {
		id, distance := s.Snapshot().Hit(ray)
		if id == 0 {
			continue
		}
		event := Event{Kind: Click, Object: id, Point: ray.exact().At(distance).Array()}
		if s.player != nil {
			event.Other = s.player.id
		}
		s.report(event)
	}
}

func (r Ray) exact() geom.Ray {
	return geom.Ray{Origin: geom.From(r.Origin), Direction: geom.From(r.Direction)}
}

// Hit returns the object that is seen along a ray, or zero. It goes by the
// models' triangles, so one can click through an arch but not through a wall
// or the ground. Of two level surfaces it takes the newer, as a picture does.
// Models are tried nearest first, and those past pickTriangles are left out.
// The distance is to the object or else to the ground, and is beyond MaxSight
// for a ray that meets neither.
func (s *Snapshot) Hit(r Ray) (nearest ID, distance float64) {
	ray, room := r.exact(), pickTriangles
	if !(ray.Origin.Len() <= 4*MaxCoordinate && math.Abs(ray.Direction.Len()-1) < 1e-3) {
		return 0, 0
	}
	limit := s.Ground.along(ray, 2*MaxSight)
	for _, c := range s.candidates(ray, limit) {
		tie := geom.Mul(limit, pickTie)
		// Counting a model's triangles is work too, even if they do not fit.
		if room -= partTriangles * len(c.Model.Parts); room < 0 || c.distance > limit+tie {
			break
		}
		if triangles := c.Model.Triangles(); triangles <= room {
			room -= triangles
			if d := c.along(ray); d < limit-tie || d <= limit+tie && c.ID > nearest {
				nearest, limit = c.ID, d
			}
		}
	}
	return nearest, limit
}

// along is how far a ray gets, up to limit. It goes a little into the ground, so
// that what lies flat on it can be picked.
func (g *Ground) along(ray geom.Ray, limit float64) float64 {
	field := terrain.Field{TileSize: g.TileSize, Paged: g.Paged || g.Hidden, Tiles: make(map[terrain.Key]*terrain.Grid, len(g.Tiles))}
	for _, tile := range g.Tiles {
		field.Tiles[terrain.Key{X: tile.X, Z: tile.Z}] = tile.grid()
	}
	view := field.From(ray.Origin.Flat())
	distance, _ := view.Ray(geom.Ray{Origin: geom.Vec3{Y: ray.Origin.Y + 1e-3}, Direction: ray.Direction}, limit, maxRayFacets)
	return min(distance, limit)
}

// A candidate is an object whose box a ray meets.
type candidate struct {
	*Visible
	distance float64
}

// candidates lists those within limit, nearest first and then newest first.
func (s *Snapshot) candidates(ray geom.Ray, limit float64) (list []candidate) {
	for _, cluster := range s.Clusters {
		if d, _ := ray.Box(geom.Box{Min: geom.From(cluster.Min), Max: geom.From(cluster.Max)}); d >= limit {
			continue
		}
		for i := range cluster.Objects {
			v := &cluster.Objects[i]
			if v.Model == nil || v.ID == s.Hidden {
				continue
			}
			box := geom.Box{Min: geom.From(v.Model.Min), Max: geom.From(v.Model.Max)}.Times(geom.From(v.Scale))
			if d, _ := v.localRay(ray).Box(box); d < limit {
				list = append(list, candidate{v, d})
			}
		}
	}
	slices.SortFunc(list, func(a, b candidate) int { return cmp.Or(cmp.Compare(a.distance, b.distance), cmp.Compare(b.ID, a.ID)) })
	return list
}

func (v *Visible) localRay(ray geom.Ray) geom.Ray {
	return ray.From(geom.From(v.Position), geom.Quat{W: v.Rotation.W, V: geom.From(v.Rotation.V)})
}

// along is the distance along a ray to the object's model, infinite for a miss.
func (v *Visible) along(ray geom.Ray) float64 {
	local, scale, nearest := v.localRay(ray), geom.From(v.Scale), math.Inf(1)
	for i := range v.Model.Parts {
		part := &v.Model.Parts[i]
		column := func(i int) geom.Vec3 { return geom.From([3]float64(part.Transform[4*i:])) }
		mirrored := column(0).Cross(column(1)).Dot(column(2)) < 0
		twoSided := part.Material != nil && part.Material.DoubleSided
		for at := 0; at+2 < len(part.Mesh.Indices); at += 3 {
			distance, fromFront := local.Triangle(vertex(part, at).Times(scale), vertex(part, at+1).Times(scale), vertex(part, at+2).Times(scale))
			// The back of a one-sided face is not drawn, so it hides nothing.
			if distance < nearest && (twoSided || fromFront != mirrored) {
				nearest = distance
			}
		}
	}
	return nearest
}
