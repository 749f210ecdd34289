package transport

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/ipfs/go-cid"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/multiformats/go-multiaddr"

	"paranode/dht"
)

const (
	userAgent = "paranode"
	// IPFSTimeout bounds a lookup on the public network, many of whose peers are silent.
	IPFSTimeout = 30 * time.Second
)

// ipfsConfig alone can give the public network's addresses.
func (t *Transport) ipfsConfig(cfg Config) (dht.IPFSConfig, error) {
	private := cfg.Local || cfg.Network != nil
	switch {
	case len(cfg.IPFSBootstrap) > 0:
		peers, err := t.parsePeers(cfg.IPFSBootstrap)
		if err == nil && len(peers) == 0 {
			err = errors.New("it is this node")
		}
		if err != nil {
			return dht.IPFSConfig{}, fmt.Errorf("cannot use --ipfs-bootstrap: %w", err)
		}
		return dht.IPFSConfig{Bootstrap: peers, Private: private}, nil
	case private:
		return dht.IPFSConfig{}, fmt.Errorf("cannot reach the public IPFS network: %w: give an IPFS node on this machine with --ipfs-bootstrap", errNotLoopback)
	}
	return dht.IPFSConfig{Bootstrap: dht.PublicIPFSPeers()}, nil
}

func (t *Transport) openIPFS(cfg Config) error {
	if !cfg.IPFS {
		return nil
	}
	config, err := t.ipfsConfig(cfg)
	if err == nil {
		t.IPFS, err = dht.NewIPFS(t.Host, config)
	}
	return err
}

func (t *Transport) closeIPFS() error {
	if t.IPFS == nil {
		return nil
	}
	return t.IPFS.Close()
}

// isForeign reports whether a peer is not Paranode. On IPFS that is so until it says otherwise.
func (t *Transport) isForeign(id peer.ID) bool {
	agent, err := t.Host.Peerstore().Get(id, "AgentVersion")
	return agent != userAgent && (err == nil || t.IPFS != nil)
}

// meshPeers are the connected ones, less the foreign.
func (t *Transport) meshPeers() []peer.ID {
	return slices.DeleteFunc(t.Host.Network().Peers(), t.isForeign)
}

// withinMesh gives a peer's addresses that lead to no foreign node. If the others were
// remembered, a later start without --ipfs would call the public network.
func (t *Transport) withinMesh(p peer.AddrInfo) []multiaddr.Multiaddr {
	if t.isForeign(p.ID) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(p.Addrs), func(addr multiaddr.Multiaddr) bool {
		relay := relayOf(addr)
		return relay != nil && t.isForeign(relay.ID)
	})
}

// awaitIPFS waits until the node has met the first of the relays there, or has failed to.
func (t *Transport) awaitIPFS(ctx context.Context) {
	if t.IPFS != nil {
		_ = t.IPFS.Enter(ctx) // announcements report it
	}
}

// FindProvidersAsync sends up to n peers from each DHT that claim to hold c, and closes
// the channel. A caller that stops reading must cancel ctx.
func (t *Transport) FindProvidersAsync(ctx context.Context, c cid.Cid, n int) <-chan peer.AddrInfo {
	if t.IPFS == nil {
		return t.DHT.FindProvidersAsync(ctx, c, n)
	}
	ctx, cancel := context.WithTimeout(ctx, IPFSTimeout)
	out := make(chan peer.AddrInfo)
	var sent sync.Map
	send := func(p peer.AddrInfo) {
		if _, again := sent.LoadOrStore(p.String(), true); !again {
			select {
			case out <- p:
			case <-ctx.Done():
			}
		}
	}
	go func() {
		defer close(out)
		defer cancel()
		var searches sync.WaitGroup
		searches.Go(func() { t.IPFS.FindProviders(ctx, c, n, send) })
		for p := range t.DHT.FindProvidersAsync(ctx, c, n) {
			send(p)
		}
		searches.Wait()
	}()
	return out
}

// findPeer asks the mesh, and then IPFS.
func (t *Transport) findPeer(ctx context.Context, id peer.ID) (peer.AddrInfo, error) {
	info, err := t.DHT.FindPeer(ctx, id)
	if err == nil || t.IPFS == nil {
		return info, err
	}
	ctx, cancel := context.WithTimeout(ctx, IPFSTimeout)
	defer cancel()
	return t.IPFS.FindPeer(ctx, id)
}
