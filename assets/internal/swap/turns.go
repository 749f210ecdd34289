package swap

import (
	"slices"
	"sync/atomic"
	"time"
)

// turns shares the uplink: peers are sent one message each, in the order in which they
// asked. Its methods need mu held.
type turns struct {
	waiting, running []*turn
	sent             gauge
}

type turn struct {
	link    *link
	granted signal
	began   time.Time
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

func (q *turns) join(l *link) *turn {
	t := &turn{link: l, granted: newSignal()}
	q.waiting = append(q.waiting, t)
	q.admit()
	return t
}

func (q *turns) leave(t *turn) {
	same := func(other *turn) bool { return other == t }
	q.waiting, q.running = slices.DeleteFunc(q.waiting, same), slices.DeleteFunc(q.running, same)
	q.admit()
}

func (q *turns) admit() {
	room := max(minTurns, int(q.sent.add(0, turnLease)/turnBytes))
	for _, t := range q.running {
		if !t.lags() && t.age() < turnLease {
			room--
		}
	}
	for ; room > 0 && len(q.waiting) > 0; room-- {
		next := slices.IndexFunc(q.waiting, func(t *turn) bool { return !t.link.laggard })
		if len(q.running) == maxTurns {
			if next >= 0 {
				q.evict()
			}
			return
		}
		next = max(next, 0)
		t := q.waiting[next]
		q.waiting, q.running = slices.Delete(q.waiting, next, next+1), append(q.running, t)
		t.began = time.Now()
		t.granted.raise()
	}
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
