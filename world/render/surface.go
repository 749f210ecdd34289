package render

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world/render/internal/raster"
	"paranode/world/render/internal/texture"
)

// A surface is a triangle or the ground, as planes on the screen.
type surface struct {
	mips    *texture.Mips
	mapping texture.Mapping
	// shade and sun are as light returns them, times the surface's colour. If
	// they vary across it, their planes are used in their place.
	shade, sun             rgb
	varies                 bool
	shadePlanes, sunPlanes [3]raster.Plane
	// sunlit is false where a shadow would change nothing.
	sunlit bool
	// inShadowMap holds the column, row and height of each pixel's point.
	inShadowMap [3]raster.Plane
}

// setTriangle makes s the triangle that the camera's pass knows by id.
func (s *surface) setTriangle(r *Renderer, id uint32) {
	var basis raster.Basis
	draw, triangle, back := r.scene.Triangle(id, &basis)
	it := &r.items[draw.Tag]
	s.mips, s.mapping = it.mips, it.mapping(triangle, &basis)

	corners, positions := it.corners(triangle), it.mesh.Positions
	origin := widen(positions[corners[0]])
	face := widen(positions[corners[1]]).Sub(origin).Cross(widen(positions[corners[2]]).Sub(origin))
	face = unit(it.turn.Mul3x1(face), mgl64.Vec3{0, 1, 0})

	var shade, sun [3]rgb
	for i, vertex := range corners {
		if i > 0 && it.alike(vertex, corners[0]) {
			shade[i], sun[i] = shade[0], sun[0]
		} else {
			shade[i], sun[i] = it.lightVertex(vertex, face, back)
		}
	}
	s.shade, s.sun = shade[0], sun[0]
	if s.varies = shade != [3]rgb{s.shade, s.shade, s.shade} || sun != [3]rgb{s.sun, s.sun, s.sun}; s.varies {
		for c := range 3 {
			s.shadePlanes[c] = basis.Plane(shade[0][c], shade[1][c], shade[2][c])
			s.sunPlanes[c] = basis.Plane(sun[0][c], sun[1][c], sun[2][c])
		}
	}
	if s.sunlit = sun != [3]rgb{}; s.sunlit {
		s.inShadowMap = r.shadows.locate(&r.view, s.mapping.W, face, s.varies)
	}
}

// alike reports whether two vertices are lit the same.
func (it *item) alike(a, b uint32) bool {
	m := it.mesh
	return (len(m.Normals) == 0 || m.Normals[a] == m.Normals[b]) && (len(m.Colors) == 0 || m.Colors[a] == m.Colors[b])
}

func (it *item) lightVertex(vertex uint32, normal mgl64.Vec3, back bool) (shade, sun rgb) {
	shade = rgb{1, 1, 1}
	if !it.material.Unlit {
		if len(it.mesh.Normals) > 0 {
			normal = unit(it.turn.Mul3x1(widen(it.mesh.Normals[vertex])), normal)
		}
		if back {
			normal = normal.Mul(-1)
		}
		shade, sun = light(normal)
	}
	for c := range shade {
		linear := it.material.Color[c]
		if len(it.mesh.Colors) > 0 {
			linear *= it.mesh.Colors[vertex][c]
		}
		color := toSRGB(linear) * it.tint[c]
		shade[c] *= color
		sun[c] *= color
	}
	return shade, sun
}

// paint colours a run of pixels that starts at (x, y). sunshine is scratch space.
func (s *surface) paint(run []uint32, x, y int, shadows *shadowMap, sunshine []float32) {
	sample(s.mips, run, x, y, &s.mapping)
	sunshine = sunshine[:len(run)]
	if s.sunlit {
		shadows.sunshine(sunshine, x, y, s)
	} else {
		clear(sunshine)
	}
	var factor [3]uint32 // in 256ths
	last := float32(-1)
	for i, texel := range run {
		if share := sunshine[i]; s.varies {
			scale := 256 / s.mapping.W.At(x+i, y)
			for c := range factor {
				factor[c] = toFactor(scale * (s.shadePlanes[c].At(x+i, y) + float64(share)*s.sunPlanes[c].At(x+i, y)))
			}
		} else if share != last {
			last = share
			for c := range factor {
				factor[c] = toFactor(256 * (s.shade[c] + float64(share)*s.sun[c]))
			}
		}
		run[i] = 0xff000000 | min(255, (texel&0xff)*factor[0]>>8) |
			min(255, (texel>>8&0xff)*factor[1]>>8)<<8 | min(255, (texel>>16&0xff)*factor[2]>>8)<<16
	}
	s.addFog(run, x, y)
}

func toFactor(v float64) uint32 { return uint32(min(max(int32(v+0.5), 0), math.MaxInt16)) }

func (s *surface) addFog(run []uint32, x, y int) {
	depth := s.mapping.W
	first, last := fog(depth.At(x, y)), fog(depth.At(x+len(run)-1, y))
	switch {
	case first != last:
		for i := range run {
			run[i] = texture.Mix(run[i], hazeColor, fog(depth.At(x+i, y)))
		}
	case first > 0:
		for i := range run {
			run[i] = texture.Mix(run[i], hazeColor, first)
		}
	}
}

func widen(v [3]float32) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }
