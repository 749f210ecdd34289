package transport

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/multiformats/go-multiaddr"
	manet "github.com/multiformats/go-multiaddr/net"
)

// parsePeers reads full multiaddrs, and says why it left any out.
func (t *Transport) parsePeers(addrs []string) ([]peer.AddrInfo, error) {
	var peers []peer.AddrInfo
	var problems []error
	for _, text := range addrs {
		info, err := peer.AddrInfoFromString(text)
		switch {
		case err != nil || len(info.Addrs) == 0:
			problems = append(problems, fmt.Errorf("%.200q is not a multiaddr ending in /p2p/<peer ID>: copy one from `paranode status` on that node", text))
		case t.local && !manet.IsIPLoopback(info.Addrs[0]):
			problems = append(problems, fmt.Errorf("cannot reach %s: %w", text, errNotLoopback))
		case info.ID == t.Host.ID():
		default:
			if i := slices.IndexFunc(peers, func(p peer.AddrInfo) bool { return p.ID == info.ID }); i >= 0 {
				peers[i].Addrs = append(peers[i].Addrs, info.Addrs...)
			} else {
				peers = append(peers, *info)
			}
		}
	}
	return peers, errors.Join(problems...)
}

// Join enters the mesh through any of the peers with those full multiaddrs,
// and gives their IDs. It fails if none can be reached.
func (t *Transport) Join(ctx context.Context, addrs []string) ([]peer.ID, error) {
	peers, unusable := t.parsePeers(addrs)
	if len(peers) == 0 {
		return nil, unusable
	}
	ctx, cancel := context.WithTimeout(ctx, joinTimeout)
	defer cancel()
	if err := t.DHT.Join(ctx, peers); err != nil {
		return nil, errors.Join(err, unusable)
	}
	ids := make([]peer.ID, len(peers))
	for i, p := range peers {
		ids[i] = p.ID
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	older := slices.DeleteFunc(t.entrances, func(p peer.AddrInfo) bool { return slices.Contains(ids, p.ID) })
	t.entrances = slices.Concat(peers, older)
	t.entrances = t.entrances[:min(len(t.entrances), maxRemembered)]
	return ids, nil
}

// AwaitRejoin waits, if the node is alone, until its remembered peers have been tried.
func (t *Transport) AwaitRejoin(ctx context.Context) {
	if t.DHT.Size() == 0 {
		select {
		case <-t.rejoined:
		case <-ctx.Done():
		}
	}
}

func (t *Transport) knownEntrances() []peer.AddrInfo {
	t.mu.Lock()
	defer t.mu.Unlock()
	return slices.Clone(t.entrances)
}

// Entrances are the full multiaddrs through which the mesh has been reached before.
func (t *Transport) Entrances() (addrs []string) {
	for _, p := range t.knownEntrances() {
		addrs = append(addrs, fullAddrs(p.ID, p.Addrs)...)
	}
	return addrs
}

// Connect reaches a peer at its known addresses, or else where the DHT says.
func (t *Transport) Connect(ctx context.Context, id peer.ID) error {
	// Dial back-off would hide a restarted peer for up to minutes.
	dial := func(ctx context.Context, info peer.AddrInfo) error {
		return t.Host.Connect(network.WithForceDirectDial(ctx, "a group has mail for it"), info)
	}
	known, cancel := context.WithTimeout(ctx, staleTimeout)
	defer cancel()
	if dial(known, peer.AddrInfo{ID: id}) == nil {
		return nil
	}
	if info, err := t.DHT.FindPeer(ctx, id); err == nil && dial(ctx, info) == nil {
		return nil
	}
	// A slow link may need longer than the first try had.
	if known.Err() != nil && ctx.Err() == nil && dial(ctx, peer.AddrInfo{ID: id}) == nil {
		return nil
	}
	return fmt.Errorf("the node %s cannot be reached", id)
}

// Addrs gives the node's full multiaddrs, the most widely usable first.
func (t *Transport) Addrs() []string { return fullAddrs(t.Host.ID(), t.Host.Addrs()) }

// LinkAddrs gives the few addresses that a link carries.
func (t *Transport) LinkAddrs() []string {
	addrs := slices.DeleteFunc(t.Host.Addrs(), func(addr multiaddr.Multiaddr) bool { return t.packets == nil && !isTCP(addr) })
	if slices.ContainsFunc(addrs, func(addr multiaddr.Multiaddr) bool { return !manet.IsIPLoopback(addr) }) {
		addrs = slices.DeleteFunc(addrs, manet.IsIPLoopback)
	}
	full := fullAddrs(t.Host.ID(), addrs)
	return full[:min(len(full), maxAddrs)]
}

// Remember gives addresses through which to find the mesh again: those of its
// entrances, of connected peers and then of earlier ones. It says whether they
// differ from the last call's.
func (t *Transport) Remember() (addrs []string, changed bool) {
	peers := t.knownEntrances()
	peers = peers[:min(len(peers), maxRemembered/2)]
	connected := t.Host.Network().Peers()
	slices.Sort(connected)
	for _, id := range connected[:min(len(connected), maxRemembered-len(peers))] {
		peers = append(peers, t.Host.Peerstore().PeerInfo(id))
	}
	for _, p := range peers {
		full := fullAddrs(p.ID, p.Addrs)
		addrs = append(addrs, full[:min(len(full), maxAddrs)]...)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	seen := map[string]bool{}
	addrs = slices.DeleteFunc(append(addrs, t.remembered...), func(addr string) bool {
		repeated := seen[addr]
		seen[addr] = true
		return repeated
	})
	addrs = addrs[:min(len(addrs), maxRemembered*maxAddrs)]
	changed = !t.asked || !slices.Equal(addrs, t.remembered)
	t.remembered, t.asked = addrs, true
	return addrs, changed
}

func fullAddrs(id peer.ID, addrs []multiaddr.Multiaddr) []string {
	addrs = slices.Clone(addrs)
	slices.SortFunc(addrs, func(a, b multiaddr.Multiaddr) int {
		return cmp.Or(cmp.Compare(rank(a), rank(b)), a.Compare(b))
	})
	full := make([]string, len(addrs))
	for i, addr := range addrs {
		full[i] = addr.String() + "/p2p/" + id.String()
	}
	return full
}

func rank(addr multiaddr.Multiaddr) int {
	switch {
	case manet.IsPublicAddr(addr):
		return 0
	case manet.IsIPLoopback(addr):
		return 2
	}
	return 1
}

func isTCP(addr multiaddr.Multiaddr) bool {
	_, err := addr.ValueForProtocol(multiaddr.P_TCP)
	return err == nil
}
