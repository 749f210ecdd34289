package render

import (
	"github.com/go-gl/mathgl/mgl64"

	"paranode/world/render/internal/raster"
	"paranode/world/render/internal/texture"
)

// A surface is a triangle or the ground, as planes on the screen.
type surface struct {
	mips    *texture.Mips
	mapping texture.Mapping
	rock    outcrop
	// shade and sun are as light returns them, times the surface's colour. If
	// they vary across it, their planes are used in their place.
	shade, sun             factors
	varies                 bool
	shadePlanes, sunPlanes [3]raster.Plane
	// sunlit is false where a shadow would change nothing.
	sunlit bool
	// inShadowMap holds the column, row and height of each pixel's point.
	inShadowMap [3]raster.Plane
	// farLift is the metres more that it is raised by in the far map.
	farLift float32
}

// setTriangle makes s the triangle that the camera's pass knows by id.
func (s *surface) setTriangle(r *Renderer, id uint32) {
	var basis raster.Basis
	draw, triangle, back := r.scene.Triangle(id, &basis)
	if draw.Tag < 0 {
		s.setTerrain(r, &r.patches[^draw.Tag], triangle, &basis)
		return
	}
	it := &r.items[draw.Tag]
	s.mips, s.mapping, s.rock.shows = it.mips, it.mapping(triangle, &basis), false

	corners := it.corners(triangle)
	face := unit(it.turn.Mul3x1(raster.Face(it.mesh, corners)), mgl64.Vec3{0, 1, 0})

	var shade, sun [3]rgb
	for i, vertex := range corners {
		if i > 0 && it.alike(vertex, corners[0]) {
			shade[i], sun[i] = shade[0], sun[0]
		} else {
			shade[i], sun[i] = it.lightVertex(vertex, face, back)
		}
	}
	s.shade, s.sun = shade[0].factors(), sun[0].factors()
	if s.varies = shade != [3]rgb{shade[0], shade[0], shade[0]} || sun != [3]rgb{sun[0], sun[0], sun[0]}; s.varies {
		for c := range 3 {
			s.shadePlanes[c] = basis.Plane(shade[0][c], shade[1][c], shade[2][c])
			s.sunPlanes[c] = basis.Plane(sun[0][c], sun[1][c], sun[2][c])
		}
	}
	if s.sunlit = sun != [3]rgb{}; s.sunlit {
		r.shadows.locate(s, &r.view, liftFor(face, s.varies))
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
		color := it.color[c]
		if len(it.mesh.Colors) > 0 {
			color = toSRGB(it.material.Color[c]*it.mesh.Colors[vertex][c]) * it.tint[c]
		}
		shade[c] *= color
		sun[c] *= color
	}
	return shade, sun
}

func widen(v [3]float32) mgl64.Vec3 { return mgl64.Vec3{float64(v[0]), float64(v[1]), float64(v[2])} }
