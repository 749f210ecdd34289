package main

func tent(p pen) {
	for _, side := range p.mirrored() {
		for i := range 4 {
			x := 0.75*float64(i) - 1.5
			side.in([]uint32{fern, moss}[i%2]).sheet(vec{x, 0, 1.5}, vec{x + 0.75, 0, 1.5}, vec{x + 0.75, 2, 0}, vec{x, 2, 0})
		}
		side.in(linen).sheet(vec{1.5, 0, 1.5}, vec{1.55, 0, 0.85}, vec{1.52, 0.8, 0.55}, vec{1.5, 2, 0})
	}
	p.in(linen).sheet(vec{-1.5, 0, 1.5}, vec{-1.5, 2, 0}, vec{-1.5, 0, -1.5})
	p.flat(walnut).up(0.03).patch(3, 2.9)
	p.in(crimson).up(0.03).box(1.9, 0.12, 0.7)
	for _, end := range p.around(2) {
		end.in(bark).at(1.52, 0, 0).lathe(4, 0.05, 0, 0.05, 2.25)
		end.flat(linen).rod(vec{1.52, 2.1, 0}, vec{2.5, 0, 0}, 3, 0.015, 0.015)
	}
}

func banditTent(p pen) {
	const sides = 10
	for i, face := range skin(circles(sides, []float64{2.05, 0, 1.85, 1.6})...) {
		p.in([]uint32{crimson, linen}[i%2]).sheet(face...)
	}
	for i, face := range skin(circles(sides, []float64{2.2, 1.35, 2.15, 1.6, 0.8, 2.4, 0, 3.2})...) {
		p.in([]uint32{iron, crimson}[i%2]).sheet(face...)
	}
	p.flat(ink).at(1.97, 0, 0).pitch(6.8).face(vec{0, 0, 0.55}, vec{0, 0, -0.55}, vec{0, 1.5, -0.1}, vec{0, 1.5, 0.1})
	p.in(bark).tube(4, 0.05, 3, 0.04, 3.8)
	p.flat(ink).sheet(vec{0, 3.4, 0}, vec{0, 3.55, 0.8}, vec{0, 3.8, 0})
}

func palisade(p pen) {
	for _, stake := range p.mottled(0.25).row(9, 0.445) {
		height := p.between(2, 2.35)
		stake = stake.turn(p.between(0, 72))
		stake.in(bark).tube(5, 0.25, 0, 0.23, height)
		stake.in(deal).tube(5, 0.23, height, 0, height+0.45)
	}
	p.in(walnut).at(0.22, 1.3, 0).box(0.1, 0.18, 4)
}

func lookout(p pen) {
	for _, side := range p.in(bark).around(4) {
		side.rod(vec{1.4, 0, 1.4}, vec{1.1, 5.4, 1.1}, 5, 0.16, 0.11)
		side.in(timber).beams(0.11, vec{1.37, 0.5, 1.37}, vec{1.22, 3.3, -1.22})
		side.in(timber).mottled(0.2).at(1.25, 3.75, 0).box(0.07, 0.22, 2.6)
		side.in(timber).mottled(0.2).at(1.25, 4.15, 0).box(0.07, 0.22, 2.6)
	}
	p.in(deal).up(3.35).box(2.9, 0.15, 2.9)
	p.in(crimson).mottled(0.15).lathe(4, 2.2, 5.35, 0.8, 6, 0, 6.6)
}

func banner(p pen) {
	p.in(bark).lathe(5, 0.07, 0, 0.05, 3.3, 0, 3.5)
	p.in(bark).up(3.05).box(0.07, 0.07, 1.15)
	for _, half := range p.in(crimson).at(0.07, 0, 0).mirrored() {
		half.sheet(vec{0, 1.75, 0}, vec{0, 3.08, 0}, vec{0, 3.08, 0.48}, vec{0, 1.4, 0.48})
	}
	skull(p.at(0.07, 2.2, 0).scale(0.25, 1.1, 1.1), ink)
}

func ivy(p pen, radius float64) {
	p.fading(fern, moss).mottled(0.2).scale(1, 0.5, 1).lump(radius, 5, 2)
}

