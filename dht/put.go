package dht

import (
	"bytes"
	"context"
	"fmt"
	"sync"

	record "github.com/libp2p/go-libp2p-record"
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
	if held, err := d.values.Get(ctx, key); err == nil {
		best.offer(held.GetValue())
	}
	if best.superseded {
		return 0, &StaleError{best.best}
	}
	d.keep(best.best)

	// Asking first keeps a stale record off the peers that have none.
	peers := d.askAll(ctx, d.closest(ctx, key), func(ctx context.Context, p peer.ID) error {
		held, _, err := d.rpc.GetValue(ctx, p, key)
		best.offer(held.GetValue())
		return err
	})
	d.keep(best.best)
	if best.superseded {
		return 0, &StaleError{best.best}
	}
	peers = d.askAll(ctx, peers, func(ctx context.Context, p peer.ID) error {
		return d.rpc.PutValue(ctx, p, record.MakePutRecord(key, best.best.data))
	})
	if err := d.interrupted(ctx); err != nil && len(peers) == 0 {
		return 0, fmt.Errorf("announce %s: %w", r.Name, err)
	}
	return len(peers), nil
}

// keep stores r here unless a better record is held. It goes through kad-dht,
// whose lock orders it with records arriving from peers; the cancelled context
// stops PutValue after its local half.
func (d *DHT) keep(r Record) {
	ctx, cancel := context.WithCancel(d.life)
	cancel()
	_ = d.kad.PutValue(ctx, r.Name.routingKey(), r.data)
}

// ranking finds the best of a name's records, starting from the one being put.
type ranking struct {
	mu         sync.Mutex
	best       Record
	superseded bool // best says something else than the first record did
}

func (k *ranking) offer(data []byte) {
	k.mu.Lock()
	defer k.mu.Unlock()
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
	if i, err := (validator{}).Select("", [][]byte{k.best.data, data}); err == nil && i == 1 {
		k.best = other
	}
}
