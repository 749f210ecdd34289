package world

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"paranode/assets/model"
)

func (s *set) seen() map[ID]Visible {
	seen := map[ID]Visible{}
	for v := range s.Snapshot().Objects() {
		if _, twice := seen[v.ID]; twice {
			s.t.Fatalf("object %d shows twice", v.ID)
		}
		seen[v.ID] = *v
	}
	return seen
}

func (s *set) look(shape string) *Look {
	m, _ := model.Builtin(shape)
	look := &Look{}
	s.SetModel(look, m)
	return look
}

func TestSnapshotsShareAllThatHasNotChanged(t *testing.T) {
	s := newSet(t)
	var o *Object
	for i := range 10_000 {
		o = s.add(Body{}, vec{float64(i % 100), 0, float64(i / 100)})
	}
	first := s.Snapshot()
	if s.Snapshot() != first {
		t.Error("a second snapshot was made of the same scene")
	}
	if s.run(1); s.Snapshot().Tick != 1 || !s.Snapshot().LooksLike(first) {
		t.Error("an idle tick changed the picture")
	}
	o.SetText("hello")
	changed := s.Snapshot()
	fresh := slices.DeleteFunc(slices.Clone(changed.Clusters), func(c *Cluster) bool { return slices.Contains(first.Clusters, c) })
	if changed.LooksLike(first) || len(fresh) != 1 || len(fresh[0].Objects) > clusterSize || s.seen()[o.id].Text != "hello" {
		t.Errorf("%d clusters were made anew", len(fresh))
	}
	for v := range first.Objects() {
		if v.Text != "" {
			t.Error("an old snapshot changed")
		}
	}
}

func TestASnapshotHasAllThatReachesIntoSight(t *testing.T) {
	s, random := newSet(t), rand.New(rand.NewPCG(3, 3))
	point := func() vec { return vec{random.NormFloat64() * 3000, 0, random.NormFloat64() * 3000} }
	box, _ := model.Builtin("box")
	looks, all := []*Look{nil, {}, s.look("box")}, make([]*Object, 1500)
	for i := range all {
		all[i] = s.add([]Body{{}, person, solid(1, 1, 1)}[i%3], point())
	}
	for round := range 100 {
		for range 50 {
			switch o := all[random.IntN(len(all))]; random.IntN(6) {
			case 0:
				o.SetPosition(point())
			case 1:
				o.SetLook(looks[random.IntN(3)])
			case 2:
				o.SetScale(vec{math.Pow(9000, random.Float64()), 1, 1})
			case 3:
				o.SetTrigger(random.IntN(2) == 0)
			case 4:
				s.Delete(o)
				all[slices.Index(all, o)] = s.add(Body{}, point())
			default:
				o.SetColor([3]float32{float32(round%3) / 2})
			}
		}
		if round%7 == 0 {
			s.SetEye(point())
			s.SetModel(looks[1], []*model.Model{box, nil}[round%2])
		}
		seen := s.seen()
		for _, o := range all {
			v, shows := seen[o.id]
			delete(seen, o.id)
			near := o.modelBounds().Moved(o.position).Flat().Distance(s.camera.eye.Flat()) < MaxSight
			if near && !shows || shows && (v.Position != o.Position() || v.Model != o.model() || v.Color[0] != float32(o.color[0])/fullColor) {
				t.Fatalf("round %d: %+v shows as %+v", round, o, v)
			}
		}
		if len(seen) > 0 {
			t.Fatalf("round %d: deleted objects show: %v", round, seen)
		}
	}
}

func TestASceneAtItsMemoryLimitRefusesUntilSomethingIsDeleted(t *testing.T) {
	s := &set{Scene: NewScene(Options{Memory: 10 * restingBytes}), t: t}
	var last *Object
	for range 10 {
		last = s.add(Body{}, vec{})
	}
	_, err := s.Create(Body{})
	if tileErr := s.SetTile(Tile{Cells: 1, Heights: make([]float32, 4)}); !errors.Is(err, ErrNoRoom) || !errors.Is(tileErr, ErrNoRoom) {
		t.Fatalf("got %v and %v", err, tileErr)
	}
	s.Delete(last)
	if o, err := s.Create(Body{}); err != nil || o.ID() == last.ID() {
		t.Errorf("after a delete: %+v, %v", o, err)
	}
	s.count, s.options.Memory = MaxObjects, math.MaxInt64
	if _, err := s.Create(Body{}); !errors.Is(err, errFull) {
		t.Errorf("got %v, want errFull", err)
	}
}

