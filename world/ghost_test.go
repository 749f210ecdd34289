package world

import (
	"testing"

	"github.com/go-gl/mathgl/mgl64"
)

func (s *set) ghost(body Body, at vec, listens ...EventKind) *Object {
	o := s.add(body, at, listens...)
	o.SetRole(Ghost)
	return o
}

// glide places a ghost for some ticks, at a steady velocity.
func (s *set) glide(o *Object, velocity vec, ticks int) {
	for range ticks {
		o.Place(Motion{Position: o.Position().Add(velocity.Mul(1.0 / TickRate)), Velocity: velocity, Rotation: mgl64.QuatIdent()})
		s.run(1)
	}
}

func TestTheStepNeverMovesAGhost(t *testing.T) {
	s := newSet(t)
	target := s.add(person, vec{30, 0, 0})
	aloft, walled, borne := s.ghost(person, vec{0, 5, 0}), s.ghost(person, vec{10, 0, 0}), s.ghost(person, vec{0, 1, 10})
	s.add(solid(2, 2, 2), vec{10, 0, 0})
	cart := s.add(solid(4, 1, 4), vec{0, 0, 10})
	aloft.SetControllers([]Controller{{Kind: Follow, Target: target, Distance: 2}})
	s.run(1)
	cart.SetPosition(vec{0.5, 0, 10})
	s.settle()
	s.wantAt("the one in the air", aloft, vec{0, 5, 0})
	s.wantAt("the one in a wall", walled, vec{10, 0, 0})
	s.wantAt("the one on a cart", borne, vec{0, 1, 10})

	aloft.SetRole(Own)
	if s.settle(); aloft.Position().Y() != 0 || aloft.DistanceTo(target) > 2.1 {
		t.Errorf("as the scene's own again it got to %v", aloft.Position())
	}
}

func TestAGhostWalksAndFallsAsItIsToldAndThenCostsNothing(t *testing.T) {
	s := newSet(t)
	o := s.ghost(person, vec{})
	s.settle()
	resting := s.Bytes()
	if s.glide(o, vec{3, 0, 0}, 20); o.Velocity() != (vec{3, 0, 0}) || !o.Walking() || !o.Standing() || o.tread().Pace != 3 {
		t.Errorf("walking, it has %v and %+v", o.Velocity(), o.tread())
	}
	o.Place(Motion{Position: vec{1.5, 0.1, 0}, Velocity: vec{0, 4, 0}, Falling: true})
	if s.run(1); o.Standing() || o.Walking() || o.tread().Aloft == 0 {
		t.Errorf("in the air, it has %+v", o.tread())
	}
	s.settle()
	work := s.Work()
	if s.run(100); s.Work() != work || s.Bytes() != resting || o.Velocity() != (vec{}) || !o.Standing() {
		t.Errorf("at rest it took %d of work and %d more bytes", s.Work()-work, s.Bytes()-resting)
	}
}

func TestAGhostTouchesWhatItPassesThroughButNotAlongALeap(t *testing.T) {
	s := newSet(t)
	gate := s.add(solid(0.1, 3, 3), vec{5, 0, 0}, Collision)
	gate.SetTrigger(true)
	o := s.ghost(person, vec{})
	s.glide(o, vec{400, 0, 0}, 1)
	s.settle()
	s.wantHeard("passing through", of(Collision, gate, o))
	o.Place(Motion{Velocity: vec{-4, 0, 0}})
	s.settle()
	s.wantHeard("leaping back")
	o.Place(Motion{Position: vec{5, 0, 0}})
	s.settle()
	s.wantHeard("leaping in", of(Collision, gate, o))
}

func TestAGhostPerceivesAndIsPerceived(t *testing.T) {
	s := newSet(t)
	own, o := s.add(person, vec{10, 0, 0}, Perceived), s.ghost(person, vec{}, Perceived)
	s.settle()
	s.glide(o, vec{4, 0, 0}, TickRate)
	if s.settle(); s.times(Perceived) != 2 || own.Perceived()[0] != o || o.Perceived()[0] != own {
		t.Errorf("heard %v", s.heard)
	}
}

func TestOwnCharactersEaseOutOfAGhostAndGoRoundIt(t *testing.T) {
	s := newSet(t)
	own, o := s.add(person, vec{2, 0, 0}), s.ghost(person, vec{})
	s.settle()
	s.glide(o, vec{4, 0, 0}, 18)
	s.settle()
	s.wantAt("the ghost", o, vec{1.8, 0, 0})
	own.WalkTo(vec{-2, 0, 0})
	s.until(func() bool {
		if own.DistanceTo(o) < 0.69 {
			t.Fatalf("they are %g apart", own.DistanceTo(o))
		}
		return !own.Walking()
	})
	s.wantAt("the walker", own, vec{-2, 0, 0})
}

func TestTwoPlayersOnOneSpotPart(t *testing.T) {
	const lag = 4
	for seed := range uint64(50) {
		var scenes [2]*set
		var own, other [2]*Object
		var sent [2][]Motion
		for i := range scenes {
			scenes[i] = &set{Scene: NewScene(Options{Seed: 2*seed + uint64(i)}), t: t}
			own[i], other[i] = scenes[i].add(person, vec{}), scenes[i].ghost(person, vec{})
		}
		for tick := range 3 * TickRate {
			for i, s := range scenes {
				if tick >= lag {
					other[i].Place(sent[1-i][tick-lag])
				}
				s.run(1)
				sent[i] = append(sent[i], own[i].Motion())
			}
		}
		if apart := own[0].DistanceTo(own[1]); apart < 0.69 || own[0].Position().Len() > 2 || own[0].Velocity() != (vec{}) {
			t.Errorf("with seed %d they are at %v and %v", seed, own[0].Position(), own[1].Position())
		}
	}
}

