package main

// A beast is the build of an animal with four legs.
type beast struct {
	coat, pale, feet    uint32
	length, girth, legs float64 // its trunk's length and radius, and the height of its hips
	neck, stoop         float64 // its neck's length, and its angle from upright
	skull, snout, droop float64 // its head's radius, its muzzle's length, and the angle that they hang at
	shank               float64 // its legs' radius
	pace                float64 // the seconds of a walking stride
	bounds              bool    // its legs move in pairs even at a walk
}

// anatomy is where a beast's own features go. The neck's Y runs along it.
type anatomy struct{ body, neck, head, tail pen }

var legNames = [4]string{"foreR", "foreL", "hindR", "hindL"}

func (b beast) draw(p pen) anatomy {
	half, r := b.length/2, b.girth
	body := p.up(b.legs).joint("body")
	trunk := body.up(0.35*r).pitch(-90).scale(1, 1, 0.88)
	trunk.in(b.coat).lathe(7, 0.5*r, -half, 0.98*r, -0.7*half, 0.88*r, -0.05*half, 1.05*r, 0.6*half, 0.6*r, half)
	neck := body.at(0.68*half, 0.55*r, 0).joint("neck").pitch(-b.stoop)
	neck.in(b.coat).scale(1, 1, 0.8).lathe(6, 0.8*r, -0.1*r, 0.8*b.skull, b.neck)
	head := neck.up(b.neck).joint("head").pitch(b.stoop - b.droop)
	s := b.skull
	muzzle := head.pitch(-90)
	muzzle.in(b.coat).lathe(6, 0.55*s, -0.9*s, s, -0.3*s, s, 0.4*s, 0.65*s, 0.95*s)
	muzzle.in(b.pale).at(0.22*s, 0, 0).lathe(6, 0.66*s, 0.7*s, 0.48*s, 0.9*s+b.snout)
	head.flat(ink).at(0.9*s+b.snout, 0.02*s, 0).gem(4, 0.24*s, 0.2*s)
	for _, side := range head.flat(ink).mirrored() {
		side.at(0.58*s, 0.36*s, 0.66*s).gem(4, 0.17*s, 0.2*s)
	}
	for i, name := range legNames {
		hip := body.mirrored()[i%2].at(0.62*half*float64(1-i/2*2), 0, 0.52*r).joint(name)
		hip.in(b.coat).scale(1.25, 1, 1).lathe(5, b.shank, -0.53*b.legs, 1.75*b.shank, 0.3*r)
		knee := hip.up(-b.legs / 2).joint(name + "Low")
		knee.in(b.coat).lathe(5, 0.8*b.shank, -0.42*b.legs, 1.05*b.shank, 0)
		knee.in(b.feet).at(0.2*b.shank, -b.legs/2, 0).lathe(5, 1.3*b.shank, 0, b.shank, 0.14*b.legs)
	}
	return anatomy{body, neck, head, body.at(-0.93*half, 0.75*r, 0).joint("tail")}
}

func (b beast) ears(head pen, width, length, splay float64) {
	for _, side := range head.mirrored() {
		ear := side.at(-0.25*b.skull, 0.6*b.skull, 0.5*b.skull).roll(splay).scale(0.5, 1, 1)
		ear.lathe(4, 0.7*width, 0, width, 0.45*length, 0, length)
	}
}

// gait moves each leg at its own phase.
func (b beast) gait(reach, bounce float64, phases [4]float64) func(pose, float64) {
	return func(p pose, t float64) {
		for i, name := range legNames {
			p.swing(name, reach*sin(t+phases[i]))
			p.swing(name+"Low", -1.5*reach*max(0, cos(t+phases[i])))
		}
		p.shift("body", 0, bounce*b.legs*(0.6+sin(t+0.15)))
		p.swing("body", 45*min(bounce, 0.2)*sin(t))
		p.swing("neck", -reach/5-4*sin(t))
		p.bend("tail", 10*sin(t), 0, -reach/4)
	}
}

func (b beast) lying(p pose, t float64) {
	for i, name := range legNames {
		fold := float64(1 - i/2*2)
		p.swing(name, 75*fold)
		p.swing(name+"Low", -160*fold)
	}
	p.shift("body", 0, 0.62*b.girth-b.legs+0.02*b.girth*sin(t))
	p.bend("neck", 0, 30, b.stoop-88)
	p.bend("tail", 55, 0, 0)
	p.swing("head", 80-b.stoop+b.droop)
}

func (b beast) clips(more ...motion) []motion {
	walking := b.gait(24, 0.01, [4]float64{0, 0.5, 0.6, 0.1})
	running := b.gait(44, 0.09, [4]float64{0, 0.1, 0.5, 0.6})
	if b.bounds {
		walking = b.gait(45, 0.5, [4]float64{0, 0, 0.5, 0.5})
		running = walking
	}
	return append([]motion{
		{"idle", 2.4, func(p pose, t float64) {
			p.bend("neck", 0, 6*sin(t), 2*cos(t))
			p.bend("head", 5*sin(t), 8*sin(t), 0)
			p.bend("tail", 0, 28*sin(3*t), 0)
		}},
		{"walk", b.pace, walking},
		{"run", 0.65 * b.pace, running},
		{"jump", 0.6, func(p pose, t float64) {
			for i, name := range legNames {
				p.swing(name, 55*float64(1-i/2*2)*sin(t/2))
				p.swing(name+"Low", -70*float64(1-i/2)*sin(t/2))
			}
			p.swing("body", 10*sin(t/2))
		}},
		{"eat", 1.5, func(p pose, t float64) {
			p.swing("body", -5)
			p.swing("neck", b.stoop-122+3*sin(2*t))
			p.swing("head", 68-b.stoop+b.droop+7*sin(3*t))
			p.bend("tail", 0, 20*sin(t), 0)
		}},
		{"sleep", 3.5, b.lying},
	}, more...)
}

func (b beast) wildClips(more ...motion) []motion {
	return b.clips(append(more, motion{"hit", 0.35, func(p pose, t float64) {
		s := through(t, 0, 1, 0.5, 0)
		p.shift("body", -0.2*b.length*s, 0)
		p.swing("neck", 25*s)
	}}, motion{"die", 1, func(p pose, t float64) {
		fall := through(t, 0, 0.2, 1, 0.93, 1)
		p.bend("body", 88*fall, 0, 0)
		p.shift("body", 0, (0.85*b.girth-b.legs)*fall)
		p.swing("neck", -25*fall)
	}})...)
}

var bite = motion{"attack", 0.5, func(p pose, t float64) {
	s := through(t, 0, -0.4, 1, 0.5, 0)
	p.shift("body", 0.3*s, 0.1*max(s, 0))
	p.swing("body", 12*s)
	p.swing("neck", -35*s)
	p.swing("head", 20*s)
	for i, name := range legNames {
		p.swing(name, 45*s*float64(1-i/2*2))
	}
}}