func TestWithinAndCastAgreeWithBruteForce(t *testing.T) {
	s, random := newSet(t), rand.New(rand.NewPCG(1, 1))
	point := func() vec {
		return vec{random.NormFloat64() * 30, 20 + random.NormFloat64()*5, random.NormFloat64() * 30}
	}
	var all []*Object
	for i := range 300 {
		all = append(all, s.add([]Body{{}, person, solid(9, 2, 1)}[i%3], point()))
		all[i].SetFacing(random.Float64() * 7)
	}
	hits := 0
	for range 300 {
		all[random.IntN(len(all))].SetPosition(point())
		centre, radius := point(), random.ExpFloat64()*20
		distance := func(o *Object) float64 { return o.Position().Sub(centre).Len() }
		want := slices.DeleteFunc(slices.Clone(all), func(o *Object) bool { return distance(o) > radius })
		slices.SortFunc(want, func(a, b *Object) int { return int(math.Copysign(1, distance(a)-distance(b))) })
		if got := s.Within(centre, radius); !slices.Equal(got, want) {
			t.Fatalf("found %d objects within %v of %v, want %d", len(got), radius, centre, len(want))
		}

		ray, nearest := Ray{centre, point().Sub(centre).Normalize()}, Hit{Distance: math.Inf(1)}
		if ray.Direction.Y() < 0 {
			nearest.Distance = -centre.Y() / ray.Direction.Y()
		}
		for _, o := range all {
			shape := o.shape()
			if d, _ := shape.Hit(ray.exact(), 80); o.kind != Scenery && d < nearest.Distance {
				nearest = Hit{Object: o, Distance: d}
				hits++
			}
		}
		if got, ok := s.Cast(ray, 80, nil); ok != (nearest.Distance <= 80) || ok && (got.Object != nearest.Object || math.Abs(got.Distance-nearest.Distance) > 1e-9) {
			t.Fatalf("%v hits %+v, want %+v", ray, got, nearest)
		}
	}
	if hits < 50 {
		t.Errorf("only %d rays hit", hits)
	}
}

func TestARiderKeepsItsSeatAndStaysBehindWhenItsMountGoes(t *testing.T) {
	s := newSet(t)
	horse, load := s.add(person, vec{}), s.add(solid(1, 1, 1), vec{9, 9, 9})
	if err := load.AttachTo(horse, vec{0.5, 1, 0}); err != nil {
		t.Fatal(err)
	}
	horse.WalkTo(vec{0, 0, -3})
	s.settle()
	s.wantAt("the mount, which its own load must not block,", horse, vec{0, 0, -3})
	s.wantAt("the load", load, vec{0, 1, -3.5})
	if got := load.Facing(); math.Abs(got-math.Pi/2) > 1e-9 {
		t.Errorf("the load faces %v, want a quarter turn", got)
	}
	s.Delete(horse)
	s.settle()
	s.wantAt("the load", load, vec{0, 1, -3.5})
}

func TestRidersFormNoLoopsAndAreLimited(t *testing.T) {
	s := newSet(t)
	bottom := s.add(Body{}, vec{})
	top := bottom
	for range maxRiders {
		next := s.add(Body{}, vec{})
		if err := next.AttachTo(top, vec{MaxCoordinate, 1, 0}); err != nil || next.Position().X() != MaxCoordinate {
			t.Fatal(next.Position(), err)
		}
		top = next
	}
	if err := bottom.AttachTo(top, vec{}); !errors.Is(err, errLoop) {
		t.Errorf("a loop gave %v", err)
	}
	extra := s.add(Body{}, vec{})
	if err := extra.AttachTo(top, vec{}); !errors.Is(err, errOverloaded) {
		t.Errorf("one too many gave %v", err)
	}
	top.Detach()
	if err := extra.AttachTo(bottom, vec{}); err != nil {
		t.Errorf("after one got off: %v", err)
	}
}

func TestAClusterReachesAsFarAsItsLights(t *testing.T) {
	s, look := newSet(t), &Look{}
	s.SetModel(look, &model.Model{Lights: []model.Light{{Position: vec{1, 0, 0}, Range: 9}}})
	s.add(Body{}, vec{}).SetLook(look)
	s.add(Body{}, vec{50, 0, 0}).SetEffects(Effects{Light: model.Light{Range: 5}})
	if c := s.Snapshot().Clusters[0]; c.Min.X() != -10 || c.Max.X() != 55 {
		t.Errorf("the cluster is from %v to %v", c.Min, c.Max)
	}
}
