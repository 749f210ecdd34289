package replica

import (
	"fmt"
	"math"
	"slices"
	"testing"
	"time"

	"paranode/node/internal/presence/replica/reckon"
)

// accuracy compares a viewer's ghosts with where their owners have them at the same instant.
type accuracy struct{ samples, close int }

func (a *accuracy) sample(viewer *member, walkers []*walker) {
	for _, w := range walkers {
		if w.owner == viewer {
			continue
		}
		truth := w.motion.Position.Add(w.motion.Velocity.Mul((viewer.at - w.owner.at).Seconds()))
		e, ok := viewer.Get(w.id)
		if a.samples++; ok && reckon.Distance(e.Motion.Position, truth) <= 0.5 {
			a.close++
		}
	}
}

func (a *accuracy) percent() float64 { return 100 * float64(a.close) / float64(a.samples) }

// measure warms up, and then counts afresh for a while.
func (n *network) measure(d time.Duration, each func(*member)) {
	n.run(4 * time.Second)
	for _, m := range n.members {
		m.in, m.out, m.messages, m.stats.Sent, m.stats.Received = 0, 0, 0, 0, 0
	}
	n.each = each
	n.run(d)
	n.each = nil
}

func lossy(tb testing.TB, seed uint64) *network {
	n := newNetwork(tb, seed)
	n.loss = 0.02
	return n
}

// walkingPlayers gives players with avatars in a square, and their walkers.
func (n *network) walkingPlayers(count int, side float64) (players []*member, walkers []*walker) {
	for i := range count {
		p := n.player(fmt.Sprint("p", i), vec{})
		players, walkers = append(players, p), append(walkers, p.addWalker(0, vec{}, side))
	}
	return players, walkers
}

func walking(tb testing.TB, count int, d time.Duration) (updates, percent, upload float64) {
	n := lossy(tb, 1)
	n.introducing = true
	host := n.host("a")
	players, walkers := n.walkingPlayers(count, 25)
	var a accuracy
	n.measure(d, func(m *member) { a.sample(m, walkers) })
	for _, p := range players {
		upload = max(upload, float64(p.out)/d.Seconds())
	}
	return float64(host.Stats().Received) / float64(count) / d.Seconds(), a.percent(), upload
}

func TestWalkersNeedFewUpdatesAndStayWithinHalfAMetre(t *testing.T) {
	updates, percent, _ := walking(t, 8, time.Minute)
	if t.Logf("%.2f updates a second, %.2f%% close", updates, percent); updates > 4 || percent < 99 {
		t.Fail()
	}
}

func TestSixtyFourInARoomSeeEachOtherWithinTheirUpload(t *testing.T) {
	_, percent, upload := walking(t, 64, 3*time.Second)
	if t.Logf("%.0f bytes a second, %.2f%% close", upload, percent); upload > 250_000 || percent < 99 {
		t.Fail()
	}
}

func throng(tb testing.TB, seed uint64, d time.Duration) (bytes, percent float64) {
	n := lossy(tb, seed)
	n.rules = Rules{NoCrowds: true}
	viewer := n.player("viewer", vec{25, 0, 25})
	var walkers []*walker
	for i := range 10 {
		host := n.host(string(rune('a' + i)))
		for _, other := range n.members {
			if other != host && other != viewer {
				n.unlink(host, other) // only the viewer's traffic is measured
			}
		}
		for serial := range uint64(85) {
			walkers = append(walkers, host.addWalker(serial, vec{}, 50))
		}
	}
	var a accuracy
	n.measure(d, func(m *member) {
		if m == viewer {
			a.sample(m, walkers)
		}
	})
	return float64(viewer.in) / d.Seconds(), a.percent()
}

func TestEightHundredAndFiftyWalkersFitAQuarterOfAMegabit(t *testing.T) {
	bytes, percent := throng(t, 2, 10*time.Second)
	if t.Logf("%.0f bytes a second, %.2f%% close", bytes, percent); bytes > 31_000 || percent < 99 {
		t.Fail()
	}
}

// rooms is a building of square rooms, with a door in the middle of each wall.
type rooms struct {
	side, door float64
	rays       int
}

func (*rooms) LocaleAt(vec) Locale     { return 0 }
func (*rooms) Adjoin(_, _ Locale) bool { return true }

func (r *rooms) Blocked(from, to vec) bool {
	r.rays++
	for _, axis := range []int{0, 2} {
		low, high := min(from[axis], to[axis]), max(from[axis], to[axis])
		for wall := math.Ceil(low / r.side); wall*r.side < high; wall++ {
			along := from[2-axis] + (to[2-axis]-from[2-axis])*(wall*r.side-from[axis])/(to[axis]-from[axis])
			// Doors are staggered, so that they do not line up into corridors.
			middle := r.side * (0.3 + 0.4*math.Abs(math.Mod(wall, 2)))
			if math.Abs(along-r.side*math.Floor(along/r.side)-middle) > r.door/2 {
				return true
			}
		}
	}
	return false
}

