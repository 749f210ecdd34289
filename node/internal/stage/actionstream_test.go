package stage

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"sync/atomic"
	"testing"
	"testing/synctest"

	recording "paranode/assets/action"
	"paranode/node/internal/gallery"
	"paranode/npl"
	"paranode/world"
)

// rangedFiles count what is read of them, and are silent while cut.
type rangedFiles struct {
	files
	read atomic.Int64
	cut  atomic.Pointer[chan struct{}]
}

func (f *rangedFiles) ReadRange(ctx context.Context, path string, offset, length int64) ([]byte, int64, error) {
	if mended := f.cut.Load(); mended != nil {
		select {
		case <-*mended:
		case <-ctx.Done():
			return nil, 0, ctx.Err()
		}
	}
	data := f.files[path][offset:]
	data = data[:min(length, int64(len(data)))]
	f.read.Add(int64(len(data)))
	return []byte(data), int64(len(f.files[path])), nil
}

// streamed plays an hour in which x is the tick.
func streamed(t testing.TB, options string, background bool) (*play, *rangedFiles) {
	w, _ := recording.NewWriter(0, []recording.Track{{Name: "xpos"}, {Name: "zpos"}})
	dice := rand.New(rand.NewPCG(1, 1))
	for tick := range 3600 * world.TickRate {
		_ = w.Add([]recording.Value{recording.NumberOf(float64(tick)), recording.Rounded(dice.Float64(), 9)})
	}
	f := &rangedFiles{files: files{"long.action": string(w.Bytes()), "main.npl": prelude + console +
		`cart = block("cart", 0, 0, 1, 1, 1) ParaAction.Play(cart, "long.action", {` + options + `})`}}
	return startWith(t, f.files, Config{Gallery: gallery.New(gallery.Config{Files: f, Background: background})}, npl.Limits{}), f
}

// streaming is the same on a gallery with goroutines.
func streaming(t *testing.T, options string) (*play, *rangedFiles, func(ticks int)) {
	p, f := streamed(t, options, true)
	return p, f, func(ticks int) {
		for range ticks {
			synctest.Wait()
			p.ticksOf(1)
		}
	}
}

func TestALongActionStreamsWithMemoryFlat(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, f, run := streaming(t, "from = 1800, speed = 8, loop = true")
		run(5)
		if read, size := f.read.Load(), len(f.files["long.action"]); read > recording.MaxHeader+int64(size)/100 {
			t.Errorf("it has read %d bytes of %d to start in the middle", read, size)
		}
		began, cart := p.scene.Bytes(), p.named("cart").object
		for range 10000 { // past the end, and round
			from := cart.Position()[0]
			if run(1); cart.Position()[0] != from+8 && from < 143990 || p.scene.Bytes() > began+3*2*8*recording.PartTicks {
				t.Fatalf("it went from %v to %v, and the scene from %d bytes to %d", from, cart.Position(), began, p.scene.Bytes())
			}
		}
	})
}

func TestAnActorWaitsForAPartThatIsLate(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, f, run := streaming(t, "speed = 64")
		run(4)
		mended := make(chan struct{})
		f.cut.Store(&mended)
		run(100)
		const ask = `say(ParaAction.GetPlaying(cart).waiting, (cart:GetPosition()))`
		p.exec(ask).want("true 960")
		close(mended)
		run(2)
		p.exec(ask).want("false 1088")
	})
}

// BenchmarkStreamingAnHour plays all of it, and compares the live heap at its greatest with
// that after the first minute.
func BenchmarkStreamingAnHour(b *testing.B) {
	heap := func() int64 {
		var m runtime.MemStats
		runtime.GC()
		runtime.GC() // pools are emptied by the second
		runtime.ReadMemStats(&m)
		return int64(m.HeapAlloc)
	}
	for b.Loop() {
		p, f := streamed(b, "", false)
		const minute = 60 * world.TickRate
		p.ticksOf(minute)
		first, growth := heap(), int64(0)
		for range 59 {
			p.ticksOf(minute)
			growth = max(growth, heap()-first)
		}
		size := int64(len(f.files["long.action"]))
		if x := p.named("cart").object.Position()[0]; x != 60*minute-1 || growth > size/10 {
			b.Errorf("it ends at %v, and the heap has grown by %d bytes for a file of %d", x, growth, size)
		}
		b.ReportMetric(float64(growth), "heap-growth")
		b.ReportMetric(float64(size), "file-bytes")
	}
}

// A wanderer goes from point to point, and one that is steered along a curve that never straightens.
var walkers = []string{"wandering", "steered"}

// recordWalk is of a character on hills, among rocks, with stops. Its raw samples are a position
// and three angles as 32-bit numbers, though the take also keeps the default's other tracks.
func recordWalk(t testing.TB, manner string, seconds int) (size int, ratio float64) {
	const rawBytes = 6 * 4
	p := startWith(t, files{"main.npl": prelude + console + fmt.Sprintf(`
		local function hills(x, z) return 5 * math.sin(x / 17) * math.cos(z / 23) + math.sin(x / 3 + z / 5) end
		ParaTerrain.SetTiles(-%[1]d, -%[1]d, 2 * %[1]d, 2 * %[1]d, hills)
		for i = 1, 60 do
			local x, z = math.random(-45, 45), math.random(5, 45) * (-1) ^ i
			put(block("", x, z, 2, 4, 2), x, hills(x, z) - 1, z)
		end
		if %[2]t then me:SetSpeed(1.5) me:SetController("wander", {distance = 40, pause = 3}) end
		take = ParaAction.Record(me)`, min(16, 1+seconds/30), manner == "wandering")}, Config{Player: true}, npl.Limits{})
	take, walker, moving := p.actions.takes[0], p.player.object, 0
	dice, heading, turning := rand.New(rand.NewPCG(1, 1)), 0.0, 0.0
	for tick := range seconds * world.TickRate {
		var keys world.Input
		turning = 0.98*turning + 0.01*(dice.Float64()-0.5)
		if heading += turning; manner == "steered" && tick%1200 < 1080 {
			keys.Right, keys.Forward = math.Sincos(heading)
		}
		from := walker.Position()
		if p.tick(keys); walker.Position() != from {
			moving++
		}
	}
	p.stopTake(take)
	if ratio = float64(take.length*rawBytes) / float64(len(take.result)); ratio < 10 || 10*moving < 7*take.length {
		t.Errorf("%s: it is %.1f times smaller, and moved in %d ticks of %d", manner, ratio, moving, take.length)
	}
	return len(take.result), ratio
}

func TestAWalkIsTenTimesSmallerThanItsSamples(t *testing.T) {
	for _, manner := range walkers {
		recordWalk(t, manner, 120)
	}
}

func BenchmarkAnHourOfWalking(b *testing.B) {
	for _, manner := range walkers {
		b.Run(manner, func(b *testing.B) {
			for b.Loop() {
				size, ratio := recordWalk(b, manner, 3600)
				b.ReportMetric(float64(size), "bytes")
				b.ReportMetric(ratio, "x-smaller")
			}
		})
	}
}

func BenchmarkATickOfAThousandActors(b *testing.B) {
	p := startWith(b, files{"line.action": actionFiles[1], "main.npl": prelude + `for i = 1, 1000 do
		ParaAction.Play(man("", 0, 2 * i), "line.action", {relative = true, loop = true}) end`}, Config{}, npl.Limits{})
	for b.Loop() {
		p.ticksOf(1)
	}
}
