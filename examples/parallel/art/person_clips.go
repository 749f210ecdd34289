package main

import "math"

// limbs bends one side's arm and leg. out lifts the arm sideways.
func (p pose) limbs(side int, out, arm, elbow, thigh, knee float64) {
	name := sideNames[side]
	p.bend("arm"+name, out*float64(2*side-1), 0, arm)
	p.swing("elbow"+name, elbow)
	p.swing("thigh"+name, thigh)
	p.swing("calf"+name, -knee)
}

// stride is a step with each foot. effort is 0 at a walk and 1 at a run.
func stride(effort float64) func(pose, float64) {
	return func(p pose, t float64) {
		for side := range sideNames {
			phase := t + float64(side)/2
			p.limbs(side, 9, -(24+26*effort)*sin(phase), 22+50*effort,
				(27+20*effort)*sin(phase)+4+8*effort, 6+14*effort+(42+38*effort)*max(0, cos(phase+0.06)))
		}
		p.shift("hips", 0, (0.025-0.06*effort)*cos(2*t)-0.025)
		p.bend("chest", 0, -(6+4*effort)*sin(t), -3-11*effort)
		p.bend("head", 0, 5*sin(t), 2+7*effort)
		p.swing("cape", -8-25*effort+5*sin(2*t))
	}
}

func standing(p pose, t float64) {
	for side := range sideNames {
		p.limbs(side, 9+1.5*sin(t), -4, 24+3*sin(t), 0, 0)
	}
	p.shift("chest", 0, 0.008*sin(t))
	p.bend("head", 0, 7*sin(t+0.2), 0)
	p.swing("cape", -2-2*sin(t))
}

// seated puts the seat at y = 0.45, with the knees so far apart.
func seated(p pose, t, apart, thigh float64) {
	for side, name := range sideNames {
		p.limbs(side, 4, 25, 45+3*sin(t), 0, thigh-4*sin(t+float64(side)/2))
		p.bend("thigh"+name, apart*float64(2*side-1), 0, thigh)
	}
	p.shift("hips", 0, 0.55-hipHeight)
	p.swing("cape", -18)
	p.swing("staff", -52)
	p.swing("skirt", 0.5*thigh)
	p.resize("skirt", 0.8, 0.65, 1.05)
}

var (
	idle = motion{"idle", 3, standing}
	walk = motion{"walk", 0.85, stride(0)}
	run  = motion{"run", 0.6, stride(1)}
	jump = motion{"jump", 0.7, func(p pose, t float64) {
		s := sin(t / 2)
		p.limbs(0, 9+40*s, -30*s, 40*s, 60*s, 75*s)
		p.limbs(1, 9+40*s, 40*s, 50*s, -15*s, 45*s)
		p.swing("cape", -45*s)
	}}
	attack = motion{"attack", 0.5, func(p pose, t float64) {
		lunge := through(t, 0, -0.3, 1, 0.8, 0)
		p.limbs(0, through(t, 9, 30, 0, -15, 9), through(t, 0, 165, 65, 20, 0), through(t, 24, 45, 0, 5, 24), 32*lunge, 28*math.Abs(lunge))
		p.limbs(1, 20, -35*lunge, 45, -24*lunge, 8)
		p.swing("weapon", through(t, 0, 0, -60, -45, 0))
		p.bend("chest", 0, through(t, 0, -32, 22, 30, 0), -15*lunge)
		p.bend("head", 0, through(t, 0, 25, -18, -22, 0), 8*lunge)
		p.shift("hips", 0.16*lunge, -0.06*math.Abs(lunge))
	}}
	shoot = motion{"shoot", 0.6, func(p pose, t float64) {
		aim, draw := through(t, 0, 1, 1, 1, 1, 1, 0.3), through(t, 0, 0.3, 0.8, 1, 0.2, 0.2, 0)
		p.limbs(0, 0, 0, 20+115*draw, -12*aim, 0)
		p.limbs(1, 0, 0, 0, 16*aim, 10*aim)
		p.bend("chest", 0, -55*aim, 0)
		p.bend("head", 0, 50*aim, 0)
		p.bend("armL", 0, 52*aim, 88*aim)
		p.bend("armR", 0, (85-45*draw)*aim, 80*aim)
		p.bend("elbowR", 100*draw, 0, 15)
		p.show("bow", 1)
		p.show("weapon", vanished)
		p.show("slung", vanished)
	}}
	cast = motion{"shoot", 0.6, func(p pose, t float64) {
		thrust := through(t, 0, -0.4, -0.6, 1, 0.8, 0)
		raised := through(t, 0, 1, 1, 1, 1, 0)
		p.limbs(0, 12, 95*raised-25*thrust, 20, 0, 0)
		p.limbs(1, 9+30*raised, 70*raised, 20, 0, 0)
		p.swing("staff", -95*raised-15*thrust)
		p.swing("chest", -14*thrust)
	}}
	hit = motion{"hit", 0.35, func(p pose, t float64) {
		s := through(t, 0, 1, 0.6, 0)
		for side := range sideNames {
			p.limbs(side, 9+25*s, 30*s, 24+30*s, 18*s, 22*s)
		}
		p.swing("chest", 20*s)
		p.swing("head", 14*s)
		p.shift("hips", -0.12*s, -0.02*s)
	}}
	die = motion{"die", 1, func(p pose, t float64) {
		fall, buckle := through(t, 0, 0.1, 0.45, 1, 0.94, 1), through(t, 0, 1, 1, 0.4, 0.1, 0)
		for side := range sideNames {
			p.limbs(side, 9+55*fall, 50*buckle, 20*buckle, 40*buckle, 65*buckle)
		}
		p.swing("root", 88*fall)
		p.shift("root", 0.5*fall, 0.22*fall)
		p.bend("head", 0, 35*fall, 0)
		p.bend("weapon", 0, -80*fall, 0)
	}}
	wave = motion{"wave", 1, func(p pose, t float64) {
		standing(p, 0)
		p.bend("armL", 98, 0, 10)
		p.bend("elbowL", 42+26*sin(2*t), 0, 0)
		p.bend("head", 7, 0, 3)
		p.bend("chest", 4, 0, 0)
	}}
	talk = motion{"talk", 2, func(p pose, t float64) {
		standing(p, t)
		p.limbs(1, 18+10*sin(t), 22+12*sin(2*t), 62+16*cos(2*t), 0, 0)
		p.bend("head", 3*sin(t), 0, 5*sin(3*t))
	}}
	cheer = motion{"cheer", 0.7, func(p pose, t float64) {
		leap := sin(t / 2)
		for side := range sideNames {
			p.limbs(side, 100+30*leap, 0, 10, 28*(1-leap), 55*(1-leap))
		}
		p.shift("hips", 0, 0.3*leap-0.08)
		p.swing("head", 12*leap)
		p.bend("staff", 100+30*leap, 0, 0)
	}}
	sit  = motion{"sit", 3, func(p pose, t float64) { seated(p, t, 5, 84) }}
	ride = motion{"ride", 0.6, func(p pose, t float64) {
		seated(p, t, 42, 48)
		p.bend("chest", 0, 0, -7+2*sin(t))
		p.show("weapon", vanished)
	}}

	townsfolkClips = []motion{idle, walk, run, jump, wave, sit, cheer, talk}
)

// fighterClips go with a way of striking.
func fighterClips(more ...motion) []motion {
	return append([]motion{idle, walk, run, hit, die}, more...)
}
