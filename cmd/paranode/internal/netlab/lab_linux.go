package netlab

import (
	"fmt"
	"os/exec"
	"testing"
)

// Family is the versions of IP that a network has.
type Family int

// The families can be combined with |.
const (
	IPv4 Family = 1 << iota
	IPv6
)

// Router is how a home's router treats packets. Each drops what nobody asked for,
// masquerades IPv4 and routes IPv6. None maps ports on request.
type Router int

const (
	// Ordinary keeps a packet's port where it can, so that holes can be punched.
	Ordinary Router = iota
	// RandomPorts takes another port for every destination, which defeats punching.
	RandomPorts
	// NoUDP is RandomPorts that passes TCP alone, as in some offices.
	NoUDP
)

// Lab is an internet that has no link to any other network. Its addresses are in
// 11.0.0.0/8 and 3fff::/20, because libp2p must take them for public.
type Lab struct {
	t      testing.TB
	family Family
	core   *Host
	sites  int
}

// New makes an empty internet, or skips the test if this machine cannot.
func New(t testing.TB, family Family) *Lab {
	t.Helper()
	for _, program := range []string{"ip", "nft"} {
		if _, err := exec.LookPath(program); err != nil {
			t.Skipf("%v: install iproute2 and nftables", err)
		}
	}
	l := &Lab{t: t, family: family, core: newHost(t, "internet")}
	l.core.forward()
	return l
}

func (h *Host) forward() {
	h.set("ipv4/ip_forward", "1")
	h.set("ipv6/conf/all/forwarding", "1")
}

// Public adds a host that anyone can reach.
func (l *Lab) Public(name string) *Host {
	l.t.Helper()
	return l.newSite().Host(name)
}

func (l *Lab) newSite() *LAN {
	l.sites++
	site := l.newLAN(l.core, fmt.Sprintf("11.%d.0", l.sites), fmt.Sprintf("3fff:%d:0", l.sites))
	site.routed = true
	return site
}

// Renumber gives a home's router another outside address. It is for IPv4.
func (n *LAN) Renumber() {
	n.Router.Unplug()
	n.lab.newSite().Plug(n.Router)
}

// Home adds a LAN behind a router.
func (l *Lab) Home(name string, kind Router) *LAN {
	l.t.Helper()
	router := l.Public(name + "-router")
	router.forward()
	home := l.newLAN(router, fmt.Sprintf("192.168.%d", l.sites), fmt.Sprintf("3fff:%d:1", l.sites))
	home.routed = true
	if l.family&IPv6 != 0 {
		l.core.ip(fmt.Sprintf("route add %s::/64 via %s", home.prefix6, router.IPv6))
	}
	masquerade, udp := "masquerade fully-random", "accept"
	switch kind {
	case Ordinary:
		masquerade = "masquerade"
	case NoUDP:
		udp = "drop"
	case RandomPorts:
	}
	// A packet that reached the router's own stack would be confirmed by conntrack,
	// and take the very port that the host behind it needs to punch.
	router.Exec(fmt.Sprintf(`table inet home {
		chain unasked { ct state established,related accept; ct status dnat accept; meta l4proto ipv6-icmp accept; drop; }
		chain in { type filter hook input priority 0; iifname "eth0" jump unasked; }
		chain through { type filter hook forward priority 0; iifname "eth0" jump unasked; meta l4proto udp %s; }
		chain out { type nat hook postrouting priority 100; oifname "eth0" meta nfproto ipv4 %s; }
	}`, udp, masquerade), "nft", "-f", "-")
	return home
}

// Forward has a home's router pass an IPv4 port on to a host, for TCP and UDP.
func (n *LAN) Forward(to *Host, port int) {
	n.Router.Exec(fmt.Sprintf(`table ip forwarded {
		chain in { type nat hook prerouting priority -100; iifname "eth0" meta l4proto { tcp, udp } th dport %d dnat to %s; }
	}`, port, to.IPv4), "nft", "-f", "-")
}

// LAN adds a switch that leads nowhere.
func (l *Lab) LAN(name string) *LAN {
	l.t.Helper()
	l.sites++
	return l.newLAN(newHost(l.t, name+"-switch"), fmt.Sprintf("192.168.%d", l.sites), fmt.Sprintf("fd00:%d:0", l.sites))
}

// LAN is one subnet.
type LAN struct {
	// Router holds the LAN's switch. A home's has the outside address.
	Router *Host

	lab                      *Lab
	bridge, prefix4, prefix6 string
	routed                   bool
	plugged                  int
}

func (l *Lab) newLAN(router *Host, prefix4, prefix6 string) *LAN {
	l.t.Helper()
	n := &LAN{Router: router, lab: l, bridge: fmt.Sprintf("lan%d", l.sites), prefix4: prefix4, prefix6: prefix6}
	// A bridge without an address of its own would change it with its ports.
	router.ip(fmt.Sprintf("link add %s address 02:00:00:00:00:01 up type bridge mcast_snooping 0", n.bridge),
		fmt.Sprintf("addr add %s.1/24 dev %s", prefix4, n.bridge), fmt.Sprintf("addr add %s::1/64 dev %s", prefix6, n.bridge))
	return n
}

// Host adds a host to the LAN.
func (n *LAN) Host(name string) *Host {
	n.lab.t.Helper()
	h := n.lab.Unplugged(name)
	n.Plug(h)
	return h
}

// Unplugged adds a host that has no network yet.
func (l *Lab) Unplugged(name string) *Host {
	l.t.Helper()
	return newHost(l.t, name)
}

// Plug gives an unplugged host an address on the LAN that nobody has had.
func (n *LAN) Plug(h *Host) {
	h.t.Helper()
	n.plugged++
	port := fmt.Sprintf("%sp%d", n.bridge, n.plugged)
	n.Router.ip(fmt.Sprintf("link add %s master %s up type veth peer name eth0 netns %d", port, n.bridge, h.thread))
	lines := []string{"link set eth0 up"}
	assign := func(prefix string, bits int) string {
		addr := fmt.Sprint(prefix, n.plugged+1)
		lines = append(lines, fmt.Sprintf("addr add %s/%d dev eth0", addr, bits))
		if n.routed {
			lines = append(lines, fmt.Sprintf("route add default via %s1", prefix))
		}
		return addr
	}
	if n.lab.family&IPv4 != 0 {
		h.IPv4 = assign(n.prefix4+".", 24)
	}
	if n.lab.family&IPv6 != 0 {
		h.IPv6 = assign(n.prefix6+"::", 64)
	}
	h.ip(lines...)
}
