//go:build unix

package stage

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"paranode/node/internal/dis"
	"paranode/node/internal/presence/seat"
	"paranode/world"
)

// BenchmarkExercise gives the CPU time of a host's tick on one core, with a player among
// entities that drive 20 m apart and each send a state every second.
func BenchmarkExercise(b *testing.B) {
	for _, count := range []int{1000, dis.MaxEntities} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
			w := hostWorld(b, "")
			visitor, line := w.add(seat.Player("visitor"), ""), bridgeTo(b, w.host)
			tick := func() time.Duration {
				w.now += world.Tick
				for i := int(w.now/world.Tick) % world.TickRate; i < count; i += world.TickRate {
					p := tank(float64(i%100*20-1000)+5*w.now.Seconds(), 5, 0)
					p.State.ID.Number, p.State.Location[2] = uint16(i+1), float64(i/100*20)
					line.In <- p
				}
				began := processTime(b)
				w.tickOne(w.host)
				took := processTime(b) - began
				w.tickOne(visitor)
				return took
			}
			for range 2 * world.TickRate {
				tick()
			}
			var total time.Duration
			for b.Loop() {
				total += tick()
			}
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(1000*total.Seconds()/float64(b.N), "mean-ms")
			b.ReportMetric(float64(w.host.objects()), "objects")
		})
	}
}
