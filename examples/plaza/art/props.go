package main

import (
	"math"

	"paranode/assets/model"
	"paranode/examples/internal/craft"
)

func bell() *model.Model {
	k := newKit()
	// The frame is built facing +Z.
	frame := k.turn(90)
	for _, side := range []float32{-1, 1} {
		post := frame.move(0.78*side, 0, 0)
		post.stone.Box(0.4, 0.22, 0.9)
		post.wood.Paint(oak).Move(0, 0.22, 0).Box(0.17, 1.95, 0.17)
		beam(post.wood.Paint(oak), 0, 1.55, -0.36*side, 1.92, 0.09, 0.1)
		for _, z := range []float32{-0.36, 0.36} {
			beam(post.wood.Turn(0, 90, 0), z, 0.2, 0, 0.8, 0.08, 0.09)
		}
		frame.turn(90+90*side).move(0, 2.33, 0).slope(2, 0.42, 0.24, 0.05)
	}
	beam(frame.wood, -0.95, 1.96, 0.95, 1.96, 0.16, 0.2)
	beam(frame.flat.Paint(0xa9452f), -1.04, 2.37, 1.04, 2.37, 0.06, 0.1)

	hung := k.move(0, 0.98, 0)
	hung.flat.Paint(iron).Move(0, 0.74, 0).Box(0.07, 0.18, 0.14)
	hung.round.Paint(0x7c5416).Lathe(20, profile{{0, 0.3}, {0.3, 0.1}, {0.42, 0}}...)
	hung.round.Paint(0xffd970).Lathe(20, profile{{0.42, 0}, {0.455, 0.03}, {0.42, 0.08}}...)
	hung.round.Paint(brass).Lathe(20, profile{
		{0.42, 0.08}, {0.34, 0.18}, {0.285, 0.34}, {0.26, 0.56}, {0.22, 0.68}, {0.13, 0.75}, {0, 0.77},
	}...)
	hung.round.Paint(0xc98f25).Lathe(20, profile{{0.265, 0.48}, {0.285, 0.505}, {0.26, 0.53}}...)
	hung.round.Paint(iron).Move(0, -0.02, 0).Sphere(0.08, 8)
	hung.round.Paint(0xe3cfa3).Lathe(6, profile{{0, -0.52}, {0.045, -0.5}, {0.03, -0.4}, {0.015, -0.37}, {0.015, 0}}...)
	return k.model()
}

func crate() *model.Model {
	const batten = 0.12
	k := newKit()
	for _, turn := range [][2]float32{{0, 0}, {0, 90}, {0, 180}, {0, 270}, {90, 0}, {-90, 0}} {
		face := k.wood.Move(0, 0.5, 0).Turn(turn[0], turn[1], 0).Move(0, 0, 0.46)
		for plank := range 4 {
			panel(face.Paint(craft.Blend(deal, 0xc8965a, craft.Random(plank, int(turn[1])))).Move(0.2*(float32(plank)-1.5), -0.4, 0), 0.19, 0.8)
		}
		beam(face.Paint(0xb98249), -0.4, -0.4, 0.4, 0.4, batten, 0.05)
	}
	k.flat.Paint(darkOak).Move(0, 0.05, 0).Box(0.9, 0.9, 0.9)
	const edge = 0.5 - batten/2
	for quarter := range 4 {
		side := k.wood.Paint(oak).Turn(0, 90*float32(quarter), 0).Move(0, 0, edge)
		beam(side, edge, 0, edge, 1, batten, batten)
		for _, y := range []float32{0.5 - edge, 0.5 + edge} {
			beam(side, batten-0.5, y, 0.5-batten, y, batten, batten)
		}
	}
	return k.model()
}

// fence has its posts set in from its ends, so that lengths join evenly.
func fence() *model.Model {
	k := newKit()
	wood := k.wood.Turn(0, 90, 0)
	for _, y := range []float32{0.28, 0.68} {
		beam(wood.Paint(oak), -1, y, 1, y, 0.09, 0.06)
	}
	const pales = 6
	for i := range pales {
		height := float32(0.84 + 0.07*craft.Random(i))
		pale := wood.Paint(craft.Blend(deal, 0xf0d3a0, craft.Random(i, 1))).Move((2*float32(i)+1)/pales-1, 0, 0.04)
		pale.Box(0.16, height, 0.04)
		pale.Move(0, height, 0).Turn(0, 0, 45).Move(0, -0.08/math.Sqrt2, 0).Box(0.16/math.Sqrt2, 0.16/math.Sqrt2, 0.038)
	}
	for _, x := range []float32{-2.0 / 3, 2.0 / 3} {
		wood.Paint(oak).Move(x, 0, -0.04).Box(0.1, 0.78, 0.08)
	}
	return k.model()
}

func lamp() *model.Model {
	k := newKit()
	k.flat.Paint(sandrock).Lathe(8, profile{{0.24, 0}, {0.22, 0.16}, {0, 0.16}}...)
	k.round.Paint(iron).Lathe(8, profile{
		{0.13, 0.16}, {0.1, 0.24}, {0.085, 0.75}, {0.11, 0.8}, {0.05, 0.9}, {0.04, 2.25}, {0.08, 2.3}, {0.04, 2.35}, {0.08, 2.45},
	}...)
	lantern := k.move(0, 2.45, 0).turn(45)
	lantern.flat.Paint(iron).Lathe(4, profile{{0, 0}, {0.17, 0}, {0.18, 0.04}, {0, 0.04}}...)
	lantern.glow.Paint(0xffdf8c).Lathe(4, profile{{0.15, 0.04}, {0.24, 0.46}}...)
	for corner := range 4 {
		beam(lantern.flat.Paint(iron).Turn(0, 90*float32(corner), 0), 0.15, 0.03, 0.24, 0.47, 0.03, 0.03)
	}
	lantern.flat.Paint(iron).Lathe(4, profile{{0, 0.46}, {0.33, 0.45}, {0.1, 0.63}, {0, 0.74}}...)
	lantern.round.Paint(brass).Move(0, 0.75, 0).Sphere(0.04, 6)
	return k.model()
}

func plaza() *model.Model {
	const radius, height = 9, 0.02
	b := model.NewBuilder()
	b.Lathe(64, profile{{radius, 0}, {radius, height}, {0, height}}...)
	part := b.Part(model.Material{Color: model.Hex(white), Texture: cobbles()})
	part.Mesh.Normals = nil
	for i, p := range part.Mesh.Positions {
		part.Mesh.UVs[i] = [2]float32{p[0] / radius, p[2] / radius}
	}
	return model.New(part)
}
