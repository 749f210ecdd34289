package main

// plinth is the height of the stone that houses stand on.
const plinth = 0.6

func cottage(p pen) {
	p.in(sandstone).stonework(5.1, plinth, 6.1, 1, mortar)
	walls := p.up(plinth).storey(5, 2.4, 6, cream)
	p.walls(5, 6)[0].door(crimson)
	for _, z := range []float64{-1.85, 1.85} {
		walls[0].windowBox(0.6, z, fern)
		walls[2].window(0.6, 0.7*z, fern)
	}
	walls[1].window(0.6, 0, fern)
	walls[3].window(0.6, 0, fern)
	for _, gable := range p.up(3).fading(bronze, straw).roof(5, 2.3, 6, cream, 4, 12) {
		gable.truss(2.3)
	}
	chimney(p.at(-0.9, 3.8, 1.7), 2.1)
}

func house(p pen) {
	p.in(sandstone).stonework(7.1, plinth, 6.1, 1.1, mortar)
	walls := p.up(plinth).storey(7, 3, 6, cream)
	front := p.walls(7, 6)[0]
	front.door(teal)
	front.in(terracotta).up(3.15).slope(1, 0.5, 2.2, 2, 4)
	for _, z := range []float64{-1.85, 1.85} {
		walls[0].windowBox(0.8, z, teal)
		for _, w := range walls[1:] {
			w.window(0.8, 0.8*z, teal)
		}
	}
	for _, w := range walls[1:] {
		w.strip(0, 0, 0, 3)
	}
	for _, gable := range p.up(3.6).turn(90).in(terracotta).roof(6, 3, 7, cream, 7, 9) {
		gable.truss(3)
	}
	chimney(p.at(-1.6, 4.6, 1.4), 2.4)
}

func inn(p pen) {
	const plaster = 0xf8dfae
	p.in(sandstone).stonework(6.6, 3, 8.6, 1.5, mortar)
	below, above := p.walls(6.6, 8.6), p.up(3).storey(7, 2.7, 9, plaster)
	below[0].door(timber)
	below[0].in(crimson).up(3.05).slope(1.2, 0.45, 2.4, 2, 4)
	for _, z := range []float64{-2.6, 2.6} {
		below[0].window(1.1, z, crimson)
		above[0].windowBox(0.75, z, crimson)
		above[2].window(0.75, 0.7*z, crimson)
		above[0].strip(z/2, 0, z/2, 2.7)
	}
	for _, i := range []int{0, 1, 3} {
		above[i].window(0.75, 0, crimson)
	}
	for _, gable := range p.up(5.7).in(rust).roof(7, 3, 9, plaster, 6, 9) {
		gable.truss(3)
	}
	chimney(p.at(-1, 7, -2.8), 2.3)
	sign := above[0].at(0, 0.3, 4.1)
	sign.in(iron).beams(0.07, vec{}, vec{1.4, 0, 0})
	sign.in(teal).at(0.85, -0.85, 0).box(0.85, 0.8, 0.08)
	sign.in(gold).at(0.85, -0.7, 0).scale(1, 1, 0.4).lathe(6, 0.26, 0, 0.16, 0.15, 0.13, 0.42, 0, 0.52)
}

func smithy(p pen) {
	p.in(granite).stonework(5, 3.1, 7, 1.15, mortar)
	walls := p.walls(5, 7)
	walls[0].door(timber)
	for _, z := range []float64{-2.1, 2.1} {
		walls[0].window(1.2, z, gold)
	}
	walls[1].window(1.2, 0, gold)
	walls[2].window(1.2, 0, gold)
	for _, gable := range p.up(3.1).in(slate).roof(5, 2.4, 7, deal, 6, 9) {
		gable.truss(2.4)
	}
	p.in(terracotta).at(0, 0, 3.7).stonework(1.7, 2.4, 0.9, 0.8, mortar)
	chimney(p.at(0, 2.4, 3.75), 4)
	anvil := p.at(3.3, 0, 2.3)
	billet(anvil, 0.32, 0.45)
	anvil.in(iron).up(0.45).taper(0.2, 0.28, 0.25, 0.28, 0.55)
	anvil.in(iron).rod(vec{0, 0.65, 0.2}, vec{0, 0.7, 0.55}, 4, 0.1, 0)
}

