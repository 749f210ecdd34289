package insight

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/p2p/protocol/ping"
	"github.com/multiformats/go-multiaddr"

	"paranode/node/internal/catalog"
	"paranode/npl"
)

// Overview gives the node's worlds, peers and transfers.
func (s *Service) Overview(ctx context.Context) Overview {
	return Overview{Peer: s.self, Worlds: s.listWorlds(ctx), Peers: s.listPeers(), Transfers: s.listTransfers()}
}

// listWorlds has those that run here first, and then those that are published from here.
func (s *Service) listWorlds(ctx context.Context) []World {
	rank := map[string]int{}
	for _, ns := range s.cfg.Catalog.All() {
		if key, _ := s.cfg.Key(ns.ID); key != nil && ns.Held.Defined() {
			rank[ns.ID] = 2
		} else if ns.Pinned {
			rank[ns.ID] = 1
		}
	}
	s.mu.Lock()
	for id, w := range s.worlds {
		if w.probes[npl.PlayerGroup] != nil {
			rank[id] += 8
		} else if len(w.probes) > 0 {
			rank[id] += 4
		}
	}
	s.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, answerTime)
	defer cancel()
	worlds := []World{}
	for id := range rank {
		w := World{Name: id, Title: id, Link: npl.Link{Namespace: id}.String()}
		if _, l, err := s.open(ctx, id); err == nil { // or else the other operations say why
			w.Title, w.Release = cmp.Or(l.ns.Manifest.Name, id), l.release.Root().String()
		}
		_, w.Folder = s.cfg.Key(id)
		worlds = append(worlds, w)
	}
	slices.SortFunc(worlds, func(a, b World) int {
		return cmp.Or(rank[b.Name]-rank[a.Name], cmp.Compare(a.Title, b.Title), cmp.Compare(a.Name, b.Name))
	})
	return worlds
}

func (s *Service) listPeers() []Peer {
	host, rates, nicks := s.cfg.Transport.Host, s.cfg.Transport.PeerTraffic(), s.nicks()
	peers, ids := []Peer{}, host.Network().Peers()
	slices.Sort(ids)
	for _, id := range ids {
		conns := host.Network().ConnsToPeer(id)
		if len(conns) == 0 {
			continue
		}
		// Streams take a direct connection if there is one.
		conn := conns[max(slices.IndexFunc(conns, func(c network.Conn) bool { return !relayed(c) }), 0)]
		peers = append(peers, Peer{
			ID: id.String(), Nick: nicks[id.String()], Address: conn.RemoteMultiaddr().String(), Relayed: relayed(conn),
			RoundTrip: milliseconds(host.Peerstore().LatencyEWMA(id)), In: rates[id].In, Out: rates[id].Out,
		})
	}
	s.measure(ids)
	return peers
}

func relayed(c network.Conn) bool {
	_, err := c.RemoteMultiaddr().ValueForProtocol(multiaddr.P_CIRCUIT)
	return err == nil
}

func (s *Service) nicks() map[string]string {
	s.mu.Lock()
	defer s.mu.Unlock()
	nicks := map[string]string{}
	for _, w := range s.worlds {
		for _, p := range w.players {
			nicks[p.Node] = p.Nick
		}
	}
	return nicks
}

// measure pings some peers for a later overview, those with no round trip first.
func (s *Service) measure(ids []peer.ID) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if time.Since(s.pinged) < pingInterval {
		return
	}
	s.pinged = time.Now()
	s.spawn(func() {
		host := s.cfg.Transport.Host
		unknown := slices.DeleteFunc(slices.Clone(ids), func(id peer.ID) bool { return host.Peerstore().LatencyEWMA(id) > 0 })
		if len(ids) > maxPinged && len(unknown) > 0 {
			ids = unknown
		}
		var pinging sync.WaitGroup
		for _, id := range first(ids, maxPinged) {
			pinging.Go(func() {
				ctx, cancel := context.WithTimeout(network.WithNoDial(s.ctx, "only connected peers"), pingInterval)
				defer cancel()
				for range ping.Ping(ctx, host, id) { // which records the time
					cancel()
				}
			})
		}
		pinging.Wait()
	})
}

func (s *Service) listTransfers() []Transfer {
	transfers := []Transfer{}
	for _, t := range s.cfg.Exchange.Transfers() {
		if t.To != "" {
			transfers = append(transfers, Transfer{Peer: t.To.String(), What: "blocks", Upload: true, Done: t.Done})
			continue
		}
		next := Transfer{What: cmp.Or(t.Path, fmt.Sprintf("%d files", t.Files)), Done: t.Done, Total: t.Total}
		for _, ns := range s.cfg.Catalog.All() {
			if slices.Contains(catalog.Roots(ns), t.Release) {
				next.World = ns.ID
			}
		}
		transfers = append(transfers, next)
	}
	slices.SortFunc(transfers, func(a, b Transfer) int { return cmp.Or(cmp.Compare(a.Peer, b.Peer), cmp.Compare(a.What, b.What)) })
	return transfers
}
