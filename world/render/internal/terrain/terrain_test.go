package terrain

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world"
)

var toSun = mgl64.Vec3{1, 1, 0}

// tile is 64 m a side, and its heights are a function of metres.
func tile(x, z int64, cells int, at func(x, z float64) float64) *world.Tile {
	t, spacing := &world.Tile{X: x, Z: z, Cells: cells}, 64/float64(cells)
	for i := range (cells + 1) * (cells + 1) {
		t.Heights = append(t.Heights, float32(at(float64(64*x)+spacing*float64(i%(cells+1)), float64(64*z)+spacing*float64(i/(cells+1)))))
	}
	t.Low, t.High = slices.Min(t.Heights), slices.Max(t.Heights)
	return t
}

func TestLeavesCoverEachCellOnce(t *testing.T) {
	var cells func(p Patch) int
	cells = func(p Patch) (n int) {
		if p.Stride == 1 {
			return p.cells(0) * p.cells(1)
		}
		for child := range p.Children() {
			n += cells(child)
		}
		return n
	}
	for side := 1; side <= maxCells; side++ {
		if root := (Site{Tile: &world.Tile{Cells: side}}).Root(); cells(root) != side*side || root.cells(0) != 1 {
			t.Errorf("a side of %d gives %d cells", side, cells(root))
		}
	}
}

func TestSurveyFindsTheErrorAndWhatCasts(t *testing.T) {
	for rise, casts := range map[float64]bool{-3: false, 0.9: false, 1.1: true} {
		ramp := tile(0, 0, 10, func(x, _ float64) float64 { return rise * x })
		ramp.Heights[25] += 3
		root := Site{Tile: ramp, Size: 64}.Root()
		if s := root.Survey(); math.Abs(float64(s.Error-3)) > 1e-3 || s.Casts(toSun) != casts || s.Low != ramp.Low || s.High != ramp.High {
			t.Errorf("a rise of %v gives %+v", rise, s)
		}
	}
}

func TestNormalsAgreeAcrossSeams(t *testing.T) {
	bowl := func(x, z float64) float64 { return (x*x + 2*z*z + x*z) / 200 }
	west, east := tile(0, 0, 8, bowl), tile(1, 0, 24, bowl)
	a, b := Site{Tile: west, Size: 64}, Site{Tile: east, Size: 64}
	a.Neighbours[1], b.Neighbours[0] = east, west
	for z := range 9 {
		if m, n := a.normal(8, z), b.normal(0, 3*z); m != n {
			t.Errorf("at sample %d they are %v and %v", z, m, n)
		}
	}
	// The bowl rises by 0.48 and 0.8 for each metre at (32, 32).
	if n := a.normal(4, 4); math.Abs(float64(n[0]/n[1]+0.48))+math.Abs(float64(n[2]/n[1]+0.8)) > 1e-5 {
		t.Errorf("the normal is %v", n)
	}
}
