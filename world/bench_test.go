package world

import (
	"flag"
	"math"
	"math/rand/v2"
	"runtime"
	"testing"
	"time"
)

// spacing is between resting objects, in metres, whatever their number.
const spacing = 5

var scale = flag.Float64("scale", 1, "multiplies the size of the work in the benchmarks of the step")

// scaledTown is a town of the size that -scale asks for, as far as a scene can hold it.
func scaledTown(b *testing.B, resting, walkers int, room float64) *set {
	walkers = max(1, int(float64(walkers)**scale))
	return town(b, min(int(float64(resting)**scale), MaxObjects-walkers), walkers, room)
}

// town is a square of resting objects, half of them solid, and walkers that
// wander among them, perceive and collide. The walkers have a square of their
// own in the middle, with room square metres each.
func town(t testing.TB, resting, walkers int, room float64) *set {
	s, random := newSet(t), rand.New(rand.NewPCG(1, 1))
	side := int(math.Sqrt(float64(resting)))
	for i := range resting {
		at := vec{float64(i%side-side/2) + random.Float64()/2, 0, float64(i/side-side/2) + random.Float64()/2}
		s.add([]Body{solid(1, 2, 1), {}}[(i+i/side)%2], at.Mul(spacing)).SetFacing(random.Float64() * 7)
	}
	width := math.Sqrt(room * float64(walkers))
	for range walkers {
		o := s.add(person, vec{random.Float64() - 0.5, 0, random.Float64() - 0.5}.Mul(width), Perceived, Collision)
		o.SetControllers([]Controller{{Kind: Wander, Distance: 20}})
	}
	for range 10 * TickRate {
		s.Step(Input{})
	}
	return s
}

// compare steps two scenes in turns, and reports each one's time and their ratio.
func compare(b *testing.B, small, large *set) {
	var spent [2]time.Duration
	worked := [2]int64{small.Work(), large.Work()}
	const turn = 20
	runtime.GC()
	for b.Loop() {
		for i, s := range []*set{small, large} {
			start := time.Now()
			for range turn {
				s.Step(Input{})
			}
			spent[i] += time.Since(start)
		}
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(spent[0].Seconds()*1e3/turn/float64(b.N), "ms/small")
	b.ReportMetric(spent[1].Seconds()*1e3/turn/float64(b.N), "ms/large")
	b.ReportMetric(float64(spent[1])/float64(spent[0]), "ratio")
	// Work counts operations, so it leaves out the waits for memory.
	b.ReportMetric(float64(large.Work()-worked[1])/float64(small.Work()-worked[0]), "work-ratio")
}

func BenchmarkResting(b *testing.B) {
	b.Run("walkers in one place", func(b *testing.B) {
		compare(b, scaledTown(b, 10_000, 1000, 200), scaledTown(b, 1_000_000, 1000, 200))
	})
	b.Run("walkers all over", func(b *testing.B) {
		compare(b, scaledTown(b, 10_000, 1000, 200), scaledTown(b, 1_000_000, 1000, 20_000))
	})
}

func BenchmarkMovers(b *testing.B) {
	compare(b, scaledTown(b, 20_000, 1000, 20), scaledTown(b, 20_000, 10_000, 20))
}

func BenchmarkTenThousand(b *testing.B) {
	for _, ground := range []string{"plane", "hills"} {
		b.Run(ground, func(b *testing.B) {
			s := scaledTown(b, 20_000, 10_000, 20)
			for i := int64(0); i < 144 && ground == "hills"; i++ {
				s.tile(TileKey{i%12 - 6, i/12 - 6}, 32, func(x, z float64) float64 { return math.Sin(x/9) * math.Cos(z/7) })
			}
			for range TickRate {
				s.Step(Input{})
			}
			events, moved := 0, 0
			b.ReportAllocs()
			for b.Loop() {
				events += len(s.Step(Input{}))
			}
			for _, a := range s.actors {
				if a.moved {
					moved++
				}
			}
			b.ReportMetric(float64(events)/float64(b.N), "events/step")
			b.ReportMetric(float64(moved), "moved")
		})
	}
}

func heap() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}

func BenchmarkRestingMemory(b *testing.B) {
	const count = 1_000_000
	for name, body := range map[string]Body{"solids": solid(1, 2, 1), "characters": person} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				before, s, random := heap(), newSet(b), rand.New(rand.NewPCG(1, 1))
				for range count {
					s.add(body, vec{random.Float64(), 0, random.Float64()}.Mul(1000*spacing))
				}
				s.settle()
				b.ReportMetric(float64(heap()-before)/count, "bytes/object")
				runtime.KeepAlive(s)
			}
		})
	}
}
