package nav

import (
	"math"
	"slices"
	"testing"

	"paranode/world/internal/collide"
	"paranode/world/internal/geom"
	"paranode/world/internal/terrain"
)

func within(t *testing.T, what string, got, low, high float64) {
	t.Helper()
	if got < low || got > high {
		t.Errorf("%s is %g, want %g to %g", what, got, low, high)
	}
}

func pillar(form collide.Form, x, z, radius float64) collide.Shape {
	return collide.Shape{Form: form, Base: at(x, 0, z), Size: at(2*radius, 2, 2*radius), Rotation: geom.Identity}
}

func TestClearLineIsCheapAndCachesNothing(t *testing.T) {
	s := newScene(wall(5, 2, 6, 3))
	a := s.expect(t, Query{Body: person, From: at(0.1, 0, 0), To: at(20.3, 0, 1)}, Found)
	if !slices.Equal(a.path, []geom.Vec3{at(20.3, 0, 1)}) || a.work > 500 || len(s.cache.byUse)+len(s.graphs) > 0 {
		t.Errorf("%+v, with %d tiles", a, len(s.cache.byUse))
	}
	s.expect(t, Query{Body: person, From: at(1, 0, 1), To: at(1, 0, 1)}, Found)
}

func TestPathRoundAWallIsNearlyTaut(t *testing.T) {
	for _, radius := range []float64{0.02, 0.35, 2, 12} {
		s := newScene(wall(-0.1, -30, 0.1, 20))
		a := s.expect(t, Query{Body: ofRadius(radius), From: at(-20, 0, 0), To: at(20, 0, 0)}, Found)
		// Two tangents and an arc.
		taut := 2 * (math.Sqrt(800-radius*radius) + radius*(math.Pi/4+math.Asin(radius/math.Sqrt(800))))
		within(t, "length", a.length, taut, 1.04*taut)
	}
}

func TestGapsAreFoundOnlyIfTheBodyFits(t *testing.T) {
	// Each is a way out of a pen whose wall at x = 3 is missing from z = -half to half.
	ways := map[string]func(half float64) []collide.Shape{
		"door":     func(h float64) []collide.Shape { return []collide.Shape{wall(3, -4, 3.01, -h), wall(3, h, 3.01, 4)} },
		"corridor": func(h float64) []collide.Shape { return []collide.Shape{wall(3, -4, 7, -h), wall(3, h, 7, 4)} },
		"pillars": func(h float64) []collide.Shape {
			return []collide.Shape{pillar(collide.Cylinder, 3, -h-1.5, 1.5), pillar(collide.Cylinder, 3, h+1.5, 1.5)}
		},
		"elbow": func(h float64) []collide.Shape {
			return []collide.Shape{wall(3, -4, 7, -h), wall(3, h, 5, 4), wall(5+2*h, -1, 5.01+2*h, 4)}
		},
	}
	for name, way := range ways {
		t.Run(name, func(t *testing.T) {
			for i := range 60 {
				f, radius := frame{float64(i/3) * 0.173, at(float64(i)*0.377, 0, float64(i)*0.211)}, []float64{0.25, 0.35, 0.6}[i%3]
				for spare, want := range map[float64]Outcome{0.03: Found, -0.004: Unreachable} {
					s := newScene(f.shapes(append(pen(3)[:3], way(radius+spare/2)...)...)...)
					s.expect(t, Query{Body: ofRadius(radius), From: f.point(at(-1, 0, 2)), To: f.point(at(9, 0, -2))}, want)
				}
			}
		})
	}
}

// house has floors at 3 and 6 over x = 0 to 10, reached by stairs and then a ramp.
func house() []collide.Shape {
	shapes := []collide.Shape{block(at(0, 2.8, 0), at(10, 3, 10)), block(at(0, 5.8, 0), at(10, 6, 6))}
	for i := 1.0; i <= 15; i++ {
		shapes = append(shapes, block(at(-4.8+0.3*i, 0, 1), at(0, 0.2*i, 2)))
	}
	ramp := collide.NewMesh([]collide.Triangle{
		{{10, 3, 8}, {10, 3, 10}, {16, 4.5, 10}}, {{10, 3, 8}, {16, 4.5, 10}, {16, 4.5, 8}},
		{{16, 4.5, 3}, {16, 4.5, 10}, {18, 4.5, 10}}, {{16, 4.5, 3}, {18, 4.5, 10}, {18, 4.5, 3}},
		{{10, 6, 3}, {10, 6, 5}, {16, 4.5, 5}}, {{10, 6, 3}, {16, 4.5, 5}, {16, 4.5, 3}},
	})
	return append(shapes, collide.Shape{Form: collide.Triangles, Mesh: ramp, Size: at(1, 1, 1), Rotation: geom.Identity})
}

