package terrain

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"paranode/world/internal/geom"
)

// hills are 4 by 4 tiles of 16 m from a corner tile, which match at their seams.
func hills(corner Key) *Field {
	f := &Field{TileSize: 16, Paged: true, Tiles: map[Key]*Grid{}}
	for tile := range int64(16) {
		g := &Grid{Cells: 8}
		for i := range 81 {
			x, z := float64(tile%4*16)+float64(i%9*2), float64(tile/4*16)+float64(i/9*2)
			g.Heights = append(g.Heights, float32(4*math.Sin(x/3)*math.Cos(z/5)))
		}
		g.High = slices.Max(g.Heights)
		f.Tiles[Key{corner.X + tile%4, corner.Z + tile/4}] = g
	}
	return f
}

func TestACellIsTwoTrianglesOnItsFirstDiagonal(t *testing.T) {
	f := &Field{TileSize: 10, Tiles: map[Key]*Grid{{-1, 0}: {Cells: 1, Heights: []float32{0, 10, 0, 0}}}}
	v := f.From(geom.Vec2{X: -10})
	for p, want := range map[geom.Vec2]float64{{X: 5, Z: 5}: 0, {X: 9, Z: 1}: 8, {X: 1, Z: 9}: 0, {X: 5}: 5, {X: 11}: 0} {
		if got := v.At(p); math.Abs(got.Height-want) > 1e-12 || got.Unknown {
			t.Errorf("at %v the ground is %+v, want %v", p, got, want)
		}
	}
	f.Paged = true
	if v = f.From(geom.Vec2{}); !v.At(geom.Vec2{X: 1}).Unknown {
		t.Error("paged ground is known without a tile")
	}
}

func TestMarchesAgreeWithSmallSteps(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	climber, stopped, hit := Climber{Step: 0.5, Rise: 1}, 0, 0
	for round := range 400 {
		corner := Key{int64(round%2) * 625_000, 0}
		f := hills(corner)
		v := f.From(f.Area(corner).Min.Add(geom.Vec2{X: 32, Z: 32}))
		start := geom.Vec2{X: random.Float64()*20 - 10, Z: random.Float64()*20 - 10}
		heading := geom.Turn(random.Float64() * 7).Front().Flat()
		feet := start.At(v.At(start).Height)

		want, highest := math.Inf(1), feet.Y
		for d := 0.001; d < 10 && want > d; d += 0.001 {
			here := v.At(start.Add(heading.Mul(d)))
			if here.Height > highest && climber.Steep(here.Slope) && here.Slope.Dot(heading) > 0 {
				want = d
				stopped++
			}
			highest = max(highest, here.Height)
		}
		if got := v.Sweep(feet, heading, 10, climber).Distance; got != want && !(math.Abs(got-want) < 0.05) {
			t.Fatalf("round %d: the sweep stops at %v, want %v", round, got, want)
		}

		ray := geom.Ray{Origin: feet.Add(geom.Vec3{Y: 6}), Direction: heading.At(-random.Float64()).Unit()}
		want = math.Inf(1)
		for d := 0.0; d < 20 && want > d; d += 0.002 {
			if p := ray.At(d); p.Y <= v.At(p.Flat()).Height {
				want = d
				hit++
			}
		}
		if got, _ := v.Ray(ray, 20, 1000); got != want && !(math.Abs(got-want) < 0.005) {
			t.Fatalf("round %d: the ray hits at %v, want %v", round, got, want)
		}
	}
	if stopped < 50 || hit < 50 {
		t.Errorf("only %d sweeps stopped and %d rays hit", stopped, hit)
	}
}

func TestASweepStopsBeforeUnknownGroundAndCliffs(t *testing.T) {
	f := &Field{TileSize: 8, Paged: true, Tiles: map[Key]*Grid{
		{0, 0}: {Cells: 1, Heights: make([]float32, 4)}, {1, 0}: {Cells: 1, Heights: []float32{1, 1, 1, 1}},
	}}
	v := f.From(geom.Vec2{X: 5, Z: 2})
	for heading, want := range map[geom.Vec2]Stop{{X: 1}: {Distance: 3}, {Z: -1}: {Distance: 2, Unknown: true}} {
		got := v.Sweep(geom.Vec3{}, heading, 5, Climber{Step: 0.5, Rise: 1})
		if math.Abs(got.Distance-want.Distance) > 1e-3 || got.Unknown != want.Unknown || got.Normal != heading.Mul(-1) {
			t.Errorf("along %v: %+v, want %+v", heading, got, want)
		}
	}
}

func TestTrekAndReliefStopAtWhatIsSteep(t *testing.T) {
	// Level for a cell, then up by 1 in 2, then down by 2 in 1, and level again.
	grid := &Grid{Cells: 4}
	for range 5 {
		grid.Heights = append(grid.Heights, 1.5, 1.5, 2, 0, 0)
	}
	v, c := (&Field{TileSize: 4, Tiles: map[Key]*Grid{{}: grid}}).From(geom.Vec2{}), Climber{Step: 0.5, Rise: 1}
	east, west := geom.Vec2{X: 1}, geom.Vec2{X: -1}
	for _, test := range []struct {
		direction     geom.Vec2
		maxDrop, want float64
	}{{east, 2, 1.5}, {west, 1, 0.5}, {west, 2, math.Inf(1)}} {
		if got := v.Trek(geom.Vec2{X: 0.5, Z: 1.2}, test.direction, 5, c, test.maxDrop).Distance; got != test.want && math.Abs(got-test.want) > 1e-3 {
			t.Errorf("%+v: stopped after %g", test, got)
		}
	}
	between := func(x1, x2 float64) Relief {
		return v.Relief(geom.Spanning(geom.Vec2{X: x1, Z: 1.1}, geom.Vec2{X: x2, Z: 2}), c)
	}
	if r := between(0.5, 1.5); !r.Gentle || r.Low != 1.5 || r.High != 2 {
		t.Errorf("the gentle part is %+v", r)
	}
	if between(1.5, 2.5).Gentle || between(-1, 0.5).Gentle || !between(3.5, 9).Gentle {
		t.Error("the slope or a seam was misjudged")
	}
}
