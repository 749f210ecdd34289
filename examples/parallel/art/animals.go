package main

func dog(p pen) {
	b := beast{coat: 0xe09a48, pale: cream, feet: cream, length: 0.62, girth: 0.155, legs: 0.3, neck: 0.2, stoop: 35, skull: 0.15, snout: 0.1, shank: 0.042, pace: 0.5}
	a := b.draw(p)
	b.ears(a.head.in(bark).up(0.04), 0.085, 0.22, 118)
	a.head.in(rose).at(0.19, -0.13, 0).box(0.07, 0.03, 0.05)
	a.neck.in(crimson).up(0.07).scale(1, 1, 0.85).hoop(6, 0.125, 0.04)
	a.body.in(cream).at(0.27, 0.02, 0).ball(0.1, 5)
	a.tail.fading(b.coat, cream).pitch(35).lathe(5, 0.03, 0, 0.06, 0.14, 0, 0.3)
	p.animate(b.clips(bite, motion{"bark", 0.5, func(p pose, t float64) {
		s := through(t, 0, 1, 0.2, 1, 0)
		p.swing("neck", -14*s)
		p.swing("head", 36*s)
		p.shift("body", 0.03*s, 0.03*s)
	}}, motion{"sit", 1, func(p pose, t float64) {
		p.swing("body", 36)
		p.shift("body", 0, -0.09)
		p.swing("neck", -18)
		p.bend("head", 8*sin(t), 0, -12)
		p.bend("tail", 30*sin(3*t), 0, -20)
		for i, name := range legNames {
			p.swing(name, []float64{-36, 45}[i/2])
		}
	}})...)
}

func wolf(p pen) {
	b := beast{coat: 0x858a9c, pale: linen, feet: iron, length: 1.05, girth: 0.21, legs: 0.52, neck: 0.3, stoop: 58, skull: 0.17, snout: 0.17, droop: 5, shank: 0.052, pace: 0.7}
	a := b.draw(p)
	b.ears(a.head.in(iron), 0.075, 0.2, 14)
	a.neck.fading(linen, b.coat).mottled(0.2).up(0.06).lump(0.27, 6, 2)
	a.tail.fading(linen, b.coat).pitch(125).lathe(5, 0.04, 0, 0.1, 0.28, 0, 0.58)
	p.animate(b.wildClips(bite)...)
}

func horse(p pen) {
	b := beast{coat: 0xb06a38, pale: 0xc98c5a, feet: cream, length: 1.65, girth: 0.36, legs: 0.92, neck: 0.78, stoop: 33, skull: 0.19, snout: 0.3, droop: 32, shank: 0.082, pace: 1}
	a := b.draw(p)
	b.ears(a.head.in(b.coat).pitch(25), 0.06, 0.2, 12)
	a.neck.in(walnut).turn(90).slab(0.11, 0.1, 0.1, 0.38, 0.1, 0.27, 0.88, 0.02, 1)
	a.head.flat(cream).at(0.12, 0.165, 0).pitch(-22).scale(2.6, 0.3, 1).gem(4, 0.06, 0.06)
	a.head.in(crimson).at(0.3, -0.042, 0).pitch(-90).hoop(6, 0.118, 0.03)
	a.tail.in(walnut).pitch(152).lathe(5, 0.05, -0.03, 0.14, 0.35, 0.09, 0.7, 0, 0.9)
	for _, side := range a.body.mirrored() {
		side.in(teal).shape(
			[]vec{{-0.33, 0.41, 0.25}, {0.27, 0.44, 0.26}, {0.27, 0.5, 0}, {-0.33, 0.49, 0}},
			[]vec{{-0.33, 0.05, 0.35}, {0.27, 0.05, 0.36}, {0.27, 0.44, 0.26}, {-0.33, 0.41, 0.25}})
		side.in(gold).beams(0.04, vec{-0.33, 0.05, 0.35}, vec{0.27, 0.05, 0.36})
		side.in(walnut).beams(0.045, vec{0, 0.48, 0.25}, vec{0.03, -0.08, 0.39})
	}
	a.body.in(walnut).up(0.45).taper(0.52, 0.08, 0.46, 0.44, 0.3)
	a.body.in(walnut).at(-0.26, 0.48, 0).pitch(18).taper(0.1, 0.17, 0.34, 0.05, 0.24)
	a.body.in(walnut).at(0.24, 0.48, 0).taper(0.1, 0.17, 0.22, 0.06, 0.08)
	p.animate(b.clips()...)
}

