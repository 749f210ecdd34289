package mixer

import (
	"cmp"
	"math"
	"slices"

	"paranode/world"
)

// Mixer plays one scene. Its zero value is silent and ready. It serves one
// caller at a time.
type Mixer struct {
	// voices are in order of loudness.
	voices  []voice
	index   map[key]int
	now     float64 // on the scene's clock
	muted   bool
	limiter limiter
}

// Hear takes the scene's latest snapshot. Any may be skipped: a sound that was
// in one of them only is still played whole.
func (m *Mixer) Hear(s *world.Snapshot) {
	now := float64(s.Tick) / world.TickRate
	m.age(max(0, now-m.now))
	m.now = now
	ears := listenerOf(s)
	for i := range s.Voices {
		from := &s.Voices[i]
		if v := m.find(from); v != nil {
			v.listed, v.stopped, v.placed = true, false, from.Range > 0
			v.pitch, v.wanted = pitchOf(from), ears.gains(from)
		}
	}
	for i := range m.voices {
		// A sound that left the scene at its end has the part that was late still to play.
		if v := &m.voices[i]; !v.listed && (!v.overBy(-world.Tick.Seconds()) || v.overBy(maxLag)) {
			v.stopped, v.wanted = true, stereo{}
		}
	}
	m.choose()
	m.voices = slices.DeleteFunc(m.voices, func(v voice) bool { return !v.listed && v.finished() })
}

// Mute fades every voice out, or in again. They go on playing meanwhile.
func (m *Mixer) Mute(muted bool) {
	m.muted = muted
	m.choose()
}

// Mix fills out with the next samples, left and right in turn, each within ±1.
func (m *Mixer) Mix(out []float32) {
	clear(out)
	for i := range m.voices {
		m.voices[i].addTo(out)
	}
	m.limiter.apply(out)
}

func (m *Mixer) age(seconds float64) {
	if m.index == nil {
		m.index = map[key]int{}
	}
	clear(m.index)
	for i := range m.voices {
		v := &m.voices[i]
		v.due += v.framesIn(seconds)
		v.listed, m.index[v.key] = false, i
	}
}

// find starts the voice if it is new. It gives nil for one that cannot play yet.
func (m *Mixer) find(from *world.Voice) *voice {
	if i, known := m.index[key{from.ID, from.Sound}]; known {
		return &m.voices[i]
	}
	age := m.now - from.Start
	if begun := age > -world.Tick.Seconds()/2 && age < math.MaxInt32; !begun || !playable(from.Sound) || len(m.voices) == maxVoices {
		return nil
	}
	m.voices = append(m.voices, newVoice(from, max(age, 0)))
	return &m.voices[len(m.voices)-1]
}

// choose gives the loudest voices their gains, and fades the others out.
func (m *Mixer) choose() {
	// Among equals the older stays, so that they do not take turns.
	slices.SortStableFunc(m.voices, func(a, b voice) int { return cmp.Compare(b.loudness(), a.loudness()) })
	var heard, fading int
	for i := range m.voices {
		v := &m.voices[i]
		if heard < maxHeard && v.loudness() > 0 && !m.muted && !v.finished() {
			heard++
			v.aim(v.wanted)
			continue
		}
		if v.aim(stereo{}); !v.silent() && !v.finished() {
			if fading++; fading > maxFading {
				v.gain, v.ramp = stereo{}, 0
			}
		}
	}
}
