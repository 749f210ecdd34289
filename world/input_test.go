package world

import (
	"math"
	"reflect"
	"testing"
)

func TestInputMergesFramesAndKeepsOnlyWhatIsHeld(t *testing.T) {
	var in Input
	in.Add(Input{Forward: 1, Right: 1, Yaw: 1, Pitch: 2, Zoom: 3, Clicks: make([]Ray, 1)})
	in.Add(Input{Forward: -1, Yaw: 1, Pitch: 2, Zoom: 3, Clicks: make([]Ray, 100)})
	want := Input{Forward: -1, Yaw: 2, Pitch: 4, Zoom: 6, Clicks: make([]Ray, maxClicks)}
	if got := in.Take(); !reflect.DeepEqual(got, want) {
		t.Errorf("took %+v, want %+v", got, want)
	}
	if got := in.Take(); !reflect.DeepEqual(got, Input{Forward: -1}) {
		t.Errorf("then took %+v", got)
	}
}

func TestThePlayerWalksRelativeToTheCamera(t *testing.T) {
	s := newSet(t)
	player := s.add(person, vec{})
	s.SetPlayer(player)
	s.Step(Input{Forward: 1})
	wantNear(t, "a step forward", player.Position(), vec{0.1, 0, 0})
	s.Step(Input{Right: 5})
	wantNear(t, "a step right", player.Position(), vec{0.1, 0, 0.1})
	s.Step(Input{Forward: 1, Yaw: math.Pi / 2})
	wantNear(t, "a step after turning left", player.Position(), vec{0.1, 0, 0})

	s.SetEye(vec{10, 5, 0})
	s.SetLookAt(vec{})
	s.Step(Input{Forward: 1, Yaw: 1})
	wantNear(t, "a step away from a fixed camera", player.Position(), vec{})
	wantNear(t, "the fixed eye", s.Snapshot().Camera.Eye, vec{10, 5, 0})
	if s.settle() > 10 {
		t.Error("the player goes on without input")
	}
}

func TestTheCameraStaysBehindItsTargetUntilThePlayerTakesOver(t *testing.T) {
	s := newSet(t)
	player := s.add(person, vec{})
	s.SetPlayer(player)
	player.SetFacing(math.Pi)
	eye := s.Snapshot().Camera.Eye
	if eye.X() < 1 {
		t.Errorf("the eye is at %v, in front of a player who faces -X", eye)
	}
	s.Step(Input{Yaw: 1e-6})
	player.SetFacing(0)
	wantNear(t, "the eye", s.Snapshot().Camera.Eye, eye)
}

func TestWildInputLeavesTheCameraSound(t *testing.T) {
	s := newSet(t)
	s.SetPlayer(s.add(person, vec{}))
	for _, v := range []float64{math.NaN(), math.Inf(1), 1e300, -1e300} {
		s.Step(Input{Forward: v, Right: v, Yaw: v, Pitch: v, Zoom: v})
		camera := s.Snapshot().Camera
		if d := camera.Eye.Sub(camera.LookAt).Len(); !(d > 1 && d <= maxRange+1e-9) || camera.Eye.Y() <= 0 {
			t.Errorf("after %v the camera is %+v", v, camera)
		}
	}
}