func deer(p pen) {
	b := beast{coat: 0xc9884a, pale: cream, feet: walnut, length: 1.1, girth: 0.23, legs: 0.76, neck: 0.52, stoop: 24, skull: 0.125, snout: 0.13, droop: 12, shank: 0.042, pace: 0.9}
	a := b.draw(p)
	b.ears(a.head.in(b.coat), 0.06, 0.22, 62)
	a.tail.in(white).pitch(50).lathe(4, 0.04, 0, 0.08, 0.08, 0, 0.2)
	a.neck.in(cream).at(0.1, 0.14, 0).scale(0.8, 2, 1).ball(0.1, 5)
	for _, side := range a.head.in(ivory).mirrored() {
		fork := vec{-0.08, 0.32, 0.16}
		side.rod(vec{0, 0.08, 0.05}, fork, 3, 0.03, 0.025)
		for _, tip := range []vec{{0.12, 0.48, 0.17}, {-0.14, 0.58, 0.13}, {-0.2, 0.46, 0.32}} {
			side.rod(fork, tip, 3, 0.027, 0)
		}
	}
	p.animate(b.wildClips()...)
}

func rabbit(p pen) {
	b := beast{coat: 0xd9c3a2, pale: white, feet: white, length: 0.32, girth: 0.115, legs: 0.1, neck: 0.09, stoop: 35, skull: 0.085, snout: 0.015, droop: 10, shank: 0.027, pace: 0.5, bounds: true}
	a := b.draw(p)
	b.ears(a.head.fading(rose, b.coat).pitch(20), 0.04, 0.22, 12)
	a.tail.flat(white).at(-0.02, -0.01, 0).ball(0.055, 5)
	p.animate(b.wildClips()...)
}

func hen(p pen) {
	body := p.up(0.17).joint("body")
	body.in(cream).up(0.08).scale(1.25, 1, 1).ball(0.14, 7)
	for _, feather := range body.fading(cream, bronze).at(-0.11, 0.1, 0).row(3, 0.04) {
		feather.pitch(p.between(25, 55)).scale(1, 1, 0.4).lathe(4, 0.06, 0, 0.07, 0.12, 0, 0.24)
	}
	neck := body.at(0.1, 0.12, 0).joint("neck")
	neck.in(white).pitch(-12).lathe(6, 0.085, -0.02, 0.06, 0.1, 0.068, 0.16, 0.03, 0.21)
	neck.in(crimson).at(0.04, 0.22, 0).scale(1, 0.8, 0.3).lump(0.06, 5, 2)
	neck.in(crimson).at(0.095, 0.085, 0).gem(4, 0.022, 0.04)
	neck.in(gold).rod(vec{0.08, 0.14, 0}, vec{0.16, 0.125, 0}, 4, 0.03, 0)
	for i, side := range sideNames {
		neck.mirrored()[i].flat(ink).at(0.062, 0.16, 0.05).gem(4, 0.015, 0.016)
		wing := body.mirrored()[i].at(0, 0.16, 0.125).joint("wing" + side)
		wing.in(deal).at(-0.02, -0.07, 0.01).scale(1.5, 0.9, 0.3).ball(0.08, 5)
		leg := body.mirrored()[i].at(0, 0, 0.055).joint("leg" + side).in(orange)
		leg.lathe(3, 0.014, -0.17, 0.018, 0)
		leg.at(0.03, -0.17, 0).lathe(3, 0.06, 0, 0, 0.025)
	}
	strut := func(flap float64) func(pose, float64) {
		return func(p pose, t float64) {
			p.swing("legR", 38*sin(t))
			p.swing("legL", -38*sin(t))
			p.swing("neck", -10+14*sin(2*t))
			p.bend("body", 5*sin(t), 0, -flap/4)
			p.bend("wingR", -flap*(1+0.7*sin(2*t)), 0, 0)
			p.bend("wingL", flap*(1+0.7*sin(2*t)), 0, 0)
		}
	}
	p.animate(motion{"idle", 2.5, func(p pose, t float64) { p.bend("neck", 0, through(t, 0, 40, 40, -35, -35, 0, 0), 4*sin(2*t)) }},
		motion{"walk", 0.4, strut(0)}, motion{"run", 0.3, strut(55)},
		motion{"eat", 1.1, func(p pose, t float64) {
			p.swing("body", -28)
			p.swing("legR", 28)
			p.swing("legL", 28)
			p.swing("neck", through(t, -25, -90, -60, -90, -60, -90, -25))
		}},
		motion{"sleep", 3, func(p pose, t float64) {
			p.shift("body", 0, -0.125+0.004*sin(t))
			p.shift("neck", -0.02, -0.06)
			p.swing("neck", -25)
			p.show("legR", 0.2)
			p.show("legL", 0.2)
		}})
}
