package render

import (
	"math"

	"paranode/world/render/internal/kernel"
	"paranode/world/render/internal/raster"
)

// addSurface sets up what the table's pass knows by id, given a pixel of it.
func (w *worker) addSurface(id uint32, x, y int) {
	s, look := extend(&w.table.surfaces), extend(&w.table.looks)
	if id == 0 {
		w.setPlane(s, look, x, y)
		return
	}
	var t raster.Triangle
	w.table.pass.Triangle(id, x, y, &t)
	if s.Sheet, s.Frame = int32(id), t.Frame; t.Tag < 0 {
		w.setTerrain(s, look, &t)
	} else {
		w.setItem(s, look, &t)
	}
	if s.Flags&(kernel.Rocky|kernel.Emits) != 0 {
		w.table.seconds = true
	}
}

func (w *worker) setItem(s *kernel.Surface, look *look, t *raster.Triangle) {
	it := &w.r.items[t.Tag]
	m := it.mesh
	corners := (*[3]uint32)(m.Indices[3*t.Index:])
	s.Flags, s.Paint, *look = it.flags, it.paint, it.look
	var u, v raster.Slopes
	if len(m.UVs) > 0 {
		a, b, c := &m.UVs[corners[0]], &m.UVs[corners[1]], &m.UVs[corners[2]]
		u, v = t.Across(a[0], b[0], c[0]), t.Across(a[1], b[1], c[1])
	}
	if s.Texture = lay(&s.Map, look.textures[0], u, v); s.Flags&kernel.Emits != 0 {
		s.Second, s.Emissive = lay(&s.SecondMap, look.textures[1], u, v), it.emissive
	}
	if len(m.Colors) > 0 {
		a, b, c := &m.Colors[corners[0]], &m.Colors[corners[1]], &m.Colors[corners[2]]
		if it.setPaint(&s.Paint, a); !same(a, b) || !same(a, c) {
			paints := [3]kernel.Paint{s.Paint, it.paint, it.paint}
			it.setPaint(&paints[1], b)
			it.setPaint(&paints[2], c)
			setPaints(s, t, &paints[0], &paints[1], &paints[2])
		}
	}
	if w.table.pass.DepthOnly {
		return
	}
	x, y, z := raster.Face(m, corners)
	scale := 1 / (math.Abs(x) + math.Abs(y) + math.Abs(z))
	face := kernel.Vec{X: float32(x * scale), Y: float32(y * scale), Z: float32(z * scale)}
	curved := s.Flags&kernel.Unlit == 0 && it.setNormals(s, t, corners, face)

	// Triangles of one item are a sheet if they are curved, or lie in one plane under
	// one stretch of texture; unless each has a colour of its own.
	var own float32
	if !curved {
		own = face.Dot(unrelated) + face.Dot(toVec(&m.Positions[corners[0]]))*unrelated.Z
	}
	if s.Flags&kernel.Painted == 0 {
		own += s.Paint.Color.Dot(unrelated)
	}
	if !curved || u.Across == 0 && u.Down == 0 {
		across, down, _ := t.Frame.Offsets(float32(w.tile.Rect.Min.X), float32(w.tile.Rect.Min.Y))
		own += (float32(u.Value)+u.Across*across+u.Down*down)*unrelated.X + (float32(v.Value)+v.Across*across+v.Down*down)*unrelated.Y
	}
	s.Sheet = int32(t.Tag+1)<<13 + int32(own)
}

// unrelated turns different directions and colours into different whole numbers,
// mostly. Where it parts what is the same, an edge is only smoothed needlessly.
var unrelated = kernel.Vec{X: 173.3, Y: 379.7, Z: 811.1}

func same(a, b *[4]float32) bool { return a[0] == b[0] && a[1] == b[1] && a[2] == b[2] && a[3] == b[3] }

// setPaint turns the item's paint into that at a vertex of some colour.
func (it *item) setPaint(p *kernel.Paint, c *[4]float32) {
	switch {
	case it.particles:
		*p = kernel.Paint{Color: kernel.Vec{X: c[0], Y: c[1], Z: c[2]}, Alpha: c[3]}
	case !same(c, &[4]float32{1, 1, 1, 1}):
		m := &it.material.Color
		p.Color.X, p.Color.Y, p.Color.Z = toSRGB(m[0]*c[0])*it.tint.X, toSRGB(m[1]*c[1])*it.tint.Y, toSRGB(m[2]*c[2])*it.tint.Z
		p.Alpha = m[3] * c[3]
	}
}

// setNormals takes the triangle's own, in the mesh, and reports whether it is curved.
func (it *item) setNormals(s *kernel.Surface, t *raster.Triangle, corners *[3]uint32, face kernel.Vec) (curved bool) {
	face = it.turned(face)
	s.Normal, s.NormalX, s.NormalY, s.Lift = face, kernel.Vec{}, kernel.Vec{}, liftFor(face, it.toSun)
	if normals := it.mesh.Normals; len(normals) > 0 {
		a, b, c := toVec(&normals[corners[0]]), toVec(&normals[corners[1]]), toVec(&normals[corners[2]])
		if a != b || a != c {
			value, across, down := vary(t, a, b, c)
			s.Normal, s.NormalX, s.NormalY = it.turned(value), it.turned(across), it.turned(down)
			curved, s.Lift = true, s.Lift+curveLift
		} else if a != (kernel.Vec{}) {
			s.Normal = it.turned(a)
		}
	}
	if t.Back {
		s.Normal, s.NormalX, s.NormalY = s.Normal.Scaled(-1), s.NormalX.Scaled(-1), s.NormalY.Scaled(-1)
	}
	return curved
}

func (it *item) turned(normal kernel.Vec) kernel.Vec {
	return kernel.Vec{X: it.turn[0].Dot(normal), Y: it.turn[1].Dot(normal), Z: it.turn[2].Dot(normal)}
}

func toVec(v *[3]float32) kernel.Vec { return kernel.Vec{X: v[0], Y: v[1], Z: v[2]} }

// vary is Triangle.Across for three numbers at once.
func vary(t *raster.Triangle, a, b, c kernel.Vec) (value, across, down kernel.Vec) {
	b, c = b.Minus(a), c.Minus(a)
	return a.Plus(b.Scaled(float32(t.B.Value))).Plus(c.Scaled(float32(t.C.Value))),
		b.Scaled(t.B.Across).Plus(c.Scaled(t.C.Across)), b.Scaled(t.B.Down).Plus(c.Scaled(t.C.Down))
}

func setPaints(s *kernel.Surface, t *raster.Triangle, a, b, c *kernel.Paint) {
	s.Flags |= kernel.Painted
	s.Paint.Color, s.PaintX.Color, s.PaintY.Color = vary(t, a.Color, b.Color, c.Color)
	alpha := t.Across(a.Alpha, b.Alpha, c.Alpha)
	s.Paint.Alpha, s.PaintX.Alpha, s.PaintY.Alpha = float32(alpha.Value), alpha.Across, alpha.Down
}
