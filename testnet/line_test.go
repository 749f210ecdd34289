package testnet

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"
)

// fastLine is 50 Mbit/s, at which a packet takes far less time than a timer can measure.
var fastLine = Link{RoundTrip: 50 * time.Millisecond, Bandwidth: 50_000_000 / 8}

const packetBytes = 1250

// flood has one socket send packets to another, all at once and with no protocol. It gives
// how many came, and the time from the first to the last.
func flood(tb testing.TB, link Link, packets int) (came int, took time.Duration) {
	n := newNetwork(link)
	defer n.close()
	from, to := &socket{network: n}, &socket{network: n}
	for _, s := range []*socket{from, to} {
		if err := n.attach(s); err != nil {
			tb.Fatal(err)
		}
		defer s.Close()
	}
	packet, first := make([]byte, packetBytes), time.Time{}
	for range packets {
		if _, err := from.WriteTo(packet, to.addr); err != nil {
			tb.Fatal(err)
		}
	}
	for ; ; came++ {
		_ = to.SetReadDeadline(time.Now().Add(time.Second))
		if _, _, err := to.ReadFrom(packet); err != nil {
			return came, took
		}
		if came == 0 {
			first = time.Now()
		}
		took = time.Since(first)
	}
}

func TestAFastLineMakesUpForALateTimerAndNoMore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		perMillisecond := fastLine.Bandwidth / packetBytes / 1000
		if came, took := flood(t, fastLine, 2*perMillisecond); came != 2*perMillisecond || took > 0 {
			t.Errorf("%d packets of 2 ms came in %v, want all at once", came, took)
		}
		if came, took := flood(t, fastLine, 100*perMillisecond); came != 100*perMillisecond || took < 97*time.Millisecond || took > 99*time.Millisecond {
			t.Errorf("%d packets of 100 ms came in %v", came, took)
		}
	})
}

// BenchmarkLine gives the share of a line's bandwidth that is used in real time: by bare
// packets, which is the simulator's doing alone, and by a node that fetches a file.
func BenchmarkLine(b *testing.B) {
	report := func(b *testing.B, bytes int, took time.Duration) {
		b.ReportMetric(float64(bytes)/took.Seconds()/float64(fastLine.Bandwidth), "of-line")
	}
	b.Run("packets", func(b *testing.B) {
		for b.Loop() {
			came, took := flood(b, fastLine, 10_000)
			report(b, came*packetBytes, took)
		}
	})
	b.Run("fetch", func(b *testing.B) {
		dir, data := b.TempDir(), make([]byte, 100_000_000)
		_, _ = rand.NewChaCha8([32]byte{}).Read(data)
		for name, content := range map[string][]byte{"main.npl": nil, "data.bin": data} {
			if err := os.WriteFile(filepath.Join(dir, name), content, 0o600); err != nil {
				b.Fatal(err)
			}
		}
		for b.Loop() {
			report(b, len(data), timeFetch(b, dir))
		}
	})
}

func timeFetch(b *testing.B, dir string) time.Duration {
	mesh, err := Simulate(b.Context(), 2, fastLine)
	if err != nil {
		b.Fatal(err)
	}
	defer mesh.Close()
	published, err := mesh.Publish(b.Context(), dir)
	if err != nil {
		b.Fatal(err)
	}
	began := time.Now()
	if _, err := mesh.Nodes()[1].Get(b.Context(), published.Name, filepath.Join(b.TempDir(), "out"), nil); err != nil {
		b.Fatal(err)
	}
	return time.Since(began)
}
