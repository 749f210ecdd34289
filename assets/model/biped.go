package model

import (
	"github.com/go-gl/mathgl/mgl32"

	"paranode/assets/internal/spatial"
)

// The default avatar's colours.
const (
	skinTone = 0xf0c29a
	hair     = 0x5b3a24
	leather  = 0x7a4f2e
	trousers = 0x46506b
	brass    = 0xe8bd55
	lips     = 0xb8645a
	eye      = 0x2a2220
)

// biped builds the default avatar. Only its tunic and cap take a tint, so
// players differ in dress and keep their faces.
func biped() *Model {
	dress, body := NewBuilder(), NewBuilder()
	addTrunk(dress, body)
	for side := range sides {
		addLeg(body, side)
		addArm(dress, body, side)
	}
	addHead(dress.bound(rigid(head)), body.bound(rigid(head)))

	white := Hex(0xffffff)
	m := New(dress.Part(Material{Color: white}), body.Part(Material{Color: white, Untinted: true}))
	nodes, skin := bipedBones()
	m.Rig = &Rig{Nodes: nodes, Clips: bipedClips()}
	for i := range m.Parts {
		m.Parts[i].Skin = skin
	}
	if err := m.Finish(); err != nil {
		panic(err) // it has no input, so its tests would have failed
	}
	return m
}

func rigid(joint uint16) binding {
	return func(spatial.Vector) (uint16, uint16, float64) { return joint, joint, 0 }
}

// hinge shares the vertices at about one height between two joints.
func hinge(above, below uint16, height float64) binding {
	const band = 0.05
	return func(p spatial.Vector) (uint16, uint16, float64) {
		switch {
		case p[1] > height+band:
			return above, above, 0
		case p[1] < height-band:
			return below, below, 0
		}
		return above, below, 0.5
	}
}

// tunic bends at the waist, and its hem goes with the legs.
func tunic(p spatial.Vector) (uint16, uint16, float64) {
	const middle = 0.01
	switch {
	case p[1] > hipHeight:
		return hinge(chest, hips, waistHeight)(p)
	case p[2] < -middle:
		return hips, thigh + left, 0.5
	case p[2] > middle:
		return hips, thigh + right, 0.5
	}
	return hips, hips, 0
}

func addTrunk(dress, body Builder) {
	dress.bound(tunic).Scale(0.72, 1, 1).Lathe(12, []mgl32.Vec2{
		{0, 0.66}, {0.25, 0.66}, {0.255, 0.69}, {0.205, 0.9}, {0.235, 1.2}, {0.2, 1.32}, {0.06, 1.38},
	}...)
	belt, pack := body.bound(tunic), body.bound(rigid(chest))
	belt.Paint(leather).Scale(0.74, 1, 1).Lathe(12, []mgl32.Vec2{{0.2, 0.86}, {0.226, 0.87}, {0.22, 0.93}, {0.2, 0.94}}...)
	belt.Paint(brass).Move(0.165, 0.865, 0).Box(0.02, 0.07, 0.08)
	pack.Paint(leather).Move(-0.2, 0.98, 0).Box(0.13, 0.28, 0.28)
	pack.Paint(hair).Move(-0.205, 1.17, 0).Box(0.15, 0.11, 0.3)
}

func addLeg(body Builder, side uint16) {
	leg := body.bound(hinge(thigh+side, shin+side, kneeHeight)).Move(0, 0, hipOut*float32(outward(side)))
	leg.Paint(trousers).Lathe(8, []mgl32.Vec2{{0.06, 0.2}, {0.08, kneeHeight}, {0.095, hipHeight}}...)
	leg.Paint(leather).Lathe(8, []mgl32.Vec2{{0.065, 0.05}, {0.085, 0.27}, {0.06, 0.28}}...)
	leg.bound(rigid(foot+side)).Paint(leather).Move(0.04, 0, 0).Box(0.25, 0.09, 0.14)
}

// shoulder moves a cursor to the top of an arm, which then hangs along its -Y.
func shoulder(b Builder, side uint16) Builder {
	out := float32(outward(side))
	return b.Move(0, shoulderHeight, shoulderOut*out).Turn(-11*out, 0, 5)
}

func addArm(dress, body Builder, side uint16) {
	sleeve := shoulder(dress, side).bound(hinge(arm+side, forearm+side, shoulderHeight-armLength))
	sleeve.Lathe(8, []mgl32.Vec2{{0, -0.45}, {0.06, -0.44}, {0.07, -armLength}, {0.075, -0.03}, {0.05, 0.04}, {0, 0.06}}...)
	shoulder(body, side).bound(rigid(forearm+side)).Paint(skinTone).Move(0, -0.49, 0).Sphere(0.06, 8)
}

func addHead(dress, body Builder) {
	for _, side := range []float32{-1, 1} {
		body.Paint(eye).Move(0.172, 1.56, 0.07*side).Scale(0.6, 1.3, 1).Sphere(0.025, 6)
		body.Paint(lips).Move(0, 1.54, 0).Turn(0, -7*side, -27).Move(0.185, -0.005, 0).Turn(-20*side, 0, 0).Box(0.012, 0.011, 0.048)
	}
	body.Paint(skinTone).Move(0, 1.54, 0).Sphere(0.19, 16)
	body.Paint(skinTone).Move(0.19, 1.51, 0).Sphere(0.032, 6)
	body.Paint(hair).Move(-0.04, 1.565, 0).Sphere(0.19, 12)
	dress.Move(-0.015, 0, 0).Lathe(12, []mgl32.Vec2{{0, 1.63}, {0.2, 1.63}, {0.205, 1.66}, {0.17, 1.74}, {0.09, 1.79}, {0, 1.8}}...)
	dress.Move(0.17, 1.645, 0).Scale(1, 0.13, 1.1).Sphere(0.13, 8)
}
