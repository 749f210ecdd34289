package swap

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"
)

// ErrUnavailable marks a walk that received nothing for too long.
var ErrUnavailable = errors.New("no reachable peer has it")

// await returns once a block has arrived, by any means. In the silence before
// that it looks for other sources, and at last gives up.
func (w *walk) await(ctx context.Context) error {
	src := w.src
	arrivals, quietSince := src.arrivals.Load(), time.Now()
	askedAt, retry := quietSince, firstRetry
	timer := time.NewTimer(retry)
	defer timer.Stop()
	for {
		select {
		case block := <-w.session.arrived:
			return w.receive(ctx, block)
		case <-ctx.Done():
			return ctx.Err()
		case <-src.swap.life.Done():
			return errClosed
		case <-timer.C:
		}

		if found, err := w.recheckStore(); found || err != nil {
			return err
		}
		now := time.Now()
		if n := src.arrivals.Load(); n != arrivals {
			arrivals, quietSince = n, now
		} else {
			src.search()
		}
		left := src.patience - now.Sub(quietSince)
		if left <= 0 && len(w.session.arrived) == 0 {
			return w.stalled()
		}
		if now.Sub(askedAt) >= askAgain && len(w.session.arrived) == 0 {
			askedAt = now
			w.hangUp()
			if err := w.ask(slices.Collect(maps.Keys(w.asked))); err != nil {
				return err
			}
		}
		retry = min(2*retry, lastRetry)
		timer.Reset(min(retry, left))
	}
}

// recheckStore settles what an import or another walk has stored meanwhile.
// Bitswap does not repeat a block that arrived just before we asked for it.
func (w *walk) recheckStore() (found bool, err error) {
	for c := range w.asked {
		data, ok, err := w.local(c)
		if ok {
			found, err = true, w.settle(c, data)
		}
		if err != nil {
			return found, err
		}
	}
	return found, nil
}

// stalled names the first thing that is missing, the same one every time.
func (w *walk) stalled() error {
	var missing []string
	for _, waiting := range w.asked {
		missing = append(missing, waiting[0].String())
	}
	return fmt.Errorf("%s: %w (nothing came for %v): check that the publisher, or a node that pins it, is running",
		slices.Min(missing), ErrUnavailable, w.src.patience)
}
