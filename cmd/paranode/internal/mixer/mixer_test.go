package mixer

import (
	"math"
	"slices"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/model"
	"paranode/world"
)

const (
	tickFrames = Rate / world.TickRate
	amplitude  = 0.25
)

// wave makes a mono sound from a function of time that stays within ±1.
func wave(rate int, seconds float64, at func(t float64) float64) *model.Sound {
	s := &model.Sound{Rate: rate, Channels: 1, Samples: make([]int16, int(seconds*float64(rate)))}
	for i := range s.Samples {
		s.Samples[i] = int16(math.Round(amplitude * (1 << 15) * at(float64(i)/float64(rate))))
	}
	return s
}

func sine(hertz float64) func(float64) float64 {
	return func(t float64) float64 { return math.Sin(2 * math.Pi * hertz * t) }
}

// steady is all one value, so that the output is its gain.
func steady(seconds float64) *model.Sound {
	return wave(Rate, seconds, func(float64) float64 { return 1 })
}

func playing(id uint64, sound *model.Sound) world.Voice {
	return world.Voice{ID: id, Sound: sound, Volume: 1, Pitch: 1}
}

func looping(id uint64, sound *model.Sound) world.Voice {
	v := playing(id, sound)
	v.Loop = true
	return v
}

// scene follows something at the origin, looking along +X. +Z is to the right.
func scene(tick uint64, voices ...world.Voice) *world.Snapshot {
	return &world.Snapshot{Tick: tick, Camera: world.Camera{Eye: mgl64.Vec3{-7, 3, 0}}, Voices: voices}
}

// listen hears a snapshot, and mixes for some ticks.
func listen(m *Mixer, s *world.Snapshot, ticks int) (left, right []float64) {
	m.Hear(s)
	out := make([]float32, 2*ticks*tickFrames)
	m.Mix(out)
	for frame := range slices.Chunk(out, 2) {
		left, right = append(left, float64(frame[0])), append(right, float64(frame[1]))
	}
	return left, right
}

func settled(s *world.Snapshot) (left, right float64) {
	l, r := listen(new(Mixer), s, 2)
	return l[len(l)-1] / amplitude, r[len(r)-1] / amplitude
}

func rms(samples []float64) (sum float64) {
	for _, s := range samples {
		sum += s * s
	}
	return math.Sqrt(sum / float64(len(samples)))
}

func TestASoundKeepsItsShapeAtAnyRateAndPitchAndRoundItsLoop(t *testing.T) {
	for _, rate := range []int{8000, 22050, 44100, Rate, 96000} {
		for _, pitch := range []float64{0.5, 1, 1.7} {
			v := looping(1, wave(rate, 0.1, sine(200)))
			v.Pitch = pitch
			left, right := listen(new(Mixer), scene(0, v), 20)
			for i := edgeFrames; i < len(left); i++ {
				if want := amplitude * sine(200*pitch)(float64(i)/Rate); math.Abs(left[i]-want) > 1e-4 || right[i] != left[i] {
					t.Fatalf("%d Hz at pitch %v: frame %d is %v and %v, want %v", rate, pitch, i, left[i], right[i], want)
				}
			}
		}
	}
}

func TestDistanceAndDirection(t *testing.T) {
	at := func(x, z float64) *world.Snapshot {
		v := looping(1, steady(1))
		v.Position, v.Range = mgl64.Vec3{x, 0, z}, 20
		return scene(0, v)
	}
	for x, want := range map[float64]float64{0: 1, 10: 0.25, -10: 0.25, 20: 0, 500: 0} {
		if left, right := settled(at(x, 0)); math.Abs(left-want) > 1e-4 || left != right {
			t.Errorf("%v m from what is followed: %v and %v, want %v", x, left, right, want)
		}
	}
	left, right := settled(at(0, 10))
	if right < 3*left || math.Abs(math.Hypot(left, right)-math.Hypot(0.25, 0.25)) > 1e-4 {
		t.Errorf("on the right: %v and %v", left, right)
	}
	turned := at(0, 10)
	turned.Camera.Eye[0] = 7
	if l, r := settled(turned); l != right || r != left {
		t.Errorf("after turning round: %v and %v", l, r)
	}
	firstPerson, distant := at(-7, 0), at(-7, 0)
	firstPerson.Hidden, distant.Camera.LookAt[0] = 1, 1000
	for _, s := range []*world.Snapshot{firstPerson, distant} {
		if left, _ := settled(s); math.Abs(left-0.85*0.85) > 1e-4 {
			t.Errorf("3 m from the eye: %v", left)
		}
	}
}

func TestStereoIsKeptUnlessTheSoundHasAPlace(t *testing.T) {
	v := looping(1, &model.Sound{Rate: 100, Channels: 2, Samples: []int16{1 << 13, 0}})
	if left, right := settled(scene(0, v)); left != 1 || right != 0 {
		t.Errorf("everywhere: %v and %v", left, right)
	}
	v.Range = 5
	if left, right := settled(scene(0, v)); left != 0.5 || right != 0.5 {
		t.Errorf("in a place: %v and %v", left, right)
	}
}

