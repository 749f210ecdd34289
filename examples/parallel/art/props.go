package main

func barrel(p pen) {
	p.in(timber).mottled(0.2).tube(8, 0.33, 0, 0.42, 0.3, 0.42, 0.7, 0.33, 1)
	p.flat(deal).up(0.98).disc(8, 0.34)
	p.in(iron).tube(8, 0.395, 0.17, 0.42, 0.25)
	p.in(iron).tube(8, 0.42, 0.75, 0.395, 0.83)
}

func crate(p pen) {
	p.in(bark).box(0.92, 0.98, 0.92)
	for _, w := range p.in(deal).walls(0.92, 0.92) {
		w.boards(0.98, 3)
		w.in(timber).at(-0.02, 0, 0.44).box(0.12, 1, 0.12)
		w.in(timber).at(0.03, 0.06, 0.4).roll(-43).panel(1.2, 0.12)
	}
	p.in(timber).up(0.88).box(0.99, 0.11, 0.99)
	p.in(timber).box(0.99, 0.11, 0.99)
	p.flat(deal).up(1).patch(0.78, 0.78)
}

func chest(p pen) {
	p.in(timber).box(0.68, 0.48, 1.06)
	p.glowing(gold, candle).mottled(0.3).up(0.485).scale(0.55, 1, 0.9).tube(6, 0.5, 0, 0, 0.14)
	lid := p.at(-0.34, 0.48, 0).joint("lid").at(0.34, 0, 0)
	vault := []float64{-0.35, 0, 0.35, 0, 0.3, 0.18, 0.13, 0.29, -0.13, 0.29, -0.3, 0.18}
	lid.in(timber).mottled(0.15).turn(90).slab(1.06, vault...)
	for i, side := range p.mirrored() {
		side.in(gold).at(0, 0, 0.4).box(0.72, 0.48, 0.11)
		lid.mirrored()[i].in(gold).at(0, -0.005, 0.4).turn(90).sized(1.06).slab(0.1, vault...)
	}
	lid.in(gold).at(0.36, -0.1, 0).box(0.05, 0.2, 0.16)
	p.animate(motion{"open", 0.6, func(p pose, t float64) { p.swing("lid", through(t, 0, 112, 100)) }})
}

func signpost(p pen) {
	p.in(bark).taper(0.18, 2.2, 0.18, 0.14, 0.14)
	board := []float64{-0.45, 0, 0.5, 0, 0.72, 0.15, 0.5, 0.3, -0.45, 0.3}
	p.in(deal).at(0.1, 1.75, 0).roll(4).slab(0.05, board...)
	p.in(deal).turn(100).at(-0.1, 1.3, 0).slab(0.05, board...)
	p.in(granite).mottled(0.2).scale(1, 0.6, 1).lump(0.3, 5, 2)
}

// fire adds flames about 1 m high, and the clip that makes them dance.
func fire(p pen) {
	tongues := []string{"flame1", "flame2", "flame3"}
	for i, side := range p.around(3) {
		side.at(0.13, 0, 0).joint(tongues[i]).glowing(0xff5a1e, 0xffb030).mottled(0.15).lathe(4, 0.1, 0, 0.22, 0.2, 0, 0.7)
	}
	p.joint("core").glowing(gold, 0xffea70).lathe(4, 0.1, 0, 0.2, 0.35, 0, 1)
	p.animate(motion{"idle", 1, func(p pose, t float64) {
		for i, name := range append(tongues, "core") {
			phase := t + 0.29*float64(i)
			p.resize(name, 1, 1+0.2*sin(2*phase)+0.1*sin(3*phase), 1)
			p.bend(name, 7*sin(phase), 0, 7*cos(2*phase))
		}
	}})
}

func campfire(p pen) {
	p.flat(ink).up(0.03).disc(7, 0.55)
	for _, side := range p.around(8) {
		side.in(granite).mottled(0.25).at(0.6, 0.07, 0).lump(0.18, 4, 2)
	}
	for _, side := range p.fading(bark, ink).around(4) {
		side.rod(vec{0.45, 0.05, 0.1}, vec{0, 0.32, 0}, 4, 0.08, 0.06)
	}
	fire(p.up(0.12))
}

func torch(p pen) {
	p.in(bark).lathe(5, 0.05, 0, 0.06, 1.5)
	p.in(iron).lathe(5, 0.06, 1.45, 0.14, 1.65)
	fire(p.up(1.62).sized(0.45))
}

