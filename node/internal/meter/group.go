package meter

import (
	"maps"
	"sync/atomic"
	"time"

	"paranode/npl"
)

// Group is one running group's part of a Meter, for that group's goroutine alone.
// A nil one counts nothing.
type Group struct {
	meter    *Meter
	world    string
	hosted   bool
	answered func(neuron string, took time.Duration)
	players  atomic.Int64

	// sent and received have yet to be added to the totals, and work has been.
	sent, received, work int64
	// asks are being timed, and timed counts those begun since the last sample.
	asks       map[uint64]time.Time
	timed      int
	nextSample time.Duration
}

// Sent counts a letter that has left the group.
func (g *Group) Sent(kind npl.Kind, ask uint64) {
	if g == nil {
		return
	}
	if g.sent++; g.timed < maxSampled && ask != 0 && kind == npl.Message {
		g.timed++
		g.asks[ask] = time.Now()
	}
}

// Received counts letters that the group has taken.
func (g *Group) Received(letters []npl.Letter) {
	if g == nil {
		return
	}
	g.received += int64(len(letters))
	for i := 0; len(g.asks) > 0 && i < len(letters); i++ {
		l := &letters[i]
		if l.Kind == npl.Message {
			continue
		}
		if asked, timed := g.asks[l.Ask]; timed {
			if delete(g.asks, l.Ask); l.Kind != npl.Refusal {
				g.answered(l.From, time.Since(asked))
			}
		}
	}
}

// Round follows a slice at now on the group's clock. work is all its instructions so far.
func (g *Group) Round(now time.Duration, work int64, players func() int) {
	if g == nil {
		return
	}
	g.flush(work)
	if now >= g.nextSample {
		g.nextSample, g.timed = now+sampleInterval, 0
		g.players.Store(int64(players()))
		maps.DeleteFunc(g.asks, func(_ uint64, asked time.Time) bool { return time.Since(asked) > forgetAfter })
	}
}

func (g *Group) flush(work int64) {
	if work != g.work || g.sent+g.received > 0 {
		g.meter.Sent.Add(g.sent)
		g.meter.Received.Add(g.received)
		g.meter.Instructions.Add(work - g.work)
		g.sent, g.received, g.work = 0, 0, work
	}
}

// Checkpointed counts a checkpoint that was appended.
func (g *Group) Checkpointed() {
	if g != nil {
		g.meter.Checkpoints.Add(1)
	}
}

// Close adds what is left to the totals.
func (g *Group) Close(work int64) {
	if g == nil {
		return
	}
	g.flush(work)
	g.meter.mu.Lock()
	defer g.meter.mu.Unlock()
	delete(g.meter.groups, g)
}
