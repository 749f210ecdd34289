package main

// The blocks that players build with are 1 m cubes.

func masonBlock(rgb, bed uint32, stone float64) func(pen) {
	return func(p pen) {
		p.in(rgb).stonework(0.96, 0.99, 0.96, stone, bed)
		p.flat(rgb).up(1).patch(0.92, 0.92)
	}
}

func woodBlock(p pen) {
	p.in(bark).box(0.97, 0.99, 0.97)
	for _, w := range p.in(deal).walls(0.97, 0.97) {
		w.boards(1, 3)
	}
	wall{p.flat(deal).at(0.5, 0.985, 0).pitch(90), 1}.boards(1, 3)
}

func leafBlock(p pen) {
	p.fading(fern, 0x9cc855).mottled(0.2).lathe(4, 0.66, 0, 0.72, 0.3, 0.7, 0.8, 0.6, 1)
}

func roofBlock(p pen) {
	p.in(cream).turn(90).slab(0.94, -0.4, 0, 0.5, 0, 0.5, 0.9)
	p.in(terracotta).at(-0.46, 1, 0).scale(0.5, 0.5, 1).slope(1.9, 1.9, 1, 3, 2)
}

func glowBlock(p pen) {
	p.glowing(gold, 0xffefb8).up(0.05).box(0.9, 0.9, 0.9)
	p.in(walnut).box(1, 0.1, 1)
	p.in(walnut).up(0.9).box(1, 0.1, 1)
	for _, corner := range p.in(walnut).around(4) {
		corner.at(0.44, 0.1, 0.44).box(0.12, 0.8, 0.12)
	}
}

// plot is the ground that blocks stand on, with a square for each.
func plot(p pen) {
	const side = 16
	p.flat(0xcdb384).up(0.03).patch(side, side)
	for i := range side * side {
		if x, z := i%side, i/side; (x+z)%2 == 0 {
			p.flat(0xd9c296).mottled(0.06).at(float64(x)-side/2+0.5, 0.045, float64(z)-side/2+0.5).patch(1, 1)
		}
	}
	for _, edge := range p.in(timber).around(4) {
		edge.at(side/2+0.12, 0, 0).box(0.24, 0.12, side+0.48)
	}
}
