package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world/render/internal/kernel"
	"paranode/world/render/internal/raster"
	"paranode/world/render/internal/terrain"
)

// terrainSheet is that of all the terrain but its walls. No triangle has it as an ID.
const terrainSheet = kernel.None - 1

// setPlane makes s the plane, measured from a pixel of it.
func (w *worker) setPlane(s *kernel.Surface, x, y int) {
	ground := &w.r.background.ground
	at := newAnchor(ground.W, x, y)
	*s = kernel.Surface{
		Map: w.table.addMap(grass(), ground, &at), Second: kernel.None, Sheet: terrainSheet - 1,
		Normal: kernel.Vec{Y: 1}, Lift: groundLift, Paint: kernel.Paint{Color: kernel.Vec{X: 1, Y: 1, Z: 1}, Alpha: 1},
	}
}

// setTerrain makes s a triangle of a patch.
func (w *worker) setTerrain(s *kernel.Surface, p *patch, t *triangle) {
	m := p.mesh
	corners := (*[3]uint32)(m.Indices[3*t.index:])
	a, b, c := &m.paints[corners[0]], &m.paints[corners[1]], &m.paints[corners[2]]
	x, y, z := raster.Face(&m.Mesh.Mesh, corners)
	up, wall := mgl64.Vec3{0, 1, 0}, m.Samples[corners[0]] == terrain.Wall
	face := unit(mgl64.Vec3{x, y * p.spacing(), z}, up)
	if face[1] == 0 && !wall {
		face = up // a skirt passes for the ground that it hangs from
	}
	if s.Flags, s.Lift = kernel.Curved|kernel.Painted, groundLift; !wall {
		s.Sheet = terrainSheet
	}
	// What faces away from the sun is in its own shadow, whatever its corners say.
	if !(face.Dot(w.r.sky.cast) > 0) {
		s.Flags |= kernel.Sunless
	}
	t.setWeights(s)
	setNormals(s, toVec(&m.Normals[corners[0]]), toVec(&m.Normals[corners[1]]), toVec(&m.Normals[corners[2]]))
	setPaints(s, a, b, c)

	drape := func(mips *kernel.Texture, period float64) int32 {
		laid := w.r.view.drape(p.field.eye, period, face, t.at.w)
		return w.table.addMap(mips, &laid, &t.at)
	}
	switch bare := a.Alpha + b.Alpha + c.Alpha; {
	case wall || !p.textured() && !p.colored() && bare == 3:
		s.Map = drape(rock(), rockPeriod)
	case p.textured():
		laid := p.cover(&w.r.view, t.at.w)
		s.Map = w.table.addMap(p.mips, &laid, &t.at)
	case p.colored():
		s.Map = drape(grain(), grainPeriod)
	default:
		if s.Map = drape(grass(), grassPeriod); bare > 0 {
			s.Flags, s.Second = s.Flags|kernel.Rocky, drape(rock(), rockPeriod)
		}
	}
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
