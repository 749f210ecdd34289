package world

import (
	"math"
	"testing"
)

func TestFirstPersonLooksOutOfTheHeadAndHidesIt(t *testing.T) {
	s := newSet(t)
	player := s.add(person, vec{})
	s.SetPlayer(player)
	s.FirstPerson(player)
	s.step(Input{Forward: 1, Yaw: math.Pi / 2})
	seen := s.Snapshot()
	wantNear(t, "the eye", seen.Camera.Eye, vec{0, 1.656, -0.1})
	wantNear(t, "the gaze", seen.Camera.LookAt.Sub(seen.Camera.Eye).Normalize(), vec{0, 0, -1})
	if s.Follow(player); seen.Hidden != player.id || s.Snapshot().Hidden != 0 {
		t.Errorf("%d was hidden, and then %d", seen.Hidden, s.Snapshot().Hidden)
	}
}

func TestAFreeCameraTakesTheKeysFromThePlayer(t *testing.T) {
	s := newSet(t)
	player := s.add(person, vec{})
	s.SetPlayer(player)
	s.SetEye(vec{0, 10, 0})
	s.SetLookAt(vec{0, 10, 5})
	s.FreeCamera(40)
	for _, in := range []Input{{Forward: 1}, {Right: 1}, {Up: 1}} {
		s.step(in)
	}
	wantNear(t, "the eye", s.Camera().Eye, vec{-1, 11, 1})
	s.wantAt("the player", player, vec{})
}

func TestACameraPathIsSmoothPassesItsShotsAndCuts(t *testing.T) {
	s := newSet(t)
	shots := []Shot{{0, vec{}, vec{1, 0, 0}}, {1, vec{10, 0, 0}, vec{}}, {3, vec{10, 0, 20}, vec{}}, {3, vec{99, 0, 0}, vec{}}, {4, vec{99, 5, 0}, vec{}}}
	s.FlyCamera(shots)
	var last, pace vec
	for tick := 1; tick < 3*TickRate; tick++ {
		s.run(1)
		eye := s.Camera().Eye
		if eye.Sub(last).Sub(pace).Len() > 0.04 || tick == TickRate && eye != shots[1].Eye {
			t.Fatalf("at tick %d the eye went from %v to %v", tick, last, eye)
		}
		last, pace = eye, eye.Sub(last)
	}
	s.run(1)
	wantNear(t, "after the cut the eye", s.Camera().Eye, shots[3].Eye)
	s.settle()
	if wantNear(t, "the eye", s.Camera().Eye, shots[4].Eye); s.times(CameraArrived) != 1 {
		t.Errorf("heard %+v", s.heard)
	}
}

func TestAFollowingEyeStaysOutOfAHill(t *testing.T) {
	s := newSet(t)
	s.terrain(func(x, _ float64) float64 { return -50 + 3*max(0, 2-math.Abs(x+4)) })
	s.SetPlayer(s.add(person, vec{}))
	s.settle()
	if eye := s.Camera().Eye; eye.X() < -3 || eye.X() > -1 || eye.Y() > -47 {
		t.Errorf("the eye is at %v", eye)
	}
}
