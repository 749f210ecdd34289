package transport

import (
	"net"
	"net/netip"
	"slices"
	"sync"

	"github.com/libp2p/go-libp2p/core/control"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/multiformats/go-multiaddr"
)

const (
	// maxNamed peers of links and flags are more than are ever being dialled at once.
	maxNamed = 256
	// Below firstUserPort a LAN has its routers' and printers' services, and no node by chance.
	firstUserPort = 1024
)

// gate keeps strangers from aiming the node at private addresses. libp2p drops those
// that a far peer gives for itself, but not those in the DHT's answers or in a punch.
type gate struct {
	mu sync.Mutex
	// subnets hold the addresses of the machine's interfaces.
	subnets []netip.Prefix
	named   []peer.ID
	// inhabited are the private blocks in which a peer has been met.
	inhabited map[netip.Prefix]bool
}

// name lets a peer that the user has named be dialled anywhere.
func (g *gate) name(id peer.ID) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.named = append(slices.DeleteFunc(g.named, func(other peer.ID) bool { return other == id }), id)
	g.named = g.named[max(0, len(g.named)-maxNamed):]
}

func (g *gate) setSubnets(subnets []netip.Prefix) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.subnets = subnets
}

func (g *gate) InterceptAddrDial(id peer.ID, addr multiaddr.Multiaddr) bool {
	ip := ipOf(addr)
	// The dial of a relay comes here by itself.
	if isRelayed(addr) || isPublicIP(ip) {
		return true
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	near := g.inhabited[blockOf(ip)] || !ip.IsLoopback() && onLink(g.subnets, ip)
	return near && doorOf(addr).port >= firstUserPort || slices.Contains(g.named, id)
}

func (g *gate) InterceptSecured(_ network.Direction, _ peer.ID, conn network.ConnMultiaddrs) bool {
	if block := blockOf(ipOf(conn.RemoteMultiaddr())); block.IsValid() && !isRelayed(conn.RemoteMultiaddr()) {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.inhabited[block] = true
	}
	return true
}

func (*gate) InterceptPeerDial(peer.ID) bool                                  { return true }
func (*gate) InterceptAccept(network.ConnMultiaddrs) bool                     { return true }
func (*gate) InterceptUpgraded(network.Conn) (bool, control.DisconnectReason) { return true, 0 }

func onLink(subnets []netip.Prefix, ip netip.Addr) bool {
	return slices.ContainsFunc(subnets, func(subnet netip.Prefix) bool { return subnet.Contains(ip) })
}

// machineSubnets gives each address of the machine with the length of its subnet.
func machineSubnets() (subnets []netip.Prefix) {
	addrs, _ := net.InterfaceAddrs() // none, if the system will not say
	for _, addr := range addrs {
		subnet, err := netip.ParsePrefix(addr.String())
		if err == nil && (subnet.Addr().Is4() || !subnet.Addr().IsLinkLocalUnicast()) {
			subnets = append(subnets, subnet)
		}
	}
	return subnets
}
