package transport

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/multiformats/go-multiaddr"
)

// settleTime covers the two seconds of a search for a UPnP router, and its answers.
const settleTime = 5 * time.Second

// The kinds of address, the most widely usable first.
const (
	directIPv4 = iota
	relayedIPv4
	directIPv6
	relayedIPv6
	lanIPv4
	lanIPv6
	loopback
)

func rank(addr multiaddr.Multiaddr) int {
	ip, kind := ipOf(addr), lanIPv4
	switch {
	case ip.IsLoopback():
		return loopback
	case isRelayed(addr):
		kind = relayedIPv4
	case isPublic(addr):
		kind = directIPv4
	case ip.Is6():
		return lanIPv6
	}
	if ip.Is6() {
		kind += directIPv6 - directIPv4
	}
	return kind
}

// sorted puts names before numbers, which change, a home's LAN before the ranges that
// containers and VPNs take, and TCP before QUIC.
func sorted(addrs []multiaddr.Multiaddr) []multiaddr.Multiaddr {
	return slices.SortedFunc(slices.Values(addrs), func(a, b multiaddr.Multiaddr) int {
		x, y := ipOf(a), ipOf(b)
		return cmp.Or(cmp.Compare(rank(a), rank(b)), cmp.Compare(x.BitLen(), y.BitLen()),
			cmp.Compare(slices.Index(privateBlocks, blockOf(x)), slices.Index(privateBlocks, blockOf(y))), a.Compare(b))
	})
}

func fullAddrs(id peer.ID, addrs []multiaddr.Multiaddr) []string {
	full := texts(sorted(addrs))
	for i := range full {
		full[i] += "/p2p/" + id.String()
	}
	return full
}

// few chooses the addresses that stand for a peer in a link or in memory: one on the LAN,
// one of each kind that works from outside, and then a second relay or LAN. QUIC is left
// for the reader to infer wherever there is TCP.
func few(addrs []multiaddr.Multiaddr) []multiaddr.Multiaddr {
	tcp := func(addr multiaddr.Multiaddr) func(multiaddr.Multiaddr) bool {
		return func(other multiaddr.Multiaddr) bool {
			return isTCP(other) && other[0].Equal(&addr[0]) && isRelayed(other) == isRelayed(addr)
		}
	}
	var lan, firsts, others, own []multiaddr.Multiaddr
	taken := map[int]bool{}
	for _, addr := range sorted(addrs) {
		switch kind := rank(addr); {
		case len(addr) == 0 || !isTCP(addr) && slices.ContainsFunc(addrs, tcp(addr)):
		case kind == loopback:
			own = append(own, addr)
		case kind >= lanIPv4 && lan == nil:
			lan = append(lan, addr)
		case kind < lanIPv4 && !taken[kind]:
			firsts, taken[kind] = append(firsts, addr), true
		case kind == relayedIPv4 || kind == lanIPv4 || kind == directIPv4:
			others = append(others, addr)
		}
	}
	chosen := slices.Concat(lan, firsts, others)
	if len(chosen) == 0 {
		chosen = own
	}
	return chosen[:min(len(chosen), maxAddrs)]
}

// admit makes ready to dial a peer that the user has named at one address. On a LAN that
// stays TCP alone, which fails at once if the peer has gone.
func (s *scout) admit(info peer.AddrInfo) peer.AddrInfo {
	if s.gate.name(info.ID); isPublic(info.Addrs[0]) {
		info.Addrs = withQUIC(info.Addrs[0])
	}
	return info
}

// Addrs gives the node's full multiaddrs, the most widely usable first.
func (t *Transport) Addrs() []string { return fullAddrs(t.Host.ID(), t.Host.Addrs()) }

// LinkAddrs gives the few addresses that a link carries.
func (t *Transport) LinkAddrs() []string { return fullAddrs(t.Host.ID(), few(t.Host.Addrs())) }

// AwaitAddrs waits a moment for the addresses that work from outside, if any are on their way.
func (t *Transport) AwaitAddrs(ctx context.Context) {
	s := t.scout
	if s == nil {
		return
	}
	ctx, cancel := context.WithTimeout(ctx, settleTime)
	defer cancel()
	t.AwaitRejoin(ctx)
	t.awaitIPFS(ctx)
	for fresh := false; ; fresh = true {
		s.mu.Lock()
		settled, reviewed := s.settled(), s.reviewed
		s.mu.Unlock()
		if fresh && settled {
			return
		} else if !fresh {
			s.wake()
		}
		select {
		case <-reviewed:
		case <-ctx.Done():
			return
		}
	}
}

func (s *scout) settled() bool {
	advertised := *s.advertised.Load()
	if !slices.EqualFunc(advertised, s.addrs(), multiaddr.Multiaddr.Equal) {
		return false
	}
	var held, reserving bool
	for _, c := range s.relays {
		held, reserving = held || c.held != nil, reserving || c.busy && c.conn != nil
	}
	if held || reserving {
		return held
	}
	usable := slices.ContainsFunc(advertised, func(addr multiaddr.Multiaddr) bool { return rank(addr) == directIPv4 })
	return usable || time.Now().After(s.mappedBy) && !s.asking()
}
