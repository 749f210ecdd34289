package dht

import (
	"context"
	"fmt"

	"github.com/ipfs/go-cid"
	"github.com/libp2p/go-libp2p/core/peer"
)

// Provide announces that this node holds the release root. Having no peers is
// no error. Peers forget it after 48 hours.
func (d *DHT) Provide(ctx context.Context, root cid.Cid) error {
	if err := d.kad.Provide(ctx, root, false); err != nil {
		return fmt.Errorf("announce release %s: %w", root, err)
	}
	self := peer.AddrInfo{ID: d.host.ID(), Addrs: d.host.Addrs()}
	told := d.askAll(ctx, d.closest(ctx, string(root.Hash())), func(ctx context.Context, p peer.ID) error {
		if err := d.rpc.PutProviderAddrs(ctx, p, root.Hash(), self); err != nil {
			return err
		}
		// An announcement has no reply. A peer handles a stream in order, so
		// the answer to a ping shows that it has been stored.
		return d.rpc.Ping(ctx, p)
	})
	if err := d.interrupted(ctx); err != nil && len(told) == 0 {
		return fmt.Errorf("announce release %s: %w", root, err)
	}
	return nil
}

// FindProvidersAsync sends up to n peers that claim to hold c, or all if n is
// 0, and closes the channel. This node may be among them.
func (d *DHT) FindProvidersAsync(ctx context.Context, c cid.Cid, n int) <-chan peer.AddrInfo {
	out := make(chan peer.AddrInfo)
	started := d.spawn(func() {
		defer close(out)
		ctx, cancel := d.within(ctx, searchTimeout)
		defer cancel()
		for p := range d.kad.FindProvidersAsync(ctx, c, n) {
			select {
			case out <- p:
			case <-ctx.Done():
			}
		}
	})
	if !started {
		close(out)
	}
	return out
}

// FindPeer returns the addresses of a peer.
func (d *DHT) FindPeer(ctx context.Context, id peer.ID) (peer.AddrInfo, error) {
	ctx, cancel := d.within(ctx, searchTimeout)
	defer cancel()
	info, err := d.kad.FindPeer(ctx, id)
	if err != nil {
		return info, fmt.Errorf("find peer %s: %w: check that it is running and has joined this mesh", id, err)
	}
	return info, nil
}