// ashlar is a worn block that stands on the pen.
func ashlar(p pen, depth, height, width float64) {
	p.in(p.oneOf(sandstone, 0xc4b79e, 0xb8b09c)).turn(p.between(-3, 3)).taper(depth, height, width, depth-0.07, width-0.07)
}

func ruinWall(p pen) {
	courses(5, 4, 4, func(row int, from, to float64) {
		if to <= 2.65-0.8*float64(row) {
			ashlar(p.at(0, 0.6*float64(row), (from+to)/2), 0.8, 0.6, to-from)
		}
	})
	ashlar(p.at(0.9, 0, 1.2).turn(35), 0.6, 0.45, 0.8)
	ivy(p.at(0, 1.8, 0.4), 0.55)
	ivy(p.at(0.4, 0.1, -1.2), 0.6)
}

func column(drums int, capped bool) func(pen) {
	return func(p pen) {
		ashlar(p, 1.1, 0.4, 1.1)
		for i := range drums {
			p.in(sandstone).mottled(0.18).up(0.4+1.05*float64(i)).turn(p.between(0, 45)).lathe(8, 0.43, 0, 0.4, 1.05)
		}
		top := p.up(0.4 + 1.05*float64(drums))
		if capped {
			top.in(sandstone).taper(0.75, 0.25, 0.75, 1.05, 1.05)
			ashlar(top.up(0.25), 1.1, 0.2, 1.1)
		} else {
			top.in(sandstone).mottled(0.2).at(0.05, 0, 0).lump(0.33, 5, 1)
		}
		ivy(p.at(0.3, 0.35, 0.3), 0.42)
	}
}

func ruinFloor(p pen) {
	flagstones(p, 6, 6, func(ring int) uint32 { return []uint32{teal, 0xc4b79e, 0xb0b08e}[min(ring, 1+ring%2)] })
}

// voussoirs builds a half circle of stones over the pen, in its YZ plane.
func voussoirs(p pen, count int, depth, inner, outer float64) {
	for i := range count {
		from, to := (float64(i)+0.02)/float64(2*count), (float64(i)+0.98)/float64(2*count)
		p.slab(depth, inner*cos(from), inner*sin(from), outer*cos(from), outer*sin(from), outer*cos(to), outer*sin(to), inner*cos(to), inner*sin(to))
	}
}

func portal(p pen) {
	for _, side := range p.mirrored() {
		ashlar(side.at(0, 0, 2), 1.3, 0.5, 1.15)
		for i := range 3 {
			block := side.at(0, 0.5+0.67*float64(i), 1.95)
			ashlar(block, 1, 0.67, 0.9)
			block.glowing(aether, white).up(0.33).scale(1, 1, 0.3).pitch(90).lathe(4, 0.24, -0.53, 0.24, 0.53)
		}
	}
	voussoirs(p.in(sandstone).mottled(0.2).up(2.5), 7, 1, 1.5, 2.4)
	p.in(granite).up(3.9).taper(1.15, 1.25, 0.55, 1.2, 0.9)
	p.glowing(aether, white).up(4.55).scale(0.4, 1, 1).at(1.5, 0, 0).gem(4, 0.3, 0.36)
	ivy(p.at(0, 4.3, 1.4), 0.65)
	ivy(p.at(0.4, 0.3, -2.2), 0.6)
	p.glowing(0x3fb6c9, 0x4a3596).slab(0.02, -1.55, 0, 1.55, 0, 1.55, 3.2, 0.8, 4, -0.8, 4, -1.55, 3.2)
	for _, arm := range p.up(2.1).joint("swirl").pitch(-90).around(5) {
		const pieces = 6
		hues := [pieces]uint32{white, 0xc8fbf6, aether, aether, 0x8fc0f8, violet}
		edge := func(i int, side float64) vec {
			t := float64(i) / pieces
			angle, r := 0.4*t+side*0.04*sin(t/2), 0.1+1.38*t
			return vec{r * cos(angle), 0, -r * sin(angle)}
		}
		for i := range pieces {
			for _, y := range []float64{-0.04, 0.04} {
				arm.up(y).glowing(hues[i], hues[i]).sheet(edge(i, -1), edge(i+1, -1), edge(i+1, 1), edge(i, 1))
			}
		}
	}
	p.animate(motion{"idle", 4, func(p pose, t float64) { p.bend("swirl", -360*t, 0, 0) }})
}
