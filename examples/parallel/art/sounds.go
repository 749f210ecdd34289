package main

// The rates are the least that each sound needs, to keep the files small.
const lowRate, middleRate, highRate = 11025, 16000, 22050

var sounds = map[string]recording{
	"bell": {lowRate, 4, 0.85, false, func(k *track) {
		k.add(0, 4, 1, struck(392, 0.95, 0.5, 1, 1.004, 1.19, 1.5, 2, 2.008, 2.52, 3.01, 4.1, 5.4))
		k.add(0, 0.1, 1, k.noise(steady(2200), 1).dying(60))
	}},
	"swing": {middleRate, 0.28, 0.5, false, func(k *track) {
		k.add(0, 0.28, 1, k.noise(glide(0.28, 450, 2100, 600), 0.5).times(glide(0.28, 0, 1, 0.3, 0)))
	}},
	"hit": {middleRate, 0.25, 0.75, false, func(k *track) {
		k.add(0, 0.25, 1, k.tone(glide(0.1, 220, 70), 1, 0.4).dying(20))
		k.add(0, 0.15, 1.6, k.noise(glide(0.1, 2400, 700), 1).dying(35))
	}},
	"hurt": {lowRate, 0.3, 0.7, false, func(k *track) {
		k.add(0, 0.3, 1, k.tone(glide(0.25, 300, 130), 1, 0.6, 0.5, 0.2).dying(9))
		k.add(0, 0.1, 1.5, k.noise(steady(600), 1).dying(35))
	}},
	"bow": {middleRate, 0.35, 0.6, false, func(k *track) {
		k.add(0, 0.35, 1, k.tone(glide(0.06, 260, 175), 1, 0.7, 0.5, 0.3, 0.2).dying(18))
		k.add(0.02, 0.3, 0.7, k.noise(glide(0.3, 3200, 1400), 0.4).times(glide(0.3, 0, 1, 0.3, 0)))
	}},
	"click": {middleRate, 0.06, 0.35, false, func(k *track) { k.add(0, 0.06, 1, struck(900, 70, 1, 2.3)) }},
	"coin": {highRate, 0.5, 0.5, false, func(k *track) {
		k.add(0, 0.2, 0.8, struck(hertz(91), 18, 1, 2.76))
		k.add(0.07, 0.43, 1, struck(hertz(96), 9, 1, 2.76))
	}},
	"quest": {middleRate, 1.6, 0.6, false, func(k *track) {
		for i, note := range []int{67, 71, 74, 79, 83} {
			k.add(0.11*float64(i), 1.5, 1, struck(hertz(note), 3, 1, 2, 4))
		}
		k.echo(0.25, 0.17)
	}},
	"gate": {lowRate, 1.6, 0.7, false, func(k *track) {
		k.add(0, 1.3, 2, k.rumble(steady(130), 0.6).times(glide(1.3, 0, 1, 1, 1, 0.4)))
		for i := range 13 {
			k.add(0.09*float64(i), 0.12, 0.25, struck(k.between(520, 700), 28, 1, 1.7, 2.9))
		}
		k.add(1.2, 0.4, 0.8, struck(85, 9, 1, 2.3, 3.7, 6.1))
	}},
	"portal": {middleRate, 1.5, 0.6, false, func(k *track) {
		k.add(0, 1.4, 0.6, k.noise(glide(1.4, 250, 3000), 0.25).times(glide(1.4, 0, 1, 0)))
		for i := range 9 {
			k.add(0.09*float64(i), 0.7, 0.3, struck(hertz(62+3*i), 5, 1, 1.01, 2))
		}
		k.echo(0.35, 0.13)
	}},
	"bark": {lowRate, 0.5, 0.7, false, func(k *track) {
		for _, start := range []float64{0, 0.24} {
			throat := k.tone(glide(0.16, 330, 520, 400, 260), 1, 0.9, 0.8, 0.7, 0.5, 0.4, 0.3)
			swell := glide(0.16, 0.2, 1, 0.6, 0)
			k.add(start, 0.16, 1, k.band(throat, glide(0.16, 700, 1200, 600), 0.6).times(swell))
			k.add(start, 0.16, 0.9, k.noise(steady(1200), 0.7).times(swell))
		}
	}},
	"hen": {lowRate, 0.9, 0.5, false, func(k *track) {
		cluck := func(start, seconds float64, pitches ...float64) {
			throat := k.tone(glide(seconds, pitches...), 0.6, 1, 0.8, 0.6, 0.4, 0.3)
			k.add(start, seconds, 1, k.band(throat, steady(1300), 0.6).times(glide(seconds, 0.5, 1, 0.6, 0)))
		}
		for i := range 3 {
			cluck(0.16*float64(i), 0.07, 460, 330)
		}
		cluck(0.52, 0.3, 420, 720, 680, 560)
	}},
	"hooves": {lowRate, 1.3, 0.5, true, func(k *track) {
		for i := range 6 {
			start := 0.03 + 0.65*float64(i/3) + 0.125*float64(i%3)
			k.add(start, 0.12, k.between(0.6, 1), struck(k.between(330, 470), 55, 0.35, 1, 1.9))
			k.add(start, 0.06, 1, k.noise(steady(1100), 1).dying(70))
		}
	}},
	"birds":   {middleRate, 9, 0.35, true, birds},
	"night":   {middleRate, 4, 0.22, true, crickets},
	"fire":    {middleRate, 3, 0.45, true, crackle},
	"dungeon": {lowRate, 6, 0.4, true, cavern},
	"tune":    {lowRate, tuneBeat * 48, 0.5, true, tune},
}

