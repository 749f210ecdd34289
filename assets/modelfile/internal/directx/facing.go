package directx

import (
	"slices"

	"paranode/assets/internal/spatial"
	"paranode/assets/model"
)

// backwards is a cosine between a normal and its face that no smoothing explains.
const backwards = -0.9

// front is a triangle's unit normal. It is NaN, and so neither above nor below
// anything, if the triangle has no area.
func front(m *model.Mesh, triangle []uint32) spatial.Vector {
	corner := func(i int) spatial.Vector { return spatial.Widen(m.Positions[triangle[i]]) }
	return corner(1).Minus(corner(0)).Cross(corner(2).Minus(corner(0))).Unit()
}

// insideOut reports whether a mesh was wound for a frame that mirrors. A Part's
// mirror reverses its winding and Direct3D's does not, so a mesh made for Direct3D
// is wound backwards there. Not all exporters do that, and the normals tell.
func insideOut(m *model.Mesh, mirrored bool) bool {
	if len(m.Normals) == 0 {
		return mirrored
	}
	against := 0
	for triangle := range slices.Chunk(m.Indices, 3) {
		if front(m, triangle).Dot(spatial.Widen(m.Normals[triangle[0]])) < 0 {
			against++
		}
	}
	return 2*against > len(m.Indices)/3
}

func reverseWinding(m *model.Mesh) {
	for triangle := range slices.Chunk(m.Indices, 3) {
		slices.Reverse(triangle)
	}
}

// mendNormals turns each normal that points straight into all its faces, as an
// exporter leaves it by mirroring positions and normals in different axes.
func mendNormals(m *model.Mesh) {
	if len(m.Normals) == 0 {
		return
	}
	good := make([]bool, len(m.Normals))
	for triangle := range slices.Chunk(m.Indices, 3) {
		face := front(m, triangle)
		for _, vertex := range triangle {
			good[vertex] = good[vertex] || !(face.Dot(spatial.Widen(m.Normals[vertex])) < backwards)
		}
	}
	for vertex, n := range m.Normals {
		if !good[vertex] {
			m.Normals[vertex] = [3]float32{0 - n[0], 0 - n[1], 0 - n[2]}
		}
	}
}
