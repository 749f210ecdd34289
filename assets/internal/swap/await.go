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

// silence times one wait for a block.
type silence struct {
	src                *Source
	arrivals, trickles int64
	lastBlock          time.Time // of the source, by any walk
	lastSign           time.Time // of that, or of a block on its way
}

func (src *Source) newSilence() *silence {
	now := time.Now()
	return &silence{src, src.arrivals.Load(), src.swap.trickles.Load(), now, now}
}

// length returns the time since the last sign of progress. A trickle counts for
// a limited time, as it may be another source's block, or never end.
func (q *silence) length() time.Duration {
	now := time.Now()
	if n := q.src.arrivals.Load(); n != q.arrivals {
		q.arrivals, q.lastBlock, q.lastSign = n, now, now
	}
	if n := q.src.swap.trickles.Load(); n != q.trickles && now.Sub(q.lastBlock) < slowestBlock {
		q.trickles, q.lastSign = n, now
	}
	return now.Sub(q.lastSign)
}

// await returns once a block has arrived, by any means. In the silence before
// that it looks for other sources, and at last gives up.
func (w *walk) await(ctx context.Context) error {
	quiet, askedAt := w.src.newSilence(), time.Now()
	tick := time.NewTicker(pollInterval)
	defer tick.Stop()
	for {
		select {
		case block := <-w.session.arrived:
			return w.receive(ctx, block)
		case <-ctx.Done():
			return ctx.Err()
		case <-w.src.swap.life.Done():
			return errClosed
		case <-tick.C:
		}
		if found, err := w.recheckStore(); found || err != nil {
			return err
		}
		if len(w.session.arrived) > 0 {
			continue
		}
		length := quiet.length()
		if length >= w.src.patience {
			return w.stalled()
		}
		if length > 0 {
			w.src.search()
		}
		if length >= askAgain && time.Since(askedAt) >= askAgain {
			askedAt = time.Now()
			w.hangUp()
			if err := w.ask(slices.Collect(maps.Keys(w.asked))); err != nil {
				return err
			}
		}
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
	if w.src.offline() {
		return fmt.Errorf("%s: %w (this node is offline, and has not fetched it before): connect to the mesh", slices.Min(missing), ErrUnavailable)
	}
	return fmt.Errorf("%s: %w (nothing came for %v): check that the publisher, or a node that pins it, is running",
		slices.Min(missing), ErrUnavailable, w.src.patience)
}
