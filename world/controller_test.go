package world

import (
	"math"
	"slices"
	"testing"
)

func (s *set) controlled(at vec, controllers ...Controller) *Object {
	o := s.add(person, at, Attack, Blocked)
	o.SetControllers(controllers)
	return o
}

func wantApartBy(t *testing.T, a, b *Object, low, high float64) {
	t.Helper()
	if d := a.DistanceTo(b); d < low || d > high {
		t.Errorf("they are %v m apart, at %v and %v; want %v to %v", d, a.Position(), b.Position(), low, high)
	}
}

func TestAFollowerKeepsUpRoundWallsAndThenRests(t *testing.T) {
	s := newSet(t)
	s.add(solid(1, 2, 20), vec{5, 0, 0})
	leader := s.add(person, vec{10, 0, 0})
	dog := s.controlled(vec{}, Controller{Kind: Follow, Target: leader, Distance: 3})
	s.settle()
	wantApartBy(t, dog, leader, 2, 3)
	leader.WalkTo(vec{60, 0, 30})
	s.run(100)
	s.until(func() bool { wantApartBy(t, dog, leader, 0.7, 4.5); return !s.Moving() || t.Failed() })
	s.Delete(leader)
	s.settle()
	s.wantHeard("in all")
}

func TestAFollowerThatIsShutOutSaysSoOnceAndWaits(t *testing.T) {
	s := newSet(t)
	s.room(5)
	leader := s.add(person, vec{})
	dog := s.controlled(vec{20, 0, 0}, Controller{Kind: Follow, Target: leader, Distance: 2})
	s.settle()
	s.wantHeard("outside", of(Blocked, dog, nil))
	leader.SetPosition(vec{-20, 0, 0})
	s.settle()
	wantApartBy(t, dog, leader, 1, 2)
}

func TestAnEvaderKeepsAwayAndRestsWhenCornered(t *testing.T) {
	s := newSet(t)
	s.room(12)
	cat := tune(s.add(person, vec{}), speed(2))
	mouse := s.controlled(vec{1, 0, 0}, Controller{Kind: Evade, Target: cat, Distance: 6})
	s.settle()
	wantApartBy(t, cat, mouse, 6, 8)
	cat.WalkTo(vec{10, 0, 0})
	s.settle()
	wantApartBy(t, cat, mouse, 6, 9)
	mouse.SetControllers([]Controller{{Kind: Evade, Target: cat, Distance: 100}})
	s.settle()
	s.wantHeard("in all")
}

func TestMeleeClosesInAndStrikesAtItsInterval(t *testing.T) {
	s := newSet(t)
	s.add(solid(0.1, 2, 6), vec{9.5, 0, 0})
	victim := s.add(person, vec{10, 0, 0})
	brute := s.controlled(vec{}, Controller{Kind: Melee, Target: victim, Distance: 1.5, Interval: 0.5})
	s.until(func() bool { return len(s.heard) > 0 })
	if wantApartBy(t, brute, victim, 0.7, 1.5); brute.Position().X() < 9.5 {
		t.Errorf("it struck through the wall, from %v", brute.Position())
	}
	s.run(TickRate)
	s.wantHeard("in a second", slices.Repeat([]happening{of(Attack, brute, victim)}, 3)...)
	wantNear(t, "its front", brute.Rotation().Rotate(vec{1, 0, 0}), victim.Position().Sub(brute.Position()).Normalize())
}

func TestRangedShootsFromAfarAndBacksOff(t *testing.T) {
	s := newSet(t)
	victim := s.add(person, vec{40, 0, 0})
	archer := s.controlled(vec{}, Controller{Kind: Ranged, Target: victim, Distance: 15, Retreat: 6, Interval: 1})
	s.until(func() bool { return len(s.heard) > 0 })
	wantApartBy(t, archer, victim, 14.8, 15)
	victim.SetPosition(archer.Position().Add(vec{1, 0, 0}))
	s.run(4 * TickRate)
	if wantApartBy(t, archer, victim, 6, 9); s.times(Attack) != 5 {
		t.Errorf("heard %+v", s.heard)
	}
}

