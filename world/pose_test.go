package world

import (
	"fmt"
	"math"
	"testing"

	"paranode/assets/model"
)

func (s *set) dancer() *Object {
	look, rig := &Look{}, &model.Rig{}
	for _, name := range []string{"Armature|Idle", "Walk_Backwards", "WALK", "Run", "jump", "wave"} {
		rig.Clips = append(rig.Clips, model.Clip{Name: name, Duration: 2})
	}
	s.SetModel(look, &model.Model{Rig: rig})
	o := s.add(person, vec{})
	o.SetLook(look)
	return o
}

// pose is the clips that an object shows now, and their weights.
func (s *set) pose(o *Object) (text string, playing []model.Playing) {
	v := s.seen()[o.id]
	playing = v.Pose(nil, s.Time())
	for _, p := range playing {
		text += fmt.Sprintf("%s %.2f ", v.Model.Rig.Clips[p.Clip].Name, p.Weight)
	}
	return text, playing
}

func (s *set) wantPose(o *Object, want string) {
	s.t.Helper()
	if got, _ := s.pose(o); got != want+" " {
		s.t.Errorf("at %v s the pose is %q, want %q", s.Time(), got, want)
	}
}

func TestACharactersMovingChoosesItsClips(t *testing.T) {
	s := newSet(t)
	o := s.dancer()
	s.wantPose(o, "Armature|Idle 1.00")
	o.WalkTo(vec{1000, 0, 0})
	for _, c := range []struct {
		pace float64
		want string
	}{{0.375, "WALK 0.50 Armature|Idle 0.50"}, {2.75, "WALK 0.50 Run 0.50"}, {9, "Run 1.00"}, {1.5, "WALK 1.00"}} {
		tune(o, speed(c.pace))
		s.run(TickRate)
		if _, playing := s.pose(o); c.pace == 1.5 && len(playing) > 1 {
			c.want += " Run 0.00"
		}
		s.wantPose(o, c.want)
	}
	_, before := s.pose(o)
	s.run(TickRate / 2)
	if _, after := s.pose(o); math.Abs(math.Mod(after[0].Time-before[0].Time+2, 2)-0.5) > 1e-3 {
		t.Errorf("half a second's walk took the clip from %v to %v", before[0].Time, after[0].Time)
	}
	o.Stop()
	o.Jump()
	s.run(TickRate / 2)
	s.wantPose(o, "jump 1.00")
	s.settle()
	if s.wantPose(o, "Armature|Idle 1.00"); !s.Snapshot().Lively {
		t.Error("a picture with an idling character is taken to be still")
	}
}

func TestAClipFadesInAndEndsOrHoldsOrLoops(t *testing.T) {
	for _, c := range []struct {
		Animation
		end  string
		time float64
	}{
		{Animation{Speed: 1}, "wave 1.00", 1}, {Animation{Speed: -0.5}, "wave 1.00", 0.5},
		{Animation{Speed: 1, Once: true, Hold: true}, "wave 1.00", 2}, {Animation{Speed: -1, Once: true, Hold: true}, "wave 1.00", 0},
		{Animation{Speed: 1, Once: true}, "Armature|Idle 1.00", 1.37},
	} {
		s := newSet(t)
		o := s.dancer()
		c.Clip = "Wave"
		o.SetEffects(Effects{Animation: c.Animation, Fade: 1})
		s.run(TickRate / 4)
		s.wantPose(o, "Armature|Idle 0.75 wave 0.25")
		s.Idle(11 * TickRate / 4)
		s.wantPose(o, c.end)
		if _, playing := s.pose(o); math.Abs(playing[0].Time-c.time) > 1e-9 {
			t.Errorf("%+v is at %v s after 3 s", c.Animation, playing[0].Time)
		}
	}
}
