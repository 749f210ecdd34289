package main

import (
	"math"

	"paranode/examples/internal/craft"
)

// A recording is how to make one sound.
type recording struct {
	rate          int
	seconds, peak float64
	loops         bool
	play          func(*track)
}

// A track is a sound being mixed. In a loop, what runs past the end comes round
// to the start, so there is no join.
type track struct {
	recording
	samples []float64
	draws   int
}

// A voice gives its next sample, t seconds after it began.
type voice func(t float64) float64

func (r recording) wav() ([]byte, error) {
	k := &track{recording: r, samples: make([]float64, int(math.Round(r.seconds*float64(r.rate))))}
	r.play(k)
	loudest := 0.0
	for _, s := range k.samples {
		loudest = max(loudest, math.Abs(s))
	}
	levels := make([]int16, len(k.samples))
	for i, s := range k.samples {
		if !r.loops {
			s *= min(1, 8*float64(len(levels)-1-i)/float64(len(levels)))
		}
		levels[i] = int16(math.Round(s / loudest * r.peak * math.MaxInt16))
	}
	return craft.WAV(r.rate, levels)
}

func (k *track) between(low, high float64) float64 {
	k.draws++
	return low + (high-low)*craft.Random(k.draws, 11)
}

// add mixes in a voice, with ends soft enough not to click.
func (k *track) add(start, seconds, gain float64, v voice) {
	rate := float64(k.rate)
	first := int(start*rate + 0.37)
	for i := range int(seconds*rate + 0.37) {
		if t, at := float64(i)/rate, first+i; k.loops || at < len(k.samples) {
			k.samples[at%len(k.samples)] += gain * v(t) * min(1, t/0.002, (seconds-t)/0.01)
		}
	}
}

// bed mixes in a voice that never ends, by fading its end into its start.
func (k *track) bed(gain float64, v voice) {
	const overlap = 0.5
	k.add(0, k.seconds+overlap, gain, func(t float64) float64 {
		return v(t) * math.Sqrt(max(0, min(1, t/overlap, (k.seconds+overlap-t)/overlap)))
	})
}

// echo adds fainter copies of everything so far, as a room does.
func (k *track) echo(gain float64, delays ...float64) {
	for _, delay := range delays {
		dry, lag := append([]float64(nil), k.samples...), int(delay*float64(k.rate)+0.37)
		for i, s := range dry {
			if k.loops || i+lag < len(dry) {
				k.samples[(i+lag)%len(dry)] += gain * s
			}
		}
	}
}

// band passes what a voice has near a pitch. It is narrower the lower the damping.
func (k *track) band(v, pitch voice, damping float64) voice {
	var low, middle float64
	return func(t float64) float64 {
		g := math.Tan(math.Pi * pitch(t) / float64(k.rate))
		out := (middle + g*(v(t)-low)) / (1 + g*(g+damping))
		low, middle = low+2*g*out, 2*out-middle
		return out
	}
}

func (k *track) noise(pitch voice, damping float64) voice {
	return k.band(func(float64) float64 { return k.between(-1, 1) }, pitch, damping)
}

// rumble is noise with none of its hiss.
func (k *track) rumble(pitch voice, damping float64) voice {
	return k.band(k.noise(pitch, damping), pitch, 1)
}

// tone has a pitch that may change, and harmonics of the given strengths.
func (k *track) tone(pitch voice, harmonics ...float64) voice {
	phase := 0.0
	return func(t float64) (sum float64) {
		phase += pitch(t) / float64(k.rate)
		for i, strength := range harmonics {
			sum += strength * sin(phase*float64(i+1))
		}
		return sum
	}
}

func steady(value float64) voice { return func(float64) float64 { return value } }

func glide(seconds float64, values ...float64) voice {
	return func(t float64) float64 { return through(min(1, t/seconds), values...) }
}

func (v voice) times(w voice) voice { return func(t float64) float64 { return v(t) * w(t) } }

func (v voice) dying(rate float64) voice {
	return func(t float64) float64 { return v(t) * math.Exp(-rate*t) }
}

// struck rings with partials at some ratios to a pitch, the higher fainter and shorter.
func struck(pitch, decay float64, ratios ...float64) voice {
	return func(t float64) (sum float64) {
		for _, ratio := range ratios {
			sum += sin(pitch*ratio*t) * math.Exp(-decay*t*(0.4+0.6*ratio)) / max(1, ratio)
		}
		return sum
	}
}

// hertz is the pitch of a MIDI note.
func hertz(note int) float64 { return 440 * math.Exp2(float64(note-69)/12) }
