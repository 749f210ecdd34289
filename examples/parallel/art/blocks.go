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
