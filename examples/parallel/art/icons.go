package main

// icons are models too, seen from +X.
var icons = map[string]func(pen){
	"heart":       func(p pen) { heartShape(p.fading(0xd8283c, 0xff6a70)) },
	"heart_empty": func(p pen) { heartShape(p.fading(gloom, 0x6a6478)) },
	"bellheart":   bellHeart,
	"coin":        func(p pen) { coin(p.turn(15)) },
	"sword":       func(p pen) { sword(p.roll(-45).turn(90).scale(1.4, 1, 1.4)) },
	"bow": func(p pen) {
		p = p.roll(45).turn(90)
		bow(p.scale(1.5, 1, 1.5).up(-0.55))
		arrow(p.at(0.12, 0, 0.1).scale(0.9, 1.3, 1.3))
	},
	"lantern": func(p pen) { lantern(p.turn(20)) },
	"key":     func(p pen) { ruinKey(p.roll(40).turn(15)) },
	"potion":  func(p pen) { potion(p.pitch(-12)) },
	"block":   func(p pen) { masonBlock(terracotta, linen, 0.55)(p.pitch(-25).turn(40)) },
	"horse":   func(p pen) { horse(p.turn(70)) },
	"dog":     func(p pen) { dog(p.turn(50)) },
	"journal": journal,
	"map":     foldedMap,
	"quest": func(p pen) {
		p.in(gold).turn(20).lathe(4, 0.1, 0.36, 0.2, 0.92, 0.1, 1)
		p.in(gold).up(0.13).turn(20).ball(0.13, 4)
	},
	"marker": func(p pen) { p.fading(orange, candle).turn(35).gem(4, 0.38, 0.5) },
	"pointer": func(p pen) {
		for _, half := range p.flat(white).mirrored() {
			half.face(vec{0.15, 0.25, 0}, vec{0, 0, -0.42}, vec{0, 1, 0})
		}
	},
}

func journal(p pen) {
	p = p.roll(8).turn(-20)
	p.in(cream).at(0, 0.04, -0.02).box(0.16, 0.92, 0.74)
	p.in(rust).at(0.1, 0, 0).box(0.04, 1, 0.76)
	p.in(leather).at(0, 0, 0.36).box(0.26, 1, 0.12)
	p.in(teal).at(0, -0.12, -0.15).box(0.02, 0.2, 0.12)
	bellBody(p.at(0.12, 0.3, -0.04).scale(0.05, 0.32, 0.28))
}

func foldedMap(p pen) {
	for i, fold := range p.in(cream).row(3, 0.33) {
		fold.pitch(-20).turn(float64(25-i%2*50)).panel(0.85, 0.37)
	}
	p = p.at(0.5, 0, 0)
	p.in(moss).beams(0.07, vec{0, 0.15, 0.36}, vec{0, 0.42, 0.2}, vec{0, 0.28, 0}, vec{0, 0.45, -0.15})
	p.flat(crimson).beams(0.07, vec{0, 0.48, -0.16}, vec{0, 0.7, -0.38})
	p.flat(crimson).beams(0.07, vec{0, 0.7, -0.16}, vec{0, 0.48, -0.38})
}
