package model

import (
	"math"
	"slices"

	"paranode/assets/internal/spatial"
)

// A walk is played at its own rate at 1.5 m/s, and a run at about its own at 4.
const (
	walkSeconds, walkStride = 1.0, 1.5 * walkSeconds
	runSeconds, runStride   = 0.65, 4 * runSeconds
)

func bipedClips() []Clip {
	return []Clip{
		record("idle", 4, idle), record("walk", walkSeconds, walk), record("run", runSeconds, run), record("jump", 0.8, jump),
		record("wave", 2, wave), record("attack", 0.7, attack), record("sit", 4, sit),
	}
}

// record makes a clip of the stances from phase 0 to 1.
func record(name string, seconds float64, at func(phase float64) stance) Clip {
	const steps = 40
	times, channels := make([]float32, steps+1), make([]Channel, bones)
	for step := range times {
		phase := float64(step) / steps
		s := at(phase)
		times[step] = float32(phase * seconds)
		for joint, q := range s.rotations() {
			c := &channels[joint]
			c.Node, c.Times = joint, times
			if joint == int(hips) { // they move, and never turn
				c.Property, c.Values = Translation, append(c.Values, float32(s.ahead), float32(hipHeight-s.drop), 0)
			} else {
				c.Property, c.Values = Rotation, append(c.Values, float32(q[0]), float32(q[1]), float32(q[2]), float32(q[3]))
			}
		}
	}
	for i := range channels {
		// What holds still is cheaper to play as one key.
		c := &channels[i]
		if width := len(c.Values) / len(times); slices.Equal(c.Values[width:], c.Values[:steps*width]) {
			c.Times, c.Values = times[:1], c.Values[:width]
		}
	}
	return Clip{Name: name, Duration: seconds, Channels: channels}
}

// sway is size times the cosine of whole turns.
func sway(size, turns float64) float64 {
	_, cos := spatial.Sincos(turns)
	return float64(size * cos)
}

// glide eases through evenly spaced values as phase goes from 0 to 1.
func glide(phase float64, values ...float64) float64 {
	at := float64(phase * float64(len(values)-1))
	i := min(int(at), len(values)-2)
	t := at - float64(i)
	return values[i] + float64(t*t*(3-t-t)*(values[i+1]-values[i]))
}

// gait is how a foot goes round. It lands at phase 0, and for the part of the cycle
// that is planted it goes back as fast as the ground does.
type gait struct {
	// stride is the ground covered in a cycle. landing is how far ahead of the hips.
	stride, planted, landing float64
	// lift and toe are those from leaving the ground to landing.
	lift, toe []float64
}

func (g *gait) footing(phase float64) footing {
	phase -= math.Floor(phase)
	if phase < g.planted {
		t := phase / g.planted
		return footing{
			ahead: g.landing - float64(g.stride*phase),
			lift:  glide(t, g.lift[len(g.lift)-1], 0, 0, 0, g.lift[0]),
			toe:   glide(t, g.toe[len(g.toe)-1], 0, 0, 0, g.toe[0]),
		}
	}
	t := (phase - g.planted) / (1 - g.planted)
	return footing{glide(t, g.landing-float64(g.stride*g.planted), g.landing), glide(t, g.lift...), glide(t, g.toe...)}
}

// step gives a gait's feet, the left landing first, and arms that swing against them.
func (g *gait) step(s stance, phase, swing float64, held gesture) stance {
	for side := range sides {
		own := phase + float64(float64(side)/2)
		s.feet[side], s.arms[side] = g.footing(own), held
		s.arms[side].swing -= sway(swing, own)
		s.arms[side].elbow -= sway(12, own-0.08)
	}
	s.look, s.nod = -s.twist, -s.lean/2
	return s
}

func walk(phase float64) stance {
	g := gait{stride: walkStride, planted: 0.5, landing: 0.33, lift: []float64{0.08, 0.13, 0.06, 0.02}, toe: []float64{-30, -35, 0, 16}}
	s := stance{drop: 0.04 + sway(0.03, phase+phase), lean: 4, twist: sway(7, phase)}
	return g.step(s, phase, 28, gesture{elbow: 20})
}

