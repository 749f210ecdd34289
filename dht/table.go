package dht

import (
	"context"
	"sync"

	"github.com/libp2p/go-libp2p/core/connmgr"
	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/core/protocol"
)

// Size returns the number of peers in the routing table.
func (d *DHT) Size() int { return d.kad.RoutingTable().Size() }

// Knows reports whether a peer is in the routing table.
func (d *DHT) Knows(id peer.ID) bool { return d.kad.RoutingTable().Find(id) != "" }

// Grown is signalled when a peer enters the routing table. Signals coalesce,
// so it suits one receiver.
func (d *DHT) Grown() <-chan struct{} { return d.grown }

// askAll runs ask for all peers at once and returns those for which it worked.
func (d *DHT) askAll(ctx context.Context, peers []peer.ID, ask func(context.Context, peer.ID) error) []peer.ID {
	ctx, cancel := d.step(ctx, requestTimeout)
	defer cancel()
	var (
		wg       sync.WaitGroup
		mu       sync.Mutex
		answered []peer.ID
	)
	for _, p := range peers {
		wg.Go(func() {
			if ask(ctx, p) == nil {
				mu.Lock()
				defer mu.Unlock()
				answered = append(answered, p)
			}
		})
	}
	wg.Wait()
	return answered
}

// watchedHost notices new peers in the routing table. kad-dht has no event for
// them, and replacing the table's callback would race with its goroutines, but
// it protects or tags each one with the connection manager.
type watchedHost struct {
	host.Host
	grown chan<- struct{}
	// serve takes the place of kad-dht's handler, whenever that would serve.
	serve network.StreamHandler
}

func (h watchedHost) SetStreamHandler(id protocol.ID, _ network.StreamHandler) {
	h.Host.SetStreamHandler(id, h.serve)
}

func (h watchedHost) ConnManager() connmgr.ConnManager {
	return tagWatcher{h.Host.ConnManager(), h.grown}
}

type tagWatcher struct {
	connmgr.ConnManager
	grown chan<- struct{}
}

func (w tagWatcher) Protect(p peer.ID, tag string) {
	w.ConnManager.Protect(p, tag)
	w.signal()
}

func (w tagWatcher) TagPeer(p peer.ID, tag string, weight int) {
	w.ConnManager.TagPeer(p, tag, weight)
	w.signal()
}

func (w tagWatcher) signal() {
	select {
	case w.grown <- struct{}{}:
	default:
	}
}
