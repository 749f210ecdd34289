package runner

import (
	"strings"
	"testing"
	"time"

	"paranode/node/internal/ledger"
	"paranode/npl"
)

// diskJournal is safe once a ledger has it on the disk.
type diskJournal struct{ *ledger.Ledger }

func (j diskJournal) Append(changes []ledger.Change, _ bool) uint64 {
	return j.Ledger.Append(ledger.Batch{Changes: changes}).Index
}

func (j diskJournal) Safe() uint64 {
	mark, _ := j.Synced()
	return mark.Index
}

func (diskJournal) Behind() bool { return false }

// stream sends messages of 100 bytes, and returns when the group has taken them all.
func (g *rig) stream(messages int) time.Duration {
	body := must(npl.BodyFromJSON([]byte(`{"n": 1, "text": "` + strings.Repeat("x", 80) + `"}`)))
	began := time.Now()
	for sent := 0; sent < messages || !g.client.Settled(); {
		for sent < messages && g.client.Send(server, npl.Letter{To: "server.npl", From: "main.npl", Body: body}) {
			sent++
		}
		if g.client.Flush(); !g.client.Settled() {
			select {
			case <-g.client.Woken():
			case <-time.After(time.Millisecond):
			}
		}
	}
	return time.Since(began)
}

// BenchmarkCheckpointing streams to three groups in turn. The one that is checkpointed
// should keep at least 0.9 of the throughput of the one that is not.
func BenchmarkCheckpointing(b *testing.B) {
	const sink, messages = "handled = 0 NPL.this(function() handled = handled + msg.n end)", 500_000
	var rigs [3]*rig
	for i := range rigs {
		rigs[i] = newRig(b)
		cfg := rigs[i].config(sink, i == 2)
		if cfg.Journal = nil; i > 0 {
			l := must(ledger.Open(b.TempDir(), ledger.Options{Changed: cfg.Box.Wake}))
			b.Cleanup(func() { _ = l.Close() })
			cfg.Journal = diskJournal{l}
		}
		rigs[i].launch(cfg)
	}
	var took [3]float64
	for b.Loop() {
		for i, g := range rigs {
			took[i] += g.stream(messages).Seconds()
		}
	}
	b.ReportMetric(float64(b.N)*messages/took[0], "msgs/s")
	b.ReportMetric(took[0]/took[1], "checkpointed/plain")
	b.ReportMetric(took[0]/took[2], "durable/plain")
}
