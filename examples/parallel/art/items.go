package main

func sword(p pen) {
	p.in(gold).up(0.035).gem(4, 0.05, 0.035)
	p.in(walnut).lathe(4, 0.03, 0.05, 0.03, 0.2)
	p.in(gold).up(0.2).taper(0.2, 0.05, 0.06, 0.28, 0.05)
	p.fading(0x9fb0c4, white).scale(1, 1, 0.3).turn(45).lathe(4, 0.06, 0.25, 0.07, 0.8, 0, 0.97)
}

func bow(p pen) {
	for _, half := range []pen{p.up(0.55), p.up(0.55).scale(1, -1, 1)} {
		half.in(timber).rod(vec{0.11, 0, 0}, vec{0.06, 0.3, 0}, 3, 0.04, 0.032)
		half.in(timber).rod(vec{0.06, 0.29, 0}, vec{-0.11, 0.55, 0}, 3, 0.032, 0.014)
	}
	p.flat(cream).at(-0.1, 0, 0).tube(3, 0.009, 0.02, 0.009, 1.08)
}

func arrow(p pen) {
	p = p.pitch(-90)
	p.in(deal).lathe(4, 0.018, -0.4, 0.018, 0.3)
	p.in(steel).lathe(4, 0.05, 0.28, 0, 0.42)
	for _, vane := range p.flat(crimson).around(3) {
		vane.sheet(vec{0, -0.38, 0}, vec{0.08, -0.42, 0}, vec{0.07, -0.28, 0}, vec{0, -0.2, 0})
	}
}

func bolt(p pen) {
	p.glowing(violet, white).mottled(0.2).lump(0.2, 6, 2)
	for _, streak := range p.glowing(plum, violet).pitch(90).around(3) {
		streak.at(0.08, 0, 0).lathe(3, 0.1, 0, 0, 0.7)
	}
}

// lampHead is a cage of light, 0.5 high.
func lampHead(p pen, metal uint32) {
	p.in(metal).taper(0.22, 0.05, 0.22, 0.19, 0.19)
	p.glowing(gold, 0xfff3c4).up(0.05).taper(0.16, 0.27, 0.16, 0.23, 0.23)
	for _, corner := range p.in(metal).around(4) {
		corner.rod(vec{0.085, 0.05, 0.085}, vec{0.12, 0.32, 0.12}, 3, 0.018, 0.018)
	}
	p.in(metal).lathe(4, 0.22, 0.32, 0.08, 0.43, 0, 0.5)
}

func lantern(p pen) {
	lampHead(p, bronze)
	p.in(bronze).up(0.53).pitch(90).hoop(6, 0.07, 0.022)
}

func ruinKey(p pen) {
	p = p.in(gold)
	p.lathe(5, 0.03, 0, 0.03, 0.42)
	p.up(0.52).pitch(90).hoop(6, 0.115, 0.055)
	p.glowing(teal, aether).up(0.52).gem(4, 0.06, 0.075)
	p.up(0.34).box(0.07, 0.04, 0.13)
	p.at(0, 0.02, -0.08).box(0.04, 0.055, 0.14)
	p.at(0, 0.12, -0.065).box(0.04, 0.055, 0.11)
}

func coin(p pen) {
	for _, side := range p.up(0.2).around(2) {
		side = side.pitch(-90)
		side.flat(gold).tube(10, 0.2, 0, 0.19, 0.035, 0.155, 0.035, 0.145, 0.02)
		side.flat(0xe09c28).up(0.02).disc(10, 0.146)
		side.flat(candle).scale(1.4, 1, 1).turn(45).tube(4, 0.07, 0.02, 0, 0.05)
	}
}

func potion(p pen) {
	p.fading(crimson, 0xff6a70).lathe(8, 0.08, 0, 0.16, 0.08, 0.165, 0.17, 0.13, 0.23)
	p.in(0xd5eef2).lathe(8, 0.13, 0.23, 0.05, 0.29, 0.05, 0.35, 0.07, 0.37)
	p.in(timber).lathe(6, 0.04, 0.37, 0.05, 0.44)
}

// heartShape is a cut stone, 1 high, that faces both ways along X.
func heartShape(p pen) {
	outline := []vec{{0, 0, 0}, {0, 0.48, -0.48}, {0, 0.74, -0.54}, {0, 0.96, -0.38}, {0, 0.97, -0.17}, {0, 0.8, 0}}
	var faces [][]vec
	for _, x := range []float64{1, -1} {
		for _, z := range []float64{1, -1} {
			for i, next := range outline[1:] {
				face := []vec{{0.24 * x, 0.56, 0}, {0, outline[i].Y(), z * outline[i].Z()}, {0, next.Y(), z * next.Z()}}
				if x*z < 0 {
					face = reversed(face)
				}
				faces = append(faces, face)
			}
		}
	}
	p.shape(faces...)
}

func bellHeart(p pen) { heartShape(p.glowing(0xff5a1e, 0xffe25c).mottled(0.28).sized(0.6)) }

// floating makes a thing turn and bob, as one that waits to be picked up.
func floating(draw func(pen)) func(pen) {
	return func(p pen) {
		draw(p)
		p.animate(motion{"idle", 3, func(p pose, t float64) {
			p.bend("root", 0, 360*t, 0)
			p.shift("root", 0, 0.08-0.08*cos(t))
		}})
	}
}

// marker stands on its point, over what the quest leads to.
func marker(p pen) { p.glowing(flame, 0xffd23c).mottled(0.3).lathe(5, 0, 0, 0.36, 0.68, 0, 1) }

// chevron lies on the ground, and points along +X.
func chevron(p pen) {
	for i, half := range p.mirrored() {
		rgb := []uint32{gold, candle}[i]
		half.glowing(rgb, rgb).face(vec{0.3, 0, 0}, vec{0, 0.06, 0}, vec{-0.25, 0, 0.38})
	}
}
