package model_test

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/internal/spatial"
	"paranode/assets/model"
)

// arm is a triangle, used rigidly by an elbow at (1, 0, 0) and also skinned: one
// corner to the shoulder, one to the elbow and one to both. Each channel is a clip.
func arm(channels ...model.Channel) *model.Model {
	mesh := &model.Mesh{
		Positions: [][3]float32{{0, 0, 0}, {2, 0, 0}, {2, 1, 0}},
		Normals:   [][3]float32{{0, 1, 0}, {0, 1, 0}, {0, 1, 0}},
		UVs:       make([][2]float32, 3),
		Joints:    [][4]uint16{{0}, {1}, {0, 1}},
		Weights:   [][4]float32{{1}, {1}, {3, 3}},
		Targets:   []model.Target{{Positions: [][3]float32{{}, {4, 0, 0}, {}}, Normals: [][3]float32{{}, {2, 0, 0}, {}}}},
		Indices:   []uint32{0, 1, 2},
	}
	skin := &model.Skin{Joints: []int{0, 1}, InverseBinds: [][16]float64{mgl64.Ident4(), mgl64.Translate3D(-1, 0, 0)}}
	m := model.New(model.Part{Mesh: mesh, Transform: mgl64.Translate3D(1, 0, 0), Node: 1},
		model.Part{Mesh: mesh, Transform: mgl64.Ident4(), Node: 1, Skin: skin})
	one := [3]float64{1, 1, 1}
	m.Rig = &model.Rig{Nodes: []model.Node{{Parent: -1, Scale: one}, {Translation: [3]float64{1, 0, 0}, Scale: one}}}
	for _, c := range channels {
		m.Rig.Clips = append(m.Rig.Clips, model.Clip{Duration: 4, Channels: []model.Channel{c}})
	}
	return m
}

func finished(t *testing.T, m *model.Model) *model.Model {
	t.Helper()
	if err := m.Finish(); err != nil {
		t.Fatal(err)
	}
	return m
}

// bend turns the elbow about Z, with a key each second.
func bend(degrees ...float64) model.Channel {
	c := model.Channel{Node: 1, Property: model.Rotation}
	for i, d := range degrees {
		sin, cos := math.Sincos(d * math.Pi / 360)
		c.Times, c.Values = append(c.Times, float32(i)), append(c.Values, 0, 0, float32(sin), float32(cos))
	}
	return c
}

func pose(m *model.Model, playing ...model.Playing) []model.Part {
	return new(model.Poser).Pose(m, playing)
}

func play(clip int, time, weight float64) model.Playing {
	return model.Playing{Clip: clip, Time: time, Weight: weight}
}

func vertex(p model.Part, i int) [3]float64 {
	return (*spatial.Matrix)(&p.Transform).Point(spatial.Widen(p.Mesh.Positions[i]))
}

func TestCurves(t *testing.T) {
	times, line := []float32{1, 3}, []float32{2, 0, 0, 6, 0, 0}
	// x = t³ has the slopes 3 and 27 at these keys, and a cubic gives it exactly.
	cube := []float32{9, 9, 9, 1, 0, 0, 3, 0, 0, 27, 0, 0, 27, 0, 0, 9, 9, 9}
	m := finished(t, arm(
		model.Channel{Node: 1, Curve: model.Linear, Times: times, Values: line},
		model.Channel{Node: 1, Curve: model.Step, Times: times, Values: line},
		model.Channel{Node: 1, Curve: model.Cubic, Times: times, Values: cube}))
	for time, want := range map[float64][3]float64{
		-5: {2, 2, 1}, 1: {2, 2, 1}, 1.5: {3, 2, 3.375}, 2.5: {5, 2, 15.625}, 3: {6, 6, 27}, math.Inf(1): {6, 6, 27}, math.NaN(): {2, 2, 1},
	} {
		for clip := range want {
			if got := pose(m, play(clip, time, 1))[0].Transform[12]; !(math.Abs(got-want[clip]) < 1e-6) {
				t.Errorf("clip %d at %v gives %v, want %v", clip, time, got, want[clip])
			}
		}
	}
}

