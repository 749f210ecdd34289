package transport

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/p2p/protocol/circuitv2/client"
	"github.com/multiformats/go-multiaddr"

	"paranode/node/internal/pause"
)

const (
	// wantedRelays leave the node reachable when one goes.
	wantedRelays = 2
	// maxCandidates are remembered, to be dialled when no relay is left.
	maxCandidates = 32
	// renewTime also bounds how long a relay that has lost a reservation goes unnoticed.
	renewTime   = 5 * time.Minute
	reserveTime = 10 * time.Second
	// knockTime is how soon a relay that has crashed and come back is noticed. QUIC's
	// keep-alives are too small to be told that, and it would take 45 s to give up.
	knockTime = 10 * time.Second
)

// candidate is a peer that has offered to relay.
type candidate struct {
	addrs []multiaddr.Multiaddr
	// conn is nil once the peer has gone or withdrawn. held is the one that a reservation was made on.
	conn, held network.Conn
	// ours says that it is a node of this program, and not one of IPFS.
	ours bool
	// brief relays end a circuit after minutes, which is enough only for a punch.
	brief    bool
	busy     bool
	failures int
	due      time.Time
	// knocked is when held was last tried.
	knocked time.Time
}

// relayAddrs gives one address of each kind at which a third node could reach a peer.
// A name is best, since it outlasts a number, and then what has been seen to work.
func relayAddrs(seen *sighting) []multiaddr.Multiaddr {
	var names, numbers, dialled []multiaddr.Multiaddr
	for _, addr := range seen.offered {
		switch d := doorOf(addr); {
		case d.port == 0 || !addr[1:].Equal(d.addr()) || !isPublic(addr):
		case ipOf(addr).IsValid():
			numbers = append(numbers, addr)
		default:
			names = append(names, addr)
		}
	}
	// A peer behind a forwarded port may not know of it yet.
	at := placeOf(seen.conn.RemoteMultiaddr())
	if seen.conn.Stat().Direction == network.DirOutbound && at.port != 0 && (isPublicIP(at.ip) || len(numbers) == 0) {
		dialled = append(dialled, at.addr(), place{at.ip, door{port: at.port}}.addr())
	}
	kinds := map[[2]bool]bool{}
	return slices.DeleteFunc(slices.Concat(names, dialled, numbers), func(addr multiaddr.Multiaddr) bool {
		kind := [2]bool{ipOf(addr).Is6(), isTCP(addr)}
		repeated := kinds[kind]
		kinds[kind] = true
		return repeated
	})
}

// noteCandidates brings the candidates up to date with the sightings.
func (s *scout) noteCandidates() {
	for _, c := range s.relays {
		if seen := s.sightings[c.conn]; seen == nil || !seen.relays {
			c.conn = nil
		}
	}
	for conn, seen := range s.sightings {
		c := s.relays[conn.RemotePeer()]
		if !seen.relays || !seen.outside || seen.holed || c != nil && c.conn != nil && c.conn != conn {
			continue
		}
		if c == nil && !s.roomForCandidate(seen.calls) {
			continue
		}
		addrs := relayAddrs(seen)
		if len(addrs) == 0 {
			continue
		}
		if c == nil {
			c = &candidate{}
			s.relays[conn.RemotePeer()] = c
		}
		if c.conn == nil {
			c.due = time.Time{}
		}
		c.conn, c.addrs, c.ours = conn, addrs, seen.calls
	}
}

// roomForCandidate forgets one that has gone if it must, or for one of ours a foreign one.
func (s *scout) roomForCandidate(ours bool) bool {
	for id, c := range s.relays {
		if len(s.relays) >= maxCandidates && !c.busy && c.held == nil && (c.conn == nil || ours && !c.ours) {
			delete(s.relays, id)
		}
	}
	return len(s.relays) < maxCandidates
}

// keepRelays holds reservations until a stranger is known to get through by IPv4, which
// is all that many homes have.
func (s *scout) keepRelays() {
	s.noteCandidates()
	needed := !slices.ContainsFunc(s.confirmed(), func(at place) bool { return at.ip.Is4() })
	lasting, brief := 0, 0
	for id, c := range s.relays {
		if c.held != nil && (c.held != c.conn || !needed) {
			c.held, c.due = nil, time.Time{}
			s.host.ConnManager().Unprotect(id, keepTag)
		}
		if conn := c.held; conn != nil && time.Since(c.knocked) >= knockTime {
			c.knocked = time.Now()
			s.wg.Go(func() { isSilent(s.ctx, conn) }) // which proves nothing of one that circuits have filled
		}
		switch {
		case c.held != nil && c.brief:
			brief++
		case c.held != nil || c.busy && c.conn != nil:
			lasting++
		}
	}
	if !needed {
		return
	}
	for _, id := range slices.SortedFunc(maps.Keys(s.relays), s.likelier) {
		c := s.relays[id]
		wanted := lasting+brief < wantedRelays || c.ours && lasting < wantedRelays
		if c.busy || time.Now().Before(c.due) || c.held == nil && !wanted {
			continue
		}
		if c.busy = true; c.held == nil && c.conn != nil {
			lasting++
		}
		info, conn := peer.AddrInfo{ID: id, Addrs: c.addrs}, c.conn
		s.wg.Go(func() { s.reserve(c, info, conn) })
	}
}

// likelier puts first the candidates that are connected, and have failed least.
func (s *scout) likelier(a, b peer.ID) int {
	cost := func(c *candidate) int {
		if c.conn == nil {
			return c.failures + maxCandidates
		}
		return c.failures
	}
	return cmp.Compare(cost(s.relays[a]), cost(s.relays[b]))
}

// reserve only dials a relay that has gone. If it is back, it is sighted and asked.
func (s *scout) reserve(c *candidate, relay peer.AddrInfo, conn network.Conn) {
	ctx, cancel := context.WithTimeout(s.ctx, reserveTime)
	defer cancel()
	var slot *client.Reservation
	if conn == nil {
		_ = dial(ctx, s.host, relay)
	} else {
		slot = s.askForSlot(ctx, relay.ID)
	}
	s.change(func() {
		c.busy = false
		switch {
		case slot != nil:
			if c.knocked = time.Now(); c.ours && c.held != conn {
				pause.Nudge(s.reserved)
			}
			c.held, c.failures, c.brief = conn, 0, slot.LimitDuration > 0 || slot.LimitData > 0
			c.due = time.Now().Add(max(firstRetry, min(renewTime, time.Until(slot.Expiration)/2)))
			s.host.ConnManager().Protect(relay.ID, keepTag)
		case c.conn == nil || c.conn == conn:
			c.held, c.due = nil, time.Now().Add(min(firstRetry<<min(c.failures, 8), lastRetry))
			c.failures++
			s.host.ConnManager().Unprotect(relay.ID, keepTag)
		}
	})
}

// Reserved is signalled when the node takes a relay anew. That may have restarted, and
// forgotten what it stored. Signals coalesce, so it suits one receiver.
func (t *Transport) Reserved() <-chan struct{} {
	if t.scout == nil {
		return nil
	}
	return t.scout.reserved
}

// askForSlot gives nil for a refusal, or when ctx ends, which libp2p would wait a minute past.
func (s *scout) askForSlot(ctx context.Context, relay peer.ID) *client.Reservation {
	answer := make(chan *client.Reservation, 1)
	s.wg.Go(func() {
		slot, _ := client.Reserve(network.WithNoDial(ctx, "it is connected"), s.host, peer.AddrInfo{ID: relay})
		answer <- slot
	})
	select {
	case slot := <-answer:
		return slot
	case <-ctx.Done():
		return nil
	}
}