func TestHeightOfTheGoalPicksTheStorey(t *testing.T) {
	for _, f := range []frame{{}, {0.7, at(3.3, 0, 8)}, {4, at(-100, 0, 0.4)}} {
		s := newScene(f.shapes(house()...)...)
		for wanted, want := range map[float64]float64{0: 0, 1: 0, 2: 3, 3.1: 3, 6: 6, 7.5: 6, 50: 0} {
			a := s.expect(t, Query{Body: person, From: f.point(at(5, 0, 15)), To: f.point(at(5, wanted, 3))}, Found)
			within(t, "height", a.end.Y, want-1e-6, want+1e-6)
		}
		a := s.expect(t, Query{Body: person, From: f.point(at(5, 6, 3)), To: f.point(at(5, 0, 3))}, Found)
		within(t, "height", a.end.Y, 0, 0)
		a = s.expect(t, Query{Body: person, From: f.point(at(5, 0, 15)), To: f.point(at(5, 3, 3)), Near: 1}, Found)
		within(t, "height", a.end.Y, 3-1e-6, 3+1e-6)
	}
}

func TestDropsGoOneWay(t *testing.T) {
	for height, down := range map[float64]Outcome{1.5: Found, 2.5: Unreachable} {
		s := newScene(block(at(-3, 0, -3), at(3, height, 3)))
		s.expect(t, Query{Body: person, From: at(0, height, 0), To: at(8, 0, 1)}, down)
		s.expect(t, Query{Body: person, From: at(8, 0, 1), To: at(0, height, 0)}, Unreachable)
	}
}

func TestPathKeepsOntoACrookedBridge(t *testing.T) {
	s := newScene(block(at(0, 4, 0), at(10, 4.2, 1)), block(at(9, 4, 0), at(10, 4.2, 10)))
	q := Query{Body: person, From: at(0.5, 4.2, 0.5), To: at(9.5, 4.2, 9.5)}
	a := s.expect(t, q, Found)
	q.Body.Radius = 0.2
	s.walk(t, q, a)
}

func TestDenseMeshIsSearchedInSmallSlices(t *testing.T) {
	var triangles []collide.Triangle
	point := func(x, z int) [3]float32 {
		return [3]float32{float32(x) / 2, float32(1 + math.Sin(float64(x)/5)*math.Sin(float64(z)/7)/2), float32(z) / 2}
	}
	for i := range 60 * 60 {
		x, z := i%60, i/60
		triangles = append(triangles, collide.Triangle{point(x, z), point(x+1, z), point(x+1, z+1)}, collide.Triangle{point(x, z), point(x+1, z+1), point(x, z+1)})
	}
	s := newScene(wall(15, 10, 16, 20), collide.Shape{Form: collide.Triangles, Mesh: collide.NewMesh(triangles), Size: at(1, 1, 1), Rotation: geom.Identity})
	s.add(block(at(15, 3, 10), at(16, 5, 20)))
	a := s.expect(t, Query{Body: person, From: at(5, 2, 15), To: at(26, 1, 15)}, Found)
	within(t, "length", a.length, 23.5, 24.5)
	within(t, "longest slice", float64(a.longest), 0, 100_000)
}

func TestSteepTerrainIsGoneRound(t *testing.T) {
	s := newScene()
	s.sculpt(terrain.Key{}, func(x, z float64) float64 {
		if z > 50 && z < 54 {
			return 0
		}
		return max(0, 6-2*math.Abs(x-32))
	})
	a := s.expect(t, Query{Body: person, From: at(10, 0, 40), To: at(54, 0, 40)}, Found)
	within(t, "length", a.length, 49, 51)
	a = s.expect(t, Query{Body: person, From: at(10, 0, 20), To: at(31.5, 0, 20)}, Unreachable)
	within(t, "distance left", a.end.Sub(at(31.5, 0, 20)).Len(), 2.5, 3.1)
	if a = s.ask(Query{Body: person, From: at(31, 4, 20), To: at(10, 0, 20)}); a.outcome != Found {
		t.Errorf("from the slope: %+v", a)
	}
}

