package world

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/model"
)

// heap is walkers and solids on one spot, with a wall at x = 5 in their way.
func heap(t testing.TB, solids, walkers int, rotation mgl64.Quat) (*Scene, []*Object) {
	s := NewScene()
	add(t, s, solid(0, 2, 100), vec{5, 0, 0})
	for range solids {
		add(t, s, solid(1, 1, 1), vec{}).SetRotation(rotation)
	}
	crowd := make([]*Object, walkers)
	for i := range crowd {
		crowd[i] = add(t, s, person, vec{})
		crowd[i].SetSpeed(1000)
		crowd[i].WalkTo(vec{9, 0, 0})
	}
	return s, crowd
}

func arrived(crowd []*Object) (count int) {
	for _, o := range crowd {
		if o.Position().X() > 0 {
			count++
		}
	}
	return count
}

func TestWalkersThatDoNotFitInAStepTakeTurns(t *testing.T) {
	s, crowd := heap(t, 1000, 1000, Turn(0))
	for before := 0; before < len(crowd); {
		work := s.work
		s.Step(Input{})
		now := arrived(crowd)
		if s.work-work > 2*stepWork || now == len(crowd) && before == 0 || now == before {
			t.Fatalf("a step of %d units took the walkers from %d to %d", s.work-work, before, now)
		}
		// Those who have had their turn want another at once.
		for _, o := range crowd[:now] {
			o.WalkTo(vec{9, 0, 0})
		}
		before = now
	}
	settle(t, s)
	for _, o := range crowd {
		wantNear(t, "a walker", o.Position(), vec{4.5, 0, 0})
	}
}

func TestThePlayerDoesNotWaitForACrowd(t *testing.T) {
	s, _ := heap(t, 1000, 1000, Turn(0))
	player := add(t, s, person, vec{-50, 0, 0})
	s.SetPlayer(player)
	s.Step(Input{Forward: 1})
	wantNear(t, "the player", player.Position(), vec{-49.9, 0, 0})
}

func TestATownOfWalkersFitsInOneStep(t *testing.T) {
	s := crowd(t, 10_000, 20_000)
	if s.Step(Input{}); s.waiting > 0 {
		t.Errorf("%d walkers had to wait", s.waiting)
	}
}

func TestTheSearchForRoomIsBounded(t *testing.T) {
	s := NewScene()
	for range maxSolids - 10 {
		add(t, s, solid(1, 1, 1), vec{})
	}
	for _, at := range [...]vec{{1, 0, 0}, {-1, 0, 0}, {0, 0, 1}, {0, 0, -1}} {
		add(t, s, solid(1.5, 1, 1.5), at.Mul(1.3))
	}
	for range 3 {
		add(t, s, person, vec{})
	}
	for name, look := range map[string]func(){"Moving": func() { s.Moving() }, "Step": func() { s.Step(Input{}) }} {
		work := s.work
		if look(); s.work-work > 3*stepWork {
			t.Errorf("%s took %d units", name, s.work-work)
		}
	}
	settle(t, s)
}

func TestAStridePastTooManySolidsIsShortened(t *testing.T) {
	s := crowd(t, 2*maxSolids, 0)
	o := add(t, s, person, vec{0, 0, 2.5})
	o.SetSpeed(MaxSpeed)
	o.WalkTo(vec{1000, 0, 2.5})
	if ticks := settle(t, s); ticks < 2 {
		t.Errorf("it took %d ticks", ticks)
	}
	wantNear(t, "the walker", o.Position(), vec{1000, 0, 2.5})
}

func TestRidersStayWithinTheWorld(t *testing.T) {
	s := NewScene()
	a, b := add(t, s, person, vec{MaxCoordinate, 0, 0}), add(t, s, person, vec{})
	if err := b.AttachTo(a, vec{MaxCoordinate, 0, 0}); err != nil || b.Position().X() != MaxCoordinate {
		t.Errorf("the rider is at %v: %v", b.Position(), err)
	}
}

func TestWhatIsGoneHoldsNoMemory(t *testing.T) {
	s := NewScene()
	mount := add(t, s, person, vec{})
	for range 10 * maxLingering {
		s.Delete(add(t, s, person, vec{}))
	}
	for range MaxRiders {
		if err := add(t, s, Body{}, vec{}).AttachTo(mount, vec{}); err != nil {
			t.Fatal(err)
		}
	}
	for len(mount.riders) > 1 {
		s.Delete(mount.riders[0])
	}
	if len(s.disturbed) > 2*maxLingering || cap(mount.riders) > 4 {
		t.Errorf("%d objects are listed, and there is room for %d riders", len(s.disturbed), cap(mount.riders))
	}
}

