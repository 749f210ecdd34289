package testnet_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"paranode/assets"
	"paranode/node"
	"paranode/testnet"
)

// homeLine is 10 Mbit/s.
const homeLine = 1_250_000

// noiseWorld has so many files of that size, all different.
func noiseWorld(files, size int) map[string]string {
	world, noise := map[string]string{"main.npl": `print("here")`}, rand.NewChaCha8([32]byte{})
	for i := range files {
		data := make([]byte, size)
		_, _ = noise.Read(data)
		world[fmt.Sprintf("%d.bin", i)] = string(data)
	}
	return world
}

// timeGet gives the time from when a release's size is known until its last byte has come.
func timeGet(t *testing.T, n *node.Node, link string) time.Duration {
	var first, last time.Time
	_, err := n.Get(t.Context(), link, t.TempDir(), func(assets.Progress) {
		if last = time.Now(); first.IsZero() {
			first = last
		}
	})
	if err != nil {
		t.Error(err)
	}
	return last.Sub(first)
}

// rush is players who all join a world at one instant, and mirror it.
type rush struct {
	players, files, size int
	line                 int
	// pins has them pin it instead, which spares the processor their ticks.
	pins bool
}

// run gives the copies that the publisher sent and that a player received, in bytes on the
// wire, and when the last player had started and had it all.
func (c rush) run(t *testing.T) (sent, received float64, started, whole time.Duration) {
	mesh := simulate(t, 1+c.players, testnet.Link{RoundTrip: 50 * time.Millisecond, Bandwidth: c.line})
	nodes := mesh.Nodes()
	name := publish(t, nodes[0], writeWorld(t, noiseWorld(c.files, c.size)))
	time.Sleep(2 * time.Second)
	var before []testnet.Traffic
	for _, n := range nodes {
		before = append(before, mesh.Traffic(n))
	}
	began, starts := time.Now(), make([]time.Duration, c.players)
	var playing sync.WaitGroup
	for i, player := range nodes[1:] {
		playing.Go(func() {
			var err error
			if c.pins {
				_, err = player.Pin(t.Context(), name, nil)
			} else {
				_, err = player.Play(t.Context(), name, node.PlayOptions{})
				starts[i] = time.Since(began)
			}
			if err != nil {
				t.Error(err)
				return
			}
			for !slices.ContainsFunc(player.Status().Namespaces, func(ns node.NamespaceStatus) bool { return ns.Held }) {
				if time.Sleep(250 * time.Millisecond); time.Since(began) > 10*time.Minute {
					t.Error("a player never had it all")
					return
				}
			}
		})
	}
	playing.Wait()
	size := float64(c.files * c.size)
	for i, player := range nodes[1:] {
		received += float64(mesh.Traffic(player).Since(before[1+i]).BytesIn) / size / float64(c.players)
	}
	return float64(mesh.Traffic(nodes[0]).Since(before[0]).BytesOut) / size, received, slices.Max(starts), time.Since(began)
}

func TestPlayersWhoJoinTogetherFetchFromEachOther(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		if sent, received, _, _ := (rush{players: 10, files: 20, size: 100_000, line: homeLine}).run(t); sent > 5 || received > 1.6 {
			t.Errorf("the publisher sent %.1f copies, and a player received %.1f", sent, received)
		}
	})
}

func BenchmarkRush(b *testing.B) {
	for _, c := range []struct {
		name string
		rush
	}{
		{"pin-5MB", rush{50, 50, 100_000, homeLine, true}},
		{"pin-5MB-in-small-files", rush{50, 500, 10_000, homeLine, true}},
		{"pin-3MB-in-large-blocks", rush{50, 3, 1_000_000, homeLine, true}},
		{"pin-50MB", rush{50, 25, 2_000_000, homeLine, true}},
		{"play-5MB", rush{50, 50, 100_000, homeLine, false}},
		{"play-50MB", rush{50, 25, 2_000_000, homeLine, false}},
	} {
		b.Run(c.name, func(b *testing.B) {
			inBubble(b, func(t *testing.T) {
				sent, received, started, whole := c.run(t)
				b.ReportMetric(sent, "copies-sent")
				b.ReportMetric(received, "copies-received")
				if !c.pins {
					b.ReportMetric(started.Seconds(), "s-to-start")
				}
				b.ReportMetric(whole.Seconds(), "s-to-whole")
			})
		})
	}
}

func TestAnOwnersRatesAreKeptAndSharedWithoutStalls(t *testing.T) {
	const rate, size, peers = 100_000, 1 << 20, 5 // so that a block, and a wait for a turn, outlast 8 s
	add := func(t *testing.T, mesh *testnet.Mesh, cfg node.Config) *node.Node {
		n, err := mesh.Add(t.Context(), cfg)
		if err != nil {
			t.Fatal(err)
		}
		return n
	}
	expect := func(t *testing.T, took time.Duration, bytes int) {
		if share := float64(bytes) / rate / took.Seconds(); share < 0.9 || share > 1.02 {
			t.Errorf("%d bytes took %v", bytes, took)
		}
	}
	t.Run("serving", func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			mesh := simulate(t, peers, testnet.Link{RoundTrip: 20 * time.Millisecond})
			server, took := add(t, mesh, node.Config{ServeRate: rate}), make([]time.Duration, peers)
			var names []string
			for i := range peers { // different files, or the peers would help each other
				world := noiseWorld(1, size-i)
				names = append(names, publish(t, server, writeWorld(t, map[string]string{"main.npl": "", "a": world["0.bin"], "paranode.toml": fmt.Sprintf(`name = "w%d"`, i)})))
			}
			each(t, peers, func(i int) error { took[i] = timeGet(t, mesh.Nodes()[i], names[i]); return nil })
			slices.Sort(took)
			expect(t, took[peers-1], peers*size)
			if took[0] < took[2]*9/10 {
				t.Errorf("those who were served together took %v", took)
			}
		})
	})
	t.Run("fetching", func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			mesh := simulate(t, 2, testnet.Link{RoundTrip: 20 * time.Millisecond})
			dir := writeWorld(t, noiseWorld(3, size))
			publish(t, mesh.Nodes()[0], dir)
			name := publish(t, mesh.Nodes()[1], dir)
			expect(t, timeGet(t, add(t, mesh, node.Config{FetchRate: rate}), name), 3*size)
		})
	})
}