func birds(k *track) {
	k.bed(0.12, k.rumble(steady(420), 1.2))
	for i, start := range []float64{0.3, 1.9, 3.1, 4.9, 6.2, 7.6} {
		pitch, gain := k.between(2300, 3400), k.between(0.35, 1)
		song := []struct {
			notes        int
			length, bend float64
		}{{3, 0.14, 1.35}, {8, 0.05, 0.8}, {2, 0.26, 0.85}}[i%3]
		for n := range song.notes {
			f := pitch * k.between(0.95, 1.05)
			k.add(start+1.45*song.length*float64(n), song.length, gain,
				k.tone(glide(song.length, f, f*song.bend, f*1.05), 1).times(glide(song.length, 0, 1, 0.7, 0)))
		}
	}
	k.echo(0.2, 0.11)
}

func crickets(k *track) {
	k.bed(0.4, k.rumble(steady(260), 1.2))
	for i, chirps := range []int{7, 5} {
		for n := range 3 * chirps {
			start := k.seconds*float64(n/3)/float64(chirps) + 0.045*float64(n%3) + 0.2*float64(i)
			k.add(start, 0.035, 0.5/float64(1+i), k.tone(steady(3900+450*float64(i)), 1).times(glide(0.035, 0, 1, 0)))
		}
	}
	for _, start := range []float64{1.3, 1.8} {
		k.add(start, 0.38, 0.2, k.tone(glide(0.38, 370, 400, 350), 1, 0.1).times(glide(0.38, 0, 1, 0.7, 0)))
	}
}

func crackle(k *track) {
	k.bed(1, k.rumble(steady(160), 1))
	k.bed(0.05, k.noise(steady(3000), 1.5))
	for range 46 {
		loudness := k.between(0.3, 1)
		k.add(k.between(0, k.seconds), 0.04, 2*loudness*loudness, k.noise(steady(k.between(1200, 4500)), 0.8).dying(170))
	}
}

func cavern(k *track) {
	for _, start := range []float64{0.8, 2.9, 4.4} {
		pitch := k.between(800, 1300)
		k.add(start, 0.15, 0.6, k.tone(glide(0.05, pitch, 1.6*pitch), 1).dying(38))
	}
	k.echo(0.4, 0.23, 0.37)
	k.bed(0.4, k.rumble(func(t float64) float64 { return 260 + 80*sin(t/k.seconds) }, 0.25))
	// Each has a whole number of periods in the loop.
	for i := range k.samples {
		t := float64(i) / float64(k.rate)
		k.samples[i] += 0.12*sin(73.5*t) + 0.09*sin(110*t) + 0.06*sin(110.5*t) + 0.04*sin(174.5*t)
	}
}

const tuneBeat = 0.52

// tune is sixteen bars of a waltz in G, for a pipe and a harp.
func tune(k *track) {
	type note struct{ pitch, beats int }
	melody := []note{
		{71, 1}, {74, 1}, {79, 1}, {78, 2}, {74, 1}, {76, 1}, {79, 1}, {76, 1}, {74, 3},
		{72, 1}, {76, 1}, {72, 1}, {71, 2}, {67, 1}, {69, 1}, {71, 1}, {72, 1}, {69, 3},
		{71, 1}, {74, 1}, {79, 1}, {81, 2}, {78, 1}, {79, 1}, {78, 1}, {76, 1}, {76, 2}, {72, 1},
		{71, 1}, {74, 1}, {71, 1}, {69, 2}, {66, 1}, {67, 5},
	}
	beat := 0
	for _, n := range melody {
		length, pitch := tuneBeat*float64(n.beats)+0.08, hertz(n.pitch)
		pipe := k.tone(func(t float64) float64 { return pitch * (1 + 0.004*min(1, 2*t)*sin(5*t)) }, 1, 0.18, 0.08)
		k.add(tuneBeat*float64(beat), length, 0.55, pipe.dying(0.6).times(func(t float64) float64 { return min(1, t/0.06, (length-t)/0.15) }))
		beat += n.beats
	}
	g, d, c, e, a := [3]int{55, 62, 71}, [3]int{50, 57, 66}, [3]int{48, 55, 64}, [3]int{52, 59, 67}, [3]int{45, 57, 64}
	for bar, chord := range [][3]int{g, d, c, g, c, g, a, d, g, d, e, c, g, d, g, g} {
		for i, pitch := range chord {
			k.add(tuneBeat*float64(3*bar+i), 2.2, 0.4-0.07*float64(i), struck(hertz(pitch), 2.4, 1, 2, 3))
		}
	}
	k.echo(0.18, 0.19, 0.31)
}