func TestASearchCountsWhatItPassesOver(t *testing.T) {
	s, _ := heap(t, 0, 1000, Turn(0))
	if inside, work := s.Within(vec{2, 0, 2}, 0); len(inside) > 0 || work < 1000 {
		t.Errorf("found %d for %d units", len(inside), work)
	}
}

func TestExtremeShapesLeavePositionsFinite(t *testing.T) {
	random := rand.New(rand.NewPCG(4, 5))
	size := func() float64 { return [...]float64{0, 1e-300, 1e-7, 1, MaxSize}[random.IntN(5)] }
	sizes := func() vec { return vec{size(), size(), size()} }
	point := func() vec { return scaled(sizes(), sizes()).Mul(float64(random.IntN(3) - 1)) }
	for range 1000 {
		s := NewScene()
		for i := range 8 {
			o := add(t, s, Body{Kind: Solid + Kind(i%2), Size: sizes(), Radius: size()}, point())
			o.SetScale(sizes())
			o.SetRotation(mgl64.Quat{W: 1, V: sizes()}.Normalize())
			o.SetSpeed(size() * 1000)
			o.WalkTo(point())
		}
		for range 4 {
			s.Step(Input{})
		}
		for _, o := range s.shown {
			if math.IsNaN(o.position.Len() + o.rotation.Len()) {
				t.Fatalf("%+v", o)
			}
		}
	}
}

// slabs are models of many triangles, one behind another along X.
func slabs(count, triangles int) *Snapshot {
	mesh := &model.Mesh{Positions: [][3]float32{{0, 0, 0}, {0, 1, 0}, {0, 0, 1}}}
	for range triangles {
		mesh.Indices = append(mesh.Indices, 0, 1, 2)
	}
	m := model.New(model.Part{Mesh: mesh, Material: &model.Material{DoubleSided: true}, Transform: mgl64.Ident4()})
	s := &Snapshot{Clusters: []*Cluster{{}}}
	for i := range count {
		s.Clusters[0].Objects = append(s.Clusters[0].Objects, Visible{
			ID: ID(i + 1), Model: m, Position: vec{float64(count - i), 0, 0}, Rotation: Turn(0), Scale: vec{1, 1, 1},
		})
	}
	return s
}

var (
	throughSlabs = Ray{Origin: vec{0, 0.2, 0.2}, Direction: front}
	pastSlabs    = Ray{Origin: vec{0, 0.9, 0.9}, Direction: front}
)

func TestAClickTriesTheNearestModelsOnly(t *testing.T) {
	s := slabs(100, pickTriangles/4)
	if got := s.Pick(throughSlabs); got != 100 {
		t.Errorf("picked %d, want the nearest", got)
	}
	s.Clusters[0].Objects[0].Scale = vec{9, 9, 9}
	if got := s.Pick(pastSlabs); got != 0 {
		t.Errorf("picked %d, which is past the limit", got)
	}
}

func TestAClickOnLevelSurfacesGoesToTheOneThatShows(t *testing.T) {
	s := slabs(2, 1)
	s.Clusters[0].Objects[0].Position = s.Clusters[0].Objects[1].Position
	if got := s.Pick(throughSlabs); got != 2 {
		t.Errorf("picked %d, want the later", got)
	}
}

func BenchmarkWorstStep(b *testing.B) {
	for name, c := range map[string]struct {
		solids   int
		rotation mgl64.Quat
	}{
		"no solids": {0, Turn(0)}, "upright solids": {maxSolids - 1, Turn(0)},
		"tilted solids": {maxSolids - 1, mgl64.QuatRotate(1, vec{1, 1, 1}.Normalize())},
	} {
		b.Run(name, func(b *testing.B) {
			s, crowd := heap(b, c.solids, MaxObjects-1-c.solids, c.rotation)
			for b.Loop() {
				for _, o := range crowd {
					o.SetPosition(vec{})
					o.WalkTo(vec{9, 0, 0})
				}
				s.Step(Input{})
			}
		})
	}
}

func BenchmarkWorstClick(b *testing.B) {
	s := slabs(MaxObjects, 1<<16)
	for b.Loop() {
		s.Pick(pastSlabs)
	}
}
