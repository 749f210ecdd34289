package viewer

import (
	"image"
	"math/rand/v2"
	"testing"
	"time"
)

// load is what a frame costs, in milliseconds: for its pixels at full resolution,
// for the rest of drawing, and for showing it.
type load struct{ pixels, fixed, showing float64 }

// govern runs noisy frames, and gives the changes and the share of time at full resolution.
func govern(g *governor, length time.Duration, at func(now time.Duration) load) (changes int, sharp float64) {
	random := rand.New(rand.NewPCG(3, 4))
	for now := time.Duration(0); now < length; {
		r, l := g.resolution(), at(now)
		draw := time.Duration((l.fixed + l.pixels*r*r) * (0.9 + 0.2*random.Float64()) * 1e6)
		if random.IntN(30) == 0 {
			draw += 80 * time.Millisecond
		}
		frame := max(draw+time.Duration(l.showing*1e6), time.Second/60)
		if g.observe(draw, frame); g.resolution() != r {
			changes++
		}
		if now += frame; r == 1 {
			sharp += float64(frame) / float64(length)
		}
	}
	return changes, sharp
}

func always(l load) func(time.Duration) load { return func(time.Duration) load { return l } }

func newGovernor() *governor {
	g := &governor{}
	g.resize(image.Pt(1280, 720))
	return g
}

func TestTheResolutionFallsAsFarAsNeededAndComesBack(t *testing.T) {
	for l, want := range map[load]float64{{12, 3, 0}: 1, {25, 3, 0}: 0.75, {60, 3, 0}: 0.6, {120, 3, 0}: 0.5, {400, 3, 0}: 0.4} {
		g := newGovernor()
		if govern(g, 6*time.Second, always(l)); g.resolution() != want {
			t.Errorf("%+v is drawn at %v, want %v", l, g.resolution(), want)
		}
		if govern(g, 10*time.Second, always(load{8, 3, 0})); g.resolution() != 1 {
			t.Errorf("after %+v a light scene is drawn at %v", l, g.resolution())
		}
	}
}

func TestTheResolutionIsSteadyUnderAnySteadyLoad(t *testing.T) {
	for pixels := 10.0; pixels < 120; pixels++ {
		g := newGovernor()
		govern(g, 10*time.Second, always(load{pixels, 4, 0}))
		if changes, _ := govern(g, time.Minute, always(load{pixels, 4, 0})); changes > 1 {
			t.Errorf("%v ms of pixels: %d changes in a minute", pixels, changes)
		}
	}
}

func TestTheResolutionDoesNotFollowALoadThatComesAndGoes(t *testing.T) {
	changes, _ := govern(newGovernor(), time.Minute, func(now time.Duration) load { return load{8 + 20*float64(now/time.Second%2), 3, 0} })
	if changes > 10 {
		t.Errorf("%d changes in a minute", changes)
	}
}

func TestTheResolutionStaysWhereLoweringItWouldNotHelp(t *testing.T) {
	for _, l := range []load{{2, 50, 0}, {20, 5, 200}} {
		if _, sharp := govern(newGovernor(), 5*time.Minute, always(l)); sharp < 0.9 {
			t.Errorf("%+v is sharp for %.2f of the time", l, sharp)
		}
	}
}

func TestAHugeWindowStartsLowerAndATinyOneNeverIs(t *testing.T) {
	var g governor
	if g.resize(image.Pt(3840, 2160)); g.resolution() != 0.6 {
		t.Errorf("4K starts at %v", g.resolution())
	}
	g.resize(image.Pt(400, 300))
	if changes, _ := govern(&g, 10*time.Second, always(load{100, 0, 0})); changes > 0 {
		t.Errorf("a tiny window is at %v", g.resolution())
	}
}
