package main

func trunk(p pen, radius, height float64) {
	p.tube(6, 1.5*radius, 0, radius, 0.15*height, 0.7*radius, height)
}

// broadleaf draws a tree whose leaves go from one colour below to another on top.
func broadleaf(low, high uint32, size float64) func(pen) {
	return func(p pen) {
		p = p.sized(size)
		trunk(p.in(bark), 0.3, 3)
		leaves := p.fading(low, high).mottled(0.16)
		leaves.up(4.05).lump(1.65, 7, 3)
		for i, side := range leaves.turn(20).around(3) {
			y := 2.85 + 0.25*float64(i)
			side.in(bark).rod(vec{0, 1.5, 0}, vec{1.2, y, 0}, 3, 0.17, 0.08)
			side.at(1.25, y, 0).scale(1, 0.85, 1).lump(1.2, 6, 2)
		}
	}
}

func birch(p pen) {
	trunk(p.flat(ivory), 0.16, 3.6)
	for i := range 4 {
		p.flat(iron).turn(120*float64(i)).at(0.145-0.008*float64(i), 0.6+0.45*float64(i), 0).panel(0.09, 0.14)
	}
	leaves := p.fading(moss, 0xd6e270).mottled(0.16)
	leaves.up(4.5).scale(1, 1.55, 1).lump(1.08, 6, 3)
	leaves.at(0.55, 3.2, 0.3).lump(0.8, 5, 2)
	leaves.at(-0.5, 3.5, -0.35).lump(0.8, 5, 2)
}

func pine(p pen) {
	p.in(bark).tube(5, 0.36, 0, 0.2, 1.6)
	for i, top := range []uint32{0x3d8452, 0x479154, 0x58a057, 0x70b25c} {
		n := float64(i)
		p.fading(spruce, top).mottled(0.14).up(1.1+1.27*n).turn(25*n).lathe(7, 1.85-0.37*n, 0, 0, 2.5-0.14*n)
	}
}

func deadTree(p pen) {
	p = p.in(0x7a6858)
	p.lathe(5, 0.45, 0, 0.25, 0.6, 0.17, 2.4, 0, 4)
	for i, side := range p.around(4) {
		y := 1.3 + 0.4*float64(i)
		side.rod(vec{0, y, 0}, vec{0.8, y + 0.45, 0}, 3, 0.13, 0.08)
		side.rod(vec{0.77, y + 0.42, 0}, vec{1.1, y + 1.3, 0.2}, 3, 0.08, 0)
	}
}

func bush(p pen) {
	leaves := p.fading(spruce, 0x8cbf50).mottled(0.16)
	leaves.up(0.45).lump(0.62, 7, 3)
	for _, side := range p.flat(crimson).up(0.45).around(4) {
		side.pitch(p.between(15, 55)).at(0.56, 0, 0).gem(3, 0.06, 0.05)
	}
	leaves.at(0.3, 0.28, 0.48).lump(0.42, 5, 2)
	leaves.at(-0.15, 0.3, -0.5).lump(0.45, 5, 2)
}

func rock(p pen) {
	p = p.in(granite).mottled(0.15)
	p.up(0.25).scale(1, 0.8, 0.85).lump(0.58, 5, 2)
	p.at(0.4, 0.08, 0.42).lump(0.22, 4, 2)
}

func boulder(p pen) {
	p = p.fading(0x85808a, 0xbdb6a8).mottled(0.15)
	p.up(0.85).scale(1, 1.15, 0.9).lump(1.3, 6, 3)
	p.at(0.7, 0.3, 0.85).lump(0.65, 5, 2)
	p.in(moss).at(-0.1, 1.85, 0).scale(1, 0.42, 0.9).lump(0.82, 5, 2)
}

func blade(p pen, width, height float64) {
	p.sheet(vec{0, 0, width / 2}, vec{0, 0, -width / 2}, vec{0.35 * height, height, 0})
}

func grass(p pen) {
	for _, tuft := range p.fading(moss, 0xc4dc6c).strewn(4, 0.6) {
		for _, side := range tuft.around(4) {
			blade(side.at(0.03, 0, 0), 0.17, p.between(0.28, 0.52))
		}
	}
}

