package swap

import (
	"slices"
	"sync/atomic"
	"time"

	"paranode/assets/internal/packs"
)

// turns shares the uplink: peers are sent one message each, in the order in which they
// asked. Its methods need mu held.
type turns struct {
	waiting, running []*turn
	sent             gauge
	// ended are the turns of the last passingOn.
	ended []*turn
}

type turn struct {
	link           *link
	granted        signal
	began, endedAt time.Time
	// first is the block that it was granted for.
	first *wanted
	lane  *lane
	// sent of size bytes have gone, and throttled is the time that the owner's rate has cost.
	sent, size int
	throttled  time.Duration
	// writing is when the write began that has yet to return, if any.
	writing time.Time
	// abandoned says that the message should be cut short, which interrupt does at once.
	abandoned atomic.Bool
	interrupt func()
}

// age leaves out what is not the peer's doing.
func (t *turn) age() time.Duration { return time.Since(t.began) - t.throttled }

func (t *turn) stuck() bool { return !t.writing.IsZero() && time.Since(t.writing) >= laggardTrial }

func (t *turn) lags() bool {
	age := t.age()
	return t.stuck() || age >= laggardTrial && float64(t.sent) < laggardRate*age.Seconds()
}

func (q *turns) join(l *link, kind int) *turn {
	t := &turn{link: l, lane: &l.lanes[kind], granted: newSignal()}
	q.waiting = append(q.waiting, t)
	q.admit()
	return t
}

func (q *turns) leave(t *turn) {
	if t.sent > smallBlock && t.sent >= t.size {
		t.endedAt, q.ended = time.Now(), append(q.ended, t)
	}
	same := func(other *turn) bool { return other == t }
	q.waiting, q.running = slices.DeleteFunc(q.waiting, same), slices.DeleteFunc(q.running, same)
	q.admit()
}

func (q *turns) admit() {
	room := max(minTurns, int(q.sent.add(0, turnLease)/turnBytes))
	q.ended = slices.DeleteFunc(q.ended, func(t *turn) bool { return time.Since(t.endedAt) >= passingOn })
	copies, spreading := room/minTurns, map[packs.Key]int{}
	for _, t := range q.ended {
		spreading[t.first.key]++
	}
	for _, t := range q.running {
		if !t.lags() && t.age() < turnLease {
			room--
		}
		if !t.lags() && t.age() < 2*turnLease {
			spreading[t.first.key]++
		}
	}
	for ; room > 0 && len(q.waiting) > 0; room-- {
		// In a rush, those who want a block that is on its way out will soon get it from a peer.
		rush := len(q.waiting) > minTurns
		t := q.next(func(w *wanted) bool { return !rush || w.size <= smallBlock || spreading[w.key] < copies })
		if t == nil {
			return
		}
		if len(q.running) == maxTurns {
			if !t.link.laggard {
				q.evict()
			}
			return
		}
		q.waiting, q.running = slices.DeleteFunc(q.waiting, func(other *turn) bool { return other == t }), append(q.running, t)
		t.began = time.Now()
		spreading[t.first.key]++
		t.granted.raise()
	}
}

// next gives the first waiting turn with a block that fits among its first few, laggards last.
func (q *turns) next(fits func(*wanted) bool) *turn {
	for _, laggards := range []bool{false, true} {
		for _, t := range q.waiting {
			for e, i := t.lane.ready.Front(), 0; e != nil && i < maxSenders && t.link.laggard == laggards; e, i = e.Next(), i+1 {
				if t.first = e.Value.(*wanted); fits(t.first) {
					return t
				}
			}
		}
	}
	return nil
}

// evict ends the oldest turn that is stuck, or lags and has less than half gone.
func (q *turns) evict() {
	for _, t := range q.running {
		if (t.stuck() || t.lags() && t.sent <= t.size/2) && t.interrupt != nil {
			t.link.laggard = true
			t.abandoned.Store(true)
			t.link.swap.spawn(t.interrupt)
			t.interrupt = nil
			return
		}
	}
}
