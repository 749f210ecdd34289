package main

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/examples/internal/craft"
)

// A wall is drawn on by a pen at the middle of its foot, facing out along +X.
type wall struct {
	pen
	width float64
}

// walls are the front, left, back and right of a box.
func (p pen) walls(depth, width float64) []wall {
	walls := make([]wall, 4)
	for i, side := range p.around(4) {
		walls[i] = wall{side.at(depth/2, 0, 0), width}
		depth, width = width, depth
	}
	return walls
}

// courses calls lay for each block of a bond, with its row and its two ends.
func courses(rows, across int, width float64, lay func(row int, from, to float64)) {
	step := width / float64(across)
	for row := range rows {
		for i := range across + row%2 {
			from := (float64(i)-float64(row%2)/2)*step - width/2
			lay(row, max(from, -width/2), min(from+step, width/2))
		}
	}
}

// masonry faces the wall with stones, in the pen's colour.
func (w wall) masonry(height float64, rows, across int) {
	const joint = 0.05
	rise := height / float64(rows)
	courses(rows, across, w.width, func(row int, from, to float64) {
		w.mottled(0.3).at(0.02, rise*float64(row)+joint/2, (from+to)/2).panel(rise-joint, to-from-joint)
	})
}

// stonework is a box of masonry, with stones about so long.
func (p pen) stonework(depth, height, width, stone float64, bed uint32) {
	p.in(bed).box(depth, height, width)
	for _, w := range p.walls(depth, width) {
		w.masonry(height, max(1, int(1.7*height/stone+0.51)), max(1, int(w.width/stone+0.51)))
	}
}

// boards faces the wall with upright planks.
func (w wall) boards(height float64, count int) {
	step := w.width / float64(count)
	for _, plank := range w.mottled(0.25).at(0.015, 0, 0).row(count, step) {
		plank.panel(height, 0.9*step)
	}
}

// strip lays a flat timber on the wall, between two places given as z and y.
func (w wall) strip(z0, y0, z1, y1 float64) {
	w.in(walnut).at(0.025, y0, z0).roll(mgl64.RadToDeg(math.Atan2(z1-z0, y1-y0))).panel(math.Hypot(z1-z0, y1-y0), 0.16)
}

// storey draws plaster in a frame of timber, and gives its walls.
func (p pen) storey(depth, height, width float64, plaster uint32) []wall {
	p.in(plaster).box(depth, height, width)
	p.in(walnut).box(depth+0.12, 0.16, width+0.12)
	p.in(walnut).up(height-0.2).box(depth+0.12, 0.2, width+0.12)
	walls := p.walls(depth, width)
	for _, w := range walls {
		w.in(walnut).at(-0.05, 0, w.width/2-0.05).box(0.26, height, 0.26)
		for _, end := range []float64{-1, 1} {
			w.strip(end*(w.width/2-0.1), height-0.9, end*(w.width/2-0.85), height-0.1)
		}
	}
	return walls
}

func (w wall) window(y, z float64, shutters uint32) {
	p := w.at(0, y, z)
	p.in(walnut).box(0.12, 1.05, 0.9)
	for _, side := range p.mirrored() {
		side.glowing(gold, candle).at(0.07, 0.09, 0.19).panel(0.4, 0.32)
		side.glowing(candle, 0xffefb8).at(0.07, 0.55, 0.19).panel(0.41, 0.32)
		side.in(shutters).at(0.05, 0.02, 0.63).panel(1, 0.33)
	}
}

func (w wall) windowBox(y, z float64, shutters uint32) {
	w.window(y, z, shutters)
	p := w.at(0.15, y-0.22, z)
	p.in(timber).taper(0.22, 0.22, 0.95, 0.3, 1.05)
	p.in(fern).up(0.22).taper(0.26, 0.1, 1, 0.1, 0.9)
	for _, flower := range p.at(0.06, 0.34, 0).row(3, 0.32) {
		flower.flat(w.oneOf(crimson, rose, candle)).gem(3, 0.12, 0.08)
	}
}

func (w wall) door(rgb uint32) {
	w.in(walnut).slab(0.24, -0.75, 0, 0.75, 0, 0.75, 2.1, 0.4, 2.45, -0.4, 2.45, -0.75, 2.1)
	w.in(rgb).slab(0.3, -0.58, 0, 0.58, 0, 0.58, 2.02, 0.32, 2.28, -0.32, 2.28, -0.58, 2.02)
	for _, y := range []float64{0.55, 1.65} {
		w.flat(iron).at(0.165, y, 0.15).panel(0.08, 0.85)
	}
	w.in(gold).at(0.18, 1.1, -0.4).gem(4, 0.07, 0.07)
	w.in(granite).at(0.35, 0, 0).box(0.7, 0.14, 1.7)
}

// slope tiles a roof from a ridge along Z at the pen, down towards +X.
func (p pen) slope(run, drop, width float64, rows, across int) {
	length := math.Hypot(run, drop)
	p = p.pitch(-mgl64.RadToDeg(math.Atan2(drop, run)))
	p.in(walnut).at(length/2, -0.2, 0).box(length, 0.2, width-0.08)
	const lift = 0.11
	step := length / float64(rows)
	courses(rows, across, width, func(row int, from, to float64) {
		top, foot := step*float64(row)-0.05, step*float64(row+1)+p.between(0.02, 0.1)
		p.fading(p.high, craft.Blend(p.low, walnut, 0.3)).mottled(0.3).face(vec{top, 0.02, to}, vec{foot, lift, to}, vec{foot, lift, from}, vec{top, 0.02, from})
	})
	for row := range rows {
		p.flat(p.low).mottled(0.3).at(step*float64(row+1)+0.02, 0, 0).panel(lift, width)
	}
}

// roof covers walls whose tops are at the pen, with its ridge along Z. It gives the gables.
func (p pen) roof(depth, rise, width float64, gable uint32, rows, across int) []wall {
	const eaves = 0.55
	p.in(gable).turn(90).slab(width, -depth/2, 0, depth/2, 0, 0, rise)
	run := depth/2 + eaves
	for _, side := range p.up(rise + 0.2).around(2) {
		side.slope(run, run*rise/(depth/2), width+2*eaves, rows, across)
	}
	p.flat(p.low).beams(0.26, vec{0, rise + 0.22, -width/2 - eaves - 0.05}, vec{0, rise + 0.22, width/2 + eaves + 0.05})
	walls := p.walls(depth, width)
	return []wall{walls[1], walls[3]}
}

// truss frames a gable, round a small light.
func (w wall) truss(rise float64) {
	w.strip(-0.24*w.width, rise/2, 0.24*w.width, rise/2)
	w.strip(0, rise/2, 0, rise)
	for _, end := range []float64{-1, 1} {
		w.strip(end*0.12*w.width, 0, end*0.24*w.width, rise/2)
	}
	light := w.up(rise / 4).pitch(-90)
	light.in(walnut).lathe(6, 0.42, 0, 0.42, 0.07)
	light.glowing(gold, candle).up(0.08).disc(6, 0.3)
}

func chimney(p pen, height float64) {
	p.in(granite).mottled(0.3).tube(4, 0.62, 0, 0.56, height-1, 0.53, height-0.5, 0.5, height)
	p.in(mortar).up(height).box(0.92, 0.18, 0.92)
	p.in(terracotta).up(height+0.18).lathe(6, 0.22, 0, 0.17, 0.35)
}
