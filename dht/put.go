package dht

import (
	"bytes"
	"context"
	"fmt"

	"github.com/libp2p/go-libp2p/core/peer"
)

// StaleError reports that the mesh has a record that supersedes the one put:
// of a higher sequence, or of the same with another release or charter.
type StaleError struct{ Newest Record }

func (e *StaleError) Error() string {
	return fmt.Sprintf("announce %s: the mesh already has sequence %d: publish with a higher one",
		e.Newest.Name, e.Newest.Seq)
}

// Put keeps r here and stores it on the peers closest to its name. It returns
// how many of those confirmed; having no peers is no error. Peers forget a
// record after 48 hours, so the caller must put it again before then.
func (d *DHT) Put(ctx context.Context, r Record) (copies int, err error) {
	if r, err = ParseRecord(r.Name, r.data); err != nil {
		return 0, err
	}
	key := r.Name.routingKey()
	best := ranking{best: r}
	best.offer(d.records.get(key))
	if best.superseded {
		return 0, &StaleError{best.best}
	}
	d.keep(best.best)

	// Asking first keeps a stale record off the peers that have none.
	lookup, cancel := d.step(ctx, closestTimeout)
	defer cancel()
	q := d.getValue(key, func(_ peer.ID, held []byte) { best.offer(held) })
	q.brisk = true
	peers := walk(lookup, d, q)
	d.keep(best.best)
	if best.superseded {
		return 0, &StaleError{best.best}
	}
	peers = d.store(ctx, peers, best.best)
	if err := d.interrupted(ctx); err != nil && len(peers) == 0 {
		return 0, fmt.Errorf("announce %s: %w", r.Name, err)
	}
	return len(peers), nil
}

// keep stores r here unless a better record is held.
func (d *DHT) keep(r Record) {
	_ = d.records.put(source{peer: d.host.ID()}, r.Name.routingKey(), r.data)
}

// ranking finds the best of a name's records, starting from the one being put.
type ranking struct {
	best       Record
	superseded bool // best says something else than the first record did
}

func (k *ranking) offer(data []byte) {
	if len(data) == 0 || bytes.Equal(data, k.best.data) {
		return
	}
	other, err := ParseRecord(k.best.Name, data)
	if err != nil || other.Seq < k.best.Seq {
		return
	}
	if other.Seq > k.best.Seq || other.Release != k.best.Release || !bytes.Equal(other.Charter, k.best.Charter) {
		k.best, k.superseded = other, true
		return
	}
	// The same statement signed twice: peers accept only the one they rank higher.
	if outranks(data, k.best.data) {
		k.best = other
	}
}
