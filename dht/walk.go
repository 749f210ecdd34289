package dht

import (
	"context"
	"time"

	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/core/peerstore"
)

// query is what a walk asks of each peer.
type query[T any] struct {
	key string
	ask func(context.Context, peer.ID) (T, []*peer.AddrInfo, error)
	// take and settled are optional, and are called on the walk's goroutine.
	take func(peer.ID, T)
	// settled is called after each step at which the nearest few peers have all answered.
	settled func()
	// brisk ends the walk sooner if only silent peers are left, however few have answered.
	brisk bool
}

type outcome[T any] struct {
	from   *candidate
	value  T
	closer []*peer.AddrInfo
	err    error
}

// walk asks ever nearer peers about a key, and gives the nearest that have answered, when
// no nearer are left or ctx ends. Unlike kad-dht's, it goes round a peer that is silent.
func walk[T any](ctx context.Context, d *DHT, q query[T]) []peer.ID {
	f := newFrontier(q.key, d.host.ID())
	// Twice a bucket, in case the nearest have all gone.
	for _, p := range d.kad.RoutingTable().NearestPeers(f.target, 2*bucketSize) {
		f.hear(peer.AddrInfo{ID: p}, nil)
	}
	outcomes, ended := make(chan outcome[T]), make(chan struct{})
	defer close(ended)
	stalls := time.NewTicker(stallTime / 4)
	defer stalls.Stop()
	for ctx.Err() == nil {
		for _, c := range f.next() {
			if d.host.Network().Connectedness(c.id) != network.Connected {
				d.host.Peerstore().AddAddrs(c.id, c.addrs, peerstore.TempAddrTTL)
			}
			// A request outlives the walk, so that the table learns who has gone.
			d.spawn(func() {
				o := outcome[T]{from: c}
				o.value, o.closer, o.err = q.ask(d.life, c.id)
				d.noteAnswer(c.id, o.err)
				select {
				case outcomes <- o:
				case <-ended:
				}
			})
		}
		if q.settled != nil && f.allAnswered(quorum) {
			q.settled()
		}
		if f.finished() || q.brisk && f.onlySilentLeft() {
			break
		}
		select {
		case o := <-outcomes:
			if f.conclude(o.from, o.closer, o.err == nil) && q.take != nil {
				q.take(o.from.id, o.value)
			}
		case <-stalls.C:
			f.noteStalls()
		case <-ctx.Done():
		}
	}
	return f.answered()
}

func (d *DHT) noteAnswer(p peer.ID, err error) {
	table := d.kad.RoutingTable()
	switch {
	case d.life.Err() != nil:
	case err != nil:
		table.RemovePeer(p)
	case !table.UpdateLastSuccessfulOutboundQueryAt(p, time.Now()):
		_, _ = table.TryAddPeer(p, true, false) // its bucket may be full
	}
}

// closest returns the peers nearest to key that a bounded walk finds.
func (d *DHT) closest(ctx context.Context, key string) []peer.ID {
	ctx, cancel := d.step(ctx, closestTimeout)
	defer cancel()
	q := d.findNode(key)
	q.brisk = true
	return walk(ctx, d, q)
}

func (d *DHT) findNode(key string) query[struct{}] {
	return query[struct{}]{key: key, ask: func(ctx context.Context, p peer.ID) (struct{}, []*peer.AddrInfo, error) {
		closer, err := d.rpc.GetClosestPeers(ctx, p, peer.ID(key))
		return struct{}{}, closer, err
	}}
}
