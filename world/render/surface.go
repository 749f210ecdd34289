package render

import (
	"math"

	"paranode/world/render/internal/kernel"
	"paranode/world/render/internal/raster"
)

// A triangle is one that a pixel shows.
type triangle struct {
	index int
	back  bool
	basis raster.Basis
	at    anchor
}

// addSurface sets up what the table's pass knows by id, measured from a pixel of it.
func (w *worker) addSurface(id uint32, x, y int) {
	s, film := extend(&w.table.surfaces), extend(&w.table.films)
	if id == 0 {
		w.setPlane(s, x, y)
		return
	}
	var t triangle
	var draw *raster.Draw
	draw, t.index, t.back = w.table.pass.Triangle(id, &t.basis)
	t.at = newAnchor(t.basis.Plane(1, 1, 1), x, y)
	s.Map, s.Second, s.Sheet = kernel.None, kernel.None, int32(id)
	if draw.Tag < 0 {
		w.setTerrain(s, &w.r.patches[^draw.Tag], &t)
	} else {
		*film = w.r.items[draw.Tag].film
		w.setItem(s, draw.Tag, &t)
	}
	w.table.seconds = w.table.seconds || s.Flags&(kernel.Rocky|kernel.Emits) != 0
}

func (w *worker) setItem(s *kernel.Surface, tag int, t *triangle) {
	it := &w.r.items[tag]
	m := it.mesh
	corners := (*[3]uint32)(m.Indices[3*t.index:])
	s.Flags, s.Paint, s.Emissive = it.flags, it.paint, it.emissive
	if it.mips != nil || it.emission != nil {
		a, b, c := &m.UVs[corners[0]], &m.UVs[corners[1]], &m.UVs[corners[2]]
		laid := mapping{U: t.basis.Plane(float64(a[0]), float64(b[0]), float64(c[0])), V: t.basis.Plane(float64(a[1]), float64(b[1]), float64(c[1]))}
		s.Map, s.Second = w.table.addMap(it.mips, &laid, &t.at), w.table.addMap(it.emission, &laid, &t.at)
	}
	if len(m.Colors) > 0 {
		a, b, c := &m.Colors[corners[0]], &m.Colors[corners[1]], &m.Colors[corners[2]]
		if s.Paint = it.painted(a); *a != *b || *a != *c {
			first, second, third := s.Paint, it.painted(b), it.painted(c)
			s.Flags |= kernel.Painted
			setPaints(s, &first, &second, &third)
		}
	}
	if s.Flags&kernel.Unlit == 0 && !w.table.pass.DepthOnly {
		face := it.setNormals(s, corners, t.back)
		if s.Lift = liftFor(face, narrow(w.r.sky.cast), s.Flags&kernel.Curved != 0); s.Flags&kernel.Curved != 0 {
			s.Sheet = math.MinInt32 + int32(tag)
		}
	}
	if s.Flags&(kernel.Curved|kernel.Painted) != 0 {
		t.setWeights(s)
	}
}

// painted is the item's paint at a vertex of some colour.
func (it *item) painted(c *[4]float32) kernel.Paint {
	if it.particles {
		return kernel.Paint{Color: kernel.Vec{X: c[0], Y: c[1], Z: c[2]}, Alpha: c[3]}
	}
	m := &it.material.Color
	return kernel.Paint{Color: narrow(product(encoded(m[0]*c[0], m[1]*c[1], m[2]*c[2]), it.tint)), Alpha: m[3] * c[3]}
}

// setNormals also gives the triangle's own, of no particular length.
func (it *item) setNormals(s *kernel.Surface, corners *[3]uint32, back bool) (face kernel.Vec) {
	x, y, z := raster.Face(it.mesh, corners)
	scale := 1 / (math.Abs(x) + math.Abs(y) + math.Abs(z))
	side := float32(1)
	if back {
		side = -1
	}
	face = it.turned(&[3]float32{float32(x * scale), float32(y * scale), float32(z * scale)}, side)
	s.Normal = face
	if normals := it.mesh.Normals; len(normals) > 0 {
		a, b, c := &normals[corners[0]], &normals[corners[1]], &normals[corners[2]]
		if *a != *b || *a != *c {
			s.Flags |= kernel.Curved
			setNormals(s, it.turned(a, side), it.turned(b, side), it.turned(c, side))
		} else if *a != [3]float32{} {
			s.Normal = it.turned(a, side)
		}
	}
	return face
}

func (it *item) turned(normal *[3]float32, side float32) kernel.Vec {
	return it.turn[0].Scaled(side * normal[0]).Plus(it.turn[1].Scaled(side * normal[1])).Plus(it.turn[2].Scaled(side * normal[2]))
}

func toVec(v *[3]float32) kernel.Vec { return kernel.Vec{X: v[0], Y: v[1], Z: v[2]} }

func (t *triangle) setWeights(s *kernel.Surface) {
	var b, c float64
	b, s.BX, s.BY = t.at.measure(&t.basis[1])
	c, s.CX, s.CY = t.at.measure(&t.basis[2])
	s.Frame, s.B, s.C = t.at.frame, float32(b), float32(c)
}

func setNormals(s *kernel.Surface, a, b, c kernel.Vec) {
	s.Normal, s.NormalB, s.NormalC = a, b.Minus(a), c.Minus(a)
}

func setPaints(s *kernel.Surface, a, b, c *kernel.Paint) {
	s.Paint = *a
	s.PaintB = kernel.Paint{Color: b.Color.Minus(a.Color), Alpha: b.Alpha - a.Alpha}
	s.PaintC = kernel.Paint{Color: c.Color.Minus(a.Color), Alpha: c.Alpha - a.Alpha}
}
