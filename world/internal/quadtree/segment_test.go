package quadtree

import (
	"math/rand/v2"
	"testing"

	"paranode/world/internal/geom"
)

func TestAnyAlongVisitsJustTheLargeItemsThatARayMeets(t *testing.T) {
	type block struct {
		place        Place
		centre, half geom.Vec2
	}
	r := rand.New(rand.NewPCG(1, 2))
	point := func(size float64) geom.Vec2 { return geom.Vec2{X: size * r.Float64(), Z: size * r.Float64()} }
	tree, blocks := New(func(b *block) *Place { return &b.place }), make([]block, 500)
	for i := range blocks {
		blocks[i] = block{centre: point(200), half: point(2)}
		tree.Put(&blocks[i], blocks[i].centre, blocks[i].half)
	}
	for range 200 {
		from, to, visited := point(200), point(200), map[*block]bool{}
		tree.AnyAlong(from, to, 1, func(b *block) bool { visited[b] = true; return false })
		ray := geom.Ray{Origin: from.At(0), Direction: to.Sub(from).Unit().At(0)}
		for i := range blocks {
			b := &blocks[i]
			meets := func(margin float64) bool {
				enter, _ := ray.Box(geom.Rect{Min: b.centre.Sub(b.half), Max: b.centre.Add(b.half)}.Grown(margin).Between(-1, 1))
				return enter <= to.Sub(from).Len() && max(b.half.X, b.half.Z) >= 1
			}
			if visited[b] && !meets(0.01) || !visited[b] && meets(0) {
				t.Fatalf("from %v to %v, %+v was visited: %v", from, to, b, visited[b])
			}
		}
	}
}
