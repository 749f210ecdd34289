package geometry

import (
	"cmp"
	"slices"

	"paranode/assets/model"
	"paranode/assets/vrml/internal/affine"
	"paranode/assets/vrml/internal/graph"
)

// project gives the default texture coordinates: S spans the longest side of the
// mesh's box, and T goes along the next at the same scale.
func project(m *model.Mesh) {
	if len(m.Positions) == 0 {
		return
	}
	low, high := m.Positions[0], m.Positions[0]
	for _, p := range m.Positions {
		for axis, v := range p {
			low[axis], high[axis] = min(low[axis], v), max(high[axis], v)
		}
	}
	axes := []int{0, 1, 2}
	slices.SortStableFunc(axes, func(a, b int) int { return cmp.Compare(high[b]-low[b], high[a]-low[a]) })
	s, t := axes[0], axes[1]
	size := cmp.Or(high[s]-low[s], 1)
	m.UVs = make([][2]float32, len(m.Positions))
	for i, p := range m.Positions {
		m.UVs[i] = [2]float32{(p[s] - low[s]) / size, (p[t] - low[t]) / size}
	}
}

// transformUVs applies a TextureTransform, if any, and moves the origin from a
// picture's bottom to its top.
func transformUVs(uvs [][2]float32, n *graph.Node) {
	const farthest = 1e9 // keeps them finite
	move, center, scale := n.Vector("translation"), n.Vector("center"), n.Vector("scale")
	sin, cos := affine.Sincos(n.Number("rotation"))
	for i, uv := range uvs {
		s, t := float64(uv[0]), float64(uv[1])
		if n.Is("TextureTransform") {
			x, y := s+move[0]+center[0], t+move[1]+center[1]
			s = float64((float64(x*cos)-float64(y*sin))*scale[0]) - center[0]
			t = float64((float64(x*sin)+float64(y*cos))*scale[1]) - center[1]
		}
		uvs[i] = [2]float32{float32(min(max(s, -farthest), farthest)), float32(min(max(1-t, -farthest), farthest))}
	}
}
