package viewer

import (
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world"
)

func walking(tick uint64, x float64) *world.Snapshot {
	return &world.Snapshot{Tick: tick, Camera: world.Camera{Eye: mgl64.Vec3{x - 7, 3, 0}, LookAt: mgl64.Vec3{x, 0, 0}, FieldOfView: 1}}
}

// watch shows a camera that moves a metre in each tick, and gives each frame's
// speed, where 1 is right, and how many ticks it is behind.
func watch(frame, length time.Duration, arrival func(tick uint64) time.Duration) (speeds, lags []float64) {
	var c clock
	latest, due, last := walking(0, 0), arrival(1), 0.0
	for now := time.Duration(0); now < length; now += frame {
		for due <= now {
			latest, due = walking(latest.Tick+1, float64(latest.Tick+1)), arrival(latest.Tick+2)
		}
		x := c.advance(now, latest).camera().LookAt.X()
		speeds, lags = append(speeds, (x-last)/frame.Seconds()/world.TickRate), append(lags, float64(latest.Tick)-x)
		last = x
	}
	return speeds, lags
}

func TestMotionIsEvenAtAnyFrameRateThoughSnapshotsJitter(t *testing.T) {
	for _, rate := range []time.Duration{15, 30, 40, 60, 144} {
		for _, jitter := range []time.Duration{1, 10 * time.Millisecond, 30 * time.Millisecond} {
			random := rand.New(rand.NewPCG(1, 2))
			speeds, lags := watch(time.Second/rate, time.Minute, func(tick uint64) time.Duration {
				return time.Duration(tick)*world.Tick + time.Duration(random.Int64N(int64(jitter)))
			})
			var uneven, lag float64
			for i := len(speeds) / 10; i < len(speeds); i++ {
				if lag += lags[i]; math.Abs(speeds[i]-1) > 0.1 {
					uneven++
				}
			}
			if n := 0.9 * float64(len(speeds)); uneven/n > 0.01 || lag/n > 1.2+jitter.Seconds()*world.TickRate {
				t.Errorf("%d frames/s with jitter %v: %.1f%% uneven, %.2f ticks behind", rate, jitter, 100*uneven/n, lag/n)
			}
		}
	}
}

func TestTheClockNeverGoesBackAndRecoversFromAStall(t *testing.T) {
	for name, arrival := range map[string]func(on time.Duration) time.Duration{
		"time is lost":  func(on time.Duration) time.Duration { return on + min(on/time.Second, 1)*time.Second },
		"it catches up": func(on time.Duration) time.Duration { return max(on, min(on/time.Second, 1)*2*time.Second) },
		"it is slow":    func(on time.Duration) time.Duration { return 3 * on },
	} {
		speeds, lags := watch(time.Second/60, 4*time.Second, func(tick uint64) time.Duration { return arrival(time.Duration(tick) * world.Tick) })
		for i := range speeds {
			if speeds[i] < 0 || lags[i] < 0 || lags[i] > maxBehind {
				t.Fatalf("%s: frame %d has speed %v, %v behind", name, i, speeds[i], lags[i])
			}
		}
		if lag := lags[len(lags)-1]; lag > 2 {
			t.Errorf("%s: it ends %v behind", name, lag)
		}
	}
	var c clock
	c.advance(0, walking(500, 0))
	if m := c.advance(frameTime, walking(1, 0)); m.tick != 1 || m.from != m.to {
		t.Errorf("a new scene is shown as %+v", m)
	}
}

func TestTheCameraIsNotBlendedAcrossACut(t *testing.T) {
	teleported, reversed, firstPerson := walking(2, 50), walking(2, 0), walking(2, 1)
	reversed.Camera.Eye[0], firstPerson.Hidden = 7, 1
	for _, to := range []*world.Snapshot{teleported, reversed, firstPerson} {
		if got := (moment{walking(1, 0), to, 1.5}).camera(); got != to.Camera {
			t.Errorf("got %+v, want %+v", got, to.Camera)
		}
	}
}

func TestTheCameraGlidesOverABorderAndCutsAtAPortal(t *testing.T) {
	from, to := walking(7, 100), walking(8, 1)
	from.Scene, to.Scene = 1, 2
	to.Neighbors = []world.Neighbor{{Snapshot: from, Plot: world.Plot{Origin: mgl64.Vec3{-100, 0, 0}}}}
	if x := (moment{from, to, 7.25}).camera().LookAt.X(); x != 0.25 {
		t.Errorf("over a border it is at %v", x)
	}
	from, to.Neighbors = walking(7, 0), nil
	if x := (moment{from, to, 7.25}).camera().LookAt.X(); x != 1 {
		t.Errorf("through a portal it is at %v", x)
	}
}
