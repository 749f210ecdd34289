package transport

import (
	"fmt"
	"math"
	"net"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"time"

	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/multiformats/go-multiaddr"
	manet "github.com/multiformats/go-multiaddr/net"
)

// privateBlocks mean another machine on every LAN. Homes have the earlier ones more often.
var privateBlocks = []netip.Prefix{
	netip.MustParsePrefix("127.0.0.0/8"), netip.MustParsePrefix("::1/128"),
	netip.MustParsePrefix("192.168.0.0/16"), netip.MustParsePrefix("10.0.0.0/8"), netip.MustParsePrefix("172.16.0.0/12"),
	netip.MustParsePrefix("100.64.0.0/10"), netip.MustParsePrefix("169.254.0.0/16"), netip.MustParsePrefix("fc00::/7"),
}

// blockOf gives the zero prefix for an address that is not private.
func blockOf(ip netip.Addr) netip.Prefix {
	if i := slices.IndexFunc(privateBlocks, func(block netip.Prefix) bool { return block.Contains(ip) }); i >= 0 {
		return privateBlocks[i]
	}
	return netip.Prefix{}
}

func isPublicIP(ip netip.Addr) bool { return ip.IsGlobalUnicast() && !blockOf(ip).IsValid() }

// isPublic takes a DNS name for public, and judges a relayed address by its relay.
func isPublic(addr multiaddr.Multiaddr) bool {
	if ip := ipOf(addr); ip.IsValid() {
		return isPublicIP(ip)
	}
	return manet.IsPublicAddr(addr)
}

// ipOf gives the zero address for a DNS name.
func ipOf(addr multiaddr.Multiaddr) netip.Addr {
	raw, _ := manet.ToIP(addr)
	ip, _ := netip.AddrFromSlice(raw)
	return ip.Unmap()
}

func has(addr multiaddr.Multiaddr, code int) bool {
	return slices.ContainsFunc(addr, func(c multiaddr.Component) bool { return c.Code() == code })
}

func isRelayed(addr multiaddr.Multiaddr) bool { return has(addr, multiaddr.P_CIRCUIT) }
func isTCP(addr multiaddr.Multiaddr) bool     { return has(addr, multiaddr.P_TCP) }

// door is a port, and what is spoken at it.
type door struct {
	quic bool
	port uint16
}

// doorOf gives port 0 for an address that is neither TCP nor QUIC.
func doorOf(addr multiaddr.Multiaddr) door {
	if len(addr) < 2 {
		return door{}
	}
	quic := addr[1].Code() == multiaddr.P_UDP && len(addr) > 2 && addr[2].Code() == multiaddr.P_QUIC_V1
	if !quic && addr[1].Code() != multiaddr.P_TCP {
		return door{}
	}
	port, _ := strconv.ParseUint(addr[1].Value(), 10, 16)
	return door{quic, uint16(port)}
}

func (d door) addr() multiaddr.Multiaddr {
	if d.quic {
		return multiaddr.StringCast(fmt.Sprintf("/udp/%d/quic-v1", d.port))
	}
	return multiaddr.StringCast(fmt.Sprintf("/tcp/%d", d.port))
}

// place is a direct address that can be compared.
type place struct {
	ip netip.Addr
	door
}

func placeOf(addr multiaddr.Multiaddr) place { return place{ipOf(addr), doorOf(addr)} }

func (p place) addr() multiaddr.Multiaddr {
	host, _ := manet.FromIP(p.ip.AsSlice()) // a place has a valid address
	return host.Encapsulate(p.door.addr())
}

// withQUIC adds to a plain TCP address the QUIC one at the same port, where our nodes
// listen too. That halves a link.
func withQUIC(addr multiaddr.Multiaddr) []multiaddr.Multiaddr {
	d := doorOf(addr)
	if d.port == 0 || d.quic || len(addr) > 2 && addr[2].Code() != multiaddr.P_P2P {
		return []multiaddr.Multiaddr{addr}
	}
	return []multiaddr.Multiaddr{addr, slices.Concat(addr[:1], door{true, d.port}.addr(), addr[2:])}
}

// relayOf gives nil unless the address is relayed.
func relayOf(addr multiaddr.Multiaddr) *peer.AddrInfo {
	i := slices.IndexFunc(addr, func(c multiaddr.Component) bool { return c.Code() == multiaddr.P_CIRCUIT })
	if i < 2 {
		return nil
	}
	relay, _ := peer.AddrInfoFromP2pAddr(slices.Clip(addr[:i]))
	return relay
}

// ParseAnnounced reads an address that the owner says leads to the node: a multiaddr,
// HOST:PORT, or a HOST whose port is the node's own.
func ParseAnnounced(text string, port int) ([]multiaddr.Multiaddr, error) {
	spelled := text
	if text != "" && text[0] != '/' {
		host, at, err := net.SplitHostPort(text)
		if err != nil {
			host, at = text, strconv.Itoa(port)
		}
		kind := "dns"
		if ip, err := netip.ParseAddr(host); err == nil {
			if kind = "ip6"; ip.Is4() {
				kind = "ip4"
			}
		} else if !hostName.MatchString(host) {
			kind = ""
		}
		spelled = "/" + kind + "/" + host + "/tcp/" + at
	}
	addr, err := multiaddr.NewMultiaddr(spelled)
	if d := doorOf(addr); err != nil || d.port == 0 || !addr[1:].Equal(d.addr()) || !isHost(addr) {
		return nil, fmt.Errorf("cannot announce %.200q: expected HOST, HOST:PORT, or a multiaddr such as /ip4/203.0.113.7/tcp/4001", text)
	}
	if spelled == text {
		return []multiaddr.Multiaddr{addr}, nil
	}
	return withQUIC(addr), nil
}

func isHost(addr multiaddr.Multiaddr) bool {
	ip := ipOf(addr)
	return ip.IsValid() && !ip.IsUnspecified() || slices.Contains([]int{multiaddr.P_DNS, multiaddr.P_DNS4, multiaddr.P_DNS6}, addr[0].Code())
}

var hostName = regexp.MustCompile(`^([\w-]+\.)*[\w-]*[A-Za-z][\w-]*\.?$`)

// Head starts of the addresses that are dialled first.
const (
	lanLead    = 30 * time.Millisecond
	ipv4Lead   = 100 * time.Millisecond
	quicLead   = 250 * time.Millisecond
	directLead = 500 * time.Millisecond
)

// rankDials differs from libp2p's order in putting IPv4 first: only a peer that is
// reached by IPv4 can tell the node its router's address.
func rankDials(addrs []multiaddr.Multiaddr) []network.AddrDelay {
	anyPublic := slices.ContainsFunc(addrs, func(addr multiaddr.Multiaddr) bool { return isPublic(addr) && !isRelayed(addr) })
	ranked := make([]network.AddrDelay, len(addrs))
	least := time.Duration(math.MaxInt64)
	for i, addr := range addrs {
		var delay time.Duration
		far := isPublic(addr) || isRelayed(addr)
		if far || isTCP(addr) {
			delay = lanLead
		}
		if far && ipOf(addr).Is6() {
			delay += ipv4Lead
		}
		if far && isTCP(addr) {
			delay += quicLead
		}
		if anyPublic && isRelayed(addr) {
			delay += directLead
		}
		ranked[i], least = network.AddrDelay{Addr: addr, Delay: delay}, min(least, delay)
	}
	for i := range ranked {
		ranked[i].Delay -= least
	}
	return ranked
}
