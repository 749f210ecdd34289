package main

func tomb(p pen) {
	p.in(basalt).taper(2.1, 0.2, 1.25, 2, 1.15)
	p.in(granite).up(0.2).taper(1.8, 0.6, 0.95, 1.9, 1.05)
	p.in(sandstone).up(0.8).turn(4).taper(2.05, 0.2, 1.2, 1.85, 0.95)
	sword(p.at(-0.75, 1.02, 0).pitch(-90).turn(90).scale(2, 1.55, 1))
	for _, w := range p.walls(1.86, 1.01) {
		for _, mark := range w.glowing(teal, aether).up(0.5).row(int(1.7*w.width), 0.55) {
			mark.scale(0.3, 1, 1).gem(4, 0.11, 0.15)
		}
	}
	candles(p.at(0.75, 1, 0.3).sized(0.8))
}

func candles(p pen) {
	for i, stick := range p.strewn(3, 0.17) {
		height := 0.4 - 0.11*float64(i)
		stick.glowing(bronze, cream).lathe(5, 0.06, 0, 0.05, height)
		stick.glowing(flame, candle).up(height+0.08).gem(3, 0.045, 0.08)
	}
}

func urns(p pen) {
	for i, urn := range p.strewn(3, 0.55) {
		urn = urn.sized(1 - 0.2*float64(i))
		urn.in([]uint32{terracotta, teal, deal}[i]).tube(7, 0.18, 0, 0.36, 0.45, 0.3, 0.72, 0.14, 0.85, 0.2, 1)
		urn.flat(ink).up(0.98).disc(7, 0.195)
		urn.in(cream).tube(7, 0.362, 0.5, 0.342, 0.59)
	}
}

// tapestry hangs on a wall whose face is at the pen.
func tapestry(p pen) {
	p.in(bronze).at(0.1, 3.4, 0).box(0.09, 0.09, 1.6)
	p.in(gold).at(0.07, 0, 0).slab(0.02, 0, 0.85, 0.68, 1.35, 0.68, 3.4, -0.68, 3.4, -0.68, 1.35)
	p.in(crimson).at(0.09, 0, 0).slab(0.02, 0, 0.97, 0.58, 1.4, 0.58, 3.4, -0.58, 3.4, -0.58, 1.4)
	heartShape(p.in(gold).at(0.11, 1.95, 0).scale(0.2, 0.75, 0.75))
}

// statue is a knight who leans on his sword.
func statue(p pen) {
	p.in(basalt).taper(1.3, 0.6, 1.3, 1.15, 1.15)
	p = p.up(0.6).sized(1.45).in(granite).mottled(0.12)
	p.scale(0.8, 1, 1).lathe(6, 0.4, 0, 0.26, 0.8, 0.34, 1.3, 0.12, 1.42)
	p.up(1.38).lathe(6, 0.2, 0, 0.22, 0.28, 0, 0.48)
	p.glowing(aether, aether).at(0.195, 1.57, 0).panel(0.04, 0.18)
	for _, side := range p.mirrored() {
		side.at(0, 1.27, 0.34).ball(0.16, 5)
		side.beams(0.14, vec{0, 1.2, 0.36}, vec{0.12, 0.92, 0.34}, vec{0.38, 0.95, 0.03})
	}
	sword(p.at(0.38, 1.07, 0).roll(180).turn(90).scale(1.5, 1.1, 1.5))
}

// sigil is a sun in a ring of runes, which turns on the floor.
func sigil(p pen) {
	p = p.up(0.045).tinted().glowing(0xd8ffff, 0xd8ffff)
	p.tube(24, 3, 0, 2.92, 0)
	p.tube(24, 2.3, 0, 2.25, 0)
	p.tube(12, 0.8, 0, 0.74, 0)
	for i, ray := range p.around(12) {
		ray.face(vec{0.95, 0, 0.09}, vec{2.05 - 0.55*float64(i%2), 0, 0}, vec{0.95, 0, -0.09})
	}
	for i, mark := range p.around(18) {
		mark.at(2.6, 0, 0).disc(3+i%2, 0.15)
	}
	p.animate(motion{"idle", 40, func(p pose, t float64) { p.bend("root", 0, 360*t, 0) }})
}
