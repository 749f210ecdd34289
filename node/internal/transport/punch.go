package transport

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/core/protocol"
	"github.com/libp2p/go-libp2p/p2p/protocol/holepunch"
	"github.com/libp2p/go-libp2p/p2p/protocol/identify"
	"github.com/multiformats/go-multiaddr"
)

const (
	// punchTime is for each of three tries. A punch that works takes a few round trips.
	punchTime = 3 * time.Second
	// A relayed peer is tried again after firstRepunch, and then at every repunchTime,
	// which outlasts a hole.
	firstRepunch, repunchTime = 20 * time.Second, 5 * time.Minute
)

// startPunching runs libp2p's hole punching with the scout's addresses.
func (s *scout) startPunching() (err error) {
	identified, ok := s.host.(interface{ IDService() identify.IDService })
	if !ok {
		return errors.New("libp2p's host has no identify service")
	}
	// It waits until this gives some address. FilterLocal supplies the real ones.
	s.puncher, err = holepunch.NewService(calledHost{s.host}, identified.IDService(), s.host.Network().ListenAddresses,
		holepunch.DirectDialTimeout(punchTime), holepunch.WithAddrFilter(s))
	return err
}

// FilterLocal gives where a peer should aim: at what others see of the node, at its own
// ports there in case the router keeps them, and at its interfaces.
func (s *scout) FilterLocal(id peer.ID, _ []multiaddr.Multiaddr) (addrs []multiaddr.Multiaddr) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.punched[id] = time.Now()
	var places []place
	for _, ipv4 := range []bool{true, false} {
		witnesses := s.witnesses(ipv4)
		for _, d := range s.doors {
			i := slices.IndexFunc(witnesses, func(w *sighting) bool { return w.seen.quic == d.quic })
			if i >= 0 {
				places = append(places, witnesses[i].seen)
			} else if len(witnesses) > 0 {
				places = append(places, place{witnesses[0].seen.ip, d})
			}
		}
	}
	for _, at := range slices.Concat(places, s.mapped, s.listening()) {
		if addr := at.addr(); !at.ip.IsLoopback() && !multiaddr.Contains(addrs, addr) {
			addrs = append(addrs, addr)
		}
	}
	return addrs[:min(len(addrs), maxOffered)]
}

// FilterRemote keeps a peer's private addresses only if it is behind the same router,
// or has no others.
func (s *scout) FilterRemote(_ peer.ID, addrs []multiaddr.Multiaddr) []multiaddr.Multiaddr {
	addrs = addrs[:min(len(addrs), maxOffered)]
	s.mu.Lock()
	witnesses := s.witnesses(true)
	s.mu.Unlock()
	sameRouter := func(addr multiaddr.Multiaddr) bool { return len(witnesses) > 0 && ipOf(addr) == witnesses[0].seen.ip }
	if !slices.ContainsFunc(addrs, isPublic) || slices.ContainsFunc(addrs, sameRouter) {
		return addrs
	}
	return slices.DeleteFunc(addrs, func(addr multiaddr.Multiaddr) bool { return !isPublic(addr) })
}

// punchAgain tries the peers that called through a relay and are still relayed.
func (s *scout) punchAgain() {
	maps.DeleteFunc(s.punched, func(_ peer.ID, at time.Time) bool { return time.Since(at) >= repunchTime })
	maps.DeleteFunc(s.repunch, func(conn network.Conn, _ time.Time) bool { return conn.IsClosed() })
	for _, conn := range s.host.Network().Conns() {
		if !isRelayed(conn.RemoteMultiaddr()) || conn.Stat().Direction != network.DirInbound {
			continue
		}
		if due, known := s.repunch[conn]; !known {
			s.repunch[conn] = time.Now().Add(firstRepunch)
		} else if time.Now().After(due) {
			s.repunch[conn] = time.Now().Add(repunchTime)
			s.wg.Go(func() { _ = s.puncher.DirectConnect(conn.RemotePeer()) }) // the relay still serves
		}
	}
}

// calledHost begins a punch on the circuit that the peer opened, as the protocol demands.
// Players call each other at the same moment, and libp2p would take either circuit.
type calledHost struct{ host.Host }

func (h calledHost) NewStream(ctx context.Context, id peer.ID, _ ...protocol.ID) (network.Stream, error) {
	circuits := map[network.Direction]network.Conn{}
	for _, conn := range h.Network().ConnsToPeer(id) {
		if isRelayed(conn.RemoteMultiaddr()) {
			circuits[conn.Stat().Direction] = conn
		}
	}
	// Two punches at once could both wait for the other to dial.
	if circuits[network.DirInbound] == nil || circuits[network.DirOutbound] != nil && h.ID() > id {
		return nil, errors.New("it is for the peer to begin the punch")
	}
	return streamOn(ctx, circuits[network.DirInbound], holepunch.Protocol)
}