func TestCliffBetweenTilesIsAWall(t *testing.T) {
	s := newScene()
	s.sculpt(terrain.Key{}, func(x, _ float64) float64 { return x / 8 })
	a := s.expect(t, Query{Body: person, From: at(70, 0, 10), To: at(60, 0, 10)}, Found)
	within(t, "length", a.length, 128, 132)
	within(t, "height", a.end.Y, 7.5, 7.5)
}

func TestShutInEndsAreFoundQuickly(t *testing.T) {
	for name, c := range map[string]struct {
		shapes     []collide.Shape
		from, to   geom.Vec3
		near, miss float64
	}{
		"goal in a pen":     {pen(4), at(-60, 0, 3), at(3, 0, 0), 0, 1.6},
		"start in a pen":    {pen(4), at(0, 0, 0), at(60, 0, 0), 0, 56.35},
		"distant goal":      {pen(4), at(0, 0, 0), at(7e4, 0, 0), 0, 7e4 - 3.65},
		"goal in a solid":   {[]collide.Shape{wall(-2, -2, 2, 2)}, at(-20, 0, 0), at(0, 0, 1), 0, 1.35},
		"goal by a wall":    {[]collide.Shape{wall(-2, -2, 2, 2)}, at(-20, 0, 0), at(2.2, 0, 0), 0, 0.15},
		"goal in a hill":    {[]collide.Shape{wall(-20, -20, 20, 20)}, at(-30, 0, 0), at(0, 0, 1), 0, 19.35},
		"near is not close": {pen(4), at(-30, 0, 0), at(0, 0, 0), 3, 4.6},
	} {
		t.Run(name, func(t *testing.T) {
			q := Query{Body: person, From: c.from, To: c.to, Near: c.near}
			a := newScene(c.shapes...).expect(t, q, Unreachable)
			within(t, "distance left", a.end.Sub(c.to).Len(), c.miss, c.miss+0.4)
			within(t, "work", float64(a.work), 0, 1.5e6)
		})
	}
}

func TestNearArrivesOutsideWhatHoldsTheGoal(t *testing.T) {
	s := newScene(append(pen(1), wall(-5, -6, -4, 6))...)
	for _, from := range []geom.Vec3{at(-10, 0, 0), at(10, 0, 0)} {
		a := s.expect(t, Query{Body: person, From: from, Near: 2}, Found)
		within(t, "distance left", a.end.Len(), 1.6, 2)
	}
}

func TestStartMayOverlapOrBeInTheAir(t *testing.T) {
	s := newScene(wall(0, -3, 1, 3))
	for _, from := range []geom.Vec3{at(-0.3, 0, 0), at(-0.35, 0, 0), at(-0.05, 0, 1), at(-2, 9, 0)} {
		s.expect(t, Query{Body: person, From: from, To: at(1.35, 0, 0)}, Found)
	}
}

func TestAvoidIsForOneSearch(t *testing.T) {
	s := newScene(append(pen(6), wall(-0.1, -6, 0.1, -0.6), wall(-0.1, 0.6, 0.1, 4))...)
	q := Query{Body: person, From: at(-4, 0, -2), To: at(4, 0, -2)}
	direct := s.expect(t, q, Found)
	q.Avoid = []collide.Shape{pillar(collide.Pawn, 0, 0, 0.35)}
	within(t, "detour", s.expect(t, q, Found).length, 14.5, 16)
	q.Avoid = append(q.Avoid, pillar(collide.Pawn, 0, 5, 0.35))
	s.expect(t, q, Unreachable)
	if q.Avoid = nil; !slices.Equal(s.ask(q).path, direct.path) {
		t.Error("the characters were remembered")
	}
}

