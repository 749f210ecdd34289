package mixer

import (
	"math"

	"paranode/assets/model"
	"paranode/world"
)

// voice is a world.Voice as it is being played.
type voice struct {
	key
	loop, placed bool
	pitch        float64
	// position is the next frame of the sound to play. It is behind due, which is
	// where the scene takes the sound to be, by however late the voice began.
	position, due float64
	// listed says that the latest snapshot has the voice; stopped, that it was cut short.
	listed, stopped bool

	// wanted is the gain that the voice has if it is among the loudest.
	wanted, gain, target stereo
	// ramp is the frames that gain has left to reach target.
	ramp int
}

// key tells voices apart. One whose asset has been replaced is a new one.
type key struct {
	id    uint64
	sound *model.Sound
}

func playable(s *model.Sound) bool {
	return s != nil && s.Rate > 0 && (s.Channels == 1 || s.Channels == 2) && len(s.Samples) >= s.Channels
}

func pitchOf(v *world.Voice) float64 {
	if v.Pitch > 0 {
		return min(max(v.Pitch, minPitch), maxPitch)
	}
	return 1
}

// newVoice joins a sound that began age seconds ago.
func newVoice(from *world.Voice, age float64) voice {
	v := voice{key: key{from.ID, from.Sound}, loop: from.Loop, pitch: pitchOf(from)}
	v.due = v.framesIn(age)
	if short := !v.loop && float64(v.frames()) <= v.framesIn(shortSound); age > grace && (!short || age > shortGrace) {
		v.skip(v.due)
	}
	return v
}

func (v *voice) frames() int { return len(v.sound.Samples) / v.sound.Channels }

// framesIn is how many of the sound's frames pass in some seconds.
func (v *voice) framesIn(seconds float64) float64 { return seconds * v.pitch * float64(v.sound.Rate) }

// overBy reports whether the scene took the sound to end that many seconds ago.
func (v *voice) overBy(seconds float64) bool {
	return !v.loop && v.due-v.framesIn(seconds) >= float64(v.frames())
}

func (v *voice) silent() bool { return v.gain == stereo{} && v.target == stereo{} }

func (v *voice) finished() bool {
	return v.stopped && v.silent() || !v.loop && v.position >= float64(v.frames())
}

func (v *voice) loudness() float32 { return v.wanted[0] + v.wanted[1] }

func (v *voice) aim(target stereo) {
	if target == v.target {
		return
	}
	v.target, v.ramp = target, rampFrames
	if v.position == 0 && v.gain == (stereo{}) {
		v.ramp = edgeFrames
	}
	if target == v.gain {
		v.ramp = 0
	}
}

func (v *voice) skip(frames float64) {
	if v.position += frames; v.loop && v.position >= float64(v.frames()) {
		v.position = math.Mod(v.position, float64(v.frames()))
	}
}

// addTo plays the voice over interleaved samples.
func (v *voice) addTo(out []float32) {
	step, end := v.framesIn(1.0/Rate), float64(v.frames())
	if v.silent() {
		v.skip(step * float64(len(out)/2))
		return
	}
	for i := 0; i+1 < len(out) && v.position < end; i += 2 {
		if v.ramp > 0 {
			v.gain[0] += (v.target[0] - v.gain[0]) / float32(v.ramp)
			v.gain[1] += (v.target[1] - v.gain[1]) / float32(v.ramp)
			if v.ramp--; v.ramp == 0 {
				v.gain = v.target
			}
		}
		sample, scale := v.sample(), float32(1.0/(1<<15))
		if remaining := end - v.position; !v.loop && remaining < step*edgeFrames {
			scale *= float32(remaining / (step * edgeFrames))
		}
		out[i] += sample[0] * v.gain[0] * scale
		out[i+1] += sample[1] * v.gain[1] * scale
		v.skip(step)
	}
}

// sample is the sound at the voice's position. One that has a place is mono.
func (v *voice) sample() stereo {
	left := v.interpolate(0)
	if v.sound.Channels == 1 {
		return stereo{left, left}
	}
	right := v.interpolate(1)
	if v.placed {
		return stereo{(left + right) / 2, (left + right) / 2}
	}
	return stereo{left, right}
}

// interpolate follows a Catmull-Rom spline through the four nearest samples.
func (v *voice) interpolate(channel int) float32 {
	frame, stride, all := int(v.position), v.sound.Channels, v.sound.Samples
	var a, b, c, d float32
	if i := frame*stride + channel; frame > 0 && i+3*stride <= len(all) {
		a, b, c, d = float32(all[i-stride]), float32(all[i]), float32(all[i+stride]), float32(all[i+2*stride])
	} else {
		a, b, c, d = v.at(frame-1, channel), v.at(frame, channel), v.at(frame+1, channel), v.at(frame+2, channel)
	}
	t := float32(v.position - float64(frame))
	return b + t/2*(c-a+t*(2*a-5*b+4*c-d+t*(3*(b-c)+d-a)))
}

// at reads past the sound's ends too: round them, for a loop.
func (v *voice) at(frame, channel int) float32 {
	frames := v.frames()
	if v.loop {
		frame = (frame + frames) % frames
	}
	return float32(v.sound.Samples[min(max(frame, 0), frames-1)*v.sound.Channels+channel])
}
