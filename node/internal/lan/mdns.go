package lan

import (
	"context"
	"crypto/rand"
	"net"
	"net/netip"
	"slices"
	"strings"

	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/zeroconf/v2"
	"github.com/multiformats/go-multiaddr"
	manet "github.com/multiformats/go-multiaddr/net"
)

// The records are those of libp2p's own discovery, under another name. That is not used
// because it dials any address, never looks again on request, and hangs without IPv6.
const (
	service, domain = "_paranode._udp", "local"
	addrKey         = "dnsaddr="
	// unusedPort fills the SRV record: the ports are in the addresses.
	unusedPort = 4001
)

// advertise answers for the host until the server is shut down.
func advertise(h host.Host, own subnets, on []net.Interface) (*zeroconf.Server, error) {
	var ips, texts []string
	for _, addr := range own.keep(listening(h, own)) {
		texts = append(texts, addrKey+addr.String()+"/p2p/"+h.ID().String())
	}
	for _, subnet := range own[:min(len(own), maxAddrs)] {
		ips = append(ips, subnet.Addr().String())
	}
	name := strings.ToLower(rand.Text())
	return zeroconf.RegisterProxy(name, service, domain, unusedPort, name, ips, texts, on)
}

// listening spells out the host's wildcard addresses. libp2p would, from a list of
// interfaces that may be a minute old.
func listening(h host.Host, own subnets) (addrs []multiaddr.Multiaddr) {
	for _, addr := range h.Network().ListenAddresses() {
		if !manet.IsIPUnspecified(addr) {
			addrs = append(addrs, addr)
			continue
		}
		for _, subnet := range own {
			if ip, err := manet.FromIP(subnet.Addr().AsSlice()); err == nil && ip[0].Code() == addr[0].Code() {
				addrs = append(addrs, slices.Concat(ip, addr[1:]))
			}
		}
	}
	return addrs
}

// browse asks once, and reports those who answer within listenTime.
func browse(ctx context.Context, own subnets, on []net.Interface, found func(peer.AddrInfo)) {
	ctx, cancel := context.WithTimeout(ctx, listenTime)
	defer cancel()
	// Answers come by both, so one will do.
	family := zeroconf.IPv6
	if slices.ContainsFunc(own, func(subnet netip.Prefix) bool { return subnet.Addr().Is4() }) {
		family = zeroconf.IPv4
	}
	entries, ended := make(chan *zeroconf.ServiceEntry), make(chan struct{})
	go func() {
		defer close(ended)
		// If the network has just gone, the next look finds what has come instead.
		_ = zeroconf.Browse(ctx, service, domain, entries, zeroconf.SelectIPTraffic(family), zeroconf.SelectIfaces(on))
	}()
	for answers := entries; ; {
		select {
		case entry, open := <-answers:
			if !open {
				answers = nil
			} else if info := own.parseAnswer(entry.Text); len(info.Addrs) > 0 {
				found(info)
			}
		case <-ended:
			return
		}
	}
}

// parseAnswer takes one node's addresses on the subnets from a TXT record.
func (s subnets) parseAnswer(texts []string) (info peer.AddrInfo) {
	for _, text := range texts[:min(len(texts), maxAddrs)] {
		text, isAddr := strings.CutPrefix(text, addrKey)
		one, err := peer.AddrInfoFromString(text)
		if isAddr && err == nil && (info.ID == "" || info.ID == one.ID) {
			info.ID, info.Addrs = one.ID, append(info.Addrs, s.keep(one.Addrs)...)
		}
	}
	return info
}
