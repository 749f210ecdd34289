package swap

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"
)

// ErrUnavailable marks a walk that received nothing for too long.
var ErrUnavailable = errors.New("no reachable peer has it")

// silence is the time since the last sign of progress, or since began. Signs short of a
// block count for a limited time, as they may never end. It needs mu held.
func (src *Source) silence(began time.Time) time.Duration {
	sinceBlock := min(time.Since(began), time.Since(src.lastBlock))
	if sinceBlock >= slowestBlock {
		return sinceBlock
	}
	return min(sinceBlock, time.Since(src.lastSign))
}

// await returns once a block has arrived, by any means. In the silence before
// that it looks for other sources, and at last gives up.
func (w *walk) await(ctx context.Context) error {
	s, began := w.src.swap, time.Now()
	tick := time.NewTicker(pollInterval)
	defer tick.Stop()
	for {
		select {
		case <-w.wake:
			return w.receive()
		case <-ctx.Done():
			return ctx.Err()
		case <-s.life.Done():
			return errClosed
		case <-tick.C:
		}
		if found, err := w.recheckStore(); found || err != nil {
			return err
		}
		s.mu.Lock()
		silence := w.src.silence(began)
		if silence >= pollInterval && !w.src.queued() || w.src.failing() {
			w.src.seekHolders()
		}
		s.mu.Unlock()
		if silence >= w.src.patience && len(w.wake) == 0 {
			return w.stalled()
		}
	}
}

// queued reports whether a peer has lately begun to promise us a turn. It needs mu held.
func (src *Source) queued() bool {
	return slices.ContainsFunc(src.enrolled, func(m *member) bool { return m.asked > 0 && m.queued && m.waited < turnLease })
}

// failing reports whether we wait for a peer that has failed. It needs mu held.
func (src *Source) failing() bool {
	return slices.ContainsFunc(src.enrolled, func(m *member) bool { return m.asked > 0 && m.failed })
}

// recheckStore settles what an import has stored meanwhile, or what arrived just
// before we asked for it.
func (w *walk) recheckStore() (found bool, err error) {
	for key := range w.asked {
		if len(w.wake) > 0 {
			break // which spares reading it back
		}
		if data, ok := w.src.swap.store.Get(key); ok {
			w.src.swap.mu.Lock()
			w.leave(key)
			w.src.swap.mu.Unlock()
			if found, err = true, w.settle(key, data); err != nil {
				break
			}
		}
	}
	return found, err
}

// stalled names the first thing that is missing, the same one every time.
func (w *walk) stalled() error {
	var missing []string
	for _, wants := range w.asked {
		missing = append(missing, wants[0].String())
	}
	if w.src.offline() {
		return fmt.Errorf("%s: %w (this node is offline, and has not fetched it before): connect to the mesh", slices.Min(missing), ErrUnavailable)
	}
	return fmt.Errorf("%s: %w (nothing came for %v): check that the publisher, or a node that pins it, is running",
		slices.Min(missing), ErrUnavailable, w.src.patience)
}