func bloom(p pen, size float64, rgb uint32) {
	p = p.sized(size)
	for _, petal := range p.flat(rgb).around(5) {
		petal.sheet(vec{-0.15, 0, 0}, vec{0.95, 0.25, 0.45}, vec{0.95, 0.25, -0.45})
	}
	p.flat(gold).tube(3, 0.42, 0.1, 0, 0.4)
}

func flowers(p pen) {
	for i, stem := range p.fading(fern, lime).strewn(7, 0.6) {
		height := p.between(0.25, 0.45)
		blade(stem, 0.06, height)
		blade(stem.turn(150), 0.18, 0.26)
		bloom(stem.at(0.35*height, height, 0).pitch(-28), 0.11, []uint32{white, rose, white, violet}[i%4])
	}
}

func reeds(p pen) {
	for i, stem := range p.fading(fern, lime).strewn(8, 0.55) {
		height := p.between(0.9, 1.4)
		blade(stem, 0.18, 0.85*height)
		if i%2 == 0 {
			stem = stem.pitch(6)
			stem.tube(3, 0.02, 0, 0.012, height)
			stem.in(bark).up(height).lathe(4, 0.045, -0.14, 0.045, 0.1)
		}
	}
}

func lilies(p pen) {
	for i, pad := range p.up(0.03).strewn(5, 0.9) {
		pad.flat(p.oneOf(fern, moss)).face(append([]vec{{}}, circle(8, p.between(0.22, 0.34), 0)[1:]...)...)
		if i%3 == 0 {
			bloom(pad.up(0.09), 0.14, rose)
		}
	}
}

func mushrooms(p pen) {
	for i, stalk := range p.strewn(3, 0.3) {
		stalk = stalk.sized(1 - 0.22*float64(i))
		stalk.in(cream).tube(4, 0.06, 0, 0.04, 0.22)
		stalk.fading(crimson, terracotta).lathe(6, 0.19, 0.2, 0.13, 0.3, 0, 0.34)
	}
}

// billet stands on the pen, with sawn ends.
func billet(p pen, radius, length float64) {
	p.in(bark).mottled(0.2).tube(7, radius, 0, radius, length)
	p.flat(deal).shape(reversed(circle(7, radius, 0)), circle(7, radius, length))
}

func stump(p pen) {
	billet(p, 0.36, 0.55)
	p.in(bark).tube(7, 0.56, 0, 0.36, 0.22)
}

func fallenLog(p pen) {
	billet(p.at(0, 0.28, -1.5).roll(90), 0.3, 3)
	p.in(moss).at(0, 0.5, 0.4).scale(0.5, 0.25, 1).lump(0.5, 5, 2)
	p.in(bark).rod(vec{0, 0.4, -0.7}, vec{0.25, 0.85, -0.85}, 4, 0.1, 0.06)
}

// bed is 4 m of furrows with something growing at each of some places along them.
func bed(perRow int, grow func(pen)) func(pen) {
	return func(p pen) {
		p.flat(soil).up(0.03).patch(4, 4)
		for _, furrow := range p.turn(90).row(4, 0.96) {
			furrow.fading(soil, 0x8f6642).taper(3.9, 0.14, 0.75, 3.7, 0.3)
			for _, spot := range furrow.up(0.12).turn(90).row(perRow, 3.7/float64(perRow)) {
				grow(spot.turn(p.between(0, 360)).sized(p.between(0.85, 1.15)))
			}
		}
	}
}

func wheat(p pen) {
	for _, stalk := range p.fading(0xb8a544, 0xf6d878).around(3) {
		stalk.at(0.06, 0, 0).pitch(-12).sheet(vec{}, vec{0, 0.7, -0.16}, vec{0.06, 1, 0}, vec{0, 0.7, 0.16})
	}
}

func cabbage(p pen) {
	p.fading(moss, 0xcfe69a).up(0.2).lump(0.27, 4, 2)
	p.fading(spruce, fern).lathe(5, 0, -0.05, 0.44, 0.14)
}

func pumpkin(p pen) {
	p.fading(rust, orange).mottled(0.2).lathe(6, 0.2, 0, 0.34, 0.16, 0.26, 0.35, 0, 0.38)
	p.in(fern).tube(3, 0.05, 0.35, 0, 0.54)
}
