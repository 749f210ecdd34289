package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world/render/internal/kernel"
	"paranode/world/render/internal/raster"
	"paranode/world/render/internal/terrain"
)

// terrainSheet is that of all the terrain but its walls. No item has it.
const terrainSheet = kernel.None - 1

// setPlane makes s the plane, measured from a pixel of it.
func (w *worker) setPlane(s *kernel.Surface, look *look, x, y int) {
	ground := &w.r.background.ground
	var at raster.Anchor
	at.Set(ground.W, float64(x)+0.5, float64(y)+0.5)
	*s = kernel.Surface{
		Sheet: terrainSheet - 1, Frame: at.Frame, Normal: kernel.Vec{Y: 1}, Lift: groundLift,
		Paint: kernel.Paint{Color: kernel.Vec{X: 1, Y: 1, Z: 1}, Alpha: 1},
	}
	s.Texture, look.textures[0] = ground.lay(&s.Map, grass(), &at), grass()
}

// setTerrain makes s a triangle of a patch.
func (w *worker) setTerrain(s *kernel.Surface, look *look, t *raster.Triangle) {
	p := &w.r.patches[^t.Tag]
	m := p.mesh
	corners := (*[3]uint32)(m.Indices[3*t.Index:])
	a, b, c := &m.paints[corners[0]], &m.paints[corners[1]], &m.paints[corners[2]]
	x, y, z := raster.Face(&m.Mesh.Mesh, corners)
	up, wall := mgl64.Vec3{0, 1, 0}, m.Samples[corners[0]] == terrain.Wall
	face := unit(mgl64.Vec3{x, y * p.spacing(), z}, up)
	if face[1] == 0 && !wall {
		face = up // a skirt passes for the ground that it hangs from
	}
	if s.Flags, s.Lift = 0, groundLift; !wall {
		s.Sheet = terrainSheet
	}
	// What faces away from the sun is in its own shadow, whatever its corners say.
	if !(face.Dot(w.r.sky.cast) > 0) {
		s.Flags |= kernel.Sunless
	}
	s.Normal, s.NormalX, s.NormalY = vary(t, toVec(&m.Normals[corners[0]]), toVec(&m.Normals[corners[1]]), toVec(&m.Normals[corners[2]]))
	setPaints(s, t, a, b, c)

	v, mips, period := &w.r.view, grass(), float64(grassPeriod)
	switch bare := a.Alpha + b.Alpha + c.Alpha; {
	case wall || !p.textured() && !p.colored() && bare == 3:
		mips, period = rock(), rockPeriod
	case p.textured():
		laid := p.cover(v, t.W)
		s.Texture, look.textures[0] = laid.lay(&s.Map, p.mips, &t.Anchor), p.mips
		return
	case p.colored():
		mips, period = grain(), grainPeriod
	case bare > 0:
		laid := v.drape(p.field.eye, rockPeriod, face, t.W)
		s.Flags, s.Second, look.textures[1] = s.Flags|kernel.Rocky, laid.lay(&s.SecondMap, rock(), &t.Anchor), rock()
	}
	laid := v.drape(p.field.eye, period, face, t.W)
	s.Texture, look.textures[0] = laid.lay(&s.Map, mips, &t.Anchor), mips
}

// cover lays the tile's texture over it.
func (p *patch) cover(v *view, inverseW raster.Plane) mapping {
	scale := 1 / p.Size
	if p.Tile.Repeat > 0 {
		scale *= min(p.Tile.Repeat, maxRepeat)
	}
	return mapping{U: v.measure(0, scale, -p.corner[0], inverseW), V: v.measure(2, scale, -p.corner[2], inverseW), W: inverseW}
}

// drape lays a pattern that is fixed to the world on a flat surface: from above,
// or from the side where that would stretch it to more than twice its size.
func (v *view) drape(eye mgl64.Vec3, period float64, normal mgl64.Vec3, inverseW raster.Plane) mapping {
	across, down := 0, 2
	if math.Abs(normal[1]) < 0.5 {
		if down = 1; math.Abs(normal[0]) > math.Abs(normal[2]) {
			across = 2
		}
	}
	return mapping{
		U: v.measure(across, 1/period, wrapped(eye[across], period), inverseW),
		V: v.measure(down, 1/period, wrapped(eye[down], period), inverseW),
		W: inverseW,
	}
}
