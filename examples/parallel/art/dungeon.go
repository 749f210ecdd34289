package main

// cell is the side of the dungeon's grid, and the height of its walls.
const cell = 4

func dungeonFloor(p pen) {
	p.flat(gloom).up(0.005).patch(cell, cell)
	courses(4, 3, cell, func(row int, from, to float64) {
		p.flat(p.oneOf(basalt, basalt, basalt, 0xa8a0a8, 0xa8a0a8, 0x8fa39c)).mottled(0.3).at(float64(row)-1.5, 0.02, (from+to)/2).patch(0.93, to-from-0.07)
	})
}

// dungeonBlock is masonry that is dressed on both faces.
func dungeonBlock(p pen, height, width float64, rows, across int) {
	p.in(gloom).box(0.56, height, width)
	for _, side := range p.in(0xaaa5b4).around(2) {
		wall{side.at(0.28, 0, 0), width}.masonry(height, rows, across)
	}
}

func cornice(p pen) { p.in(basalt).up(cell-0.3).taper(0.64, 0.3, cell, 0.85, cell) }

func dungeonWall(p pen) {
	dungeonBlock(p, cell-0.3, cell, 6, 3)
	p.in(basalt).taper(0.8, 0.35, cell, 0.66, cell)
	cornice(p)
}

func dungeonArch(p pen) {
	for _, side := range p.mirrored() {
		dungeonBlock(side.at(0, 0, 1.7), cell-0.3, 0.6, 6, 1)
		side.in(basalt).slab(0.56, 1.4, 2.1, 1.4, 3.7, 0, 3.7, 0, 3.6)
		for i := range 3 {
			side.in(granite).mottled(0.2).at(0, 0.64*float64(i), 1.5).box(0.76, 0.62, 0.4)
		}
	}
	voussoirs(p.in(granite).mottled(0.2).up(1.9), 7, 0.76, 1.3, 1.78)
	cornice(p)
}

func pillar(p pen) {
	p.in(basalt).taper(1.15, 0.5, 1.15, 0.95, 0.95)
	p.in(granite).mottled(0.22).tube(8, 0.48, 0.5, 0.46, 1.55, 0.45, 2.6, 0.44, 3.65)
	p.in(basalt).up(3.65).taper(0.85, 0.4, 0.85, 1.15, 1.15)
	p.in(basalt).up(4.05).box(1.15, 0.25, 1.15)
}

func sconce(p pen) {
	p.in(iron).box(0.08, 0.36, 0.2)
	p.in(bark).rod(vec{0.04, 0.05, 0}, vec{0.3, 0.5, 0}, 4, 0.04, 0.06)
	p.in(iron).at(0.3, 0.44, 0).lathe(5, 0.06, 0, 0.14, 0.16)
	fire(p.at(0.3, 0.58, 0).sized(0.48))
}

func brazier(p pen) {
	for _, leg := range p.in(iron).around(3) {
		leg.beams(0.07, vec{0.38, 0, 0}, vec{0.15, 0.4, 0}, vec{0.3, 0.75, 0})
	}
	p.in(bronze).lathe(8, 0.2, 0.6, 0.48, 0.85, 0.5, 0.92)
	p.glowing(flame, flame).up(0.93).disc(8, 0.4)
	fire(p.up(0.9).scale(0.9, 0.75, 0.9))
}

func portcullis(p pen) {
	bars := p.joint("bars").in(iron)
	for _, bar := range bars.row(7, 0.39) {
		bar.lathe(4, 0, 0, 0.07, 0.25, 0.07, 3.2)
	}
	for _, y := range []float64{0.6, 1.5, 2.4} {
		bars.in(bronze).up(y).box(0.16, 0.12, 2.6)
	}
	// It shortens as it rises, so as not to stick out above the wall.
	lift := func(p pose, share float64) {
		p.shift("bars", 0, 2.75*share)
		p.resize("bars", 1, 1-0.65*share, 1)
	}
	p.animate(motion{"open", 1.2, func(p pose, t float64) { lift(p, through(t, 0, 1)) }},
		motion{"close", 0.5, func(p pose, t float64) { lift(p, 1-t*t) }})
}

func plate(p pen) {
	p.in(gloom).lathe(8, 0.98, 0, 0.92, 0.06)
	top := p.joint("top")
	top.in(granite).lathe(8, 0.8, 0, 0.75, 0.16)
	mark := top.tinted().glowing(0xd8ffff, 0xd8ffff).up(0.17)
	mark.tube(8, 0.62, 0, 0.52, 0)
	mark.turn(45).disc(4, 0.32)
	p.animate(motion{"press", 0.2, func(p pose, t float64) { p.shift("top", 0, -0.09*t) }})
}

func crystals(p pen) {
	p.in(gloom).mottled(0.2).scale(1, 0.45, 1).lump(0.6, 6, 2)
	shard := p.tinted().glowing(0x4f86d6, 0xd8ffff).mottled(0.4)
	shard.lathe(5, 0.16, 0, 0.23, 1.2, 0, 1.6)
	for _, side := range shard.around(5) {
		side.at(0.2, 0, 0).pitch(-p.between(20, 42)).sized(p.between(0.4, 0.7)).lathe(5, 0.16, 0, 0.23, 1.2, 0, 1.6)
	}
}

func altar(p pen) {
	p.in(basalt).mottled(0.15).lathe(8, 1.1, 0, 1.05, 0.22)
	p.in(granite).mottled(0.15).lathe(8, 0.8, 0.22, 0.55, 0.4, 0.55, 0.9, 0.85, 1.05, 0.85, 1.2)
	p.in(gold).tube(8, 0.865, 1.08, 0.865, 1.15)
	p.glowing(aether, aether).up(1.21).tube(8, 0.6, 0, 0.52, 0)
	for _, side := range p.glowing(teal, aether).around(4) {
		side.at(0.51, 0.65, 0).scale(0.3, 1, 1).gem(4, 0.13, 0.18)
	}
}

func bones(p pen) {
	skull(p.at(0.1, 0, 0.15).turn(25).sized(0.65), ink)
	for _, bone := range p.in(ivory).up(0.06).strewn(4, 0.6) {
		bone.pitch(90).lathe(4, 0.06, -0.25, 0.03, -0.17, 0.03, 0.17, 0.06, 0.25)
	}
}

func rubble(p pen) {
	for i, stone := range p.in(basalt).mottled(0.3).strewn(6, 0.8) {
		size := 0.42 - 0.05*float64(i)
		stone.up(size/3).lump(size, 4, 2)
	}
}