func fence(p pen) {
	for _, post := range p.in(timber).mottled(0.15).row(2, 1) {
		post.roll(p.between(-3, 3)).lathe(4, 0.09, 0, 0.09, 1, 0, 1.12)
	}
	for _, y := range []float64{0.35, 0.75} {
		p.in(deal).at(0.06, y, 0).roll(p.between(-1.5, 1.5)).box(0.05, 0.13, 2.02)
	}
}

func lowWall(p pen) {
	p.in(sandstone).stonework(0.5, 0.9, 3.96, 0.8, mortar)
	for _, cope := range p.in(granite).mottled(0.2).up(0.9).row(4, 1) {
		cope.taper(0.66, 0.2, 0.98, 0.5, 0.9)
	}
}

func jetty(p pen) {
	for _, plank := range p.up(0.42).turn(90).row(12, 0.5) {
		plank.in(p.oneOf(deal, 0xc79858, 0xb9884e)).box(p.between(1.9, 2.05), 0.08, 0.46)
	}
	for _, pair := range p.turn(90).row(3, 2.7) {
		for _, side := range pair.around(2) {
			side.in(bark).at(0.95, 0, 0).lathe(5, 0.12, -1.5, 0.12, 0.85)
		}
	}
}

func boat(p pen) {
	outline := func(scale, y float64) (ring []vec) {
		for _, c := range [][2]float64{{1.7, 0}, {0.8, -0.55}, {-0.5, -0.65}, {-1.45, -0.42}, {-1.45, 0.42}, {-0.5, 0.65}, {0.8, 0.55}} {
			ring = append(ring, vec{c[0] * (0.5 + scale/2), y, c[1] * scale})
		}
		return ring
	}
	p.in(teal).shape(skin(outline(0.55, 0), outline(0.95, 0.42))...)
	p.in(cream).shape(skin(outline(0.95, 0.42), outline(1, 0.55), outline(0.88, 0.55))...)
	p.in(timber).shape(append(skin(outline(0.88, 0.55), outline(0.6, 0.22)), outline(0.6, 0.22))...)
	p.in(deal).at(-0.5, 0.4, 0).box(0.3, 0.05, 1.05)
	p.in(deal).at(0.6, 0.4, 0).box(0.3, 0.05, 0.9)
}

func lamp(p pen) {
	p.in(granite).taper(0.42, 0.3, 0.42, 0.3, 0.3)
	p.in(iron).tube(5, 0.1, 0.3, 0.055, 0.7, 0.045, 2.25, 0.12, 2.35)
	lampHead(p.up(2.33).sized(1.45), iron)
}

func cart(p pen) {
	p.in(timber).at(-0.5, 0.6, 0).box(2.2, 0.1, 1.3)
	for _, w := range p.at(-0.5, 0.7, 0).walls(2.2, 1.3) {
		w.in(deal).mottled(0.2).pitch(-10).box(0.06, 0.42, w.width)
	}
	for _, side := range p.mirrored() {
		side.in(bark).beams(0.09, vec{-0.5, 0.6, 0.5}, vec{1.9, 0.45, 0.42})
		wheel := side.at(-0.6, 0.55, 0.8).roll(90)
		wheel.in(walnut).hoop(10, 0.5, 0.1)
		for _, spoke := range wheel.in(timber).around(3) {
			spoke.beams(0.06, vec{-0.48, 0, 0}, vec{0.48, 0, 0})
		}
	}
	p.in(bark).at(1.2, 0, 0.44).box(0.07, 0.5, 0.07)
	p.in(straw).mottled(0.2).at(-0.8, 0.98, 0).scale(1.2, 0.7, 0.95).lump(0.62, 6, 2)
	pumpkin(p.at(0.2, 0.75, 0.2))
}

func hay(p pen) {
	for i, radius := range []float64{0.92, 0.84, 0.6} {
		p.fading(bronze, straw).mottled(0.2).up(0.48*float64(i)).turn(20*float64(i)).lathe(9, radius, 0, radius-0.2-0.15*float64(i), 0.55)
	}
	p.in(bark).lathe(4, 0.04, 1.4, 0.04, 1.8)
}

func bench(p pen) {
	p.in(deal).up(0.38).box(0.48, 0.07, 1.8)
	p.in(deal).at(-0.27, 0.62, 0).pitch(8).box(0.05, 0.28, 1.8)
	for _, side := range p.in(bark).mirrored() {
		side.at(0, 0, 0.7).taper(0.48, 0.38, 0.1, 0.36, 0.1)
		side.at(-0.26, 0.2, 0.7).pitch(8).box(0.06, 0.66, 0.1)
	}
}

