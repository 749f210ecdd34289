package transport

import (
	"maps"
	"net/netip"
	"slices"
	"time"

	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
)

const (
	// verdictTime is how long a call, or the lack of one, is believed.
	verdictTime = 10 * time.Minute
	// doubtTime is the wait after a peer made no call, or when strangers get in though it did not.
	doubtTime = 10 * time.Second
	// opinions are the peers that must fail, if there are so many, since one may lie.
	opinions = 3
)

// verdict is whether peers outside have reached the node at a place.
type verdict struct {
	asking, reached bool
	// failed are the peers that have not, since the last that did.
	failed []peer.ID
	// at is when the last try ended, and void says that it proved nothing.
	at   time.Time
	void bool
}

// witnesses are the sightings from outside, of one version of IP, that show the address
// which most of them do.
func (s *scout) witnesses(ipv4 bool) (agreed []*sighting) {
	byIP := map[netip.Addr][]*sighting{}
	for _, seen := range s.sightings {
		if seen.outside && seen.seen.ip.Is4() == ipv4 {
			byIP[seen.seen.ip] = append(byIP[seen.seen.ip], seen)
		}
	}
	for _, ip := range slices.SortedFunc(maps.Keys(byIP), netip.Addr.Compare) {
		if len(byIP[ip]) > len(agreed) {
			agreed = byIP[ip]
		}
	}
	return agreed
}

// askForCalls tries the node's own ports, the mapped and the announced, at the address
// that is seen from outside.
func (s *scout) askForCalls() {
	visited := s.visited()
	for _, ipv4 := range []bool{true, false} {
		witnesses := s.witnesses(ipv4)
		if len(witnesses) == 0 {
			continue
		}
		ip, doors := witnesses[0].seen.ip, slices.Clone(s.doors)
		for _, at := range s.mapped {
			if ipv4 {
				doors = append(doors, at.door)
			}
		}
		for _, addr := range s.announced {
			doors = append(doors, doorOf(addr))
		}
		maps.DeleteFunc(s.verdicts, func(at place, _ *verdict) bool {
			return at.ip.Is4() == ipv4 && (at.ip != ip || !slices.Contains(doors, at.door))
		})
		for _, d := range doors {
			s.askForCall(place{ip, d}, witnesses, visited)
		}
	}
}

func (s *scout) askForCall(at place, witnesses []*sighting, visited bool) {
	v := s.verdicts[at]
	if v == nil {
		v = &verdict{}
		s.verdicts[at] = v
	}
	age := time.Since(v.at)
	anew := age >= verdictTime || age >= doubtTime && (v.void || visited && !v.reached && !at.quic)
	if v.asking || !anew && (v.reached || v.void || len(v.failed) >= opinions) {
		return
	}
	i := slices.IndexFunc(witnesses, func(w *sighting) bool {
		return w.calls && (anew || !slices.Contains(v.failed, w.conn.RemotePeer()))
	})
	if i < 0 {
		return
	}
	conn := witnesses[i].conn
	v.asking = true
	s.wg.Go(func() {
		reached, err := askForCall(s.ctx, conn, at.door)
		s.change(func() {
			if v.asking, v.at, v.void = false, time.Now(), err != nil; v.void {
				return
			}
			if v.reached = reached; reached || anew {
				v.failed = nil
			}
			if !reached {
				v.failed = append(v.failed, conn.RemotePeer())
			}
		})
	})
}

// visited says that a peer outside has opened a connection unasked, which outweighs
// another's word that it could not.
func (s *scout) visited() bool {
	for _, seen := range s.sightings {
		if seen.outside && !seen.holed && seen.conn.Stat().Direction == network.DirInbound {
			return true
		}
	}
	return false
}

func (s *scout) refuted(at place) bool {
	v := s.verdicts[at]
	return v != nil && len(v.failed) > 0 && !s.visited()
}

// confirmed gives the places where the node has been reached. Some routers let in any
// UDP from an address that has been written to, so there QUIC alone proves nothing.
func (s *scout) confirmed() (places []place) {
	for at, v := range s.verdicts {
		tcp := s.verdicts[place{at.ip, door{port: at.port}}]
		meant := s.isOwn(at.ip) || slices.Contains(s.mapped, at) || len(s.announced) > 0
		if v.reached && (meant || tcp != nil && tcp.reached) {
			places = append(places, at)
		}
	}
	return places
}

// judge calls a node private only while it has a peer outside, so that a LAN which has
// lost the internet has servers for its DHT.
func (s *scout) judge() string {
	if slices.ContainsFunc(s.confirmed(), func(at place) bool { return isPublicIP(at.ip) }) {
		return Public
	}
	if len(s.confirmed()) > 0 || len(s.witnesses(true))+len(s.witnesses(false)) == 0 {
		return Unknown
	}
	for at := range s.verdicts {
		if s.refuted(at) && (!at.quic || !s.asking()) {
			return Private
		}
	}
	return Unknown
}

// asking says that the first word on some place is awaited.
func (s *scout) asking() bool {
	for _, v := range s.verdicts {
		if v.asking && v.at.IsZero() {
			return true
		}
	}
	return false
}

// natType judges by the ports that peers see on connections that the node opened.
func (s *scout) natType() string {
	witnesses := s.witnesses(true)
	if len(witnesses) == 0 {
		witnesses = s.witnesses(false)
	}
	if len(witnesses) > 0 && s.isOwn(witnesses[0].seen.ip) {
		return NoNAT
	}
	seen, others := map[door]bool{}, map[bool]int{}
	for _, w := range witnesses {
		if w.conn.Stat().Direction == network.DirOutbound {
			if seen[w.seen.door] || slices.Contains(s.doors, w.seen.door) {
				return ConeNAT
			}
			seen[w.seen.door] = true
			others[w.seen.quic]++
		}
	}
	if max(others[true], others[false]) > 1 {
		return SymmetricNAT
	}
	return Unknown
}
