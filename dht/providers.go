package dht

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/ipfs/go-cid"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/core/peerstore"
)

// Provide announces that this node holds the release root. Having no peers is
// no error. Peers forget it after 48 hours.
func (d *DHT) Provide(ctx context.Context, root cid.Cid) error {
	if !root.Defined() {
		return errors.New("announce a release: none was given")
	}
	key := string(root.Hash())
	_ = d.providers.put(source{peer: d.host.ID()}, key, nil) // this node has no limit
	told := d.askAll(ctx, d.closest(ctx, key), func(ctx context.Context, p peer.ID) error {
		return d.rpc.PutProviderAddrs(ctx, p, root.Hash(), peer.AddrInfo{ID: d.host.ID(), Addrs: d.addrsOf(d.host.ID())})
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
		sent := 0
		d.findProviders(ctx, c, (n+3)/4, func(p peer.AddrInfo) {
			if ctx.Err() != nil {
				return
			}
			if p.ID != d.host.ID() && d.host.Network().Connectedness(p.ID) != network.Connected {
				d.host.Peerstore().AddAddrs(p.ID, p.Addrs, peerstore.TempAddrTTL)
			}
			select {
			case out <- p:
			case <-ctx.Done():
			}
			if sent++; sent == n {
				cancel()
			}
		})
	})
	if !started {
		close(out)
	}
	return out
}

// findProviders reports each provider once. Until the walk has settled it takes only a
// share from each answer, so that the first liar cannot use up all that is wanted.
func (d *DHT) findProviders(ctx context.Context, c cid.Cid, share int, report func(peer.AddrInfo)) {
	seen := map[peer.ID]bool{}
	var reserve []*peer.AddrInfo
	q := query[[]*peer.AddrInfo]{key: string(c.Hash())}
	q.ask = func(ctx context.Context, p peer.ID) (providers, closer []*peer.AddrInfo, err error) {
		return d.rpc.GetProviders(ctx, p, c.Hash())
	}
	q.take = func(_ peer.ID, providers []*peer.AddrInfo) {
		taken := 0
		for _, p := range providers {
			switch {
			case seen[p.ID]:
			case share > 0 && taken == share:
				reserve = append(reserve, p)
			default:
				seen[p.ID] = true
				taken++
				report(*p)
			}
		}
	}
	q.settled = func() {
		share = 0
		rand.Shuffle(len(reserve), func(i, j int) { reserve[i], reserve[j] = reserve[j], reserve[i] })
		q.take("", reserve)
		reserve = nil
	}
	var here []*peer.AddrInfo
	for _, p := range d.providersHere(q.key) {
		here = append(here, &p)
	}
	q.take(d.host.ID(), here)
	walk(ctx, d, q)
	q.settled()
}

// providersHere gives the present addresses of those that are connected.
func (d *DHT) providersHere(key string) []peer.AddrInfo {
	providers := d.providers.get(key)
	for i, p := range providers {
		if p.ID == d.host.ID() || d.host.Network().Connectedness(p.ID) == network.Connected {
			if addrs := d.addrsOf(p.ID); len(addrs) > 0 {
				providers[i].Addrs = addrs
			}
		}
	}
	return providers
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
