package gallery

import "time"

// loader is the goroutine that loads an asset in the background. An asset has
// at most one, and none while it is up to date. Gallery.mu guards the fields.
type loader struct {
	// stale has a signal when a release has come since the last attempt began.
	stale chan struct{}
	// busy is closed when an attempt has ended and no other is due at once.
	busy chan struct{}
}

// wake has an asset loaded, or checked against its origin. It needs g.mu.
func (g *Gallery) wake(a *Asset) {
	if a.ctx.Err() != nil {
		return
	}
	if a.loader == nil {
		l := &loader{stale: make(chan struct{}, 1)}
		a.loader = l
		g.loaders.Go(func() { g.persist(a, l) })
	} else if len(a.loader.stale) == 0 {
		a.loader.stale <- struct{}{}
	}
	if a.loader.busy == nil {
		a.loader.busy = make(chan struct{})
	}
}

// persist loads an asset, for as long as the network is the only obstacle.
func (g *Gallery) persist(a *Asset, l *loader) {
	for wait := firstRetry; g.rest(a, g.attempt(a)); {
		select {
		case <-time.After(wait):
			wait = min(2*wait, lastRetry)
		case <-l.stale:
			wait = firstRetry
		case <-a.ctx.Done(): // the next attempt ends at once
		}
	}
}

// rest ends an attempt, and reports whether the loader is to make another.
func (g *Gallery) rest(a *Asset, timedOut bool) (again bool) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.endPending(a)
	l, alive := a.loader, a.ctx.Err() == nil
	if alive && len(l.stale) > 0 {
		return true
	}
	if l.busy != nil {
		close(l.busy)
		l.busy = nil
	}
	if again = alive && timedOut; !again {
		a.loader = nil
	}
	return again
}

// endPending needs g.mu.
func (g *Gallery) endPending(a *Asset) {
	if a.pending {
		a.pending = false
		g.pending.Add(-1)
	}
}

// awaitModel gives the Model that a Collider could be made from, once that has
// had its own attempt, or nil.
func (g *Gallery) awaitModel(a *Asset) *content {
	if a.kind != Collider {
		return nil
	}
	var busy chan struct{}
	twin := g.respell(key{Model, a.path})
	g.mu.Lock()
	m := g.assets[twin]
	if m != nil && m.loader != nil {
		busy = m.loader.busy
	}
	g.mu.Unlock()
	if m == nil {
		return nil
	}
	if busy != nil {
		select {
		case <-busy:
		case <-a.ctx.Done():
		}
	}
	if c := m.shown.Load(); c != nil && c.failed == nil {
		return c
	}
	return nil
}