func run(phase float64) stance {
	g := gait{stride: runStride, planted: 0.25, landing: 0.27, lift: []float64{0.1, 0.33, 0.24, 0.01}, toe: []float64{-38, -75, -15, 6}}
	s := stance{ahead: 0.03, drop: 0.035 + sway(0.035, phase+phase-0.25), lean: 15, twist: sway(12, phase)}
	return g.step(s, phase, 45, gesture{swing: -8, spread: 4, elbow: 80})
}

func idle(phase float64) stance {
	breath := phase + phase
	g := gesture{swing: -4, spread: sway(1.5, breath), elbow: 10 + sway(3, breath)}
	return stance{
		drop: 0.008 + sway(0.005, breath), lean: sway(1.2, breath), nod: sway(-1.5, breath-0.1),
		look: sway(9, phase+0.25), arms: [sides]gesture{g, g},
	}
}

// jump is in the air at its middle, which is the pose held for as long as a
// character is. It is physics that lifts the model.
func jump(p float64) stance {
	g := gesture{swing: glide(p, 0, -35, 20, 15, 0), spread: glide(p, 0, 5, 55, 25, 0), elbow: glide(p, 10, 25, 45, 35, 10)}
	air := glide(p, 0, 0, 1, 0, 0)
	return stance{
		drop: glide(p, 0, 0.16, 0, 0.14, 0), lean: glide(p, 0, 22, 3, 16, 0), nod: glide(p, 0, -12, -6, -6, 0),
		feet: [sides]footing{{0.16 * air, 0.27 * air, -15 * air}, {-0.22 * air, 0.14 * air, -50 * air}},
		arms: [sides]gesture{g, g},
	}
}

func wave(p float64) stance {
	s, up := idle(0), glide(p, 0, 1, 1, 1, 1, 1, 1, 0)
	s.twist, s.look, s.nod = 6*up, -6*up, -5*up
	s.arms[right] = gesture{swing: glide(up, -4, 15), spread: 105 * up, elbow: glide(up, 13, 0), flap: up * (30 + sway(24, float64(4*p)))}
	return s
}

// attack is a punch with the right hand, from behind a guard and with a step forward.
func attack(p float64) stance {
	twist := glide(p, 0, -18, -32, 35, 32, 10, 0)
	return stance{
		ahead: glide(p, 0, -0.02, -0.04, 0.15, 0.15, 0.05, 0), drop: glide(p, 0, 0.04, 0.06, 0.1, 0.1, 0.04, 0),
		lean: glide(p, 0, 0, -4, 14, 14, 5, 0), twist: twist, look: -twist,
		feet: [sides]footing{left: {ahead: glide(p, 0, 0.05, 0.2, 0.34, 0.34, 0.15, 0), lift: glide(p, 0, 0.05, 0.09, 0, 0, 0.06, 0)}},
		arms: [sides]gesture{
			left: {swing: glide(p, 0, 35, 50, -10, -15, 0, 0), elbow: glide(p, 10, 80, 85, 110, 110, 60, 10)},
			right: {
				swing: glide(p, 0, -30, -50, 98, 96, 35, 0), spread: glide(p, 0, 10, 20, 0, 0, 0, 0),
				elbow: glide(p, 10, 90, 120, 0, 5, 70, 10),
			},
		},
	}
}

// sit is on the ground, so that it needs no chair of the right height.
func sit(phase float64) stance {
	s := idle(phase)
	s.ahead, s.drop, s.lean = -0.15, hipHeight-0.1, s.lean+8
	s.feet = [sides]footing{{ahead: 0.33}, {ahead: 0.47, lift: 0.04, toe: 55}}
	s.arms = [sides]gesture{{swing: 42, spread: -14, elbow: 30}, {swing: 25, spread: -12, elbow: 28}}
	return s
}