// building gives the bytes and updates a second into a player among 1,024 walkers in
// 256 rooms, some of them players and the rest a host's, and how many of those that
// the first players can see are within half a metre of their ghosts.
func building(tb testing.TB, players int, rules Rules, d time.Duration) (bytes, updates, percent float64) {
	return storey(tb, 16, players, rules, d)
}

// storey is a building of any number of rooms across, with four walkers in each.
func storey(tb testing.TB, across, players int, rules Rules, d time.Duration) (bytes, updates, percent float64) {
	n := lossy(tb, 1)
	n.terrain, n.rules, n.introducing = &rooms{side: 10, door: 1.5}, rules, true
	host := n.host("a")
	var all []*member
	var walkers []*walker
	for i := range 4 * across * across {
		room := i * 37 % (across * across)
		corner := vec{float64(room%across*10) + 0.5, 0, float64(room/across*10) + 0.5}
		if i < players {
			all = append(all, n.player(fmt.Sprint("p", i), corner))
			walkers = append(walkers, all[i].addWalker(0, corner, 9))
		} else {
			walkers = append(walkers, host.addWalker(uint64(i), corner, 9))
		}
	}
	var a accuracy
	n.measure(d, func(m *member) {
		if n.now%(4*tick) == 0 && slices.Contains(all[:min(players, 64)], m) {
			a.sample(m, slices.DeleteFunc(slices.Clone(walkers), func(w *walker) bool { return n.terrain.Blocked(m.focus.Eye, w.motion.Position) }))
		}
	})
	for _, p := range all {
		bytes, updates = bytes+float64(p.in), updates+float64(p.Stats().Received)
	}
	return bytes / float64(players) / d.Seconds(), updates / float64(players) / d.Seconds(), a.percent()
}

var allToAll = Rules{NoWalls: true, NoCrowds: true, Detail: 1000}

// One host's updates share packets, so bytes fall by less than updates do.
func TestWallsCutUpdatesFortyfold(t *testing.T) {
	bytes, updates, _ := building(t, 2, Rules{}, 5*time.Second)
	allBytes, allUpdates, _ := building(t, 2, allToAll, 2*time.Second)
	t.Logf("%.0f updates and %.0f bytes a second, against %.0f and %.0f", updates, bytes, allUpdates, allBytes)
	if 40*updates > allUpdates || 8*bytes > allBytes {
		t.Fail()
	}
}

func TestPlayersAreSeenThroughDoors(t *testing.T) {
	if _, _, percent := storey(t, 4, 64, Rules{}, 8*time.Second); percent < 93.5 {
		t.Errorf("%.1f%% close", percent)
	}
}

func BenchmarkBuilding(b *testing.B) {
	for _, players := range []int{4, 32, 1024} {
		b.Run(fmt.Sprint(players, "players"), func(b *testing.B) {
			for b.Loop() {
				bytes, updates, percent := building(b, players, Rules{}, 5*time.Second)
				b.ReportMetric(bytes, "B/s")
				b.ReportMetric(updates, "updates/s")
				b.ReportMetric(percent, "%close")
				if players < 1024 {
					bytes, _, _ = building(b, players, allToAll, 5*time.Second)
					b.ReportMetric(bytes, "all-B/s")
				}
			}
		})
	}
}

// spread gives a player's bytes a second, both ways, among others 150 m apart on average.
func spread(tb testing.TB, count int, d time.Duration) float64 {
	n := lossy(tb, 1)
	n.introducing = true
	n.host("a")
	players, _ := n.walkingPlayers(count, 150*math.Sqrt(float64(count)))
	n.measure(d, nil)
	total := 0
	for _, p := range players {
		total += p.in + p.out
	}
	return float64(total) / float64(count) / d.Seconds()
}

func TestTrafficFollowsDensityAndNotNumbers(t *testing.T) {
	few, many := spread(t, 20, 20*time.Second), spread(t, 200, 10*time.Second)
	if t.Logf("%.0f and %.0f bytes a second", few, many); many > 1.5*few {
		t.Fail()
	}
}

func BenchmarkThrong(b *testing.B) {
	for b.Loop() {
		bytes, percent := throng(b, 1, 20*time.Second)
		b.ReportMetric(bytes, "B/s")
		b.ReportMetric(percent, "%close")
	}
}

func BenchmarkRoom(b *testing.B) {
	for b.Loop() {
		updates, percent, upload := walking(b, 64, 10*time.Second)
		b.ReportMetric(updates, "updates/s")
		b.ReportMetric(percent, "%close")
		b.ReportMetric(upload, "B/s")
	}
}

func BenchmarkSpread(b *testing.B) {
	for _, count := range []int{20, 200, 1024} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				b.ReportMetric(spread(b, count, 10*time.Second), "B/s")
			}
		})
	}
}
