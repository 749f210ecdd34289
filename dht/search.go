package dht

import (
	"bytes"
	"context"
	"slices"

	record "github.com/libp2p/go-libp2p-record"
	"github.com/libp2p/go-libp2p/core/peer"
)

// Finding is a step of a search.
type Finding struct {
	// Record is verified, and the newest so far.
	Record
	// Settled says that the few peers nearest to the name have answered. A publisher
	// stores a record on them, so a newer one is unlikely to follow.
	Settled bool
}

// Search looks a name up. It sends a finding as soon as it has a record, for each of a
// higher sequence, and when it has settled. It closes the channel when the lookup ends.
// A caller that stops reading must cancel ctx.
func (d *DHT) Search(ctx context.Context, name Name) <-chan Finding {
	// The lookup never waits for the reader: an unread finding is replaced.
	out := make(chan Finding, 1)
	started := d.spawn(func() {
		defer close(out)
		d.search(ctx, name, func(f Finding) {
			select {
			case <-out:
			default:
			}
			out <- f
		})
	})
	if !started {
		close(out)
	}
	return out
}

func (d *DHT) search(ctx context.Context, name Name, report func(Finding)) {
	ctx, cancel := d.within(ctx, searchTimeout)
	defer cancel()
	var newest Finding
	key, held := name.routingKey(), map[peer.ID][]byte{}
	q := d.getValue(key, func(p peer.ID, data []byte) {
		if held[p] = data; len(data) == 0 || bytes.Equal(data, newest.data) {
			return
		}
		r, err := ParseRecord(name, data)
		if err != nil || newest.data != nil && !outranks(data, newest.data) {
			return
		}
		news := newest.data == nil || r.Seq > newest.Seq
		if newest.Record = r; news {
			report(newest)
		}
	})
	q.settled = func() {
		if newest.data != nil && !newest.Settled {
			newest.Settled = true
			report(newest)
		}
	}
	q.take(d.host.ID(), d.records.get(key))
	nearest := walk(ctx, d, q)
	// Those who should have the record and do not are given it, which makes good the
	// copies that leave with their nodes.
	lacking := slices.DeleteFunc(nearest, func(p peer.ID) bool { return bytes.Equal(held[p], newest.data) })
	if newest.data != nil && ctx.Err() == nil && len(lacking) > 0 {
		d.spawn(func() { d.store(d.life, lacking, newest.Record) })
	}
}

func (d *DHT) getValue(key string, take func(peer.ID, []byte)) query[[]byte] {
	return query[[]byte]{key: key, take: take, ask: func(ctx context.Context, p peer.ID) ([]byte, []*peer.AddrInfo, error) {
		held, closer, err := d.rpc.GetValue(ctx, p, key)
		return held.GetValue(), closer, err
	}}
}

// store gives the peers that confirm.
func (d *DHT) store(ctx context.Context, peers []peer.ID, r Record) []peer.ID {
	return d.askAll(ctx, peers, func(ctx context.Context, p peer.ID) error {
		return d.rpc.PutValue(ctx, p, record.MakePutRecord(r.Name.routingKey(), r.data))
	})
}