func TestAGhostSolidCarriesThoseOnIt(t *testing.T) {
	s := newSet(t)
	lift, own := s.ghost(solid(4, 1, 4), vec{}), s.add(person, vec{0, 1, 0})
	s.settle()
	s.glide(lift, vec{3, 1, 0}, 2*TickRate)
	s.settle()
	s.wantAt("the passenger", own, vec{6, 3, 0})
}

func TestAGhostOnAMovingFloorDoesNotRunOnTheSpot(t *testing.T) {
	s := newSet(t)
	boat, o := s.ghost(solid(4, 1, 4), vec{}), s.ghost(person, vec{0, 1.05, 0})
	for range TickRate {
		boat.Place(Motion{Position: boat.Position().Add(vec{0.1, 0, 0})})
		s.glide(o, vec{4.1, 0, 0}, 1)
	}
	if o.Walking() || o.tread().Pace != 0 {
		t.Errorf("it has %v and %+v", o.Velocity(), o.tread())
	}
}

func TestARiderOfAGhostIsAPassengerUntilItIsTheScenesOwn(t *testing.T) {
	s := newSet(t)
	horse, rider := s.ghost(person, vec{}), s.add(person, vec{5, 0, 0})
	s.SetPlayer(rider)
	if err := rider.Mount(horse, vec{0, 1, 0}); err != nil {
		t.Fatal(err)
	}
	s.step(Input{Forward: 1})
	s.glide(horse, vec{0, 0, 4}, TickRate)
	s.wantAt("the passenger", rider, vec{0, 1, 4})
	horse.SetRole(Own)
	rider.WalkTo(vec{3, 0, 4})
	s.settle()
	s.wantAt("the horse", horse, vec{3, 0, 4})
}

func TestAVisitorDrawsAttentionAtRestAndAGhostWhileItMoves(t *testing.T) {
	s := &set{Scene: NewScene(Options{Unseen: true}), t: t}
	s.SetPaging(100)
	o := s.ghost(person, vec{1000, 0, 0})
	s.run(5)
	s.heard = nil
	if s.glide(o, vec{4, 0, 0}, 30); s.times(LoadTile) == 0 {
		t.Error("a walking ghost loaded no tile")
	}
	s.run(TickRate)
	dozer := s.add(Body{}, vec{1010, 0, 0})
	dozer.SetSentientRadius(20)
	if s.run(2); dozer.Sentient() {
		t.Error("a resting ghost woke the dozer")
	}
	o.SetRole(Visitor)
	for _, e := range s.heard {
		s.TileLoaded(e.Tile)
	}
	s.run(300 * TickRate)
	if _, known := s.GroundAt(1003, 0); !known || !dozer.Sentient() {
		t.Errorf("by a resting visitor the ground is known: %v, and the dozer is awake: %v", known, dozer.Sentient())
	}
	s.Delete(o)
	if s.run(2); dozer.Sentient() || len(s.visitors) > 0 {
		t.Error("the visitor is still attended to")
	}
}

func TestALaunchedCharacterFliesCollidesAndLands(t *testing.T) {
	s := newSet(t)
	ball, stopped := s.add(person, vec{}), s.add(person, vec{0, 0, 20}, Collision)
	wall := s.add(solid(1, 10, 10), vec{5, 0, 20})
	s.settle()
	ball.Launch(vec{10, gravity, 0})
	stopped.Launch(vec{200, gravity, 0})
	if s.run(TickRate / 2); !ball.Motion().Falling || ball.Motion().Velocity.Sub(vec{10, gravity / 2, 0}).Len() > 1e-6 {
		t.Errorf("in flight it has %+v", ball.Motion())
	}
	if s.settle(); ball.Position().Sub(vec{20, 0, 0}).Len() > 0.3 || !ball.Standing() {
		t.Errorf("it landed at %v", ball.Position())
	}
	s.wantAt("the one that hit a wall", stopped, vec{4.15, 0, 20})
	s.wantHeard("at the wall", of(Collision, stopped, wall))
	if tune(ball, flying).Launch(vec{1, 1, 1}) || s.ghost(person, vec{}).Launch(vec{1, 1, 1}) {
		t.Error("a flyer or a ghost was launched")
	}
}

func TestStirredListsEachTrackedObjectThatMovedOnce(t *testing.T) {
	s := newSet(t)
	walker, rider, still := s.add(person, vec{}), s.add(Body{}, vec{}), s.add(person, vec{9, 0, 9})
	s.add(person, vec{0, 0, 5}).WalkTo(vec{5, 0, 5})
	_ = rider.AttachTo(walker, vec{})
	for _, o := range []*Object{rider, still, walker} {
		o.Track(true)
	}
	s.Stirred(func(*Object) {})
	walker.WalkTo(vec{5, 0, 0})
	s.run(5)
	var got []*Object
	if s.Stirred(func(o *Object) { got = append(got, o) }); len(got) != 2 || got[0] != walker || got[1] != rider {
		t.Errorf("%d were stirred", len(got))
	}
}