func TestAPatrolGoesRoundUntilAnEarlierControllerOrAWaypointTakesOver(t *testing.T) {
	s := newSet(t)
	thief, points := s.add(person, vec{0, 0, 100}), []vec{{4, 0, 0}, {4, 0, 4}, {}}
	guard := s.controlled(vec{}, Controller{Kind: Melee, Target: thief, Sight: 10, Interval: 1}, Controller{Kind: Patrol, Points: points, Interval: 1})
	guard.Listen(Arrived, true)
	s.until(func() bool { return len(s.heard) == 4 })
	for i, e := range s.heard {
		if e.Kind != Arrived || e.Point != points[i%3] {
			t.Errorf("stop %d: %+v", i, e)
		}
	}
	thief.SetPosition(vec{9, 0, 0})
	s.until(func() bool { return s.times(Attack) > 0 })
	guard.WalkTo(vec{50, 0, 0})
	s.until(func() bool { return guard.Position() == vec{50, 0, 0} })
	s.Delete(thief)
	s.until(func() bool { return guard.Position() == points[1] })
	guard.SetControllers(nil)
	s.settle()
}

func TestAWandererStaysNearHomeOnItsRoofAndFollowsTheSeed(t *testing.T) {
	trail := func(seed uint64) (end vec, far float64) {
		s := &set{Scene: NewScene(Options{Seed: seed}), t: t}
		s.add(solid(6, 3, 40), vec{})
		o := s.controlled(vec{0, 3, 0}, Controller{Kind: Wander, Distance: 8, Interval: 0.2})
		for range 60 * TickRate {
			s.run(1)
			if far = max(far, o.Position().Sub(vec{0, 3, 0}).Len()); o.Position().Y() != 3 {
				t.Fatalf("it fell off, to %v", o.Position())
			}
		}
		return o.Position(), far
	}
	end, far := trail(1)
	again, _ := trail(1)
	if other, _ := trail(2); end != again || end == other || far < 5 || far > 8 {
		t.Errorf("it ended at %v, then %v, and with another seed %v; it went %v m from home", end, again, other, far)
	}
}

func TestAMountedPlayerSteersTheVehicleAndGetsDownOnTheOpenSide(t *testing.T) {
	s := newSet(t)
	s.add(solid(100, 3, 0.1), vec{0, 0, -1.2})
	player, cart := s.add(person, vec{0, 0, 5}), tune(s.add(Body{Kind: Character, Radius: 1}, vec{}), speed(10))
	s.SetPlayer(player)
	if err := player.Mount(cart, vec{0, 1, 0}); err != nil {
		t.Fatal(err)
	}
	for range TickRate {
		s.step(Input{Forward: 1})
	}
	s.wantAt("the cart", cart, vec{10, 0, 0})
	s.wantAt("its driver", player, vec{10, 1, 0})
	passenger := s.add(person, vec{})
	if err := passenger.Mount(cart, vec{-0.5, 1, 0}); err != nil {
		t.Fatal(err)
	}
	passenger.WalkTo(vec{})
	player.Dismount()
	s.settle()
	s.wantAt("on foot the player", player, vec{10, 0, 1.4})
	if s.wantAt("the cart", cart, vec{10, 0, 0}); math.Abs(player.Facing()) > 1e-9 || player.Mounted() != nil {
		t.Errorf("the player faces %v on %v", player.Facing(), player.Mounted())
	}
}

func TestMeleeGoesUpToATargetOnADeckOnceTheDoorOpens(t *testing.T) {
	s := newSet(t)
	s.room(30)
	door, deck, victim := s.add(solid(1, 3, 70), vec{-25, 0, 0}), s.add(solid(40, 0.3, 10), vec{}), s.add(person, vec{})
	if err := victim.AttachTo(deck, vec{0, 0.3, 0}); err != nil {
		t.Fatal(err)
	}
	brute := s.controlled(vec{-28, 0, 0}, Controller{Kind: Melee, Target: victim, Distance: 1.5, Interval: 1})
	s.settle()
	s.wantHeard("shut out", of(Blocked, brute, nil))
	s.Delete(door)
	s.until(func() bool { return len(s.heard) > 0 })
	wantApartBy(t, brute, victim, 0.7, 1.5)
}
