package transport

import (
	"slices"

	"github.com/multiformats/go-multiaddr"
)

// Whether strangers outside the LAN can open a connection to the node.
const (
	Unknown = "unknown"
	Public  = "public"
	Private = "private"
)

// What the router between the node and the outside does to its port, if that is not Unknown.
const (
	// NoNAT leaves the address alone.
	NoNAT = "none"
	// ConeNAT shows every peer the same port, so that holes can be punched.
	ConeNAT = "cone"
	// SymmetricNAT shows each peer another port.
	SymmetricNAT = "symmetric"
)

// Reach says how a node can be reached. Its addresses are multiaddrs without the node's ID.
type Reach struct {
	// Reachability is "public", "private", or "unknown" until a node outside has tried.
	Reachability string `json:"reachability"`
	// NAT is "none", "cone", "symmetric" or "unknown".
	NAT  string `json:"nat"`
	Port int    `json:"port"`
	// LANOnly says that the node's links have no address that works from outside.
	LANOnly bool `json:"lan_only"`
	// Listening are on the machine's interfaces. Announced were given by the owner and
	// Mapped by the router. Observed are what peers outside see, and Confirmed what
	// one of them has called back.
	Listening []string `json:"listening"`
	Announced []string `json:"announced,omitempty"`
	Mapped    []string `json:"mapped,omitempty"`
	Observed  []string `json:"observed,omitempty"`
	Confirmed []string `json:"confirmed,omitempty"`
	// Relays are the IDs of the nodes that pass calls on to this one.
	Relays []string `json:"relays,omitempty"`
	// Relaying says that the node offers that to others. It does so for Reservations
	// nodes, carries Circuits connections, and has passed on RelayedBytes.
	Relaying     bool  `json:"relaying"`
	Reservations int   `json:"reservations"`
	Circuits     int   `json:"circuits"`
	RelayedBytes int64 `json:"relayed_bytes"`
	// Direct and Relayed count the node's own connections.
	Direct  int `json:"direct"`
	Relayed int `json:"relayed"`
}

// Reach reports what is known now.
func (t *Transport) Reach() Reach {
	r := Reach{Reachability: Unknown, NAT: Unknown, Port: t.Port()}
	if t.scout != nil {
		t.scout.report(&r)
	} else {
		r.Listening = texts(t.Host.Network().ListenAddresses())
	}
	for _, conn := range t.Host.Network().Conns() {
		if isRelayed(conn.RemoteMultiaddr()) {
			r.Relayed++
		} else {
			r.Direct++
		}
	}
	return r
}

func (s *scout) report(r *Reach) {
	r.Reservations, r.Circuits, r.RelayedBytes = s.relayer.reservations(), int(s.relayer.circuits.Load()), s.relayer.bytes.Load()
	r.LANOnly = !slices.ContainsFunc(*s.advertised.Load(), func(addr multiaddr.Multiaddr) bool { return rank(addr) < lanIPv4 })
	s.mu.Lock()
	defer s.mu.Unlock()
	r.Reachability, r.NAT, r.Relaying = s.status, s.natType(), s.relayer.service != nil
	var observed []place
	for _, w := range slices.Concat(s.witnesses(true), s.witnesses(false)) {
		if len(observed) < maxOffered && !slices.Contains(observed, w.seen) {
			observed = append(observed, w.seen)
		}
	}
	r.Listening, r.Announced, r.Mapped = placeTexts(s.listening()), texts(s.announced), placeTexts(s.mapped)
	r.Observed, r.Confirmed = placeTexts(observed), placeTexts(s.confirmed())
	for id, c := range s.relays {
		if c.held != nil {
			r.Relays = append(r.Relays, id.String())
		}
	}
	slices.Sort(r.Relays)
}

func placeTexts(places []place) []string {
	addrs := make([]multiaddr.Multiaddr, len(places))
	for i, at := range places {
		addrs[i] = at.addr()
	}
	return texts(sorted(addrs))
}

func texts(addrs []multiaddr.Multiaddr) []string {
	all := make([]string, len(addrs))
	for i, addr := range addrs {
		all[i] = addr.String()
	}
	return all
}
