package surface

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"paranode/assets/model"
)

func star(n int) (outline []point) {
	random := rand.New(rand.NewPCG(1, uint64(n)))
	for i := range n {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(n))
		radius := 5000 + 5000*random.Float64()
		outline = append(outline, point{math.Round(radius * cos), math.Round(radius * sin)})
	}
	return outline
}

func TestTrianglesCoverThePolygonOnce(t *testing.T) {
	for name, outline := range map[string][]point{
		"triangle": {{0, 0}, {1, 0}, {0, 1}},
		"dart":     {{0, 0}, {2, 1}, {4, 0}, {2, 4}},
		"straight": {{0, 0}, {1, 0}, {2, 0}, {2, 1}, {2, 2}, {1, 2}, {0, 2}, {0, 1}},
		"repeated": {{0, 0}, {0, 0}, {4, 0}, {4, 4}, {2, 1}, {2, 1}, {0, 4}, {0, 0}},
		"keyhole":  {{0, 0}, {3, 0}, {3, 3}, {0, 3}, {0, 0}, {1, 1}, {1, 2}, {2, 2}, {2, 1}, {1, 1}},
		"comb":     {{0, 0}, {5, 0}, {5, 3}, {4, 3}, {4, 1}, {3, 1}, {3, 3}, {2, 3}, {2, 1}, {1, 1}, {1, 3}, {0, 3}},
		"line":     {{0, 0}, {1, 0}, {2, 0}, {3, 0}},
		"star":     star(2000),
	} {
		want := 0.0
		for i := 2; i < len(outline); i++ {
			want += turn(outline[0], outline[i-1], outline[i])
		}
		for view := range 12 {
			outline = append(outline[1:], outline[0])
			corners := make([][3]float32, len(outline))
			for i, p := range outline {
				corners[i][view%3], corners[i][(view+1+view/3%2)%3] = float32(p.x+1e6), float32(p.y-1e6)
			}
			triangles, area := Triangulate(nil, corners), 0.0
			for _, c := range triangles {
				area += math.Abs(turn(outline[c[0]], outline[c[1]], outline[c[2]]))
				if turn(outline[c[0]], outline[c[1]], outline[c[2]]) < 0 {
					t.Fatalf("%s, view %d: %v is wound backwards", name, view, c)
				}
			}
			if len(triangles) != len(outline)-2 || area != want {
				t.Errorf("%s, view %d: %d triangles cover %g, want %g", name, view, len(triangles), area, want)
			}
		}
	}
}

func TestAHugeTangleStillGetsItsTriangles(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	corners := make([][3]float32, 50_000)
	for i := range corners {
		corners[i] = [3]float32{random.Float32(), random.Float32(), 0}
	}
	if n := len(Triangulate(nil, corners)); n != len(corners)-2 {
		t.Errorf("%d triangles", n)
	}
}

func TestSmoothSplitsOnlyAtCreases(t *testing.T) {
	for _, c := range []struct {
		angle    float64
		vertices int
		ridge    [3]float32
	}{{1.5, 6, [3]float32{0, 0, 1}}, {math.Pi / 2, 4, [3]float32{0, math.Sqrt2 / 2, math.Sqrt2 / 2}}} {
		m := &model.Mesh{
			Positions: [][3]float32{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 5}},
			UVs:       [][2]float32{{7, 8}, {}, {}, {}},
			Indices:   []uint32{0, 1, 2, 1, 0, 3},
		}
		Smooth(m, c.angle)
		if !slices.Equal([]int{len(m.Normals), len(m.UVs)}, []int{c.vertices, c.vertices}) ||
			m.Normals[0] != c.ridge || m.UVs[m.Indices[4]] != [2]float32{7, 8} {
			t.Errorf("at %g: %+v", c.angle, m)
		}
	}
}
