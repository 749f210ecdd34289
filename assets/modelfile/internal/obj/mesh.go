package obj

import (
	"slices"

	"paranode/assets/internal/intake"
	"paranode/assets/internal/surface"
	"paranode/assets/model"
)

// givenNormals is the smoothing group of vertices that come with normals.
const givenNormals = -1

// vertex is what makes one of a mesh's vertices differ from another.
type vertex struct {
	corner
	group int
}

// mesh makes one mesh of all faces, so that smoothing crosses from material to
// material, and gives each triangle's material. UVs are still as written.
func (f *file) mesh(shaded bool) (m *model.Mesh, materials []int) {
	m = &model.Mesh{}
	var (
		vertices  []vertex
		known     = make(map[vertex]uint32, min(len(f.positions), len(f.corners)))
		outline   [][3]float32
		indices   []uint32
		triangles [][3]int
	)
	for _, face := range f.faces {
		outline, indices = outline[:0], indices[:0]
		for _, c := range f.corners[face.start:face.end] {
			v := vertex{c, givenNormals}
			if !shaded {
				v.corner = corner{position: c.position}
			} else if at(f.normals, c.normal) == [3]float32{} {
				v.group = face.group
			}
			index, ok := known[v]
			if !ok {
				index, known[v] = uint32(len(vertices)), uint32(len(vertices))
				vertices, m.Positions = append(vertices, v), append(m.Positions, at(f.positions, c.position))
			}
			outline, indices = append(outline, m.Positions[index]), append(indices, index)
		}
		triangles = surface.Triangulate(triangles[:0], outline)
		for _, t := range triangles {
			m.Indices, materials = append(m.Indices, indices[t[0]], indices[t[1]], indices[t[2]]), append(materials, face.material)
		}
	}
	if shaded {
		f.shade(m, vertices)
	}
	return m, materials
}

func (f *file) shade(m *model.Mesh, vertices []vertex) {
	if len(f.uvs) > 0 {
		m.UVs = each(vertices, func(v vertex) [2]float32 { return at(f.uvs, v.uv) })
	}
	if len(f.colors) > 0 {
		full := 1.0
		// Scanners write bytes. A little over 1 is only rounding.
		if slices.ContainsFunc(f.colors, func(c [4]float32) bool { return max(c[0], c[1], c[2]) >= 2 }) {
			full = 255
		}
		m.Colors = each(vertices, func(v vertex) [4]float32 {
			if c := at(f.colors, v.position); c[3] != 0 {
				return intake.Color(float64(c[0])/full, float64(c[1])/full, float64(c[2])/full, 1)
			}
			return white
		})
	}
	if slices.ContainsFunc(vertices, func(v vertex) bool { return v.group != 0 }) {
		m.Normals = each(vertices, func(v vertex) [3]float32 { return at(f.normals, v.normal) })
		surface.SmoothGroups(m, each(vertices, func(v vertex) int { return v.group }))
	}
}

// at counts from 1, and gives zero for what is not there.
func at[T any](values []T, index int32) (value T) {
	if index >= 1 && int(index) <= len(values) {
		value = values[index-1]
	}
	return value
}

func each[T any](vertices []vertex, get func(vertex) T) []T {
	values := make([]T, len(vertices))
	for i, v := range vertices {
		values[i] = get(v)
	}
	return values
}
