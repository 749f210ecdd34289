package main

func bandit(p pen) {
	f := outfit{skin: tanSkin, tunic: iron, sleeves: rust, trousers: walnut, hem: 0.14, girth: 1.05}.dressed(p)
	hair(f.head.in(crimson))
	for _, side := range f.head.in(crimson).mirrored() {
		side.rod(vec{-0.28, 0.26, 0}, vec{-0.48, 0.1, 0.12}, 3, 0.07, 0)
	}
	mask(f.head.in(ink))
	brows(f.head)
	f.arms[1].in(granite).lathe(6, 0.14, -0.06, 0.11, 0.06, 0, 0.1)
	cutlass(f.grip(0, "weapon"))
	p.animate(fighterClips(jump, attack, wave, sit, cheer)...)
}

func cutlass(p pen) {
	p.in(walnut).lathe(4, 0.03, -0.1, 0.03, 0.1)
	p.in(bronze).up(0.08).box(0.18, 0.035, 0.06)
	p.in(steel).turn(90).slab(0.025, -0.035, 0.1, 0.04, 0.1, 0.1, 0.52, -0.05, 0.72)
}

func archer(p pen) {
	f := outfit{skin: fairSkin, tunic: walnut, sleeves: iron, trousers: iron, hem: 0.2, girth: 0.92}.dressed(p)
	hood(f.head.in(crimson))
	mask(f.head.in(ink))
	brows(f.head)
	f.quiver()
	f.bowInHand(false)
	p.animate(fighterClips(jump, shoot, wave, sit, cheer)...)
}

func chief(p pen) {
	f := outfit{skin: tanSkin, tunic: crimson, sleeves: tanSkin, trousers: iron, hem: 0.2, girth: 1.35}.dressed(p.sized(1.18))
	beard(f.head.in(rust), 0.34)
	brows(f.head)
	f.head.in(iron).at(-0.01, 0.32, 0).pitch(8).lathe(8, 0.31, 0, 0.28, 0.13, 0.1, 0.24)
	for _, side := range f.head.in(ivory).mirrored() {
		side.rod(vec{0, 0.4, 0.22}, vec{0, 0.47, 0.44}, 5, 0.08, 0.06)
		side.rod(vec{0, 0.44, 0.43}, vec{0.04, 0.72, 0.47}, 5, 0.06, 0)
	}
	f.chest.in(granite).mottled(0.25).at(-0.06, 0.49, 0).scale(0.62, 0.3, 1).lump(0.52, 7, 2)
	cape(f.chest.in(walnut).at(-0.07, 0, 0).scale(1, 1, 1.3), 0.85)
	axe := f.grip(0, "weapon")
	axe.in(bark).lathe(5, 0.035, -0.2, 0.035, 0.85)
	for _, blade := range axe.in(steel).up(0.65).around(2) {
		blade.turn(90).slab(0.04, 0, -0.06, 0.26, -0.2, 0.32, 0, 0.26, 0.2, 0, 0.06)
	}
	p.animate(fighterClips(jump, attack, wave, sit, cheer)...)
}

func skull(head pen, eyes uint32) {
	head.in(ivory).lathe(8, 0.19, 0.1, 0.25, 0.17, 0.25, 0.36, 0.14, 0.47)
	head.in(ivory).at(0.08, 0, 0).taper(0.22, 0.12, 0.2, 0.26, 0.26)
	head.flat(ink).at(0.235, 0.14, 0).slab(0.01, -0.03, 0, 0.03, 0, 0, 0.06)
	for _, gap := range head.flat(ink).at(0.21, 0.02, 0).row(3, 0.06) {
		gap.panel(0.07, 0.014)
	}
	for _, side := range head.mirrored() {
		socket := side.at(0.215, 0.21, 0.1).turn(-16)
		socket.flat(ink).box(0.05, 0.11, 0.11)
		socket.glowing(eyes, eyes).at(0.03, 0.03, 0).panel(0.045, 0.045)
	}
}

func skeleton(p pen) {
	f := newFrame(p.in(ivory), 0.26)
	skull(f.head, aether)
	f.chest.lathe(4, 0.045, 0, 0.045, 0.62)
	for i, radius := range []float64{0.15, 0.19, 0.21} {
		f.chest.up(0.21+0.105*float64(i)).scale(0.75, 1, 1).hoop(6, radius, 0.05)
	}
	f.chest.up(0.47).box(0.07, 0.05, 0.54)
	f.hips.in(plum).scale(0.7, 1, 1).lathe(6, 0.24, -0.16, 0.17, 0.06)
	for i := range sideNames {
		for _, bone := range []struct {
			pen
			length float64
		}{{f.arms[i], upperArm}, {f.elbows[i], forearm}, {f.thighs[i], thighLength}, {f.calves[i], 0.35}} {
			bone.lathe(4, 0.055, -bone.length, 0.033, -bone.length/2, 0.062, 0.01)
		}
		f.hands[i].gem(4, 0.075, 0.08)
		f.calves[i].at(0.05, thighLength-hipHeight, 0).taper(0.24, 0.06, 0.13, 0.14, 0.09)
	}
	cutlass(f.grip(0, "weapon"))
	shield := f.elbows[1].at(0, -0.15, 0.06).roll(90)
	shield.in(bark).mottled(0.2).lathe(8, 0.26, 0, 0.24, 0.04)
	shield.in(iron).lathe(6, 0.09, 0.04, 0, 0.11)
	p.animate(fighterClips(jump, attack)...)
}

