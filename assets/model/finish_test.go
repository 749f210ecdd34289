package model_test

import (
	"encoding/binary"
	"image"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/model"
)

func TestFinishNamesWhatIsWrong(t *testing.T) {
	channel := func(m *model.Model) *model.Channel { return &m.Rig.Clips[0].Channels[0] }
	for want, spoil := range map[string]func(m *model.Model){
		"after its parent":      func(m *model.Model) { m.Rig.Nodes[1].Parent = 1 },
		"not finite":            func(m *model.Model) { m.Rig.Nodes[1].Rotation[0] = math.NaN() },
		"65536 nodes":           func(m *model.Model) { m.Rig.Nodes = make([]model.Node, model.MaxNodes+1) },
		"lasts +Inf":            func(m *model.Model) { m.Rig.Clips[0].Duration = math.Inf(1) },
		"curve is unknown":      func(m *model.Model) { channel(m).Node = 2 },
		"keys need 24":          func(m *model.Model) { channel(m).Curve = model.Cubic },
		"back in time":          func(m *model.Model) { channel(m).Times[0] = 5 },
		"no node 2":             func(m *model.Model) { m.Parts[0].Node = 2 },
		"no node -1 to be":      func(m *model.Model) { m.Parts[1].Skin.Joints[0] = -1 },
		"2 joints and 0 matric": func(m *model.Model) { m.Parts[1].Skin.InverseBinds = nil },
		"follows joint 2":       func(m *model.Model) { m.Parts[1].Mesh.Joints[0][0] = 2 },
		"weights for each":      func(m *model.Model) { m.Parts[1].Mesh.Weights = nil },
		"offsets for 3":         func(m *model.Model) { m.Parts[1].Mesh.Targets[0].Positions = make([][3]float32, 2) },
		"move or stretch":       func(m *model.Model) { m.Rig.Nodes[0].Scale[0], m.Rig.Nodes[1].Scale[0] = 1e9, 1e9 },
		"moving vertices": func(m *model.Model) {
			m.Parts[1].Mesh.Positions = make([][3]float32, 1<<16)
			m.Parts = slices.Repeat(m.Parts, 64)
		},
	} {
		m := arm(bend(0, 90))
		spoil(m)
		if err := m.Finish(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestReachFollowsAWholeTurn(t *testing.T) {
	// The rigid triangle's far corner is √5 from the elbow.
	low, high := finished(t, arm(bend(0, 120, 240, 360))).Reach()
	if far := math.Sqrt(5); low[0] > 1-far || high[1] < far || high[1] > 1.25*far || high[2] > 0.5 {
		t.Errorf("it reaches from %v to %v", low, high)
	}
}

func TestARigTooDearToSampleStillHasAReach(t *testing.T) {
	m := arm(slices.Repeat([]model.Channel{bend(0, 120, 240)}, 100)...)
	m.Rig.Nodes = append(m.Rig.Nodes, make([]model.Node, 1000)...)
	if low, high := finished(t, m).Reach(); high[0] < 1+math.Sqrt(5) || high[0] > 6 || low[1] != -high[0] {
		t.Errorf("it reaches from %v to %v", low, high)
	}
}

func TestBytesCountWhatIsSharedOnce(t *testing.T) {
	m := arm()
	for i := range m.Parts {
		m.Parts[i].Material = &model.Material{}
	}
	picture := image.NewNRGBA(image.Rect(0, 0, 100, 100))
	textured := model.Textured(m, &model.Texture{Image: picture})
	if textured.Bytes() != m.Bytes() || m.Bytes() < 1000 || m.Bytes() > 2000 {
		t.Errorf("it has %d bytes, and %d with a texture", m.Bytes(), textured.Bytes())
	}
	glow := image.NewNRGBA(image.Rect(0, 0, 1, 1))
	textured.Parts[0].Material.EmissiveTexture = &model.Texture{Image: glow}
	if got := textured.Images(); !slices.Equal(got, []*image.NRGBA{picture, glow}) || m.Images() != nil {
		t.Errorf("it lists %d pictures, and %d without textures", len(got), len(m.Images()))
	}
}

func TestSetMatrix(t *testing.T) {
	for _, axis := range []mgl64.Vec3{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0.36, 0.48, 0.8}} {
		for _, scale := range []mgl64.Mat4{mgl64.Scale3D(1, 2, 3), mgl64.Scale3D(1, -2, 3), mgl64.Scale3D(1, 0, 3)} {
			for _, angle := range []float64{0, 1, 3, math.Pi} {
				m, want := arm(), mgl64.Translate3D(4, 5, 6).Mul4(mgl64.HomogRotate3D(angle, axis)).Mul4(scale)
				exact := m.Rig.Nodes[1].SetMatrix(want)
				got := pose(finished(t, m))[0].Transform
				if !exact || !want.ApproxFuncEqual(got, func(a, b float64) bool { return math.Abs(a-b) < 1e-12 }) {
					t.Errorf("got %v, want %v", got, want)
				}
			}
		}
	}
	if new(model.Node).SetMatrix(mgl64.ShearX3D(0.1, 0)) {
		t.Error("a shear was not noticed")
	}
}

// FuzzFinish overwrites a rig's numbers, five bytes to each: which, and with what.
func FuzzFinish(f *testing.F) {
	f.Add([]byte("\x03\x00\x00\x00\x55\x40\x00\x00\x00\x55"))
	f.Add([]byte("\x21\x00\x00\x00\x00\x22\x01\x00\x00\x00"))
	f.Fuzz(func(t *testing.T, data []byte) {
		cubic := func(p model.Property, node, width int) model.Channel {
			return model.Channel{Node: node, Property: p, Curve: model.Cubic, Times: []float32{0, 1}, Values: slices.Repeat([]float32{1}, 6*width)}
		}
		m := arm(bend(0, 90), cubic(model.Scale, 0, 3), cubic(model.Scale, 1, 3), cubic(model.Rotation, 1, 4), cubic(model.Weights, 1, 1))
		mesh := m.Parts[0].Mesh
		lists := [][]float32{mesh.Positions[1][:], mesh.Normals[1][:], mesh.Weights[2][:], mesh.Targets[0].Positions[1][:], mesh.Targets[0].Normals[1][:]}
		var playing []model.Playing
		for i, clip := range m.Rig.Clips {
			lists, playing = append(lists, clip.Channels[0].Times, clip.Channels[0].Values), append(playing, play(i, 0.5, 0.2))
		}
		for ; len(data) >= 5; data = data[5:] {
			list := lists[int(data[0])%len(lists)]
			list[int(data[0])/len(lists)%len(list)] = math.Float32frombits(binary.LittleEndian.Uint32(data[1:]))
		}
		if m.Finish() != nil {
			return
		}
		for _, part := range pose(m, playing...) {
			for _, v := range slices.Concat(part.Mesh.Positions, part.Mesh.Normals) {
				if sum := float64(v[0]+v[1]+v[2]) + mgl64.Mat4(part.Transform).Det(); math.IsNaN(sum) || math.IsInf(sum, 0) {
					t.Fatalf("%v by %v", v, part.Transform)
				}
			}
		}
	})
}
