package world

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

func TestACharacterWalksFourMetresASecondAndFacesItsWay(t *testing.T) {
	s := NewScene()
	o := add(t, s, person, vec{})
	o.WalkTo(vec{0, 7, 8})
	if ticks := settle(t, s); ticks != 2*TickRate {
		t.Errorf("8 m took %d ticks", ticks)
	}
	if o.Position() != (vec{0, 0, 8}) || math.Abs(o.Facing()+math.Pi/2) > 1e-9 {
		t.Errorf("ended at %v facing %v", o.Position(), o.Facing())
	}
}

func TestSolidsStopCharacters(t *testing.T) {
	wall := solid(1, 2, 20)
	for name, c := range map[string]struct {
		body       Body
		at         vec
		rotation   mgl64.Quat
		goal, want vec
	}{
		"head on":        {wall, vec{5, 0, 0}, Turn(0), vec{9, 0, 0}, vec{4, 0, 0}},
		"turned":         {solid(20, 2, 1), vec{5, 0, 0}, Turn(math.Pi / 2), vec{9, 0, 0}, vec{4, 0, 0}},
		"lying down":     {solid(2, 3, 20), vec{6, 1, 0}, mgl64.QuatRotate(math.Pi/2, vec{0, 0, 1}), vec{9, 0, 0}, vec{2.5, 0, 0}},
		"round its end":  {solid(1, 2, 2), vec{5, 0, 0}, Turn(0), vec{9, 0, 2}, vec{9, 0, 2}},
		"under a lintel": {wall, vec{5, 2, 0}, Turn(0), vec{9, 0, 0}, vec{9, 0, 0}},
		"over a floor":   {solid(30, 0.05, 30), vec{}, Turn(0), vec{9, 0, 0}, vec{9, 0, 0}},
		"not solid":      {Body{Size: wall.Size}, vec{5, 0, 0}, Turn(0), vec{9, 0, 0}, vec{9, 0, 0}},
	} {
		for _, origin := range []vec{{}, {1e7, 0, -1e7}} {
			s := NewScene()
			add(t, s, c.body, origin.Add(c.at)).SetRotation(c.rotation)
			o := add(t, s, person, origin)
			o.WalkTo(origin.Add(c.goal))
			settle(t, s)
			wantNear(t, name+": the walker", o.Position().Sub(origin), c.want)
		}
	}
}

func TestThePlayerSlidesAlongARowOfBoxesWithoutCatching(t *testing.T) {
	s := NewScene()
	for z := range 40 {
		add(t, s, solid(1, 1, 1), vec{1, 0, float64(z)})
	}
	player := add(t, s, person, vec{})
	s.SetPlayer(player)
	for range 200 {
		s.Step(Input{Forward: 1, Right: 1})
	}
	wantNear(t, "the player", player.Position(), vec{0, 0, 20 / math.Sqrt2})
}

func TestNothingLeavesAClosedRoomAtAnySpeed(t *testing.T) {
	random := rand.New(rand.NewPCG(2, 3))
	for range 100 {
		s, turn := NewScene(), random.Float64()
		centre := vec{1e7, 0, 1e7}.Mul(float64(random.IntN(2)))
		for side := range 4 {
			rotation := Turn(turn + float64(side)*math.Pi/2)
			add(t, s, solid(0, 2, 10), centre.Add(rotation.Rotate(vec{5, 0, 0}))).SetRotation(rotation)
		}
		o := add(t, s, Body{Kind: Character, Radius: float64(random.IntN(2)) * random.Float64()}, centre)
		for range 100 {
			o.SetSpeed(math.Pow(MaxSpeed, random.Float64()))
			o.WalkTo(centre.Add(Turn(random.Float64() * 7).Rotate(vec{1e8, 0, 0})))
			s.Step(Input{})
			p := Turn(-turn).Rotate(o.Position().Sub(centre))
			if !(max(math.Abs(p.X()), math.Abs(p.Z())) <= 5-o.reach()+1e-4) {
				t.Fatalf("at %v m/s a circle of %v got to %v", o.speed, o.reach(), p)
			}
		}
	}
}

func TestACharacterEasesOutOfASolidPutOnTopOfIt(t *testing.T) {
	s := NewScene()
	o := add(t, s, person, vec{0, 0, 0.5})
	settle(t, s)
	add(t, s, solid(6, 2, 4), vec{})
	if ticks := settle(t, s); ticks != TickRate {
		t.Errorf("easing 2 m took %d ticks", ticks)
	}
	wantNear(t, "the character", o.Position(), vec{0, 0, 2.5})
}

func TestACharacterEasesSidewaysOutOfARowOfBoxes(t *testing.T) {
	for _, along := range []vec{{1, 0, 0}, {0, 0, 1}} {
		for _, start := range []float64{0, 0.3, 0.5} {
			s := NewScene()
			for i := -9.0; i <= 9; i++ {
				add(t, s, solid(1, 1, 1), along.Mul(i))
			}
			o := add(t, s, person, along.Mul(start))
			settle(t, s)
			if aside := o.Position().Cross(along).Len(); aside < 0.999 || aside > 1.3 {
				t.Errorf("from %v it got to %v", along.Mul(start), o.Position())
			}
		}
	}
}

// crowd is a scene of resting solids, with walkers in one corner of it.
func crowd(t testing.TB, resting, walkers int) *Scene {
	s := NewScene()
	side := int(math.Sqrt(float64(resting)))
	for i := range resting {
		add(t, s, solid(1, 1, 1), vec{float64(i%side) * 5, 0, float64(i/side) * 5})
	}
	for i := range walkers {
		o := add(t, s, person, vec{float64(i%30) * 5, 0, float64(i/30)*5 + 0.9})
		o.WalkTo(o.Position().Add(vec{1e6, 0, 0}))
	}
	s.Step(Input{})
	return s
}

func TestAStepLooksOnlyAtWhatMoves(t *testing.T) {
	s := crowd(t, 2500, 3)
	s.Step(Input{})
	if s.wake(); len(s.movers) != 3 || len(s.found) > 4 {
		t.Errorf("%d movers, the last near %d solids", len(s.movers), len(s.found))
	}
}

func BenchmarkStep(b *testing.B) {
	for _, resting := range []int{2500, 90_000} {
		b.Run(fmt.Sprintf("1000 walkers among %d", resting), func(b *testing.B) {
			s := crowd(b, resting, 1000)
			walkers := s.shown[resting:]
			for tick := 0; b.Loop(); tick++ {
				// Back and forth, to stay among the solids.
				if tick%100 == 0 {
					for _, o := range walkers {
						o.WalkTo(o.Position().Add(vec{float64(10 - tick%200/5), 0, 0}))
					}
				}
				s.Step(Input{})
			}
		})
	}
}