func TestPartialsGetOutOfADeepBay(t *testing.T) {
	s := newScene(wall(700, -100, 701, 100), wall(100, -101, 701, -100), wall(100, 100, 701, 101))
	q, length := Query{Body: person, To: at(3000, 0, 0)}, 0.0
	for q.To.Sub(q.From).Len() > wholeRange {
		a := s.expect(t, q, Partial)
		if q.To.Sub(a.end).Len() > q.To.Sub(q.From).Len()-leastProgress {
			t.Fatalf("no progress from %v to %v", q.From, a.end)
		}
		q.From, length = a.end, length+a.length
	}
	within(t, "length", length+s.expect(t, q, Found).length, 3000, 4400)
}

func TestUnloadedTerrainIsPartial(t *testing.T) {
	s := newScene(wall(20, 10, 21, 40))
	s.field.Paged = true
	q := Query{Body: person, From: at(5, 0, 30), To: at(100, 0, 30)}
	within(t, "length", s.expect(t, q, Partial).length, 0, 0)
	s.sculpt(terrain.Key{}, func(_, _ float64) float64 { return 0 })
	within(t, "x", s.expect(t, q, Partial).end.X, 63, 64)
	s.sculpt(terrain.Key{X: 1}, func(_, _ float64) float64 { return 0 })
	s.expect(t, q, Found)
}

func TestChangesAreSeenEvenDuringASearch(t *testing.T) {
	q := Query{Body: person, From: at(-8, 0, 0), To: at(8, 0, 0)}
	s := newScene(wall(0, -9, 1, 3))
	search := s.Begin(q)
	for search.phase != pulling {
		search.Advance(1)
	}
	s.add(wall(0, 3, 1, 20))
	a := s.complete(search, q)
	s.walk(t, q, a)
	within(t, "length", a.length, 24, 26)
	s.add(wall(0, -12, 1, -9))
	within(t, "length", s.expect(t, q, Found).length, 29, 31)
}

func TestCachesAreBoundedAndFreed(t *testing.T) {
	s := newScene(wall(0, -3000, 1, 3000))
	a := s.ask(Query{Body: ofRadius(0.1), From: at(-3, 0, 0), To: at(3, 0, 0)})
	if a.outcome != Unreachable || len(s.cache.byUse) > maxTiles+16 || a.longest > 3*slice {
		t.Errorf("outcome %d with %d tiles and a slice of %d", a.outcome, len(s.cache.byUse), a.longest)
	}
	for range maxAge + 2 {
		s.Age()
	}
	if c := &s.cache; len(c.byKey)+c.index.Len()+c.spots+len(c.spare)+len(s.graphs)+len(s.pages) > 0 {
		t.Error("something is still kept")
	}
}

func TestSteadySearchesDoNotAllocate(t *testing.T) {
	s := newScene(house()...)
	q := Query{Body: person, From: at(5, 0, 15), To: at(5, 3, 3), Avoid: []collide.Shape{pillar(collide.Pawn, 0, 12, 0.35)}}
	run := func() {
		s.spend(q)
		s.Invalidate(geom.Around(geom.Vec2{}, 100))
	}
	for range 30 {
		run()
	}
	within(t, "allocations", testing.AllocsPerRun(4, run), 0, 0)
}

func BenchmarkSearch(b *testing.B) {
	hills := newScene(wall(30, 25, 31, 40))
	hills.sculpt(terrain.Key{}, func(x, z float64) float64 { return math.Sin(x/3) * math.Sin(z/4) })
	for _, c := range []struct {
		name     string
		scene    *scene
		from, to geom.Vec3
	}{
		{"line", newScene(), at(0, 0, 0), at(20, 0, 3)},
		{"line on hills", hills, at(1, 0, 1), at(20, 0, 8)},
		{"detour on hills", hills, at(10, 0, 30), at(50, 0, 30)},
		{"distant", newScene(wall(100, -20, 101, 20)), at(0, 0, 0), at(7e4, 0, 0)},
		{"storeys", newScene(house()...), at(5, 0, 15), at(5, 6, 3)},
		{"shut in", newScene(pen(4)...), at(-60, 0, 0), at(0, 0, 0)},
	} {
		b.Run(c.name, func(b *testing.B) {
			measure(b, func() int {
				c.scene.Invalidate(geom.Around(geom.Vec2{}, 1000))
				return c.scene.spend(Query{Body: person, From: c.from, To: c.to})
			})
		})
	}
}
