package directx

import (
	"fmt"
	"slices"
	"testing"

	"paranode/assets/internal/modeltest"
	"paranode/assets/model"
)

func posed(m *model.Model, playing ...model.Playing) *model.Model {
	return model.New(new(model.Poser).Pose(m, playing)...)
}

// wantBox compares in the file's axes.
func wantBox(t *testing.T, m *model.Model, want ...float64) {
	t.Helper()
	if low, high := FileBox(m); !modeltest.Near(slices.Concat(low[:], high[:]), want, 1e-5) {
		t.Errorf("the box is %v to %v, want %v", low, high, want)
	}
}

func TestABoneMovesOnlyItsVertices(t *testing.T) {
	m := mustDecode(t, header+sample, files)
	if clip := m.Rig.Clips[0]; clip.Name != "Wave" || clip.Duration != 2 {
		t.Errorf("%+v", clip)
	}
	wantBox(t, posed(m, model.Playing{Time: 1, Weight: 1}), 0, 0, 1, 1, 1.5, 3)
}

func TestKeysAgreeWithFrameMatrices(t *testing.T) {
	for _, keys := range []string{
		"AnimationKey { 4; 1; 0;16;" + quarterTurn + "}",
		"AnimationKey { 3; 1; 0;16;" + quarterTurn + "}",
		"AnimationKey { 0; 1; 0;4;0.707107,0,-0.707107,0 } AnimationKey { 1; 1; 0;3;1,1,1 } AnimationKey { 2; 1; 0;3;0,0,2 }",
	} {
		m := mustDecode(t, header+"Frame A { Mesh {"+triangle+"} } Animation { {A} "+keys+"}", nil)
		wantBox(t, posed(m, model.Playing{Weight: 1}), 1, 0, 1, 1, 1.5, 2)
	}
}

func TestTicksPerSecond(t *testing.T) {
	for _, c := range []struct {
		rate    string
		ticks   int
		seconds float64
	}{{"", 9600, 2}, {"", 90, 3}, {"AnimTicksPerSecond { 24; }", 96, 4}} {
		m := mustDecode(t, fmt.Sprintf("%sFrame A {} AnimationSet { Animation { {A} AnimationKey { 1; 2; %d;3;1,1,1; 0;3;2,2,2 } } } %s", header, c.ticks, c.rate), nil)
		if got := m.Rig.Clips[0].Duration; got != c.seconds {
			t.Errorf("%+v lasts %g", c, got)
		}
	}
}

func TestABoneWithNoFrameLeavesItsVerticesToOthers(t *testing.T) {
	text := header + "Mesh {" + triangle + `SkinWeights { "A"; 2; 0,1; 1,0.25;` + identity + `} SkinWeights { "Lost"; 2; 1,2; 0.75,1;` + identity +
		"} } Frame A { FrameTransformMatrix {" + quarterTurn + "} }"
	m := mustDecode(t, text, nil)
	modeltest.Warns(t, m, `"Lost" has no frame`)
	wantBox(t, m, 0, 0, 1, 1, 1.5, 1)
	wantBox(t, posed(m), 1, 0, 1, 1, 1.5, 2)
	shape, err := DecodeShape([]byte(text), nil)
	if err != nil {
		t.Fatal(err)
	}
	wantBox(t, shape, 1, 0, 1, 1, 1.5, 2)
}

func TestAVertexKeepsItsFourStrongestBones(t *testing.T) {
	text := header + "Frame A {} Mesh {" + triangle
	for _, weight := range []float64{0.25, 0.125, 0.5, 0.125, 0.0625, 0.125} {
		text += fmt.Sprintf(`SkinWeights { "A"; 1; 0; %g; %s }`, weight, identity)
	}
	m := mustDecode(t, text+"}", nil)
	modeltest.Warns(t, m, "more than four bones")
	if mesh := m.Parts[0].Mesh; mesh.Joints[0][0] != 2 || mesh.Weights[0] != [4]float32{0.5, 0.25, 0.125, 0.125} {
		t.Errorf("%v, %v", mesh.Joints, mesh.Weights)
	}
}
