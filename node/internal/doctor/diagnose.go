package doctor

import (
	"fmt"
	"math"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/multiformats/go-multiaddr"
	manet "github.com/multiformats/go-multiaddr/net"

	"paranode/node/internal/transport"
)

// facts is a Report that has yet to be put into words.
type facts struct {
	Report
	local bool
	// outsiders counts the connections that leave the LAN.
	outsiders int
	// unjoined is why the given peers could not be reached, and forgotten why the remembered.
	unjoined, forgotten error
}

var summaries = map[string]string{
	direct:      "This node can be reached directly, so its links work anywhere and it can help others to connect.",
	mapped:      "This node can be reached through a port that the router has mapped, so its links work anywhere.",
	relayed:     "This node can be reached through a relay, so its links work anywhere while that relay runs.",
	unconfirmed: "This node has an address that may work from outside, but nobody outside has tried it yet.",
	lanOnly:     "This node can be reached on the LAN only, so its links will not work for friends elsewhere.",
	localOnly:   "This node can be reached from this machine only, as --local asks.",
	nowhere:     "This node cannot be reached from any other machine.",
}

// carrierNAT is where providers put the homes that share one address.
var carrierNAT = netip.MustParsePrefix("100.64.0.0/10")

func ipsOf(texts []string) (ips []netip.Addr) {
	for _, text := range texts {
		addr, _ := multiaddr.NewMultiaddr(text)
		raw, _ := manet.ToIP(addr) // a name has none
		if ip, ok := netip.AddrFromSlice(raw); ok && !ip.IsLoopback() {
			ips = append(ips, ip.Unmap())
		}
	}
	return ips
}

func isInner(ip netip.Addr) bool {
	return ip.IsPrivate() || ip.IsLinkLocalUnicast() || carrierNAT.Contains(ip)
}

func (f facts) reachable() string {
	r := f.Reach
	switch {
	case f.local:
		return localOnly
	case r.Reachability == transport.Public && slices.ContainsFunc(r.Mapped, func(addr string) bool { return slices.Contains(r.Confirmed, addr) }):
		return mapped
	case r.Reachability == transport.Public:
		return direct
	case len(r.Relays) > 0:
		return relayed
	case r.Reachability == transport.Unknown && !r.LANOnly:
		return unconfirmed
	case slices.ContainsFunc(ipsOf(r.Listening), func(ip netip.Addr) bool { return isInner(ip) || ip.Is6() }):
		return lanOnly
	}
	return nowhere
}

func (f facts) diagnose() Report {
	f.Reachable, f.Problems = f.reachable(), []Problem{}
	f.Summary = summaries[f.Reachable]
	f.checkPeers()
	if !f.local {
		f.checkWayIn()
		f.checkProtocols()
	}
	f.checkClock()
	return f.Report
}

func (f *facts) note(kind, what, advice string) {
	f.Problems = append(f.Problems, Problem{Kind: kind, What: what, Advice: advice})
}

func (f *facts) offline() bool { return !f.local && len(ipsOf(f.Reach.Listening)) == 0 }

const askAFriend = "give --bootstrap the address of a node that can be reached, as `paranode status` prints it there"

func (f *facts) checkPeers() {
	switch {
	case f.offline():
		f.note("offline", "This machine is on no network.", "Connect it. A running node rejoins by itself.")
	case f.unjoined != nil:
		f.note("bootstrap", "No node given with --bootstrap could be reached.", "The error was: "+f.unjoined.Error()+".")
	case f.local || f.outsiders > 0:
	case f.forgotten != nil:
		f.note("alone", "None of the nodes that this one remembers can be reached.", "Check the internet connection. If they have gone, "+askAFriend+".")
	default:
		f.note("alone", "It knows no node outside the LAN, and there are no built-in servers, so nobody can test it or relay for it.",
			"To play beyond the LAN, "+askAFriend+".")
	}
}

func (f *facts) checkWayIn() {
	r := f.Reach
	open := f.Reachable == direct || f.Reachable == mapped
	if f.offline() || open && (len(r.Relays) > 0 || slices.ContainsFunc(ipsOf(r.Confirmed), netip.Addr.Is4)) {
		return
	}
	port := fmt.Sprintf("TCP and UDP port %d", r.Port)
	keep := fmt.Sprintf(", and keep that port with --port %d", r.Port)
	switch {
	case open:
		f.note("ipv6-only", "That has been confirmed for IPv6 alone, which some friends lack.", "If this network has IPv4, forward or allow "+port+" for that too"+keep+".")
	case slices.ContainsFunc(ipsOf(r.Mapped), isInner) || slices.ContainsFunc(ipsOf(r.Listening), carrierNAT.Contains) && r.Reachability == transport.Private:
		f.note("double-nat", "This network is itself behind another router, perhaps your provider's, so forwarding a port here is not enough.",
			"Ask the provider for a public address, or rely on a relay.")
	case f.Reachable == unconfirmed:
		f.note("unconfirmed", "A firewall may be in the way.", "Allow "+port+keep+". Then join a node outside, and ask again.")
	case len(r.Announced) > 0 && r.Reachability == transport.Private:
		f.note("announce", "The address given with --announce could not be confirmed from outside.",
			"Check that it is this network's outside address, and that it leads to "+port+" on this machine.")
	case r.NAT == transport.NoNAT || len(r.Mapped) > 0:
		f.note("firewall", "A firewall turns callers away.", "Allow "+port+" on this machine and on the router or at the provider"+keep+".")
	case f.Reachable == lanOnly:
		f.note("router", "No way in through the router is known, and it has mapped no port.", "Turn on UPnP or NAT-PMP there, or forward "+port+
			" to this machine"+keep+". With no node outside to tell this one its address, give that with --announce.")
	case r.NAT == transport.SymmetricNAT:
		f.note("symmetric-nat", "The router shows each peer another port, so holes cannot be punched and play with other homes stays on the relay.",
			"For less delay, turn on UPnP or NAT-PMP there, or forward "+port+" to this machine"+keep+".")
	}
	if f.outsiders > 0 && len(r.Relays) == 0 && r.Reachability == transport.Private {
		f.note("no-relay", "None of its peers will relay for it.", "Ask their owners to allow that, or "+askAFriend+".")
	}
}

func (f *facts) checkProtocols() {
	if f.UDP == fails {
		f.note("udp", "UDP does not get out, so play falls back on TCP, and holes can seldom be punched.", "Allow outgoing UDP in the firewall, if it is yours.")
	}
	if f.IPv6 == fails {
		f.note("ipv6", "This machine has an IPv6 address, but reaches no peer by it.", "Check the router's IPv6 settings. IPv4 is used meanwhile.")
	}
}

func (f *facts) checkClock() {
	const advice = "Have the system set its clock from the network. A clock that is an hour wrong cannot connect at all."
	// Each handshake's certificate is valid from an hour before it was made.
	refused := func(err error) bool { return err != nil && strings.Contains(err.Error(), "certificate") }
	switch skew := math.Abs(f.ClockAhead); {
	case skew >= maxSkew.Seconds():
		side := "ahead of"
		if f.ClockAhead < 0 {
			side = "behind"
		}
		whose := "those of its peers"
		if f.Clocks == 1 {
			whose = "that of its one peer, which may be the one that is wrong"
		}
		f.note("clock", fmt.Sprintf("This machine's clock is %v %s %s.", time.Duration(min(skew, 1e9))*time.Second, side, whose), advice)
	case refused(f.unjoined) || refused(f.forgotten):
		f.note("clock", "A certificate was refused, which most often means that this machine's clock or the other's is wrong.", advice)
	}
}