func caster(p pen) {
	const robe = 0x533a80
	f := newFrame(p, 0.27)
	skull(f.head.sized(0.95), violet)
	hood(f.head.in(robe))
	f.chest.in(robe).scale(0.8, 1, 1).lathe(8, 0.19, 0, 0.25, 0.45, 0.1, 0.56)
	f.hips.fading(ink, robe).lathe(8, 0.4, -0.68, 0.19, 0.05)
	f.hips.in(gold).tube(8, 0.395, -0.62, 0.375, -0.55)
	f.hips.in(gold).lathe(8, 0.225, -0.02, 0.21, 0.07)
	f.chest.glowing(violet, white).at(0.22, 0.3, 0).gem(4, 0.05, 0.08)
	for i := range sideNames {
		f.arms[i].in(robe).lathe(6, 0.08, -upperArm-0.03, 0.09, 0.03)
		f.elbows[i].in(robe).lathe(6, 0.14, -0.2, 0.075, 0.03)
		f.hands[i].in(ivory).gem(4, 0.065, 0.08)
	}
	cape(f.chest.in(ink), 1)
	top := f.staff(ink)
	top.glowing(violet, white).up(0.2).gem(5, 0.09, 0.17)
	for _, claw := range top.in(ivory).around(3) {
		claw.rod(vec{}, vec{0.16, 0.22, 0}, 3, 0.04, 0)
	}
	p.animate(fighterClips(cast)...)
}

func guardian(p pen) {
	f := newFrame(p.sized(2.2).fading(slate, basalt).mottled(0.3), 0.44)
	f.chest.up(0.33).scale(0.75, 0.8, 1).lump(0.43, 7, 3)
	f.hips.in(gloom).scale(0.8, 0.7, 1).lump(0.28, 6, 2)
	f.chest.glowing(flame, candle).at(0.3, 0.33, 0).gem(4, 0.12, 0.16)
	f.chest.glowing(flame, candle).at(-0.28, 0.36, 0).gem(4, 0.13, 0.2)
	head := f.head.at(0.07, 0.05, 0)
	head.taper(0.3, 0.28, 0.32, 0.25, 0.26)
	head.in(basalt).at(0.11, 0.17, 0).box(0.13, 0.06, 0.34)
	for i := range sideNames {
		head.mirrored()[i].glowing(candle, candle).at(0.148, 0.11, 0.07).panel(0.045, 0.08)
		f.arms[i].at(0, 0.04, 0.03).lump(0.21, 6, 2)
		f.arms[i].in(moss).at(0, 0.15, 0.02).scale(1, 0.45, 1).lump(0.18, 5, 2)
		f.arms[i].glowing(teal, aether).at(-0.05, 0.15, 0.06).roll(25).lathe(4, 0.06, 0, 0.07, 0.14, 0, 0.26)
		f.arms[i].in(basalt).lathe(5, 0.1, -0.28, 0.12, 0)
		f.elbows[i].lathe(6, 0.17, -0.3, 0.18, -0.18, 0.12, 0.02)
		f.elbows[i].glowing(flame, gold).tube(6, 0.19, -0.2, 0.182, -0.16)
		f.hands[i].in(basalt).up(-0.13).lump(0.18, 5, 2)
		f.calves[i].glowing(flame, gold).tube(6, 0.19, -0.17, 0.182, -0.135)
		f.thighs[i].in(gloom).lathe(5, 0.12, -0.36, 0.15, 0)
		f.calves[i].lathe(6, 0.2, thighLength-hipHeight, 0.18, -0.15, 0.13, 0.04)
	}
	p.animate(idle, motion{"walk", 1.4, stride(0)}, motion{"run", 1, stride(0.5)}, hit, die, motion{"attack", 0.7, func(p pose, t float64) {
		slam := through(t, 0, -0.4, 1, 0.9, 0)
		for side := range sideNames {
			p.limbs(side, 6, through(t, 0, 165, 70, 60, 0), through(t, 24, 40, 5, 5, 24), 25*max(slam, 0), 45*max(slam, 0))
		}
		p.swing("chest", -38*slam)
		p.shift("hips", 0, -0.12*max(slam, 0))
	}})
}
