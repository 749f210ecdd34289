package nav

import (
	"math"
	"math/rand/v2"
	"testing"

	"paranode/world/internal/collide"
	"paranode/world/internal/geom"
	"paranode/world/internal/terrain"
)

const yard = 6

// somewhere is in the yard, at numbers that are as exact far from the origin.
func somewhere(random *rand.Rand) geom.Vec3 {
	return at(float64(random.IntN(2*yard*256))/256-yard, 0, float64(random.IntN(2*yard*256))/256-yard)
}

// clutter fills a pen with walls and pillars, and if rough with things to climb.
func clutter(random *rand.Rand, rough bool) []collide.Shape {
	shapes := pen(yard)
	for i := range shapes {
		shapes[i].Base.Y, shapes[i].Size.Y = -2, 12
	}
	for range 20 + random.IntN(20) {
		s := collide.Shape{Base: somewhere(random), Size: at(random.Float64()*4, 3, random.Float64()*0.5), Rotation: geom.Turn(random.Float64() * 7)}
		switch kind := random.IntN(6); {
		case kind == 0:
			s.Form, s.Size.X = collide.Cylinder, s.Size.X/2
		case rough && kind < 3:
			s.Size.Y, s.Size.Z, s.Base.Y = random.Float64(), s.Size.Z*6, max(0, random.Float64()*4-2)
		case rough && kind < 5:
			s.Size.Y, s.Size.Z, s.Rotation = 0.2, s.Size.Z*6, s.Rotation.Mul(geom.About(at(0, 0, 1), random.Float64()))
		}
		shapes = append(shapes, s)
	}
	return shapes
}

// slowFlood marks the points of a fine grid over the yard that a body can get to.
func (s *scene) slowFlood(q Query) func(geom.Vec3) bool {
	const fine = 16
	cell := func(p geom.Vec3) [2]int { return [2]int{int(math.Round(p.X * fine)), int(math.Round(p.Z * fine))} }
	seen, queue := map[[2]int]bool{cell(q.From): true}, [][2]int{cell(q.From)}
	for ; len(queue) > 0; queue = queue[1:] {
		here := queue[0]
		space := s.look(&q, geom.Vec2{X: float64(here[0]) / fine, Z: float64(here[1]) / fine}, geom.Rect{})
		for i := range 9 {
			if next := [2]int{here[0] + i%3 - 1, here[1] + i/3 - 1}; !seen[next] {
				if _, ok := space.Reach(geom.Vec3{}, geom.Vec2{X: float64(i%3-1) / fine, Z: float64(i/3-1) / fine}, 0); ok {
					seen[next], queue = true, append(queue, next)
				}
			}
		}
	}
	return func(p geom.Vec3) bool { return seen[cell(p)] }
}

// clearPlace is a point of slowFlood's grid where a body touches nothing.
func (s *scene) clearPlace(random *rand.Rand, body collide.Body) geom.Vec3 {
	for {
		p := somewhere(random)
		p = at(math.Round(p.X*16)/16, 0, math.Round(p.Z*16)/16)
		if list, _ := s.look(&Query{Body: body}, p.Flat(), geom.Rect{}).Storeys(nil, geom.Vec2{}, 0, 0); len(list) > 0 && list[0].Feet.Y < 2 {
			return p.Flat().At(list[0].Feet.Y)
		}
	}
}

// Walking each path shows that no gap is imagined, and a flood by a slightly
// wider body that none is missed.
func TestClutterAgreesWithASlowFlood(t *testing.T) {
	outcomes := map[Outcome]int{}
	for seed := range uint64(24) {
		random := rand.New(rand.NewPCG(seed, 1))
		s, body := newScene(clutter(random, false)...), ofRadius(0.15+random.Float64()*0.4)
		wider := ofRadius(body.Radius + 0.015)
		from := s.clearPlace(random, wider)
		reached := s.slowFlood(Query{Body: wider, From: from})
		for range 12 {
			q := Query{Body: body, From: from, To: s.clearPlace(random, wider)}
			a := s.ask(q)
			if s.walk(t, q, a); a.outcome != Found && reached(q.To) {
				t.Errorf("seed %d: %+v was not found", seed, q)
			}
			outcomes[a.outcome]++
		}
	}
	if outcomes[Found] < 50 || outcomes[Unreachable] < 20 || outcomes[Partial] > 0 {
		t.Errorf("outcomes are %v", outcomes)
	}
}

func roughScene(seed uint64, shift geom.Vec3) (*scene, *rand.Rand) {
	random := rand.New(rand.NewPCG(seed, 2))
	s := newScene(frame{shift: shift}.shapes(clutter(random, true)...)...)
	for i := int64(0); i < 4 && seed%2 == 1; i++ {
		key := s.field.KeyAt(shift.Flat())
		s.sculpt(terrain.Key{X: key.X - i&1, Z: key.Z - i>>1}, func(x, z float64) float64 {
			return math.Sin(x-shift.X) * math.Sin((z-shift.Z)/1.3) * 1.1
		})
	}
	return s, random
}

func TestPathsOverRoughClutterAreWalkable(t *testing.T) {
	outcomes := map[Outcome]int{}
	for seed := range uint64(24) {
		s, random := roughScene(seed, geom.Vec3{})
		body := ofRadius(0.2 + random.Float64()*0.3)
		for range 10 {
			q := Query{Body: body, From: s.clearPlace(random, body), To: s.clearPlace(random, body)}
			a := s.ask(q)
			s.walk(t, q, a)
			outcomes[a.outcome]++
		}
	}
	if outcomes[Found] < 100 || outcomes[Partial] > 0 {
		t.Errorf("outcomes are %v", outcomes)
	}
}

func TestPathIsTheSameFarAwayAndWhateverIsCached(t *testing.T) {
	for seed := range uint64(6) {
		shift := []geom.Vec3{at(1e7, 0, -1e7), at(-1024, 0, 3072)}[seed/2%2]
		home, random := roughScene(seed, geom.Vec3{})
		far, _ := roughScene(seed, shift)
		for range 5 {
			q := Query{Body: person, From: home.clearPlace(random, person), To: somewhere(random)}
			want := home.ask(q)
			q.From, q.To = q.From.Add(shift), q.To.Add(shift)
			far.Invalidate(geom.Around(shift.Flat(), 100))
			got := far.ask(q)
			same := got.outcome == want.outcome && len(got.path) == len(want.path)
			for i := 0; same && i < len(got.path); i++ {
				same = got.path[i].Sub(shift).Sub(want.path[i]).Len() < 1e-8
			}
			if !same {
				t.Errorf("seed %d: %+v, want %+v moved", seed, got, want)
			}
		}
	}
}
