package dht

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/ipfs/go-cid"
	kad "github.com/libp2p/go-libp2p-kad-dht"
	"github.com/libp2p/go-libp2p-kad-dht/amino"
	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/p2p/net/swarm"
	"github.com/multiformats/go-multiaddr"
	manet "github.com/multiformats/go-multiaddr/net"
)

// tablePoll is how soon a first server is noticed: kad-dht has no event for it.
const tablePoll = 20 * time.Millisecond

var errNoAddress = errors.New("this node has no public or relayed address")

// IPFSConfig configures an [IPFS].
type IPFSConfig struct {
	// Bootstrap are the peers through which the network is entered.
	Bootstrap []peer.AddrInfo
	// Private admits addresses that are not public, for a network on one machine.
	Private bool
}

// IPFS is a client of the DHT that IPFS nodes share. It answers no queries, and so
// stores nothing for strangers. Its calls can take a minute on the public network, and
// end with their contexts, which must end before Close. It is safe for concurrent use.
type IPFS struct {
	host host.Host
	kad  *kad.IpfsDHT
	cfg  IPFSConfig
}

// PublicIPFSPeers are the bootstrap peers of the public network.
func PublicIPFSPeers() []peer.AddrInfo { return kad.GetDefaultBootstrapPeerAddrInfos() }

// NewIPFS starts to enter the network.
func NewIPFS(h host.Host, cfg IPFSConfig) (_ *IPFS, err error) {
	d := &IPFS{host: h, cfg: cfg}
	options := []kad.Option{kad.Mode(kad.ModeClient), kad.BootstrapPeers(cfg.Bootstrap...), kad.AddressFilter(d.usable)}
	if !cfg.Private {
		options = append(options, kad.QueryFilter(kad.PublicQueryFilter), kad.RoutingTableFilter(kad.PublicRoutingTableFilter),
			kad.RoutingTablePeerDiversityFilter(kad.NewRTPeerDiversityFilter(h, amino.DefaultMaxPeersPerIPGroupPerCpl, amino.DefaultMaxPeersPerIPGroup)))
	}
	if d.kad, err = kad.New(h, options...); err != nil {
		return nil, fmt.Errorf("start the IPFS DHT: %w", err)
	}
	return d, nil
}

// Close leaves the host open.
func (d *IPFS) Close() error { return d.kad.Close() }

// Size returns the number of peers in the routing table.
func (d *IPFS) Size() int { return d.kad.RoutingTable().Size() }

// Addrs are those of the host's that Provide announces.
func (d *IPFS) Addrs() []multiaddr.Multiaddr { return multiaddr.Unique(d.usable(d.host.Addrs())) }

// usable keeps LAN addresses out of what is announced, and of what strangers can have dialled.
func (d *IPFS) usable(addrs []multiaddr.Multiaddr) []multiaddr.Multiaddr {
	return slices.DeleteFunc(slices.Clone(addrs), func(addr multiaddr.Multiaddr) bool { return !d.cfg.Private && !manet.IsPublicAddr(addr) })
}

// Enter returns when the routing table has a peer. The other calls begin with it.
func (d *IPFS) Enter(ctx context.Context) error {
	if d.Size() > 0 {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, joinTimeout)
	defer cancel()
	causes := make(oneLine, len(d.cfg.Bootstrap))
	var dials sync.WaitGroup
	for i, p := range d.cfg.Bootstrap {
		dials.Go(func() {
			cause := d.greet(ctx, p)
			if cause == nil {
				cancel()
			}
			causes[i] = fmt.Errorf("peer %s at %v: %w", p.ID, p.Addrs, cause)
		})
	}
	if dials.Wait(); d.Size() > 0 {
		return nil
	}
	return fmt.Errorf("reach the IPFS network: %w: check the connection, or --ipfs-bootstrap", causes)
}

func (d *IPFS) greet(ctx context.Context, p peer.AddrInfo) error {
	if s, ok := d.host.Network().(*swarm.Swarm); ok {
		s.Backoff().Clear(p.ID)
	}
	if err := d.host.Connect(ctx, p); err != nil {
		return dialCause(err)
	}
	for d.Size() == 0 {
		select {
		case <-time.After(tablePoll):
		case <-ctx.Done():
			return errors.New("it does not serve the DHT at a public address")
		}
	}
	return nil
}

// Put stores r on the peers closest to its name, who forget it after 48 hours.
func (d *IPFS) Put(ctx context.Context, r Record) (err error) {
	if err = d.Enter(ctx); err == nil {
		err = d.kad.PutValue(ctx, r.Name.routingKey(), r.data)
	}
	if err != nil {
		return fmt.Errorf("announce %s on IPFS: %w", r.Name, err)
	}
	return nil
}

// Provide announces that this node holds the release root. It fails while the node has no
// address for strangers.
func (d *IPFS) Provide(ctx context.Context, root cid.Cid) error {
	err := d.Enter(ctx)
	if err == nil && len(d.Addrs()) == 0 {
		err = errNoAddress
	}
	if err == nil {
		err = d.kad.Provide(ctx, root, true)
	}
	if err != nil {
		return fmt.Errorf("announce release %s on IPFS: %w", root, err)
	}
	return nil
}

// Search reports verified records of a name, each better than the last, until the lookup ends.
func (d *IPFS) Search(ctx context.Context, name Name, found func(Record)) error {
	if err := d.Enter(ctx); err != nil {
		return err
	}
	values, err := d.kad.SearchValue(ctx, name.routingKey())
	if err != nil {
		return fmt.Errorf("look %s up on IPFS: %w", name, err)
	}
	for data := range values {
		var r Record
		// IPNS names may point at what is no release.
		if r, err = ParseRecord(name, data); err == nil {
			found(r)
		}
	}
	return err
}

// FindProviders reports up to n peers that claim to hold c, from several goroutines.
func (d *IPFS) FindProviders(ctx context.Context, c cid.Cid, n int, found func(peer.AddrInfo)) {
	if d.Enter(ctx) != nil {
		return
	}
	var lookups sync.WaitGroup
	defer lookups.Wait()
	for p := range d.kad.FindProvidersAsync(ctx, c, n) {
		if p.Addrs = d.usable(p.Addrs); len(p.Addrs) > 0 || p.ID == d.host.ID() {
			found(p)
			continue
		}
		// Servers keep a provider for longer than its addresses.
		lookups.Go(func() {
			if info, err := d.FindPeer(ctx, p.ID); err == nil {
				found(info)
			}
		})
	}
}

// FindPeer returns the addresses of a peer.
func (d *IPFS) FindPeer(ctx context.Context, id peer.ID) (info peer.AddrInfo, err error) {
	if err = d.Enter(ctx); err == nil {
		info, err = d.kad.FindPeer(ctx, id)
	}
	if err != nil {
		return info, fmt.Errorf("find peer %s on IPFS: %w", id, err)
	}
	return info, nil
}
