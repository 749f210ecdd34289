package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world/render/internal/raster"
	"paranode/world/render/internal/terrain"
	"paranode/world/render/internal/texture"
)

// outcrop is rock that shows through a surface's own texture.
type outcrop struct {
	shows   bool
	mapping texture.Mapping
	share   raster.Plane
}

// setTerrain makes s a triangle of a patch.
func (s *surface) setTerrain(r *Renderer, p *patch, triangle int, basis *raster.Basis) {
	m := p.mesh
	corners := (*[3]uint32)(m.Indices[3*triangle:])
	a, b, c := &m.vertices[corners[0]], &m.vertices[corners[1]], &m.vertices[corners[2]]
	face := raster.Face(&m.Mesh.Mesh, corners)
	face[1] *= p.spacing()
	up, wall := mgl64.Vec3{0, 1, 0}, m.Samples[corners[0]] == terrain.Wall
	if face = unit(face, up); face[1] == 0 && !wall {
		face = up // a skirt passes for the ground that it hangs from
	}

	v, eye, inverseW := &r.view, p.field.eye, basis.Plane(1, 1, 1)
	s.rock.shows = false
	switch {
	case wall || !p.textured() && !p.colored() && a.rock+b.rock+c.rock == 3:
		s.mips, s.mapping = rock(), v.drape(eye, rockPeriod, face, inverseW)
	case p.textured():
		s.mips, s.mapping = p.mips, p.cover(v, inverseW)
	case p.colored():
		s.mips, s.mapping = grain(), v.drape(eye, grainPeriod, face, inverseW)
	default:
		s.mips, s.mapping = grass(), v.drape(eye, grassPeriod, face, inverseW)
		if a.rock+b.rock+c.rock > 0 {
			s.rock = outcrop{true, v.drape(eye, rockPeriod, face, inverseW), basis.Plane(float64(a.rock), float64(b.rock), float64(c.rock))}
		}
	}

	s.varies = true
	for i := range 3 {
		s.shadePlanes[i] = basis.Plane(float64(a.shade[i]), float64(b.shade[i]), float64(c.shade[i]))
		s.sunPlanes[i] = basis.Plane(float64(a.sun[i]), float64(b.sun[i]), float64(c.sun[i]))
	}
	// What faces away from the sun is in its own shadow, whatever its corners say.
	if s.sunlit = face.Dot(toSun) > 0; s.sunlit {
		r.shadows.locate(s, v, groundLift)
	}
}

// cover lays the tile's texture over it.
func (p *patch) cover(v *view, inverseW raster.Plane) texture.Mapping {
	scale := 1 / p.Size
	if p.Tile.Repeat > 0 {
		scale *= min(p.Tile.Repeat, maxRepeat)
	}
	return texture.Mapping{U: v.measure(0, scale, -p.corner[0], inverseW), V: v.measure(2, scale, -p.corner[2], inverseW), W: inverseW}
}

// drape lays a pattern that is fixed to the world on a flat surface: from above,
// or from the side where that would stretch it to more than twice its size.
func (v *view) drape(eye mgl64.Vec3, period float64, normal mgl64.Vec3, inverseW raster.Plane) texture.Mapping {
	across, down := 0, 2
	if math.Abs(normal[1]) < 0.5 {
		if down = 1; math.Abs(normal[0]) > math.Abs(normal[2]) {
			across = 2
		}
	}
	return texture.Mapping{
		U: v.measure(across, 1/period, wrapped(eye[across], period), inverseW),
		V: v.measure(down, 1/period, wrapped(eye[down], period), inverseW),
		W: inverseW,
	}
}

// paint lays the rock over a run of texels. Its paler parts come through first,
// so that the border is ragged rather than blurred.
func (o *outcrop) paint(run []uint32, x, y int, scratch []uint32) {
	// sharpness is how much narrower the border is than the range of the share.
	const sharpness = 4
	rock().Sample(scratch[:len(run)], x, y, &o.mapping)
	share, w := o.share.At(x, y), o.mapping.W.At(x, y)
	for i, texel := range scratch[:len(run)] {
		k := int(256 * share / w)
		share, w = share+o.share.DX, w+o.mapping.W.DX
		// The pattern counts for nothing at either end, where other triangles meet this.
		ragged := (int(texel>>8&0xff) - rockGreen) * k * (256 - k) >> 11
		run[i] = texture.Mix(run[i], texel, min(max(128+sharpness*(k-128)+ragged, 0), 256))
	}
}
