package main

func hero(p pen) {
	f := outfit{skin: fairSkin, tunic: white, sleeves: linen, trousers: iron, hem: 0.17, girth: 1, tinted: true}.dressed(p)
	hair(f.head.in(bark))
	fringe(f.head.in(bark))
	hat := f.head.tinted().in(white).at(-0.03, 0.37, 0).pitch(20)
	hat.lathe(8, 0.31, 0, 0.3, 0.06, 0.2, 0.18)
	hat.rod(vec{-0.02, 0.12, 0}, vec{-0.36, 0.27, 0.04}, 5, 0.16, 0.09)
	hat.rod(vec{-0.32, 0.29, 0.04}, vec{-0.6, 0.13, 0.12}, 5, 0.09, 0)
	f.head.in(cream).at(-0.03, 0.36, 0).pitch(20).tube(8, 0.32, 0, 0.315, 0.07)
	f.head.fading(orange, cream).at(-0.02, 0.42, 0.29).pitch(40).scale(1, 1, 0.3).lathe(4, 0, 0, 0.07, 0.16, 0, 0.36)
	f.chest.in(gold).scale(0.95, 1, 1.05).lathe(6, 0.22, 0.49, 0.2, 0.58)
	back := cape(f.chest.tinted().in(0xe4e4e4), 0.62)
	back.finish.tints = false
	for _, half := range back.flat(gold).at(-0.022, -0.62, 0).mirrored() {
		half.face(vec{0, -0.07, 0}, vec{0, 0, 0.3}, vec{0, 0.055, 0.29}, vec{0, -0.01, 0})
	}
	sword(f.grip(0, "weapon").up(-0.12).sized(0.85))
	f.bowInHand(true)
	bow(back.at(-0.05, -0.27, 0).joint("slung").roll(32).turn(90).at(-0.1, -0.5, 0).sized(0.9))
	p.animate(fighterClips(jump, attack, shoot, wave, sit, ride, cheer)...)
}

func (f frame) bowInHand(onlyToShoot bool) {
	hand := f.grip(1, "bow")
	if onlyToShoot {
		hand = hand.hidden()
	}
	bow(hand.at(-0.1, -0.55, 0))
}

func (f frame) quiver() {
	q := f.chest.at(-0.27, 0.1, 0.08).roll(18)
	q.in(leather).lathe(5, 0.07, 0, 0.09, 0.5)
	for _, feather := range q.in(cream).up(0.58).around(3) {
		feather.at(0.045, 0, 0).gem(3, 0.04, 0.12)
	}
}

// staff gives the top of a staff that stands upright in the right hand.
func (f frame) staff(rgb uint32) pen {
	s := f.hands[0].joint("staff").pitch(-20).at(0.02, 0, 0.03)
	s.in(rgb).lathe(5, 0.025, -0.72, 0.038, 0.85)
	return s.up(0.85)
}

func (f frame) apron(girth float64) {
	f.skirt.in(cream).at(0.225*girth, 0.08, 0).pitch(16).slab(0.03, -0.19, -0.42, 0.19, -0.42, 0.14, 0, -0.14, 0)
	f.chest.in(cream).at(0.172*girth, 0.14, 0).pitch(-6).box(0.03, 0.26, 0.22)
}

func elder(p pen) {
	f := outfit{skin: tanSkin, tunic: plum, sleeves: plum, trousers: plum, hem: 0.6, girth: 1}.dressed(p.sized(0.95))
	hair(f.head.in(0xe9e9f0))
	f.head.in(0xe9e9f0).at(-0.14, 0.56, 0).ball(0.14, 6)
	f.head.in(gold).beams(0.025, vec{-0.14, 0.55, -0.22}, vec{-0.14, 0.65, 0.22})
	f.chest.in(cream).scale(0.8, 1, 1.1).lathe(8, 0.38, 0.3, 0.33, 0.5, 0.16, 0.59)
	f.chest.in(teal).at(0.27, 0.4, 0).gem(4, 0.05, 0.06)
	top := f.staff(bark)
	top.in(bark).beams(0.05, vec{}, vec{0.08, 0.16, 0}, vec{0.22, 0.12, 0})
	bellBody(top.at(0.21, -0.08, 0).sized(0.13))
	p.animate(townsfolkClips...)
}

func shopkeeper(p pen) {
	const girth = 1.3
	f := outfit{skin: fairSkin, tunic: teal, sleeves: cream, trousers: walnut, hem: 0.15, girth: girth}.dressed(p)
	f.apron(girth)
	hair(f.head.in(rust))
	for _, side := range f.head.in(rust).mirrored() {
		side.rod(vec{0.26, 0.13, 0}, vec{0.25, 0.14, 0.21}, 4, 0.055, 0)
	}
	f.head.in(crimson).at(-0.02, 0.42, 0).roll(10).lathe(8, 0.24, 0, 0.34, 0.1, 0.2, 0.2)
	f.head.in(gold).at(-0.02, 0.64, 0.04).gem(4, 0.05, 0.05)
	p.animate(townsfolkClips...)
}

func farmer(p pen) {
	f := outfit{skin: darkSkin, tunic: 0xdfe6ee, sleeves: cream, trousers: slate, hem: 0.12, girth: 1.08, tinted: true}.dressed(p)
	hair(f.head.in(ink))
	beard(f.head.in(ink), 0.17)
	hat := f.head.up(0.39).pitch(10)
	hat.in(straw).lathe(10, 0.5, -0.02, 0.27, 0.06, 0.21, 0.22)
	hat.in(crimson).tube(10, 0.29, 0.05, 0.26, 0.11)
	p.animate(townsfolkClips...)
}

func maid(p pen) {
	f := outfit{skin: fairSkin, tunic: 0xf6d8d0, sleeves: cream, trousers: cream, hem: 0.48, girth: 0.92, tinted: true}.dressed(p.sized(0.96))
	f.apron(1)
	hair(f.head.in(orange))
	fringe(f.head.in(orange))
	for _, side := range f.head.mirrored() {
		side.in(orange).rod(vec{-0.04, 0.2, 0.27}, vec{0.1, -0.16, 0.27}, 5, 0.085, 0.04)
		side.in(teal).at(0.09, -0.13, 0.27).gem(4, 0.07, 0.04)
	}
	f.head.in(white).at(0.12, 0.45, 0.22).gem(5, 0.08, 0.05)
	p.animate(townsfolkClips...)
}

func ranger(p pen) {
	f := outfit{skin: tanSkin, tunic: timber, sleeves: moss, trousers: walnut, hem: 0.22, girth: 0.95}.dressed(p)
	hood(f.head.in(fern))
	fringe(f.head.in(straw))
	f.head.in(straw).rod(vec{0.12, 0.12, 0.2}, vec{0.26, -0.3, 0.15}, 5, 0.07, 0.03)
	cape(f.chest.in(spruce), 0.8)
	f.quiver()
	f.bowInHand(false)
	p.animate(append([]motion{shoot}, townsfolkClips...)...)
}
