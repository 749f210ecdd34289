package lan

import (
	"net"
	"net/netip"
	"slices"

	"github.com/libp2p/go-libp2p/core/network"
	"github.com/multiformats/go-multiaddr"
	manet "github.com/multiformats/go-multiaddr/net"
)

// subnets are the machine's own addresses on LANs, each with its prefix's length.
type subnets []netip.Prefix

func findSubnets() (own subnets, on []net.Interface) {
	all, _ := net.Interfaces() // then there is no LAN
	for _, face := range all {
		const wanted = net.FlagUp | net.FlagMulticast
		if face.Flags&(wanted|net.FlagLoopback|net.FlagPointToPoint) != wanted {
			continue
		}
		addrs, _ := face.Addrs()
		before := len(own)
		for _, addr := range addrs {
			if prefix, err := netip.ParsePrefix(addr.String()); err == nil && isLAN(prefix) {
				own = append(own, prefix)
			}
		}
		if len(own) > before {
			on = append(on, face)
		}
	}
	return own, on
}

// isLAN leaves out public IPv4 subnets, which a rented server shares with strangers,
// and IPv6 link-local addresses, which libp2p does not dial.
func isLAN(subnet netip.Prefix) bool {
	ip := subnet.Addr()
	if ip.Is4() {
		return ip.IsPrivate() || ip.IsLinkLocalUnicast()
	}
	return ip.IsGlobalUnicast() && subnet.Bits() >= 64
}

// hold reports whether an address leads straight to a machine on one of the subnets.
func (s subnets) hold(addr multiaddr.Multiaddr) bool {
	if len(addr) == 0 || slices.ContainsFunc(addr, func(c multiaddr.Component) bool { return c.Code() == multiaddr.P_CIRCUIT }) {
		return false
	}
	found, err := manet.ToIP(addr[:1])
	ip, _ := netip.AddrFromSlice(found)
	return err == nil && slices.ContainsFunc(s, func(subnet netip.Prefix) bool { return subnet.Contains(ip.Unmap()) })
}

// near also counts the machine itself.
func (s subnets) near(conn network.Conn) bool {
	addr := conn.RemoteMultiaddr()
	return append(subnets{netip.MustParsePrefix("127.0.0.0/8"), netip.MustParsePrefix("::1/128")}, s...).hold(addr)
}

// keep gives the first few of the addresses that the subnets hold.
func (s subnets) keep(addrs []multiaddr.Multiaddr) []multiaddr.Multiaddr {
	addrs = slices.DeleteFunc(slices.Clone(addrs), func(addr multiaddr.Multiaddr) bool { return !s.hold(addr) })
	slices.SortFunc(addrs, multiaddr.Multiaddr.Compare)
	return addrs[:min(len(addrs), maxAddrs)]
}