func TestRotationsTakeTheShortWayAtAnEvenRate(t *testing.T) {
	m := finished(t, arm(bend(0, 160), bend(10, 330), bend(170), bend(-170), bend(360+60)))
	for name, c := range map[string]struct {
		playing []model.Playing
		want    float64
	}{
		"at rest":              {nil, 0},
		"a quarter of the way": {[]model.Playing{play(0, 0.25, 1)}, 40},
		"keys of unlike sign":  {[]model.Playing{play(1, 0.75, 1)}, -20},
		"clips of unlike sign": {[]model.Playing{play(2, 0, 0.5), play(3, 0, 0.5)}, 180},
		"half at rest":         {[]model.Playing{play(4, 0, 0.5)}, 30},
		"too much weight":      {[]model.Playing{play(0, 0, 7), play(4, 0, 7)}, 30},
		"nothing playable":     {[]model.Playing{play(-1, 0, 1), play(5, 0, 1), play(2, 0, math.NaN()), play(2, 0, -1)}, 0},
	} {
		sin, cos := math.Sincos(c.want * math.Pi / 180)
		if got := pose(m, c.playing...)[0].Transform; !nearly([3]float64(got[:]), [3]float64{cos, sin, 0}, 1e-6) {
			t.Errorf("%s: X points along %v, want %v degrees", name, got[:3], c.want)
		}
	}
}

func TestMorphsComeBeforeSkinning(t *testing.T) {
	m := arm(bend(90))
	m.Rig.Clips[0].Channels = append(m.Rig.Clips[0].Channels,
		model.Channel{Node: 1, Property: model.Weights, Times: []float32{0, 1}, Values: []float32{0, 1}})
	parts, root := pose(finished(t, m), play(0, 0.5, 1)), math.Sqrt(0.5)
	for i, want := range [][2][3]float64{{{0, 0, 0}, {0, 1, 0}}, {{1, 3, 0}, {-root, root, 0}}, {{1, 1, 0}, {-root, root, 0}}} {
		if got, normal := vertex(parts[1], i), spatial.Widen(parts[1].Mesh.Normals[i]); !nearly(got, want[0], 1e-6) || !nearly(normal, want[1], 1e-6) {
			t.Errorf("vertex %d is at %v facing %v, want %v", i, got, normal, want)
		}
	}
	if got := vertex(parts[0], 1); !nearly(got, [3]float64{1, 4, 0}, 1e-6) {
		t.Errorf("the rigid part's morphed corner is at %v", got)
	}
	rest, posed := m.Parts[1].Mesh, parts[1].Mesh
	if &posed.Indices[0] != &rest.Indices[0] || &posed.UVs[0] != &rest.UVs[0] || rest.Positions[1] != [3]float32{2, 0, 0} {
		t.Error("the original is changed, or is not shared")
	}
	if pose(m)[0].Mesh != rest {
		t.Error("a part that does not bend has a new mesh")
	}
}

func TestAMirroredSkinSaysSoInItsTransform(t *testing.T) {
	m := arm()
	m.Rig.Nodes[0].Scale[1] = -1
	part := pose(finished(t, m))[1]
	if got := vertex(part, 2); mgl64.Mat4(part.Transform).Det() >= 0 || got != [3]float64{2, -1, 0} {
		t.Errorf("the corner is at %v by %v", got, part.Transform)
	}
}

func TestPosesLastUntilResetAndThenAllocateNothing(t *testing.T) {
	m := finished(t, arm(bend(0, 90)))
	var p model.Poser
	first := p.Pose(m, nil)
	want := slices.Clone(first[1].Mesh.Positions)
	crowd := func() {
		for range 100 {
			p.Pose(m, []model.Playing{play(0, 1, 1)})
		}
	}
	if crowd(); !slices.Equal(first[1].Mesh.Positions, want) {
		t.Error("a later pose changed an earlier one")
	}
	if n := testing.AllocsPerRun(5, func() { p.Reset(); crowd() }); n != 0 {
		t.Errorf("a frame allocates %v times", n)
	}
}
