package transport

import (
	"context"
	"net"
	"net/netip"
	"time"

	"github.com/libp2p/go-libp2p/p2p/net/nat"
	"github.com/libp2p/go-netroute"
)

const (
	// pmpTime is enough for NAT-PMP, whose answer libp2p holds back for the seconds that UPnP takes.
	pmpTime = 250 * time.Millisecond
	// searchAgainTime is the wait for a router that maps ports, when none did.
	searchAgainTime = 10 * time.Minute
)

// mapUntilClosed has the router forward the node's port, and starts again on each new network.
func (s *scout) mapUntilClosed() {
	for s.ctx.Err() == nil {
		if router := findRouter(s.ctx); router != nil {
			s.keepMapped(router)
			_ = router.Close() // it removes the mappings, which would soon lapse anyway
			s.change(func() { s.mapped = nil })
			continue
		}
		s.change(func() { s.mappedBy = time.Time{} })
		s.awaitMove(searchAgainTime)
	}
}

// awaitMove says whether the time passed with the node running on the same network.
func (s *scout) awaitMove(limit time.Duration) (stayed bool) {
	select {
	case <-time.After(limit):
		return true
	case <-s.moved:
	case <-s.ctx.Done():
	}
	return false
}

// findRouter gives nil if the machine is behind none that maps ports.
func findRouter(ctx context.Context) *nat.NAT {
	routes, err := netroute.New()
	if err != nil {
		return nil
	}
	_, gateway, source, err := routes.Route(net.IPv4zero)
	if ip, _ := netip.AddrFromSlice(source); err != nil || gateway == nil || isPublicIP(ip.Unmap()) {
		return nil
	}
	for _, patience := range []time.Duration{pmpTime, nat.DiscoveryTimeout} {
		searching, cancel := context.WithTimeout(ctx, patience)
		router, err := nat.DiscoverNAT(searching)
		if cancel(); err == nil {
			return router
		}
	}
	return nil
}

// keepMapped follows the mappings, which libp2p renews.
func (s *scout) keepMapped(router *nat.NAT) {
	for {
		var mapped []place
		for _, d := range s.doors {
			kind := "tcp"
			if d.quic {
				kind = "udp"
			}
			_ = router.AddMapping(s.ctx, kind, int(d.port)) // a refusal shows as no mapping
			if at, ok := router.GetMapping(kind, int(d.port)); ok && at.Addr().Unmap().IsGlobalUnicast() {
				mapped = append(mapped, place{at.Addr().Unmap(), door{d.quic, at.Port()}})
			}
		}
		s.change(func() { s.mapped, s.mappedBy = mapped, time.Time{} })
		if !s.awaitMove(nat.CacheTime) {
			return
		}
	}
}
