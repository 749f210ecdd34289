package model_test

import (
	"math"
	"slices"
	"testing"

	"paranode/assets/model"
)

// joint is where one of the biped's is, at a phase of a clip.
func joint(name, clip string, phase float64) [3]float64 {
	biped, _ := model.Builtin("biped")
	node := slices.IndexFunc(biped.Rig.Nodes, func(n model.Node) bool { return n.Name == name })
	index := slices.IndexFunc(biped.Rig.Clips, func(c model.Clip) bool { return c.Name == clip })
	marker := &model.Model{Rig: biped.Rig, Parts: []model.Part{{Mesh: &model.Mesh{}, Node: node}}}
	return [3]float64(pose(marker, play(index, phase*biped.Rig.Clips[index].Duration, 1))[0].Transform[12:])
}

func TestBipedIsCheapAndItsClipsLoopAboveTheGround(t *testing.T) {
	m, _ := model.Builtin("biped")
	if rest := model.New(pose(m)...); len(m.Parts) != 2 || m.Triangles() > 1200 || !nearly(rest.Max, m.Max, 1e-6) {
		t.Errorf("%d parts with %d triangles reach %v", len(m.Parts), m.Triangles(), rest.Max)
	}
	var names []string
	for i, clip := range m.Rig.Clips {
		names = append(names, clip.Name)
		for _, node := range m.Rig.Nodes {
			if !nearly(joint(node.Name, clip.Name, 0), joint(node.Name, clip.Name, 1), 1e-5) {
				t.Errorf("the %s jumps as %s loops", node.Name, clip.Name)
			}
		}
		for step := range 50 {
			if low := model.New(pose(m, play(i, clip.Duration*float64(step)/50, 1))...).Min[1]; low < -0.03 {
				t.Errorf("%s sinks to %v at step %d", clip.Name, low, step)
			}
		}
	}
	if !slices.Equal(names, []string{"idle", "walk", "run", "jump", "wave", "attack", "sit"}) {
		t.Errorf("the clips are %q", names)
	}
}

func TestBipedWalksWithoutSlidingAndRunsOnTheSameFoot(t *testing.T) {
	for phase := 0.05; phase < 0.5; phase += 0.05 {
		// A cycle takes a second, at 1.5 m/s.
		if slid := joint("left foot", "walk", phase)[0] - joint("left foot", "walk", 0)[0] + 1.5*phase; math.Abs(slid) > 0.02 {
			t.Errorf("the foot has slid %v m at %v", slid, phase)
		}
	}
	for _, clip := range []string{"walk", "run"} {
		if joint("left foot", clip, 0)[0] < 0.2 || joint("right foot", clip, 0.5)[0] < 0.2 {
			t.Errorf("%s does not start on the left foot", clip)
		}
	}
}

func TestTexturedKeepsRigReachAndLights(t *testing.T) {
	biped, _ := model.Builtin("biped")
	lit := *biped
	lit.Lights = []model.Light{{Range: 1}}
	m := model.Textured(&lit, &model.Texture{})
	if _, high := m.Reach(); m.Rig != biped.Rig || m.Parts[0].Skin == nil || len(m.Lights) != 1 || high[0] < 0.8 {
		t.Errorf("got %+v", m)
	}
}
