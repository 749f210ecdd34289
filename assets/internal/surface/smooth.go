package surface

import (
	"math"

	"paranode/assets/internal/spatial"
	"paranode/assets/model"
)

const (
	// maxNeighbours bounds the faces that one normal is averaged from, since the
	// work at a point is the square of their number. More are sampled evenly.
	maxNeighbours = 48
	// creaseSlack keeps rounding from parting faces that meet at the very angle.
	creaseSlack = 1e-6
)

// Smooth replaces a mesh's normals. Faces that share a position are shaded as
// one surface where their normals differ by at most creaseAngle, in radians.
// Elsewhere the vertex is split, and the copy goes at the end. The mesh must own
// its slices, and have no morph targets.
func Smooth(m *model.Mesh, creaseAngle float64) {
	if !(creaseAngle > 0) {
		creaseAngle = 0
	}
	_, least := spatial.Sincos(min(creaseAngle, math.Pi) / (2 * math.Pi))
	m.Normals = make([][3]float32, len(m.Positions))
	shade(m, make([]int, len(m.Positions)), func(int) float64 { return least })
}

// SmoothGroups is Smooth for a mesh whose every vertex is in a smoothing group,
// of which 0 is shaded flat. A vertex in a negative group keeps its normal; the
// others' must be zero.
func SmoothGroups(m *model.Mesh, groups []int) {
	shade(m, groups, func(group int) float64 {
		if group == 0 {
			return 1
		}
		return -1
	})
}

// shade joins the faces of a group whose normals have at least the given cosine.
func shade(m *model.Mesh, groups []int, cosine func(group int) float64) {
	faces, angles := measure(m)
	type shaded struct {
		vertex uint32
		normal [3]float32
	}
	copies := map[shaded]uint32{}
	for _, corners := range byPosition(m, groups) {
		least := cosine(groups[m.Indices[corners[0]]])
		stride := (len(corners) + maxNeighbours - 1) / maxNeighbours
		for _, c := range corners {
			own := faces[c/3]
			var sum spatial.Vector
			for i := 0; i < len(corners); i += stride {
				if face := faces[corners[i]/3]; own.Dot(face) >= least-creaseSlack {
					for axis := range sum {
						sum[axis] += float64(face[axis] * angles[corners[i]])
					}
				}
			}
			s := shaded{m.Indices[c], direction(sum, own)}
			if had := &m.Normals[s.vertex]; *had == [3]float32{} || *had == s.normal {
				*had = s.normal
				continue
			}
			if _, ok := copies[s]; !ok {
				copies[s] = copyVertex(m, m, s.vertex)
				m.Normals[copies[s]] = s.normal
			}
			m.Indices[c] = copies[s]
		}
	}
}

// measure gives each triangle's unit normal, or zero, and each corner's angle.
// Weighting by angle makes a normal the same however a polygon was cut up.
func measure(m *model.Mesh) (faces []spatial.Vector, angles []float64) {
	faces, angles = make([]spatial.Vector, len(m.Indices)/3), make([]float64, len(m.Indices))
	for f := range faces {
		at := func(i int) spatial.Vector { return spatial.Widen(m.Positions[m.Indices[3*f+i%3]]) }
		normal := at(1).Minus(at(0)).Cross(at(2).Minus(at(0)))
		if !(normal.Dot(normal) > 0) {
			continue
		}
		faces[f] = normal.Unit()
		for i := range 3 {
			angles[3*f+i] = arccos(at(i + 1).Minus(at(i)).Unit().Dot(at(i + 2).Minus(at(i)).Unit()))
		}
	}
	return faces, angles
}

// arccos is a polynomial fit, good to 1e-4. math.Acos differs between processors.
func arccos(x float64) float64 {
	a, sum := min(math.Abs(x), 1), 0.0
	for _, k := range [...]float64{-0.0187293, 0.0742610, -0.2121144, 1.5707288} {
		sum = float64(sum*a) + k
	}
	angle := float64(sum * math.Sqrt(1-a))
	if x < 0 {
		return math.Pi - angle
	}
	return angle
}

// byPosition groups places in m.Indices, so that seams in a texture do not show
// in the shading.
func byPosition(m *model.Mesh, groups []int) (lists [][]int32) {
	type place struct {
		position [3]float32
		group    int
	}
	known, listOf := map[place]int{}, make([]int, len(m.Positions)) // from 1
	for c, vertex := range m.Indices {
		if groups[vertex] < 0 {
			continue
		}
		if listOf[vertex] == 0 {
			p := place{m.Positions[vertex], groups[vertex]}
			if known[p] == 0 {
				lists = append(lists, nil)
				known[p] = len(lists)
			}
			listOf[vertex] = known[p]
		}
		list := &lists[listOf[vertex]-1]
		*list = append(*list, int32(c))
	}
	return lists
}

// direction falls back on the face's own normal where its neighbours cancel it,
// as the two sides of a leaf do.
func direction(sum, own spatial.Vector) [3]float32 {
	switch {
	case sum.Dot(sum) > creaseSlack && sum.Dot(own) >= 0:
		return sum.Unit().Narrow()
	case own.Dot(own) > 0:
		return own.Narrow()
	}
	return [3]float32{0, 1, 0}
}
