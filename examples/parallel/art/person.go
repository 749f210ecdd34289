package main

// A person's joints at rest, in metres at scale 1.
const (
	hipHeight, thighLength = 0.72, 0.33
	shoulderRise, neckRise = 0.47, 0.54 // above the hips
	upperArm, forearm      = 0.24, 0.25
)

// A frame is the pens at a person's joints. Pairs are right, then left; the
// left is a mirror image, so +Z is outwards on both.
type frame struct {
	hips, skirt, chest, head            pen
	arms, elbows, hands, thighs, calves [2]pen
}

var sideNames = [2]string{"R", "L"}

func newFrame(p pen, shoulders float64) frame {
	var f frame
	f.hips = p.up(hipHeight).joint("hips")
	f.skirt = f.hips.joint("skirt")
	f.chest = f.hips.joint("chest")
	f.head = f.chest.up(neckRise).joint("head")
	for i, side := range sideNames {
		f.arms[i] = f.chest.mirrored()[i].at(0, shoulderRise, shoulders).joint("arm" + side)
		f.elbows[i] = f.arms[i].up(-upperArm).joint("elbow" + side)
		f.hands[i] = f.elbows[i].up(-forearm)
		f.thighs[i] = f.hips.mirrored()[i].at(0, 0, 0.42*shoulders).joint("thigh" + side)
		f.calves[i] = f.thighs[i].up(-thighLength).joint("calf" + side)
	}
	return f
}

// An outfit is the colours and cut of someone's clothes.
type outfit struct {
	skin, tunic, sleeves, trousers uint32
	hem                            float64 // how far below the hips the tunic ends
	girth                          float64
	tinted                         bool
}

func (o outfit) cloth(p pen, rgb uint32) pen {
	if o.tinted && rgb == o.tunic {
		p = p.tinted()
	}
	return p.in(rgb)
}

// dressed draws a body with a face and no hair.
func (o outfit) dressed(p pen) frame {
	f := newFrame(p, 0.285*o.girth)
	trunk := f.chest.scale(0.78*o.girth, 1, o.girth)
	o.cloth(trunk, o.tunic).lathe(8, 0.22, 0.06, 0.265, 0.4, 0.23, 0.51, 0.1, 0.56)
	o.cloth(f.skirt, o.tunic).scale((0.82+0.45*o.hem)*o.girth, 1, o.girth).lathe(8, 0.27+0.16*o.hem, -o.hem, 0.22, 0.1)
	trunk.in(walnut).lathe(8, 0.245, 0.06, 0.245, 0.14)
	trunk.flat(gold).at(0.235, 0.055, 0).panel(0.09, 0.1)
	for i := range sideNames {
		o.cloth(f.arms[i], o.sleeves).lathe(6, 0.075, -upperArm-0.03, 0.095, 0, 0.05, 0.06)
		o.cloth(f.elbows[i], o.sleeves).lathe(6, 0.08, -0.18, 0.068, 0.03)
		f.hands[i].in(o.skin).lathe(5, 0.045, -0.07, 0.075, -0.01, 0.055, 0.08)
		f.thighs[i].in(o.trousers).lathe(6, 0.085, -thighLength-0.03, 0.11, 0)
		f.calves[i].in(leather).lathe(6, 0.078, -0.33, 0.088, -0.1, 0.108, -0.08, 0.1, 0.02)
		f.calves[i].in(walnut).at(0.045, thighLength-hipHeight, 0).taper(0.28, 0.11, 0.17, 0.21, 0.14)
	}
	f.face(o.skin)
	return f
}

func (f frame) face(skin uint32) {
	head := f.head.scale(1, 1, 1.08)
	head.fading(skin, skin).lathe(8, 0.15, 0, 0.26, 0.09, 0.26, 0.36, 0.15, 0.47)
	head.in(skin).at(0.24, 0.15, 0).taper(0.09, 0.07, 0.06, 0.03, 0.04)
	for _, side := range head.mirrored() {
		side.flat(ink).at(0.233, 0.2, 0.088).box(0.03, 0.085, 0.046)
		side.flat(white).at(0.251, 0.252, 0.082).panel(0.022, 0.018)
		side.flat(rose).turn(-45).at(0.244, 0.13, -0.035).panel(0.045, 0.075)
	}
}

// hair covers the crown and the back of the head.
func hair(head pen) {
	head.at(-0.015, 0.27, 0).pitch(17).scale(1, 1, 1.06).lathe(8, 0.295, 0, 0.29, 0.12, 0.2, 0.23, 0, 0.27)
	head.at(-0.1, 0.06, 0).scale(0.75, 1, 1.08).lathe(8, 0.2, 0, 0.28, 0.1, 0.28, 0.26)
}

func fringe(head pen) {
	for i, lock := range head.at(0.255, 0.4, 0).row(3, 0.12) {
		lock.roll(168).scale(0.5, 1, 1).lathe(4, 0.11, 0, 0, 0.11+0.025*float64(i))
	}
}

// hood leaves the face open, and ends in a point and a collar.
func hood(head pen) {
	faces := skin(circles(8, []float64{0.25, -0.02, 0.32, 0.12, 0.32, 0.36, 0.21, 0.52, 0, 0.58})...)
	var kept [][]vec
	for i, face := range faces {
		if opening := i < 16 && (i%8 <= 1 || i%8 == 7); !opening {
			kept = append(kept, face)
		}
		if i < 16 && i%8 > 1 && i%8 < 7 {
			kept = append(kept, reversed(face))
		}
	}
	head.scale(1, 1, 1.04).shape(kept...)
	head.rod(vec{-0.16, 0.4, 0}, vec{-0.5, 0.26, 0}, 4, 0.16, 0)
	head.scale(0.85, 1, 1.08).lathe(8, 0.33, -0.14, 0.2, 0.03)
}

func beard(head pen, length float64) {
	head.at(0.19, 0.14, 0).scale(0.6, 1, 1).lathe(6, 0.05, -length, 0.2, -0.08, 0.21, 0)
}

func brows(head pen) {
	for _, side := range head.flat(ink).mirrored() {
		side.at(0.245, 0.285, 0.095).roll(-20).box(0.03, 0.03, 0.11)
	}
}

func mask(head pen) {
	head.scale(1, 1, 1.08).lathe(8, 0.18, -0.01, 0.28, 0.08, 0.29, 0.185)
	head.at(0.255, 0, 0).slab(0.03, 0, -0.1, 0.13, 0.1, -0.13, 0.1)
}

// cape hangs from a joint of its own, so that it flies out in a run.
func cape(chest pen, length float64) (nape pen) {
	nape = chest.at(-0.2, 0.5, 0).joint("cape").pitch(-9)
	nape.slab(0.035, -0.3, -length, 0, -length-0.07, 0.3, -length, 0.19, 0, -0.19, 0)
	return nape
}

// grip is where a thing that is drawn upright is held pointing forwards.
func (f frame) grip(side int, name string) pen { return f.hands[side].joint(name).pitch(-90) }
