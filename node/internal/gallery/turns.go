package gallery

import (
	"math"
	"slices"
	"sync"
)

// Want says how far from the eye the asset's nearest user is. Of the loads that
// wait for a turn the nearest goes first, and one never told counts as 0. It
// does nothing to nil.
func (a *Asset) Want(distance float64) {
	if a != nil {
		a.distance.Store(math.Float64bits(distance))
	}
}

// before orders assets by distance, and then as they were asked for.
func (a *Asset) before(b *Asset) bool {
	mine, theirs := math.Float64frombits(a.distance.Load()), math.Float64frombits(b.distance.Load())
	return mine < theirs || mine == theirs && a.serial < b.serial
}

// turns lets a few assets at a time do something, nearest first.
type turns struct {
	mu   sync.Mutex
	free int
	// waiting is searched, not sorted, since distances change while they wait.
	waiting []*waiter
}

type waiter struct {
	asset  *Asset
	called chan struct{}
}

// take waits for a turn, unless the asset is freed first.
func (t *turns) take(a *Asset) bool {
	if a.ctx.Err() != nil {
		return false
	}
	w := t.enter(a)
	if w == nil {
		return true
	}
	select {
	case <-w.called:
		return true
	case <-a.ctx.Done():
		if !t.withdraw(w) {
			t.pass()
		}
		return false
	}
}

// enter gives nil if a turn was free.
func (t *turns) enter(a *Asset) *waiter {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.free > 0 {
		t.free--
		return nil
	}
	w := &waiter{a, make(chan struct{})}
	t.waiting = append(t.waiting, w)
	return w
}

// withdraw fails for a waiter that has been given its turn.
func (t *turns) withdraw(w *waiter) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	i := slices.Index(t.waiting, w)
	if i >= 0 {
		t.waiting = slices.Delete(t.waiting, i, i+1)
	}
	return i >= 0
}

// pass ends a turn.
func (t *turns) pass() {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.waiting) == 0 {
		t.free++
		return
	}
	next := 0
	for i, w := range t.waiting {
		if w.asset.before(t.waiting[next].asset) {
			next = i
		}
	}
	close(t.waiting[next].called)
	t.waiting = slices.Delete(t.waiting, next, next+1)
}
