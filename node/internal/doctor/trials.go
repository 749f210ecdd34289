package doctor

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/p2p/net/swarm"
	"github.com/multiformats/go-multiaddr"
	manet "github.com/multiformats/go-multiaddr/net"
)

func has(addr multiaddr.Multiaddr, code int) bool {
	return slices.ContainsFunc(addr, func(c multiaddr.Component) bool { return c.Code() == code })
}

func isPublic(addr multiaddr.Multiaddr) bool { return manet.IsPublicAddr(addr) }

func tryUDP(ctx context.Context, h host.Host, outside []network.Conn) string {
	return try(ctx, h, outside, multiaddr.P_QUIC_V1)
}

func tryIPv6(ctx context.Context, h host.Host, outside []network.Conn) string {
	own, _ := manet.InterfaceMultiaddrs() // then there are none
	if !slices.ContainsFunc(own, func(addr multiaddr.Multiaddr) bool { return has(addr, multiaddr.P_IP6) && isPublic(addr) }) {
		return absent
	}
	return try(ctx, h, outside, multiaddr.P_IP6)
}

// try says whether a protocol reaches the outside. Unless a connection shows that it does,
// it is tried on peers that took this node's call, at the addresses that they give.
func try(ctx context.Context, h host.Host, outside []network.Conn, code int) string {
	fits := func(addr multiaddr.Multiaddr) bool {
		return has(addr, code) && isPublic(addr) && !has(addr, multiaddr.P_CIRCUIT)
	}
	targets := map[peer.ID][]multiaddr.Multiaddr{}
	for _, conn := range outside {
		if fits(conn.RemoteMultiaddr()) {
			return works
		}
		addrs := slices.DeleteFunc(h.Peerstore().Addrs(conn.RemotePeer()), func(addr multiaddr.Multiaddr) bool { return !fits(addr) })
		took := conn.Stat().Direction == network.DirOutbound && !has(conn.RemoteMultiaddr(), multiaddr.P_CIRCUIT)
		if took && len(addrs) > 0 && len(targets) < maxAsked {
			targets[conn.RemotePeer()] = addrs[:min(len(addrs), maxAsked)]
		}
	}
	dialer, ok := h.Network().(*swarm.Swarm)
	if !ok || len(targets) == 0 {
		return untested
	}
	ctx, cancel := context.WithTimeout(ctx, trialTime)
	defer cancel()
	var (
		dials   sync.WaitGroup
		reached atomic.Bool
	)
	for id, addrs := range targets {
		for _, addr := range addrs {
			dials.Go(func() {
				// The swarm itself would hand back the connection that it has.
				if by := dialer.TransportForDialing(addr); by != nil {
					if conn, err := by.Dial(ctx, addr, id); err == nil {
						reached.Store(true)
						cancel()
						_ = conn.Close()
					}
				}
			})
		}
	}
	if dials.Wait(); reached.Load() {
		return works
	}
	return fails
}
