package transport

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/multiformats/go-multiaddr"
	manet "github.com/multiformats/go-multiaddr/net"
)

// parsePeers reads full multiaddrs, and says why it left any out.
func (t *Transport) parsePeers(addrs []string) ([]peer.AddrInfo, error) {
	var peers []peer.AddrInfo
	var problems []error
	add := func(info peer.AddrInfo) {
		if i := slices.IndexFunc(peers, func(p peer.AddrInfo) bool { return p.ID == info.ID }); i >= 0 {
			peers[i].Addrs = multiaddr.Unique(append(peers[i].Addrs, info.Addrs...))
		} else if info.ID != t.Host.ID() {
			peers = append(peers, info)
		}
	}
	for _, text := range addrs {
		info, err := peer.AddrInfoFromString(text)
		switch {
		case err != nil || len(info.Addrs) == 0:
			problems = append(problems, fmt.Errorf("%.200q is not a multiaddr ending in /p2p/<peer ID>: copy one from `paranode status` on that node", text))
		case t.local && !manet.IsIPLoopback(info.Addrs[0]):
			problems = append(problems, fmt.Errorf("cannot reach %s: %w", text, errNotLoopback))
		case t.scout == nil:
			add(*info)
		default:
			// The relay is a way into the mesh even while the peer is away.
			add(t.scout.admit(*info))
			if relay := relayOf(info.Addrs[0]); relay != nil && len(relay.Addrs) > 0 {
				add(t.scout.admit(*relay))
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
	if err := despiteCrowd(ctx, func() error { return t.DHT.Join(ctx, peers) }); err != nil {
		return nil, errors.Join(t.doubtKey(err), unusable)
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

// Remember gives addresses through which to find the mesh again: those of its
// entrances, of connected peers and then of earlier ones. It says whether they
// differ from the last call's.
func (t *Transport) Remember() (addrs []string, changed bool) {
	peers := t.knownEntrances()
	peers = peers[:min(len(peers), maxRemembered/2)]
	connected, best := t.meshPeers(), map[peer.ID]int{}
	for _, id := range connected {
		best[id] = loopback + 1
		for _, addr := range t.Host.Peerstore().Addrs(id) {
			best[id] = min(best[id], rank(addr))
		}
	}
	slices.SortFunc(connected, func(a, b peer.ID) int { return cmp.Or(cmp.Compare(best[a], best[b]), cmp.Compare(a, b)) })
	for _, id := range connected[:min(len(connected), maxRemembered-len(peers))] {
		peers = append(peers, t.Host.Peerstore().PeerInfo(id))
	}
	for _, p := range peers {
		addrs = append(addrs, fullAddrs(p.ID, few(t.withinMesh(p)))...)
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
