package nav

import (
	"math"
	"testing"

	"paranode/world/internal/collide"
	"paranode/world/internal/geom"
	"paranode/world/internal/quadtree"
	"paranode/world/internal/terrain"
)

var person = collide.Body{Radius: 0.35, Height: 1.8, Climber: terrain.Climber{Step: 0.5, Rise: 1}}

func ofRadius(radius float64) collide.Body {
	body := person
	body.Radius = radius
	return body
}

type solid struct {
	collide.Shape
	place quadtree.Place
}

// scene keeps its solids as the real one does.
type scene struct {
	*Planner
	field terrain.Field
	tree  *quadtree.Tree[*solid]
	found []*solid
	space collide.Space
}

func newScene(shapes ...collide.Shape) *scene {
	s := &scene{field: terrain.Field{TileSize: 64, Tiles: map[terrain.Key]*terrain.Grid{}}}
	s.Planner, s.tree = NewPlanner(&s.field, s), quadtree.New(func(s *solid) *quadtree.Place { return &s.place })
	s.add(shapes...)
	return s
}

func (s *scene) add(shapes ...collide.Shape) {
	for _, shape := range shapes {
		area := footprint(&shape)
		s.tree.Put(&solid{Shape: shape}, area.Min.Add(area.Max).Mul(0.5), area.Max.Sub(area.Min).Mul(0.5))
		s.Invalidate(area)
	}
}

func (s *scene) Survey(space *collide.Space, area geom.Rect) bool {
	var work int
	s.found, work = s.tree.Search(s.found[:0], area, collide.MaxPieces)
	space.Work += work
	for _, o := range s.found {
		if !space.Add(&o.Shape, 0) {
			return false
		}
	}
	return true
}

// sculpt gives a tile a height for every metre.
func (s *scene) sculpt(key terrain.Key, height func(x, z float64) float64) {
	grid, area := &terrain.Grid{Cells: 64}, s.field.Area(key)
	for i := range 65 * 65 {
		grid.Heights = append(grid.Heights, float32(height(area.Min.X+float64(i%65), area.Min.Z+float64(i/65))))
	}
	s.field.Tiles[key] = grid
	s.Invalidate(area)
}

func at(x, y, z float64) geom.Vec3 { return geom.Vec3{X: x, Y: y, Z: z} }

// block is the box between two corners.
func block(low, high geom.Vec3) collide.Shape {
	return collide.Shape{Base: low.Add(high).Mul(0.5).Flat().At(low.Y), Size: high.Sub(low), Rotation: geom.Identity}
}

func wall(x1, z1, x2, z2 float64) collide.Shape { return block(at(x1, 0, z1), at(x2, 3, z2)) }

// pen is four walls outside a square about the origin.
func pen(half float64) []collide.Shape {
	out := half + 0.25
	return []collide.Shape{wall(-out, -out, out, -half), wall(-out, half, out, out), wall(-out, -out, -half, out), wall(half, -out, out, out)}
}

// frame turns and then moves things.
type frame struct {
	turn  float64
	shift geom.Vec3
}

func (f frame) point(p geom.Vec3) geom.Vec3 { return geom.Turn(f.turn).Rotate(p).Add(f.shift) }

func (f frame) shapes(shapes ...collide.Shape) (placed []collide.Shape) {
	for _, s := range shapes {
		s.Base, s.Rotation = f.point(s.Base), geom.Turn(f.turn).Mul(s.Rotation)
		placed = append(placed, s)
	}
	return placed
}

type answer struct {
	outcome Outcome
	path    []geom.Vec3
	end     geom.Vec3
	length  float64
	work    int
	// longest is the most work of one Advance.
	longest int
}

const slice = 3000

func (s *scene) ask(q Query) answer { return s.complete(s.Begin(q), q) }

func (s *scene) complete(search *Search, q Query) answer {
	defer search.Release()
	a := answer{end: q.From}
	for a.outcome == Searching {
		var work int
		a.outcome, work = search.Advance(slice)
		a.work, a.longest = a.work+work, max(a.longest, work)
	}
	for _, corner := range search.Path() {
		a.path, a.length, a.end = append(a.path, corner), a.length+corner.Sub(a.end).Flat().Len(), corner
	}
	return a
}

// look fills the scene's own space.
func (s *scene) look(q *Query, origin geom.Vec2, area geom.Rect) *collide.Space {
	area = area.Grown(q.Body.Radius + 1)
	s.space.Reset(q.Body, &s.field, origin, area.Between(-1e6, 1e6))
	s.Survey(&s.space, area.Moved(origin))
	for i := range q.Avoid {
		s.space.Add(&q.Avoid[i], 0)
	}
	return &s.space
}

// walk fails the test unless a body can follow a path.
func (s *scene) walk(t *testing.T, q Query, a answer) {
	t.Helper()
	feet := q.From
	feet.Y = s.look(&q, feet.Flat(), geom.Rect{}).Floor(geom.Vec2{}, geom.Vec3{Y: feet.Y}).Height
	for i, corner := range a.path {
		way := corner.Sub(feet).Flat()
		end, ok := s.look(&q, feet.Flat(), geom.Spanning(geom.Vec2{}, way)).Reach(geom.Vec3{Y: feet.Y}, way, q.Body.Height)
		if !ok || math.Abs(end.Feet.Y-corner.Y) > 0.26 {
			t.Fatalf("the leg from %v to %v ends after %+v: %d of %+v", feet, corner, end, i, q)
		}
		feet = corner.Flat().At(end.Feet.Y)
	}
}

// expect asks, and checks the outcome and the path.
func (s *scene) expect(t *testing.T, q Query, want Outcome) answer {
	t.Helper()
	a := s.ask(q)
	if a.outcome != want {
		t.Fatalf("%+v: outcome %d by %v, want %d", q, a.outcome, a.path, want)
	}
	if miss := a.end.Sub(q.To).Flat().Len(); want == Found && miss > q.Near {
		t.Fatalf("%+v: ends %g from the goal", q, miss)
	}
	s.walk(t, q, a)
	return a
}