func stable(p pen) {
	p.flat(straw).up(0.03).patch(4.8, 7.8)
	for _, w := range p.walls(4.8, 7.8)[1:] {
		w.in(walnut).box(0.14, 2.9, w.width)
		for _, side := range w.in(timber).around(2) {
			wall{side.at(0.07, 0, 0), w.width}.boards(2.9, int(1.6*w.width))
		}
	}
	for _, post := range p.in(walnut).at(2.4, 0, 0).row(3, 3.9) {
		post.box(0.28, 2.9, 0.28)
	}
	for _, side := range p.in(walnut).at(2.4, 0, 0).mirrored() {
		side.beams(0.14, vec{0, 2.1, 0}, vec{0, 2.85, 0.8})
		side.beams(0.14, vec{0, 2.1, 3.9}, vec{0, 2.85, 3.1})
	}
	p.in(timber).at(-0.6, 0, 0).box(3.4, 1.3, 0.12)
	p.up(2.95).fading(bronze, straw).roof(5, 1.5, 8, timber, 4, 13)
	hay(p.at(-1.3, 0, 2.7))
	trough := p.at(-1.6, 0, -2)
	trough.in(bark).taper(0.6, 0.55, 1.9, 0.8, 2.1)
	trough.flat(lake).up(0.565).patch(0.62, 1.9)
}

func tower(p pen) {
	p.in(granite).taper(4.5, 0.7, 4.5, 4.2, 4.2)
	p.in(sandstone).up(0.7).stonework(3.8, 5.5, 3.8, 1.1, mortar)
	p.in(cream).up(6.1).taper(3.9, 0.4, 3.9, 4.5, 4.5)
	p.walls(4.3, 4.3)[0].door(teal)
	for _, w := range p.walls(3.8, 3.8) {
		w.in(teal).at(0.06, 3.3, 0).slab(0.04, 0, 0, 0.5, 0.45, 0.5, 2.5, -0.5, 2.5, -0.5, 0.45)
		w.in(gold).at(0.09, 4.25, 0).scale(0.15, 1, 1).lathe(6, 0.4, 0, 0.25, 0.25, 0.2, 0.7, 0, 0.85)
		w.in(cream).at(-0.22, 6.5, 1.68).box(0.46, 3, 0.46)
		for _, side := range w.in(cream).at(-0.2, 0, 0).mirrored() {
			side.slab(0.3, 1.5, 8.6, 1.5, 9.5, 0.5, 9.5)
		}
	}
	p.in(walnut).up(9.4).box(4.3, 0.25, 4.3)
	p.in(walnut).up(8.85).box(0.3, 0.55, 3.4)
	for i, radius := range []float64{3.5, 2.6, 1.8, 1.1} {
		p.fading(0x2b7a7c, 0x52b0a2).mottled(0.1).up(9.6+0.7*float64(i)).lathe(4, radius, 0, max(0, radius-1.15), 0.8+0.6*float64(i/3))
	}
	p.in(gold).up(13.1).gem(4, 0.2, 0.25)
	p.in(gold).tube(3, 0.05, 13, 0.03, 14)
	p.flat(crimson).sheet(vec{0, 13.5, 0}, vec{0, 13.7, 1.1}, vec{0, 13.95, 0})
}

func bellBody(p pen) {
	p.fading(bronze, 0xffd25a).tube(10, 0, 0.9, 0.68, 0, 0.8, 0, 0.78, 0.12, 0.56, 0.42, 0.46, 1, 0.3, 1.22, 0, 1.3)
}

func bell(p pen) {
	swinging := p.up(1.5).joint("bell").up(-1.5)
	bellBody(swinging)
	swinging.in(bronze).tube(10, 0.585, 0.4, 0.56, 0.52)
	swinging.in(iron).up(1.25).box(0.2, 0.25, 0.34)
	p.animate(motion{"ring", 2, func(p pose, t float64) { p.swing("bell", 28*sin(t)) }})
}

