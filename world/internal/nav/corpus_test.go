package nav

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"paranode/world/internal/collide"
	"paranode/world/internal/geom"
)

var corpusMaps = []string{"maze-32-32-2", "maze-128-128-10", "random-64-64-20", "room-64-64-8"}

// layout is one way to build a map.
type layout struct {
	frame
	cell, radius float64
}

type scenario struct {
	Query
	optimum float64
}

type maze struct {
	layout
	rows      []string
	shapes    []collide.Shape
	scenarios []scenario
}

func corpusLines(tb testing.TB, name string) []string {
	tb.Helper()
	text, err := os.ReadFile(filepath.Join("..", "..", "..", "..", "shared", "corpus", "paths", name))
	if os.IsNotExist(err) {
		tb.Skip("the corpus is not in ../shared/corpus/paths")
	} else if err != nil {
		tb.Fatal(err)
	}
	return strings.Split(strings.TrimSpace(strings.ReplaceAll(string(text), "\r", "")), "\n")
}

func loadMaze(tb testing.TB, name string, l layout) *maze {
	tb.Helper()
	m := &maze{layout: l, rows: corpusLines(tb, name+".map")[4:]}
	centre := func(x, z int) geom.Vec3 { return at(float64(x)+0.5, 0, float64(z)+0.5).Mul(l.cell) }
	for z := -1; z <= len(m.rows); z++ {
		for x := -1; x <= len(m.rows[0]); x++ {
			if m.blocked(x, z) {
				m.shapes = append(m.shapes, l.shapes(collide.Shape{Base: centre(x, z), Size: at(l.cell, 2, l.cell), Rotation: geom.Identity})...)
			}
		}
	}
	for _, line := range corpusLines(tb, name+".scen")[1:] {
		var x1, z1, x2, z2 int
		var optimum float64
		if _, err := fmt.Sscan(strings.Join(strings.Fields(line)[4:], " "), &x1, &z1, &x2, &z2, &optimum); err != nil {
			tb.Fatal(err)
		}
		m.scenarios = append(m.scenarios, scenario{Query{Body: ofRadius(l.radius), From: l.point(centre(x1, z1)), To: l.point(centre(x2, z2))}, optimum * l.cell})
	}
	return m
}

func (m *maze) blocked(x, z int) bool {
	return x < 0 || z < 0 || z >= len(m.rows) || x >= len(m.rows[z]) || m.rows[z][x] != '.'
}

// gap is the least room between a body on a leg and the walls, by the map alone.
func (m *maze) gap(from, to geom.Vec3) float64 {
	least, undo := math.Inf(1), geom.Turn(-m.turn)
	a, b := undo.Rotate(from.Sub(m.shift)).Flat().Mul(1/m.cell), undo.Rotate(to.Sub(m.shift)).Flat().Mul(1/m.cell)
	for i, samples := 0.0, math.Ceil(b.Sub(a).Len()*20); i <= samples; i++ {
		p := a.Add(b.Sub(a).Mul(i / max(samples, 1)))
		for j := range 9 {
			if x, z := int(p.X)+j%3-1, int(p.Z)+j/3-1; m.blocked(x, z) {
				least = min(least, geom.Around(geom.Vec2{X: float64(x) + 0.5, Z: float64(z) + 0.5}, 0.5).Distance(p))
			}
		}
	}
	return least*m.cell - m.radius
}

// The first layout takes every scenario, and the others a share unless
// NAV_ALL_SCENARIOS is set.
func TestCorpusPathsAreWithinFivePercentAndCrossNoWall(t *testing.T) {
	askew := frame{0.39, at(0.3, 0, -17.71)}
	for i, l := range []layout{
		{cell: 1, radius: 0.35},
		{askew, 1, 0.45},
		{frame{shift: at(0.13, 0, 0.77)}, 1, 0.2},
		{frame{2.1, at(1e7, 0, -1e7)}, 2, 0.35},
		{frame{}, 1, 0.45}, {askew, 1, 0.35}, {askew, 1, 0.2}, {frame{}, 2, 0.45}, {askew, 2, 0.2},
	} {
		every := 1
		if os.Getenv("NAV_ALL_SCENARIOS") == "" && i > 0 {
			if every = 16; i > 3 {
				break
			}
		}
		for _, name := range corpusMaps {
			t.Run(fmt.Sprintf("%s/cell=%g,radius=%g,turn=%g", name, l.cell, l.radius, l.turn), func(t *testing.T) {
				m := loadMaze(t, name, l)
				s := newScene(m.shapes...)
				var worst, sum, count float64
				longest := 0
				for j := i % every; j < len(m.scenarios); j += every {
					c := m.scenarios[j]
					a, from := s.expect(t, c.Query, Found), c.From
					for _, corner := range a.path {
						if gap := m.gap(from, corner); gap < 0.009 {
							t.Errorf("scenario %d passes %g from a wall between %v and %v", j, gap, from, corner)
						}
						from = corner
					}
					ratio := a.length / c.optimum
					if ratio > 1.05 {
						t.Errorf("scenario %d is %.3f of the optimum", j, ratio)
					}
					worst, sum, count, longest = max(worst, ratio), sum+ratio, count+1, max(longest, a.longest)
				}
				t.Logf("worst %.3f, mean %.3f, longest slice %d", worst, sum/count, longest)
			})
		}
	}
}

// An operation is one scenario. Cold ones start with nothing cached.
func BenchmarkCorpus(b *testing.B) {
	for _, name := range corpusMaps {
		for _, cache := range []string{"cold", "warm"} {
			b.Run(name+"/"+cache, func(b *testing.B) {
				m := loadMaze(b, name, layout{cell: 1, radius: 0.35})
				s := newScene(m.shapes...)
				for i := 0; cache == "warm" && i < len(m.scenarios); i++ {
					s.spend(m.scenarios[i].Query)
				}
				next := 0
				measure(b, func() int {
					if next++; cache == "cold" {
						s.Invalidate(geom.Around(geom.Vec2{}, 1000))
					}
					return s.spend(m.scenarios[next%len(m.scenarios)].Query)
				})
			})
		}
	}
}

// spend answers a query without allocating.
func (s *scene) spend(q Query) (work int) {
	search := s.Begin(q)
	_, work = search.Advance(math.MaxInt)
	search.Release()
	return work
}

// measure also reports how long a unit of work takes, which should be about 10 ns.
func measure(b *testing.B, run func() (work int)) {
	b.Helper()
	b.ReportAllocs()
	work := 0
	for b.Loop() {
		work += run()
	}
	b.ReportMetric(float64(work)/float64(b.N), "units/op")
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(work), "ns/unit")
}
