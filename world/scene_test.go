package world

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

type vec = mgl64.Vec3

func add(t testing.TB, s *Scene, body Body, at vec) *Object {
	t.Helper()
	o, err := s.Create(body)
	if err != nil {
		t.Fatal(err)
	}
	o.SetPosition(at)
	s.Enter(o)
	return o
}

var person = Body{Kind: Character, Radius: 0.5}

func solid(x, y, z float64) Body { return Body{Kind: Solid, Size: vec{x, y, z}} }

// settle steps until nothing moves, and returns how many ticks that took.
func settle(t *testing.T, s *Scene) int {
	t.Helper()
	for ticks := range 10_000 {
		if !s.Moving() {
			return ticks
		}
		s.Step(Input{})
	}
	t.Fatal("the scene never came to rest")
	return 0
}

func wantNear(t *testing.T, what string, got, want vec) {
	t.Helper()
	if !(got.Sub(want).Len() < 5e-3) {
		t.Errorf("%s is %v, want %v", what, got, want)
	}
}

func TestSnapshotsAreSharedUntilSomethingChanges(t *testing.T) {
	s := NewScene()
	o := add(t, s, person, vec{1, 0, 0})
	first := s.Snapshot()
	if s.Snapshot() != first {
		t.Error("a second snapshot was made of the same scene")
	}
	s.Step(Input{})
	if idle := s.Snapshot(); idle.Tick != 1 || !idle.LooksLike(first) {
		t.Errorf("an idle tick gave %+v after %+v", idle, first)
	}
	o.SetText("hello")
	if changed := s.Snapshot(); changed.LooksLike(first) || changed.Clusters[0].Objects[0].Text != "hello" {
		t.Errorf("the change is missing from %+v", changed)
	}
	if first.Clusters[0].Objects[0].Text != "" {
		t.Error("an old snapshot changed")
	}
}

func TestObjectsShowFromEnteringUntilDeleted(t *testing.T) {
	s := NewScene()
	a, b := add(t, s, solid(1, 1, 1), vec{}), add(t, s, person, vec{})
	if _, err := s.Create(person); err != nil {
		t.Fatal(err)
	}
	s.Delete(a)
	s.Enter(a)
	if got := s.Snapshot().Clusters[0].Objects; len(got) != 1 || got[0].ID != b.ID() {
		t.Errorf("shown: %+v", got)
	}
	if s.Moving() {
		t.Error("a deleted solid still pushes")
	}
}

func TestAFullSceneRefusesUntilSomethingIsDeleted(t *testing.T) {
	s := NewScene()
	var last *Object
	for range MaxObjects {
		last, _ = s.Create(Body{})
	}
	if _, err := s.Create(Body{}); !errors.Is(err, ErrFull) {
		t.Fatalf("got %v, want ErrFull", err)
	}
	s.Delete(last)
	if o, err := s.Create(Body{}); err != nil || o.ID() == last.ID() {
		t.Errorf("after a delete: %+v, %v", o, err)
	}
}

func TestWithinAgreesWithBruteForce(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	point := func() vec { return vec{random.NormFloat64() * 30, random.NormFloat64() * 5, random.NormFloat64() * 30} }
	s := NewScene()
	var all []*Object
	for i := range 300 {
		all = append(all, add(t, s, []Body{{}, person, solid(9, 2, 1)}[i%3], point()))
	}
	for range 200 {
		all[random.IntN(len(all))].SetPosition(point())
		centre, radius := point(), random.ExpFloat64()*20
		distance := func(o *Object) float64 { return o.Position().Sub(centre).Len() }
		want := slices.DeleteFunc(slices.Clone(all), func(o *Object) bool { return distance(o) > radius })
		slices.SortFunc(want, func(a, b *Object) int { return int(math.Copysign(1, distance(a)-distance(b))) })
		if got, _ := s.Within(centre, radius); !slices.Equal(got, want) {
			t.Fatalf("found %d objects within %v of %v, want %d", len(got), radius, centre, len(want))
		}
	}
}

func TestARiderKeepsItsSeatAndStaysBehindWhenItsMountGoes(t *testing.T) {
	s := NewScene()
	horse, load := add(t, s, person, vec{}), add(t, s, solid(1, 1, 1), vec{9, 9, 9})
	if err := load.AttachTo(horse, vec{0.5, 1, 0}); err != nil {
		t.Fatal(err)
	}
	horse.WalkTo(vec{0, 0, -3})
	settle(t, s)
	wantNear(t, "the mount, which its own load must not block,", horse.Position(), vec{0, 0, -3})
	wantNear(t, "the load", load.Position(), vec{0, 1, -3.5})
	if got := load.Facing(); math.Abs(got-math.Pi/2) > 1e-9 {
		t.Errorf("the load faces %v, want a quarter turn", got)
	}
	s.Delete(horse)
	horse.SetPosition(vec{})
	wantNear(t, "the load", load.Position(), vec{0, 1, -3.5})
}

func TestRidersFormNoLoopsAndAreLimited(t *testing.T) {
	s := NewScene()
	bottom := add(t, s, Body{}, vec{})
	top := bottom
	for range MaxRiders {
		next := add(t, s, Body{}, vec{})
		if err := next.AttachTo(top, vec{0, 1, 0}); err != nil {
			t.Fatal(err)
		}
		top = next
	}
	if err := bottom.AttachTo(top, vec{}); !errors.Is(err, errLoop) {
		t.Errorf("a loop gave %v", err)
	}
	extra := add(t, s, Body{}, vec{})
	if err := extra.AttachTo(top, vec{}); !errors.Is(err, errOverloaded) {
		t.Errorf("one too many gave %v", err)
	}
	top.Detach()
	if err := extra.AttachTo(bottom, vec{}); err != nil {
		t.Errorf("after one got off: %v", err)
	}
}