func TestNothingClicks(t *testing.T) {
	var m Mixer
	hum, beep := looping(1, steady(0.01)), playing(2, steady(0.03))
	moved := hum
	moved.Position, moved.Range, beep.Start = mgl64.Vec3{0, 0, 5}, 10, 0.125
	all := []float64{0}
	for tick, voices := range [][]world.Voice{{hum}, {moved}, {hum}, {hum}, {}, {beep}, {beep}, {}} {
		m.Mute(tick == 2)
		left, _ := listen(&m, scene(uint64(tick), voices...), 1)
		if all = append(all, left...); (tick == 2 || tick == 4) && left[len(left)-1] != 0 {
			t.Errorf("tick %d does not end in silence", tick)
		}
	}
	for i := 1; i < len(all); i++ {
		if jump := math.Abs(all[i] - all[i-1]); jump > 1.01*amplitude/edgeFrames {
			t.Fatalf("frame %d jumps by %v", i, jump)
		}
	}
	if m.Hear(scene(9)); len(m.voices) > 0 {
		t.Errorf("%d voices are left", len(m.voices))
	}
}

func TestALateListenerJoinsWhereTheSoundHasGot(t *testing.T) {
	rising := wave(1000, 2, func(t float64) float64 { return t / 2 })
	fast := playing(1, rising)
	fast.Pitch = 1.5
	for name, c := range map[string]struct {
		tick  uint64
		voice world.Voice
		want  float64
	}{
		"a moment late":      {4, playing(1, rising), 0.05},
		"a second late":      {40, playing(1, rising), 1.05},
		"at a higher pitch":  {40, fast, 1.575},
		"in the tenth round": {780, looping(1, rising), 1.55},
		"after the end":      {100, playing(1, rising), 0},
	} {
		if left, _ := settled(scene(c.tick, c.voice)); math.Abs(2*left-c.want) > 1e-3 {
			t.Errorf("%s: at %v s, want %v", name, 2*left, c.want)
		}
	}
}

func TestAShortSoundIsPlayedWholeAndOnceWhicheverSnapshotsAreSeen(t *testing.T) {
	tap := playing(1, steady(0.05))
	for name, seen := range map[string][]*world.Snapshot{
		"only its first": {scene(0, tap), scene(8)},
		"only its last":  {scene(2, tap), scene(3)},
		"lingering":      {scene(30, tap), scene(31, tap)},
	} {
		var m Mixer
		m.Hear(seen[0])
		left, _ := listen(&m, seen[1], 4)
		again, _ := listen(&m, seen[1], 4)
		if got := rms(left) / amplitude; math.Abs(got*got-0.5) > 0.02 || rms(again) != 0 {
			t.Errorf("%s: it sounded for %v s, then at %v", name, got*got*0.1, rms(again))
		}
	}
}

func TestOnlyTheLoudestAreMixed(t *testing.T) {
	sound := steady(1)
	var voices []world.Voice
	for id := range uint64(500) {
		v := looping(id, sound)
		if v.Volume = 0.01; id >= 500-maxHeard {
			v.Volume = 0.02
		}
		voices = append(voices, v)
	}
	if left, _ := settled(scene(0, voices...)); math.Abs(left-0.02*maxHeard) > 1e-4 {
		t.Errorf("got %v", left)
	}
}

func TestAWorldCannotBlastOrBreakTheMix(t *testing.T) {
	square := wave(Rate, 1, func(t float64) float64 { return math.Copysign(3.99, sine(500)(t)) })
	odd := []float64{1, 1e30, math.Inf(1), math.NaN(), -1, 0, 1e-300}
	sounds := []*model.Sound{square, square, nil, {}, {Rate: 1, Channels: 2, Samples: []int16{1, 2, 3}}, {Rate: 1 << 30, Channels: 1, Samples: []int16{9}}}
	var m Mixer
	for tick := range uint64(40) {
		var voices []world.Voice
		for i := range uint64(300) {
			n := tick*300 + i
			voices = append(voices, world.Voice{ID: n % 1000, Sound: sounds[n%6], Loop: n%5 > 0, Start: -odd[n/11%7],
				Volume: odd[n%7], Pitch: odd[n/7%7], Range: odd[n/49%7], Position: mgl64.Vec3{odd[n/13%7]}})
		}
		left, _ := listen(&m, scene(tick, voices...), 1)
		if peak := max(slices.Max(left), -slices.Min(left)); !(peak <= ceiling+1e-6) || tick > 12 && rms(left) > 1.5*loudest {
			t.Fatalf("tick %d: peak %v, mean %v", tick, peak, rms(left))
		}
	}
	if left, _ := listen(&m, scene(400, looping(1e6, steady(1))), 120); math.Abs(left[len(left)-1]-amplitude) > 1e-4 {
		t.Errorf("a quiet sound afterwards is at %v", left[len(left)-1])
	}
}

func crowd() (*world.Snapshot, []float32) {
	s, sound := scene(0), wave(44100, 1, sine(440))
	for id := range uint64(2 * maxHeard) {
		s.Voices = append(s.Voices, looping(id, sound))
	}
	return s, make([]float32, 2*tickFrames)
}

func TestMixingAllocatesNothing(t *testing.T) {
	var m Mixer
	s, out := crowd()
	m.Hear(s)
	if n := testing.AllocsPerRun(5, func() { m.Hear(s); m.Mix(out) }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

// BenchmarkATickOfFullSound should take a small part of 25 ms.
func BenchmarkATickOfFullSound(b *testing.B) {
	var m Mixer
	s, out := crowd()
	for b.Loop() {
		m.Hear(s)
		m.Mix(out)
	}
}
