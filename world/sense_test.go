package world

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func TestPerceptionAndTouchesAgreeWithBruteForce(t *testing.T) {
	type pair struct{ object, other ID }
	for seed := range uint64(6) {
		s, random := newSet(t), rand.New(rand.NewPCG(seed, 9))
		s.origin = origins[seed%2]
		point := func() vec { return vec{random.Float64()*30 - 15, 0, random.Float64()*30 - 15} }
		spawn := func() *Object {
			body := []Body{person, person, person, solid(1, 2, 3), {Size: vec{4, 2, 2}}}[random.IntN(5)]
			o := s.add(body, point(), Perceived, Lost, Collision, Separation)
			o.SetPerceptiveRadius(1 + random.Float64()*8)
			o.SetTrigger(body.Kind == Scenery || random.IntN(10) == 0)
			return o
		}
		all := make([]*Object, 60)
		for i := range all {
			all[i] = spawn()
		}
		perceived, touching := map[pair]bool{}, map[pair]bool{}
		touches := 0
		for range 40 {
			for range 10 {
				switch i := random.IntN(len(all)); random.IntN(5) {
				case 0:
					s.Delete(all[i])
					all[i] = spawn()
				case 1:
					all[i].SetPosition(s.origin.Add(point()))
				default:
					if all[i].kind == Character {
						tune(all[i], speed(math.Pow(100, random.Float64()))).WalkTo(s.origin.Add(point()))
					}
				}
				s.run(random.IntN(8))
			}
			s.settle()
			for _, e := range s.heard {
				state, starts := perceived, e.Kind == Perceived || e.Kind == Collision
				if e.Kind == Collision || e.Kind == Separation {
					state = touching
				}
				if key := (pair{e.Object, e.Other}); state[key] == starts {
					t.Fatalf("seed %d: %+v came twice", seed, e)
				} else {
					state[key] = starts
				}
			}
			s.heard = nil
			for _, o := range all {
				for _, other := range all {
					key := pair{o.id, other.id}
					if want := other != o && other.kind == Character && o.DistanceTo(other) <= o.PerceptiveRadius(); perceived[key] != want ||
						slices.Contains(o.Perceived(), other) != want {
						t.Fatalf("seed %d: %v at %v m: perceived is %v", seed, key, o.DistanceTo(other), perceived[key])
					}
					if o.kind != Character || other == o {
						continue
					}
					gap := bruteGap(o, other)
					if touching[key] != touching[pair{other.id, o.id}] || touching[key] && gap > partGap+1e-6 || !touching[key] && gap < 0 {
						t.Fatalf("seed %d: %v with a gap of %v: touching is %v", seed, key, gap, touching[key])
					}
					if touching[key] {
						touches++
					}
				}
			}
		}
		if touches < 40 {
			t.Errorf("seed %d had only %d touches", seed, touches)
		}
	}
}

// bruteGap is between a person and another, or an unturned box.
func bruteGap(o, other *Object) float64 {
	way := other.Position().Sub(o.Position())
	if other.kind == Character {
		return max(math.Hypot(way.X(), way.Z())-0.7, math.Abs(way.Y())-1.8)
	}
	size := other.Body().Size
	beside := math.Hypot(max(0, math.Abs(way.X())-size.X()/2), max(0, math.Abs(way.Z())-size.Z()/2)) - 0.35
	return max(beside, -way.Y()-size.Y(), way.Y()-1.8)
}

func TestSlidingAlongAWallIsOneCollision(t *testing.T) {
	s := newSet(t)
	wall, player := s.add(solid(1, 2, 20), vec{2, 0, 0}, Collision), s.add(person, vec{}, Collision, Separation)
	s.SetPlayer(player)
	for range 100 {
		s.step(Input{Forward: 1, Right: 0.3})
	}
	s.settle()
	s.wantHeard("along the wall", of(Collision, player, wall), of(Collision, wall, player))
	player.WalkTo(vec{})
	s.settle()
	s.wantHeard("away from it", of(Separation, player, wall))
}

func TestATriggerHearsOfWhatCrossesItAtAnySpeed(t *testing.T) {
	for _, pace := range []float64{1, 4, 13, 40, 1000, MaxSpeed} {
		s := newSet(t)
		gate := s.add(solid(0, 3, 3), vec{7.77, 0, 0}, Collision, Separation)
		gate.SetTrigger(true)
		horse, rider := tune(s.add(person, vec{}), speed(pace)), s.add(person, vec{})
		if err := rider.Mount(horse, vec{0, 1, 0}); err != nil {
			t.Fatal(err)
		}
		rider.WalkTo(vec{100, 0, 0})
		s.settle()
		s.wantAt("the rider", rider, vec{100, 1, 0})
		if s.times(Collision) != 2 || s.times(Separation) != 2 {
			t.Errorf("at %v m/s: %+v", pace, s.heard)
		}
	}
}

func TestAWatcherAtRestCostsNothingUntilSomeoneComes(t *testing.T) {
	s := newSet(t)
	watcher, walker := s.add(Body{}, vec{50, 0, 0}, Perceived, Lost), s.add(person, vec{})
	s.settle()
	walker.WalkTo(vec{100, 0, 0})
	if s.run(100); len(s.actors) != 1 {
		t.Errorf("%d objects are active", len(s.actors))
	}
	s.until(func() bool { return len(s.heard) > 0 })
	if x := walker.Position().X(); x < 50-defaultPerceptiveRadius || x > 50.21-defaultPerceptiveRadius {
		t.Errorf("it was perceived at x = %v", x)
	}
	s.settle()
	s.wantHeard("in passing", of(Perceived, watcher, walker), of(Lost, watcher, walker))
}

func TestInAThrongTheNearestArePerceivedAndNoEventIsLost(t *testing.T) {
	for _, origin := range origins {
		s := newSet(t)
		s.origin = origin
		watchers := make([]*Object, 200)
		for i := range 2500 {
			s.add(person, vec{float64(i%50) - 24.5, 0, float64(i/50) - 24.5})
		}
		for i := range watchers {
			watchers[i] = s.add(Body{}, vec{}, Perceived)
			watchers[i].SetPerceptiveRadius(100)
		}
		s.until(func() bool {
			if len(s.reported) > maxEvents+maxPerceived {
				t.Fatalf("a step had %d events", len(s.reported))
			}
			return !s.Moving()
		})
		if seen := watchers[0].Perceived(); len(s.heard) != len(watchers)*maxPerceived || watchers[0].DistanceTo(seen[maxPerceived-1]) > 9.2 {
			t.Errorf("%d events, and the furthest is at %v", len(s.heard), seen[len(seen)-1].Position().Sub(origin))
		}
	}
}