func bunting(p pen) {
	const flags = 12
	hang := func(i float64) vec {
		z := 8*i/flags - 4
		return vec{0, 3.15 + 0.035*z*z, z}
	}
	for _, pole := range p.in(bark).row(2, 8) {
		pole.lathe(5, 0.08, 0, 0.05, 3.8)
	}
	for i := range flags {
		from, to := hang(float64(i)), hang(float64(i+1))
		p.flat(linen).sheet(from, to, to.Add(vec{0, 0.03, 0}), from.Add(vec{0, 0.03, 0}))
		p.flat([]uint32{crimson, gold, teal, cream}[i%4]).sheet(hang(float64(i)+0.12), hang(float64(i)+0.5).Add(vec{0.05, -0.5, 0}), hang(float64(i)+0.88))
	}
}

func scarecrow(p pen) {
	p.in(bark).box(0.08, 1.6, 0.08)
	p.in(slate).scale(0.6, 1, 1).lathe(6, 0.32, 0.75, 0.24, 1.5)
	for _, side := range p.mirrored() {
		side.in(slate).rod(vec{0, 1.4, 0.1}, vec{0, 1.38, 0.65}, 4, 0.1, 0.13)
		side.in(straw).rod(vec{0, 1.38, 0.6}, vec{0, 1.3, 0.9}, 4, 0.03, 0.12)
		side.flat(ink).at(0.215, 1.66, 0.07).box(0.04, 0.06, 0.05)
	}
	pumpkin(p.up(1.5).scale(0.75, 0.9, 0.75))
	p.in(straw).up(1.8).roll(10).lathe(7, 0.42, 0, 0.18, 0.07, 0, 0.36)
}

func coop(p pen) {
	for _, w := range p.walls(1.3, 1.6) {
		w.in(bark).at(-0.05, 0, w.width/2-0.05).box(0.12, 0.5, 0.12)
		wall{w.in(crimson).up(0.45), w.width}.boards(0.85, 5)
	}
	p.in(walnut).up(0.45).box(1.3, 0.85, 1.6)
	p.flat(ink).at(0.68, 0.5, 0).panel(0.5, 0.42)
	p.in(deal).at(1.05, 0.2, 0).pitch(-30).box(0.95, 0.04, 0.4)
	p.up(1.3).sized(0.5).fading(bronze, straw).roof(2.6, 1, 3.2, cream, 3, 6)
}

func nameStone(p pen) {
	p.in(granite).taper(0.9, 0.25, 1.9, 0.8, 1.8)
	p.in(sandstone).up(0.25).slab(0.4, -0.75, 0, 0.75, 0, 0.72, 1.7, 0.4, 2.1, -0.35, 2.15, -0.72, 1.75)
	p.in(slate).at(0.215, 0.5, 0).panel(1.15, 1.1)
	p.in(gold).at(0.2, 1.78, 0).scale(0.2, 1, 1).lathe(6, 0.24, 0, 0.15, 0.12, 0.12, 0.34, 0, 0.42)
	for i := range 5 {
		p.flat(cream).at(0.23, 0.65+0.19*float64(i), 0).panel(0.05, p.between(0.5, 0.9))
	}
}

// flagstones paves a disc with rings of stones. colorOf gives each ring's colour.
func flagstones(p pen, radius float64, rings int, colorOf func(ring int) uint32) {
	const joint = 0.035
	p.flat(0xc4ac8a).up(0.03).disc(32, radius)
	step := radius / float64(rings)
	for ring := range rings {
		inner, outer := step*float64(ring)+joint, step*float64(ring+1)-joint
		count := 4 + 4*ring
		corner := func(r, side float64) vec {
			angle := side * max(0, 0.5/float64(count)-joint/(6.3*r))
			return vec{r * cos(angle), 0.04, -r * sin(angle)}
		}
		for _, stone := range p.flat(colorOf(ring)).mottled(0.22).turn(p.between(0, 90)).around(count) {
			stone.face(corner(inner, -1), corner(outer, -1), corner(outer, 1), corner(inner, 1))
		}
	}
}

func paving(p pen) {
	flagstones(p, 12, 15, func(ring int) uint32 {
		switch ring {
		case 4, 10:
			return 0xeb9f78
		case 14:
			return 0xcfc2ae
		}
		return flagstone
	})
}

func cobbles(p pen) {
	courses(6, 5, 3.8, func(row int, from, to float64) {
		if verge := max(-from, to) > 1.8; verge && p.between(0, 1) < 0.35 {
			return
		}
		outline := circle(6, 0.56, 0)
		for i, corner := range outline {
			outline[i] = corner.Mul(p.between(0.8, 1.08))
		}
		stone := p.flat(flagstone).mottled(0.3).at((float64(row)-2.5)*4/6, 0.02, (from+to)/2)
		stone.scale(0.68, 1, to-from).turn(p.between(0, 60)).face(outline...)
	})
}
