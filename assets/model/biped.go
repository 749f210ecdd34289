package model

import "github.com/go-gl/mathgl/mgl32"

// biped builds the default avatar. Only its tunic and cap take a tint, so
// players differ in dress and keep their faces.
func biped() *Model {
	const (
		skin     = 0xf0c29a
		hair     = 0x5b3a24
		leather  = 0x7a4f2e
		trousers = 0x46506b
		brass    = 0xe8bd55
		lips     = 0xb8645a
		eye      = 0x2a2220
	)
	dress, body := NewBuilder(), NewBuilder()

	dress.Scale(0.72, 1, 1).Lathe(12, []mgl32.Vec2{
		{0, 0.66}, {0.25, 0.66}, {0.255, 0.69}, {0.205, 0.9}, {0.235, 1.2}, {0.2, 1.32}, {0.06, 1.38},
	}...)
	body.Paint(leather).Scale(0.74, 1, 1).Lathe(12, []mgl32.Vec2{{0.2, 0.86}, {0.226, 0.87}, {0.22, 0.93}, {0.2, 0.94}}...)
	body.Paint(brass).Move(0.165, 0.865, 0).Box(0.02, 0.07, 0.08)
	body.Paint(leather).Move(-0.2, 0.98, 0).Box(0.13, 0.28, 0.28)
	body.Paint(hair).Move(-0.205, 1.17, 0).Box(0.15, 0.11, 0.3)

	for _, side := range []float32{-1, 1} {
		leg := body.Move(0, 0, 0.105*side)
		leg.Paint(trousers).Lathe(8, []mgl32.Vec2{{0.065, 0.2}, {0.095, 0.7}}...)
		leg.Paint(leather).Lathe(8, []mgl32.Vec2{{0.07, 0.05}, {0.085, 0.27}, {0.06, 0.28}}...)
		leg.Paint(leather).Move(0.04, 0, 0).Box(0.25, 0.09, 0.14)

		arm := func(b Builder) Builder { return b.Move(0, 1.27, 0.235*side).Turn(-11*side, 0, 5) }
		arm(dress).Lathe(8, []mgl32.Vec2{{0, -0.45}, {0.06, -0.44}, {0.075, -0.03}, {0.05, 0.04}, {0, 0.06}}...)
		arm(body).Paint(skin).Move(0, -0.49, 0).Sphere(0.06, 8)

		body.Paint(eye).Move(0.172, 1.56, 0.07*side).Scale(0.6, 1.3, 1).Sphere(0.024, 8)
		body.Paint(lips).Move(0, 1.54, 0).Turn(0, -7*side, -27).Move(0.185, -0.005, 0).Turn(-20*side, 0, 0).Box(0.012, 0.011, 0.048)
	}

	body.Paint(skin).Move(0, 1.54, 0).Sphere(0.19, 16)
	body.Paint(skin).Move(0.19, 1.51, 0).Sphere(0.032, 8)
	body.Paint(hair).Move(-0.04, 1.565, 0).Sphere(0.19, 12)
	dress.Move(-0.015, 0, 0).Lathe(12, []mgl32.Vec2{{0, 1.63}, {0.2, 1.63}, {0.205, 1.66}, {0.17, 1.74}, {0.09, 1.79}, {0, 1.8}}...)
	dress.Move(0.17, 1.645, 0).Scale(1, 0.13, 1.1).Sphere(0.13, 8)

	white := Hex(0xffffff)
	return New(dress.Part(Material{Color: white}), body.Part(Material{Color: white, Untinted: true}))
}
