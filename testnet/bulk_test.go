package testnet_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"paranode/node"
	"paranode/testnet"
)

// chatter asks its host something in each tick, and prints when it asks and is answered.
var chatter = map[string]string{
	"main.npl": `
local n = 0
local function ask()
  n = n + 1
  local this = n
  print("asks", this)
  NPL.ask("echo.npl", {}, function() print("hears", this) end)
  NPL.after(0.025, ask)
end
ask()`,
	"echo.npl":      `NPL.this(function() NPL.reply({}) end)`,
	"paranode.toml": "public = [\"echo.npl\"]\n[groups.server]\nfiles = [\"echo.npl\"]",
}

// stopwatch times the round trips that chatter prints.
type stopwatch struct {
	mu    sync.Mutex
	asked map[string]time.Time
	trips []time.Duration
}

func (s *stopwatch) hear(line string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if verb, n, _ := strings.Cut(line, "\t"); verb == "asks" {
		s.asked[n] = time.Now()
	} else {
		s.trips = append(s.trips, time.Since(s.asked[n]))
	}
}

// take gives the round trips since it was last called, in order of length.
func (s *stopwatch) take() (trips []time.Duration) {
	s.mu.Lock()
	defer s.mu.Unlock()
	trips, s.trips = s.trips, nil
	slices.Sort(trips)
	return trips
}

// bulk is a download by a player on a 10 Mbit/s line while it talks to a host.
type bulk struct {
	// fifo has deep queues in place of FQ-CoDel, and gives all but the player 100 Mbit/s.
	fifo      bool
	roundTrip time.Duration
	// others is how many nodes serve the download. With none the host does.
	others, megabytes int
}

// run gives what the download added to a round trip, and the share of the line that it got.
func (c bulk) run(t *testing.T) (median, p99 time.Duration, share float64) {
	var nodes []*node.Node
	if c.fifo {
		network := newFIFONetwork(t, c.roundTrip)
		for _, speed := range append([]int{homeLine}, slices.Repeat([]int{10 * homeLine}, 1+c.others)...) {
			nodes = append(nodes, network.add(t, speed, node.Config{}))
		}
	} else {
		nodes = simulate(t, 2+c.others, testnet.Link{RoundTrip: c.roundTrip, Bandwidth: homeLine}).Nodes()
	}
	player, host, servers := nodes[0], nodes[1], nodes[1+min(c.others, 1):]
	files, name := writeWorld(t, noiseWorld(1, c.megabytes*1e6)), ""
	for _, server := range servers {
		name = publish(t, server, files) // each under a name of its own, but one release
	}
	watch := &stopwatch{asked: map[string]time.Time{}}
	if _, err := player.Play(t.Context(), publish(t, host, writeWorld(t, chatter)), node.PlayOptions{Print: watch.hear}); err != nil {
		t.Fatal(err)
	}
	time.Sleep(3 * time.Second)
	watch.take()
	time.Sleep(time.Second)
	idle := watch.take()[0]

	took := timeGet(t, player, name)
	trips := watch.take()
	if len(trips) < int(took/(50*time.Millisecond)) {
		t.Fatalf("only %d answers came in %v", len(trips), took)
	}
	return trips[len(trips)/2] - idle, trips[len(trips)*99/100] - idle, float64(c.megabytes) * 1e6 / took.Seconds() / homeLine
}

func TestADownloadAddsLittleDelayToMessages(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, p99, share := bulk{fifo: true, roundTrip: 50 * time.Millisecond, megabytes: 8}.run(t)
		if p99 > 50*time.Millisecond || share < 0.7 {
			t.Errorf("it added %v and got %.0f%% of the line", p99, 100*share)
		}
	})
}

func BenchmarkBulkAndMessages(b *testing.B) {
	const ms = time.Millisecond
	for _, c := range []bulk{
		{true, 50 * ms, 0, 30}, {true, 50 * ms, 1, 30}, {true, 50 * ms, 4, 30}, {true, 10 * ms, 0, 30}, {true, 200 * ms, 0, 30},
		{false, 50 * ms, 0, 30}, {false, 50 * ms, 1, 30}, {false, 50 * ms, 4, 30},
	} {
		b.Run(fmt.Sprintf("fifo=%v/rtt=%v/others=%d", c.fifo, c.roundTrip, c.others), func(b *testing.B) {
			inBubble(b, func(t *testing.T) {
				median, p99, share := c.run(t)
				b.ReportMetric(median.Seconds()*1e3, "ms-added-p50")
				b.ReportMetric(p99.Seconds()*1e3, "ms-added-p99")
				b.ReportMetric(100*share, "%-of-line")
			})
		})
	}
}