func windmill(p pen) {
	p.in(granite).mottled(0.2).lathe(8, 2.7, 0, 2.6, 1.2)
	p.in(cream).mottled(0.06).tube(8, 2.5, 1.2, 1.7, 7.2)
	p.in(walnut).lathe(8, 2.25, 3.7, 2.22, 3.95)
	p.in(walnut).lathe(8, 1.8, 7, 2, 7.3)
	for i, radius := range []float64{2.3, 1.7, 1} {
		p.in(terracotta).mottled(0.2).up(7.3+0.65*float64(i)).lathe(8, radius, 0, max(0, radius-0.8-0.2*float64(i/2)), 0.8)
	}
	wall{pen: p.at(2.45, 0, 0)}.door(teal)
	for _, side := range p.around(4) {
		wall{pen: side.at(1.9, 4.6, 0).pitch(7).sized(0.75)}.window(0, 0, teal)
	}
	p.in(walnut).rod(vec{1, 7.5, 0}, vec{2.95, 7.5, 0}, 6, 0.25, 0.25)
	for _, sail := range p.at(2.75, 7.5, 0).joint("sails").pitch(-90).turn(45).around(4) {
		sail.in(walnut).beams(0.16, vec{}, vec{4.6, 0, 0})
		sail.flat(cream).sheet(vec{1, 0, 0}, vec{4.5, 0, 0}, vec{4.5, -0.1, 1.25}, vec{1, -0.1, 0.95})
		for i := range 4 {
			x := 1 + 3.5*float64(i)/3
			sail.in(timber).rod(vec{x, 0.02, 0}, vec{x, -0.08, 1 + 0.1*float64(i)}, 3, 0.06, 0.06)
		}
	}
	p.animate(motion{"idle", 12, func(p pose, t float64) { p.bend("sails", 360*t, 0, 0) }})
}

func villageGate(p pen) {
	for _, side := range p.mirrored() {
		pier := side.at(0, 0, 3.05)
		pier.in(sandstone).stonework(1.4, 2.6, 1.6, 0.8, mortar)
		pier.in(cream).up(2.6).taper(1.6, 0.25, 1.8, 1.2, 1.4)
		pier.in(walnut).up(2.8).box(0.45, 1.7, 0.45)
		side.in(walnut).beams(0.22, vec{0, 3.2, 3}, vec{0, 4.3, 1.8})
		lampHead(side.at(0, 3.1, 1.45).sized(1.2), iron)
		side.in(iron).at(0, 0, 1.45).tube(3, 0.02, 3.6, 0.02, 4.3)
	}
	p.in(walnut).up(4.25).box(0.5, 0.35, 7.4)
	p.in(terracotta).up(4.6).roof(1.1, 0.65, 7, walnut, 3, 11)
}

func stall(p pen) {
	p.in(walnut).at(0.55, 0, 0).box(0.75, 0.9, 2.8)
	wall{p.in(timber).at(0.93, 0, 0), 2.8}.boards(0.9, 7)
	p.in(deal).at(0.55, 0.9, 0).box(0.95, 0.08, 3)
	for _, side := range p.in(bark).mirrored() {
		side.at(0.9, 0, 1.45).box(0.1, 2.45, 0.1)
		side.at(-0.95, 0, 1.45).box(0.1, 2.6, 0.1)
	}
	for i, stripe := range p.row(8, 0.41) {
		stripe = stripe.flat([]uint32{crimson, cream}[i%2])
		const z = 0.205
		stripe.sheet(vec{-0.2, 2.95, z}, vec{1.2, 2.4, z}, vec{1.2, 2.4, -z}, vec{-0.2, 2.95, -z})
		stripe.sheet(vec{-1.1, 2.55, z}, vec{-0.2, 2.95, z}, vec{-0.2, 2.95, -z}, vec{-1.1, 2.55, -z})
		stripe.sheet(vec{1.2, 2.4, z}, vec{1.2, 2.25, z}, vec{1.2, 2.13, 0}, vec{1.2, 2.25, -z}, vec{1.2, 2.4, -z})
	}
	counter := p.at(0.65, 0.98, 0)
	lantern(counter.at(0, 0, 1.1))
	potion(counter.at(0.1, 0, 0.65).sized(0.8))
	counter.in(bark).at(0, 0, -0.95).taper(0.5, 0.14, 0.7, 0.6, 0.8)
	for _, apple := range counter.at(0, 0.2, -0.95).strewn(6, 0.27) {
		apple.in(p.oneOf(crimson, orange, lime)).lump(0.11, 4, 2)
	}
}

func well(p pen) {
	p.in(sandstone).mottled(0.3).tube(10, 1, 0, 1, 0.4, 1, 0.75)
	p.in(granite).mottled(0.2).up(0.82).hoop(10, 0.92, 0.28)
	p.flat(lake).up(0.7).disc(10, 0.9)
	for _, side := range p.in(walnut).mirrored() {
		side.at(0, 0.9, 0.88).box(0.16, 1.5, 0.16)
	}
	p.in(timber).rod(vec{0, 1.85, -1.1}, vec{0, 1.85, 1.1}, 5, 0.08, 0.08)
	p.in(linen).tube(3, 0.02, 1.4, 0.02, 1.85)
	p.in(timber).lathe(6, 0.14, 1.15, 0.19, 1.42)
	for _, side := range p.in(terracotta).up(3).around(2) {
		side.slope(1.05, 0.75, 2.3, 3, 5)
	}
}
