package node_test

import (
	"flag"
	"math"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

const (
	ticksPerSecond = 40
	// everything switches interest off: all is sent to all, singly and finely.
	everything = "detail = 1000, range = 1000, horizon = 1000, crowds = false, walls = false"
)

func TestWalkingPlayersSeeEachOtherWithFewUpdates(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := scene{players: 3, size: 14, settle: 10 * time.Second, measure: 20 * time.Second}.run(t)
		if r.fewest != 2 || r.ghosts() != 2 || r.speed < 3.5 {
			t.Errorf("players at %.1f m/s saw %.1f others, and at worst %d, want 2", r.speed, r.ghosts(), r.fewest)
		}
		if r.updates < 0.5 || r.updates > ticksPerSecond/10 {
			t.Errorf("a ghost got %.1f updates a second", r.updates)
		}
		// So short a run has too few lost packets to show the benchmark's figure.
		if r.within(2) < 90 {
			t.Errorf("%.1f%% of positions were within %v m", r.within(2), bound)
		}
	})
}

// inBubble runs a benchmark once in virtual time. synctest wants a test, so it makes one.
func inBubble(b *testing.B, run func(*testing.T)) {
	b.Helper()
	once := sync.Once{} // -count repeats the test too
	test := testing.InternalTest{Name: b.Name(), F: func(t *testing.T) { once.Do(func() { synctest.Test(t, run) }) }}
	if !testing.RunTests(func(string, string) (bool, error) { return true, nil }, []testing.InternalTest{test}) {
		b.FailNow()
	}
}

func measure(b *testing.B, s scene) (r result) {
	inBubble(b, func(t *testing.T) { r = s.run(t) })
	return r
}

func kbits(bytes float64) float64 { return bytes * 8 / 1000 }

// report gives what all the benchmarks do. Each look should have found so many ghosts.
func report(b *testing.B, r result, expected int) {
	b.Helper()
	if math.IsNaN(r.speed) {
		b.Fatal("no owner has said where its walkers are")
	}
	for unit, value := range map[string]float64{
		"ns/op": 0, "nodes": float64(r.nodes), "entities": float64(r.entities), "m/s": r.speed,
		"ghosts": r.ghosts(), "updates/ghost/s": r.updates, "%-within-0.5m": r.within(float64(expected)), "m-p99": r.percentile(99),
		"player-in-kbit/s": kbits(mean(r.players).in), "player-out-kbit/s": kbits(mean(r.players).out),
		"player-in-packets/s": mean(r.players).packetsIn,
		"host-in-kbit/s":      kbits(mean(r.owners).in), "host-out-kbit/s": kbits(mean(r.owners).out),
	} {
		b.ReportMetric(value, unit)
	}
}

func BenchmarkWalkingPlayers(b *testing.B) {
	for b.Loop() {
		r := measure(b, scene{players: 8, size: 20, settle: 10 * time.Second, measure: 2 * time.Minute})
		report(b, r, 7)
		b.ReportMetric(ticksPerSecond/r.updates, "x-fewer")
	}
}

func BenchmarkManyEntitiesInView(b *testing.B) {
	for b.Loop() {
		report(b, measure(b, scene{
			players: 1, still: true, owners: 10, herd: 85, size: 150, interest: everything,
			settle: 10 * time.Second, measure: 15 * time.Second,
		}), 850)
	}
}

var scale = flag.Float64("scale", 1, "multiplies the size of the work in the building")

func BenchmarkBuilding(b *testing.B) {
	side := func(rooms float64) int { return int(math.Ceil(rooms * math.Sqrt(*scale))) }
	for b.Loop() {
		building := scene{
			players: 8, owners: 8, herd: int(math.Ceil(127 * *scale)), columns: side(32), rows: side(25), size: 8, locales: true,
			settle: 8 * time.Second, measure: 15 * time.Second,
		}
		on := measure(b, building)
		building.locales, building.interest = false, everything
		off := measure(b, building)
		report(b, on, 0)
		b.ReportMetric(off.ghosts(), "off-ghosts")
		b.ReportMetric(kbits(mean(off.players).in), "off-player-in-kbit/s")
		b.ReportMetric(mean(off.players).in/mean(on.players).in, "x-less-bytes")
		b.ReportMetric(off.updates*off.ghosts()/(on.updates*on.ghosts()), "x-fewer-updates")
	}
}

// BenchmarkSameDensity has players who serve the DHT, as most do, and transient ones,
// whose traffic is all the world's. At 50 m apart, a field of 20 is hardly wider than
// the range of interest, so its players have fewer in sight for that reason alone.
func BenchmarkSameDensity(b *testing.B) {
	b.Run("100m/serving", func(b *testing.B) { sameDensity(b, 100, false, 10*time.Second) })
	// By then the connections that joining opened have been closed.
	b.Run("100m/settled", func(b *testing.B) { sameDensity(b, 100, false, 45*time.Second) })
	b.Run("100m/transient", func(b *testing.B) { sameDensity(b, 100, true, 10*time.Second) })
	b.Run("50m/transient", func(b *testing.B) { sameDensity(b, 50, true, 10*time.Second) })
}

// sameDensity has a player for each square of so many metres a side.
func sameDensity(b *testing.B, apart float64, transient bool, settle time.Duration) {
	b.Helper()
	field := func(players int) scene {
		return scene{
			players: players, transient: transient, size: apart * math.Sqrt(float64(players)),
			settle: settle, measure: 30 * time.Second, // which covers the polling of the name
		}
	}
	both := func(r result) float64 { return mean(r.players).in + mean(r.players).out }
	for b.Loop() {
		few, many := measure(b, field(20)), measure(b, field(200))
		report(b, many, 0)
		b.ReportMetric(few.ghosts(), "20-ghosts")
		b.ReportMetric(kbits(mean(few.players).in), "20-player-in-kbit/s")
		b.ReportMetric(kbits(mean(few.players).out), "20-player-out-kbit/s")
		b.ReportMetric(kbits(mean(few.owners).in), "20-host-in-kbit/s")
		b.ReportMetric(kbits(mean(few.owners).out), "20-host-out-kbit/s")
		b.ReportMetric(both(many)/both(few), "x-growth")
	}
}

func BenchmarkFullRoom(b *testing.B) {
	for b.Loop() {
		r := measure(b, scene{players: 64, size: 20, settle: 8 * time.Second, measure: 5 * time.Second})
		report(b, r, 63)
		b.ReportMetric(float64(r.fewest), "fewest-ghosts")
		b.ReportMetric(kbits(worstUpload(r.players)), "worst-upload-kbit/s")
	}
}
