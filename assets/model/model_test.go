package model_test

import (
	"math"
	"testing"

	"github.com/go-gl/mathgl/mgl32"
	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/model"
)

func nearly(a, b [3]float64, tolerance float64) bool { return mgl64.Vec3(a).Sub(b).Len() <= tolerance }

func TestBuiltinsStandOnTheOriginAtTheirStatedSize(t *testing.T) {
	for name, top := range map[string]float64{"box": 1, "sphere": 1, "cylinder": 1, "cone": 1, "plane": 0} {
		m, _ := model.Builtin(name)
		if !nearly(m.Min, [3]float64{-0.5, 0, -0.5}, 1e-6) || !nearly(m.Max, [3]float64{0.5, top, 0.5}, 1e-6) {
			t.Errorf("%s spans %v to %v", name, m.Min, m.Max)
		}
		if again, _ := model.Builtin(name); again != m {
			t.Errorf("%s is not shared", name)
		}
	}
	if m, _ := model.Builtin("biped"); m.Min[1] != 0 || math.Abs(m.Max[1]-1.8) > 0.01 {
		t.Errorf("biped spans %v to %v", m.Min, m.Max)
	}
	if _, ok := model.Builtin("teapot"); ok {
		t.Error("an unknown name was found")
	}
}

func TestBuiltinTrianglesFaceTheWayTheirNormalsDo(t *testing.T) {
	for _, name := range []string{"box", "sphere", "cylinder", "cone", "plane"} {
		m, _ := model.Builtin(name)
		mesh := m.Parts[0].Mesh
		for i := 0; i < len(mesh.Indices); i += 3 {
			corner := func(k int) mgl32.Vec3 { return mesh.Positions[mesh.Indices[i+k]] }
			face := corner(1).Sub(corner(0)).Cross(corner(2).Sub(corner(0))).Normalize()
			if !(face.Dot(mesh.Normals[mesh.Indices[i]]) > 0.9) {
				t.Fatalf("%s: triangle %d faces %v, against its normal", name, i/3, face)
			}
			if name != "plane" && face.Dot(corner(0).Sub(mgl32.Vec3{0, 0.5, 0})) <= 0 {
				t.Fatalf("%s: triangle %d faces inwards", name, i/3)
			}
		}
	}
}

func TestBoxCoversOnlyUsedVerticesAfterTheirTransform(t *testing.T) {
	mesh := &model.Mesh{Positions: [][3]float32{{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {99, 99, 99}}, Indices: []uint32{0, 1, 2}}
	m := model.New(model.Part{Mesh: mesh, Transform: mgl64.Translate3D(0, 0, 5).Mul4(mgl64.Scale3D(-2, 3, 1))})
	if m.Min != [3]float64{-2, 0, 5} || m.Max != [3]float64{0, 3, 5} {
		t.Errorf("box is %v to %v", m.Min, m.Max)
	}
	if empty := model.New(); empty.Min != [3]float64{} || empty.Max != [3]float64{} {
		t.Errorf("an empty model's box is %v to %v", empty.Min, empty.Max)
	}
}

func TestBuilderStepsApplyInTheCursorsOwnAxes(t *testing.T) {
	b := model.NewBuilder()
	b.Turn(0, 90, 0).Move(2, 0, 0).Scale(1, 3, 1).Box(1, 1, 1)
	m := model.New(b.Part(model.Material{}))
	if !nearly(m.Min, [3]float64{-0.5, 0, -2.5}, 1e-5) || !nearly(m.Max, [3]float64{0.5, 3, -1.5}, 1e-5) {
		t.Errorf("box is %v to %v", m.Min, m.Max)
	}
}

func TestTexturedLeavesTheSharedModelAlone(t *testing.T) {
	box, _ := model.Builtin("box")
	texture := model.Placeholder().Parts[0].Material.Texture
	if got := model.Textured(box, texture); got.Parts[0].Material.Texture != texture || got.Max != box.Max {
		t.Error("the copy lacks the texture or the box")
	}
	if box.Parts[0].Material.Texture != nil {
		t.Error("the built-in box was changed")
	}
}

func TestHexFollowsTheSRGBCurve(t *testing.T) {
	for level := uint32(11); level < 256; level++ {
		if got, want := model.Hex(level)[2], float32(math.Pow((float64(level)/255+0.055)/1.055, 2.4)); got != want {
			t.Errorf("level %d is %v, want %v", level, got, want)
		}
	}
}
