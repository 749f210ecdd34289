package main

import (
	"paranode/assets/model"
	"paranode/examples/internal/craft"
)

// The house's walls, in metres. Its ridge runs along X, so a gable faces the front.
const (
	houseLength, houseWidth = 5.7, 4.7
	plinth, eaves, ridge    = 0.55, 3.0, 5.2
	timber                  = 0.18
)

func house() *model.Model {
	k := newKit()
	k.stone.Box(houseLength+0.2, plinth, houseWidth+0.2)
	k.plaster.Move(0, plinth, 0).Box(houseLength, eaves-plinth, houseWidth)

	// Each wall is built facing +Z.
	for _, angle := range []float32{0, 180} {
		side := k.turn(angle).move(0, 0, houseWidth/2)
		side.framing(houseLength, -1.9, 0, 1.9)
		side.move(-0.95, 1.35, 0).window()
		side.move(0.95, 1.35, 0).window()
		for _, x := range []float32{-1, 1} {
			beam(side.wood, x*2.8, plinth, x*1.95, eaves, 0.13, 0.08)
			side.wood.Move(x*houseLength/2, plinth, 0).Box(0.24, eaves-plinth, 0.24)
		}
		const overhang = 0.45
		run := float32(houseWidth/2 + overhang)
		k.turn(angle).move(0, ridge+0.1, 0).slope(houseLength+2*overhang, run, run*(ridge-eaves)/(houseWidth/2), 0.16)

		end := k.turn(angle+90).move(0, 0, houseLength/2)
		end.framing(houseWidth, -0.7, 0.7)
		end.gable()
		end.move(-1.5, 1.35, 0).window()
		end.move(1.5, 1.35, 0).window()
	}
	k.turn(90).move(0, 0, houseLength/2).doorway()

	beam(k.flat.Paint(0xa9452f), -houseLength/2-0.5, ridge+0.19, houseLength/2+0.5, ridge+0.19, 0.16, 0.24)
	chimney := k.move(-1.2, 3.8, 1.05)
	chimney.stone.Box(0.7, 2, 0.7)
	chimney.flat.Paint(0x8f867a).Move(0, 2, 0).Box(0.86, 0.14, 0.86)
	chimney.round.Paint(0xb85c3c).Move(0, 2.14, 0).Lathe(8, profile{{0.2, 0}, {0.16, 0.3}, {0, 0.3}}...)
	return k.model()
}

// framing adds a wall's sill, its top plate and a post at each x.
func (k kit) framing(width float32, posts ...float32) {
	for _, y := range []float32{plinth + timber/2, eaves - timber/2} {
		beam(k.wood, -width/2, y, width/2, y, timber, 0.14)
	}
	for _, x := range posts {
		beam(k.wood, x, plinth, x, eaves, 0.15, 0.11)
	}
}

func (k kit) gable() {
	const half = houseWidth / 2
	k.plaster.Polygon(point{-half, eaves, 0}, point{half, eaves, 0}, point{0, ridge, 0})
	beam(k.wood, -0.95, 4.3, 0.95, 4.3, 0.15, 0.13)
	beam(k.wood, 0, 4.3, 0, ridge-0.1, 0.15, 0.11)
	for _, x := range []float32{-1, 1} {
		beam(k.wood, x*half, eaves-0.08, 0, ridge-0.08, timber, 0.16+0.01*x)
		beam(k.wood, x*0.7, eaves, x*0.7, 4.3, 0.15, 0.11)
		beam(k.wood, x*0.7, eaves, x*1.45, 3.8, 0.12, 0.08)
	}
	k.move(0, 3.35, 0).glazing(0.6, 0.65)
}

func (k kit) glazing(width, height float32) {
	k.wood.Move(0, -0.06, 0).Box(width+0.12, height+0.12, 0.08)
	for pane := range 4 {
		x, y := (float32(pane%2)-0.5)*width/2, float32(pane/2)*height/2
		panel(k.glow.Paint(craft.Blend(0xffc864, 0xffe6a6, float64(pane/2))).Move(x, y+0.02, 0.05), width/2-0.05, height/2-0.04)
	}
}

func (k kit) window() {
	k.glazing(0.66, 0.9)
	for _, x := range []float32{-0.53, 0.53} {
		k.wood.Paint(teal).Move(x, -0.04, 0).Box(0.26, 0.98, 0.09)
	}
	k.wood.Paint(oak).Move(0, -0.26, 0.11).Box(0.86, 0.18, 0.22)
	k.flat.Paint(0x5c9440).Move(0, -0.08, 0.12).Box(0.78, 0.07, 0.16)
	for i, petals := range []uint32{0xe8554e, 0xfff1dc, 0xe8554e} {
		spike(k.flat.Paint(petals).Move(0.26*float32(i-1), -0.03, 0.15), 4, 0.085, 0.11)
	}
}

func (k kit) doorway() {
	k.flat.Paint(0xa89e8f).Move(0, 0, 0.2).Box(1.5, 0.16, 0.5)
	k.wood.Move(0, 0.16, 0).Box(1.3, 2.15, 0.26)
	for plank := range 4 {
		panel(k.wood.Paint(craft.Blend(teal, 0x56a5a0, craft.Random(plank))).Move(0.26*(float32(plank)-1.5), 0.2, 0.14), 0.245, 1.98)
	}
	for _, y := range []float32{0.6, 1.75} {
		panel(k.flat.Paint(iron).Move(-0.17, y, 0.15), 0.7, 0.06)
	}
	k.round.Paint(brass).Move(0.38, 1.15, 0.17).Sphere(0.05, 6)
	k.move(0, 2.88, 0.05).slope(1.8, 0.5, 0.38, 0.07)
}
