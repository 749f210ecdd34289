package world

import (
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

func TestASteadyStepAllocatesNothing(t *testing.T) {
	s := town(t, 2500, 300, 20)
	s.run(30 * TickRate)
	s.heard = nil
	if allocations := testing.AllocsPerRun(10*TickRate, func() { s.Step(Input{}) }); allocations > 0 {
		t.Errorf("a step allocates %v times", allocations)
	}
}

func TestTheWorkOfAStepFollowsTheActiveAndNotTheResting(t *testing.T) {
	work := func(resting, walkers int) float64 {
		s := town(t, resting, walkers, 100)
		before := s.Work()
		s.run(2 * TickRate)
		return float64(s.Work() - before)
	}
	if base, crowded, busy := work(2500, 50), work(100_000, 50), work(2500, 500); crowded > 1.1*base || busy > 12*base || busy < 8*base {
		t.Errorf("%v units became %v among more objects, and %v with ten times the walkers", base, crowded, busy)
	}
}

// pile is walkers and solids on one spot, with a wall at x = 5 in their way.
func pile(t testing.TB, solids, walkers int, rotation mgl64.Quat) (*set, []*Object) {
	s := newSet(t)
	s.add(solid(0, 2, 100), vec{5, 0, 0})
	for range solids {
		s.add(solid(1, 0.1, 1), vec{}).SetRotation(rotation)
	}
	crowd := make([]*Object, walkers)
	for i := range crowd {
		crowd[i] = tune(s.add(person, vec{}, Perceived, Collision), straight)
		crowd[i].SetTrigger(true)
		crowd[i].WalkTo(vec{9, 0, 0})
	}
	return s, crowd
}

func TestWalkersThatDoNotFitInAStepTakeTurnsButThePlayerDoesNot(t *testing.T) {
	s, crowd := pile(t, 500, 600, mgl64.QuatIdent())
	player := s.add(person, vec{-50, 0, 0})
	s.SetPlayer(player)
	const ticks = 12
	for range ticks {
		before := s.Work()
		if s.Step(Input{Forward: 1}); s.Work()-before > 5*passWork {
			t.Fatalf("a step took %d units", s.Work()-before)
		}
	}
	s.wantAt("the player", player, vec{-50 + 0.1*ticks, 0, 0})
	gone := func(a, b *Object) int { return int(math.Copysign(1, a.position.X-b.position.X)) }
	last, first := slices.MinFunc(crowd, gone).position.X, slices.MaxFunc(crowd, gone).position.X
	if last == 0 || first > 0.1*(ticks-1) || first-last > 0.21 {
		t.Errorf("the walkers got from %v to %v m", last, first)
	}
}

func TestWhatIsGoneHoldsNoMemory(t *testing.T) {
	s := newSet(t)
	mount, mesh := s.add(person, vec{}), &Mesh{}
	s.settle()
	before := s.Bytes()
	for range 10 * maxLingering {
		o := s.add(person, vec{}, FrameMove, Perceived)
		o.WalkTo(vec{1, 0, 0})
		s.Delete(o)
		s.Delete(s.add(Body{Kind: Solid, Mesh: mesh}, vec{99, 0, 0}))
	}
	for range maxRiders {
		if err := s.add(Body{}, vec{}).AttachTo(mount, vec{}); err != nil {
			t.Fatal(err)
		}
	}
	for len(mount.riders()) > 0 {
		s.Delete(mount.riders()[0])
	}
	if listed := max(len(s.woken), len(s.actors), len(s.thinkers), len(mesh.users)); listed > 2*maxLingering || s.Bytes() != before {
		t.Errorf("%d objects are listed, and the scene weighs %d bytes, not %d", listed, s.Bytes(), before)
	}
}

// meddle does one thing at random to a scene, with sizes from a list.
func (s *set) meddle(random *rand.Rand, all []*Object, sizes []float64) {
	size := func() float64 { return sizes[random.IntN(len(sizes))] }
	box := func() vec { return vec{size(), size(), size()} }
	point := func() vec {
		return s.origin.Add(vec{size()*size() - size(), size(), size() - size()*size()})
	}
	body := func() Body {
		return Body{Kind: Kind(min(2, random.IntN(4))), Size: box(), Radius: size(), Round: random.IntN(4) == 0}
	}
	i, coin := random.IntN(len(all)), random.IntN(2) == 0
	o, other := all[i], all[random.IntN(len(all))]
	if o == nil || o.Deleted() {
		all[i] = s.add(body(), point().Sub(s.origin))
		return
	} else if other == nil || other.Deleted() {
		other = o
	}
	changes := []func(){
		func() { s.Delete(o) },
		func() { o.SetPosition(point()) },
		func() { o.SetScale(box()) },
		func() { o.SetRotation(mgl64.Quat{W: size(), V: box()}) },
		func() { o.SetBody(body()) },
		func() { o.SetTrigger(coin) },
		func() { o.Listen(Perceived+EventKind(random.IntN(int(Attack-Click))), coin) },
		func() { o.SetPerceptiveRadius(size()) },
		func() { o.SetSentientRadius(size()); o.SetAlwaysSentient(coin) },
		func() { _ = o.AttachTo(other, box()) },
		o.Detach,
		func() { s.KeepActive(point(), size(), 0.2) },
		func() { s.Follow(o); s.Snapshot() },
		func() { s.step(Input{Forward: 1, Up: 1, Yaw: 1}) },
		func() { s.run(6) },
		func() { s.run(3) },
	}
	if o.kind == Character {
		changes = append(changes, o.Jump, o.Dismount, o.Stop,
			func() { s.SetPlayer(o) },
			func() { _ = o.Mount(other, box()) },
			func() { o.WalkTo(point()); o.Waypoints(); o.Standing() },
			func() { o.WalkTo(point()) },
			func() { _ = o.Queue(Waypoint{WaypointKind(random.IntN(3)), point(), size(), size()}) },
			func() {
				o.SetGait(Gait{size() * 1000, size(), size(), size(), min(size(), 1.5), random.IntN(4) == 0, coin})
			},
			func() {
				o.SetControllers([]Controller{{ControllerKind(random.IntN(6)), other, size(), size(), size(), size(), []vec{point()}}})
			})
	}
	changes[random.IntN(len(changes))]()
}

func TestAnyMeddlingLeavesTheSceneSound(t *testing.T) {
	for seed := range uint64(40) {
		s, random, all := newSet(t), rand.New(rand.NewPCG(4, seed)), make([]*Object, 12)
		sizes := []float64{0, 0.25, 0.5, 1, 2, 3}
		if seed%2 == 0 {
			sizes = []float64{0, 1e-300, 1e-7, 1, 1, MaxSize}
		}
		if seed%4 < 2 {
			s.terrain(func(x, z float64) float64 { return 2 * math.Sin(x) * math.Cos(z/2) })
		}
		for range 400 {
			before := s.Work()
			s.meddle(random, all, sizes)
			if s.Work()-before > 6*8*passWork {
				t.Fatalf("seed %d: one change took %d units", seed, s.Work()-before)
			}
			for _, o := range all {
				if o != nil && !(o.position.Len() < 2*MaxCoordinate && math.Abs(o.Rotation().Len()-1) < 1e-9) {
					t.Fatalf("seed %d: %+v", seed, o)
				}
			}
		}
		for _, o := range all {
			if o != nil {
				s.Delete(o)
			}
		}
		for key := range s.land.tiles {
			s.RemoveTile(key)
		}
		s.settle()
		if left := s.fixtures.Len() + s.characters.Len() + s.scenery.Len() + s.sensors.Len() + s.dozers.Len(); left > 0 || s.Bytes() != 0 {
			t.Fatalf("seed %d: %d entries and %d bytes are left", seed, left, s.Bytes())
		}
	}
}

func TestASceneTakesTheSameCourseTenThousandKilometresAway(t *testing.T) {
	course := func(origin vec) (trace []Event) {
		s, random := newSet(t), rand.New(rand.NewPCG(8, 8))
		s.origin = origin
		s.terrain(func(x, z float64) float64 { return 2 * math.Sin(x/5) * math.Cos(z/4) })
		point := func() vec { return vec{float64(random.IntN(320)-160) / 8, 0, float64(random.IntN(320)-160) / 8} }
		for range 60 {
			s.add(solid(1, 5, 3), point().Sub(vec{0, 2, 0})).SetFacing(random.Float64())
		}
		crowd := make([]*Object, 60)
		for i := range crowd {
			crowd[i] = s.add(person, point(), Perceived, Collision, Blocked, Attack)
			tune(crowd[i], func(g *Gait) { g.Flying = i%10 == 9 }).SetControllers([]Controller{{
				Kind: ControllerKind(i % 6), Target: crowd[max(0, i-1)], Distance: 8, Interval: 0.3, Points: []vec{origin.Add(point()), origin.Add(point())},
			}})
		}
		s.run(15 * TickRate)
		for _, e := range s.heard {
			trace = append(trace, Event{Kind: e.Kind, Object: e.Object, Other: e.Other})
		}
		for _, o := range crowd {
			trace = append(trace, Event{Object: o.id, Point: o.Position().Sub(origin)})
		}
		return trace
	}
	home, away := course(vec{}), course(vec{10_000_384, 0, -10_000_384})
	for i := range home {
		if i >= len(away) || home[i] != away[i] {
			t.Fatalf("item %d of %d is %+v at home, but %+v", i, len(home), home[i], away[min(i, len(away)-1)])
		}
	}
}

func BenchmarkWorstStep(b *testing.B) {
	for name, c := range map[string]struct {
		solids   int
		rotation mgl64.Quat
	}{
		"no solids": {0, mgl64.QuatIdent()}, "upright solids": {16_000, mgl64.QuatIdent()},
		"tilted solids": {16_000, mgl64.QuatRotate(1, vec{1, 1, 1}.Normalize())},
	} {
		b.Run(name, func(b *testing.B) {
			s, _ := pile(b, c.solids, 100_000, c.rotation)
			runtime.GC()
			for b.Loop() {
				s.Step(Input{})
			}
		})
	}
}
