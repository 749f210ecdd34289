package transport

import (
	"context"
	"errors"
	"maps"
	"net/netip"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/libp2p/go-libp2p"
	"github.com/libp2p/go-libp2p/core/event"
	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/p2p/host/eventbus"
	"github.com/libp2p/go-libp2p/p2p/net/swarm"
	"github.com/libp2p/go-libp2p/p2p/protocol/circuitv2/proto"
	"github.com/libp2p/go-libp2p/p2p/protocol/holepunch"
	"github.com/multiformats/go-multiaddr"
	"golang.org/x/time/rate"

	"paranode/node/internal/pause"
)

const (
	// lookTime is how soon a change of the machine's addresses is noticed.
	lookTime = 2 * time.Second
	// reviewGap bounds the work when a crowd arrives.
	reviewGap = 20 * time.Millisecond
	// maxOffered of the addresses that a peer gives for itself are looked at.
	maxOffered = 16
)

// scout finds out how a node on the machine's network can be reached, and arranges it.
// It takes the place of libp2p's observed addresses, AutoNAT and AutoRelay, which wait
// for more peers than a mesh of friends has.
type scout struct {
	host      host.Host
	gate      gate
	announced []multiaddr.Multiaddr
	// doors are where the node listens.
	doors   []door
	relayer *relayer
	caller  *caller
	puncher *holepunch.Service
	// advertised is what the host gives for its addresses.
	advertised atomic.Pointer[[]multiaddr.Multiaddr]
	events     event.Subscription
	// tellStatus is heard by the DHT, and tellAddrs has the host send its addresses at once.
	tellStatus, tellAddrs event.Emitter

	ctx   context.Context
	stop  context.CancelFunc
	wg    sync.WaitGroup
	woken chan struct{}
	// moved tells the port mapper that the machine has other addresses.
	moved chan struct{}
	// reserved is Transport.Reserved.
	reserved chan struct{}

	mu        sync.Mutex
	subnets   []netip.Prefix
	sightings map[network.Conn]*sighting
	verdicts  map[place]*verdict
	relays    map[peer.ID]*candidate
	// punched are the peers with which a direct connection may be only a hole.
	punched map[peer.ID]time.Time
	// repunch is when each circuit that a peer opened is next tried.
	repunch map[network.Conn]time.Time
	mapped  []place
	// mappedBy is zero once the first search for a router has ended.
	mappedBy time.Time
	status   string
	// reviewed is closed and replaced at each review.
	reviewed chan struct{}
}

// sighting is what a peer said on a direct connection.
type sighting struct {
	conn network.Conn
	// seen is the node's address as the peer sees it.
	seen place
	// offered are the peer's own.
	offered        []multiaddr.Multiaddr
	relays, calls  bool
	outside, holed bool
}

func newScout(cfg Config) (*scout, error) {
	s := &scout{
		gate: gate{inhabited: map[netip.Prefix]bool{}}, woken: make(chan struct{}, 1), moved: make(chan struct{}, 1),
		sightings: map[network.Conn]*sighting{}, verdicts: map[place]*verdict{}, relays: map[peer.ID]*candidate{},
		punched: map[peer.ID]time.Time{}, repunch: map[network.Conn]time.Time{}, reviewed: make(chan struct{}),
		reserved: make(chan struct{}, 1),
	}
	for _, text := range cfg.Announce {
		addrs, err := ParseAnnounced(text, cfg.Port)
		if err != nil {
			return nil, err
		}
		s.announced = append(s.announced, addrs...)
	}
	return s, nil
}

func (s *scout) options() []libp2p.Option {
	return []libp2p.Option{
		libp2p.ConnectionGater(&s.gate), libp2p.SwarmOpts(swarm.WithDialRanker(rankDials)),
		libp2p.AddrsFactory(func(listening []multiaddr.Multiaddr) []multiaddr.Multiaddr {
			if addrs := s.advertised.Load(); addrs != nil {
				return *addrs
			}
			return listening
		}),
		// This only silences AutoNAT. The first review overrules it.
		libp2p.ForceReachabilityPublic(),
		// Punches that fail would make libp2p give up UDP or IPv6 altogether.
		libp2p.UDPBlackHoleSuccessCounter(nil), libp2p.IPv6BlackHoleSuccessCounter(nil),
	}
}

// start needs no close if it fails.
func (s *scout) start(h host.Host, cfg Config) (err error) {
	s.host = h
	for _, addr := range h.Network().ListenAddresses() {
		if d := doorOf(addr); d.port != 0 && !slices.Contains(s.doors, d) {
			s.doors = append(s.doors, d)
		}
	}
	if s.tellStatus, err = h.EventBus().Emitter(new(event.EvtLocalReachabilityChanged), eventbus.Stateful); err != nil {
		return err
	}
	if s.tellAddrs, err = h.EventBus().Emitter(new(event.EvtAutoRelayAddrsUpdated)); err != nil {
		return err
	}
	if s.events, err = h.EventBus().Subscribe(new(event.EvtPeerIdentificationCompleted)); err != nil {
		return err
	}
	if err := s.startPunching(); err != nil {
		return errors.Join(err, s.events.Close())
	}
	s.ctx, s.stop = context.WithCancel(context.Background())
	cfg.Relay.Off = cfg.Relay.Off || cfg.Client
	s.relayer = newRelayer(s.ctx, h, cfg.Relay)
	s.caller = &caller{ctx: s.ctx, psk: cfg.MeshKey, calls: rate.NewLimiter(callbackRate, callbackBurst)}
	h.SetStreamHandler(callbackProtocol, s.caller.serve)
	h.Network().Notify(&network.NotifyBundle{DisconnectedF: func(network.Network, network.Conn) { s.wake() }})
	s.look()
	s.review()
	if !cfg.NoPortMapping && !cfg.Client {
		s.change(func() { s.mappedBy = time.Now().Add(settleTime) })
		s.wg.Go(s.mapUntilClosed)
	}
	s.wg.Go(s.hearUntilClosed)
	s.wg.Go(s.reviewUntilClosed)
	return nil
}

// close is called once the host's connections have been closed.
func (s *scout) close() error {
	s.mu.Lock()
	s.stop()
	s.relayer.offer(false)
	s.mu.Unlock()
	err := errors.Join(s.events.Close(), s.puncher.Close())
	s.wg.Wait()
	return errors.Join(err, s.caller.close(), s.tellStatus.Close(), s.tellAddrs.Close())
}

func (s *scout) wake() { pause.Nudge(s.woken) }

// change alters what the scout knows.
func (s *scout) change(alter func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	alter()
	s.wake()
}

func (s *scout) hearUntilClosed() {
	for e := range s.events.Out() {
		if said, ok := e.(event.EvtPeerIdentificationCompleted); ok && !isRelayed(said.Conn.RemoteMultiaddr()) {
			s.change(func() { s.sight(said) })
		}
	}
}

func (s *scout) sight(said event.EvtPeerIdentificationCompleted) {
	from, seen := ipOf(said.Conn.RemoteMultiaddr()), placeOf(said.ObservedAddr)
	if seen.port == 0 || isRelayed(said.ObservedAddr) || !seen.ip.IsGlobalUnicast() || seen.ip.Is4() != from.Is4() {
		return
	}
	_, holed := s.punched[said.Peer]
	if earlier := s.sightings[said.Conn]; earlier != nil {
		holed = earlier.holed
	}
	s.sightings[said.Conn] = &sighting{
		conn: said.Conn, seen: seen, offered: slices.Clone(said.ListenAddrs[:min(len(said.ListenAddrs), maxOffered)]), holed: holed,
		relays: slices.Contains(said.Protocols, proto.ProtoIDv2Hop), calls: slices.Contains(said.Protocols, callbackProtocol),
		// Neighbours have public addresses in IPv6, and are inside the same firewall.
		outside: !s.isOwn(seen.ip) || isPublicIP(from) && (from.Is4() || !onLink(s.subnets, from)),
	}
}

func (s *scout) isOwn(ip netip.Addr) bool {
	return slices.ContainsFunc(s.subnets, func(subnet netip.Prefix) bool { return subnet.Addr() == ip })
}

func (s *scout) reviewUntilClosed() {
	ticker := time.NewTicker(lookTime)
	defer ticker.Stop()
	for pause.For(s.ctx, reviewGap) {
		select {
		case <-s.ctx.Done():
		case <-s.woken:
		case <-ticker.C:
			s.look()
		}
		s.review()
	}
}

// look forgets what was true of other addresses of the machine.
func (s *scout) look() {
	subnets := machineSubnets()
	s.mu.Lock()
	defer s.mu.Unlock()
	if slices.Equal(subnets, s.subnets) {
		return
	}
	// Addresses of IPv6 come and go by themselves, and have no part in a router's mapping.
	is6 := func(subnet netip.Prefix) bool { return subnet.Addr().Is6() }
	if s.subnets != nil && !slices.Equal(slices.DeleteFunc(slices.Clone(subnets), is6), slices.DeleteFunc(s.subnets, is6)) {
		clear(s.verdicts)
		pause.Nudge(s.moved)
	}
	s.subnets = subnets
	s.gate.setSubnets(slices.Clone(subnets))
	maps.DeleteFunc(s.verdicts, func(at place, _ *verdict) bool { return at.ip.Is6() && !s.isOwn(at.ip) })
}

// review starts whatever is due, and tells the host what has changed. Only one
// goroutine calls it at a time.
func (s *scout) review() {
	s.mu.Lock()
	if s.ctx.Err() != nil {
		s.mu.Unlock()
		return
	}
	maps.DeleteFunc(s.sightings, func(conn network.Conn, _ *sighting) bool { return conn.IsClosed() })
	s.askForCalls()
	s.keepRelays()
	s.punchAgain()
	s.relayer.reservations()
	status, addrs := s.judge(), s.addrs()
	s.relayer.offer(status != Private)
	statusChanged := status != s.status
	s.status = status
	before := s.advertised.Swap(&addrs)
	close(s.reviewed)
	s.reviewed = make(chan struct{})
	s.mu.Unlock()

	// An emitter fails only once it is closed.
	if statusChanged {
		_ = s.tellStatus.Emit(event.EvtLocalReachabilityChanged{Reachability: reachabilities[status]})
	}
	if before == nil || !slices.EqualFunc(*before, addrs, multiaddr.Multiaddr.Equal) {
		_ = s.tellAddrs.Emit(event.EvtAutoRelayAddrsUpdated{})
	}
}

var reachabilities = map[string]network.Reachability{
	Unknown: network.ReachabilityUnknown, Public: network.ReachabilityPublic, Private: network.ReachabilityPrivate,
}

// addrs gives the addresses that may work, in a fixed order.
func (s *scout) addrs() []multiaddr.Multiaddr {
	addrs := slices.Clone(s.announced)
	for _, at := range s.listening() {
		if !isPublicIP(at.ip) || !s.refuted(at) {
			addrs = append(addrs, at.addr())
		}
	}
	for _, at := range s.mapped {
		if isPublicIP(at.ip) && !s.refuted(at) {
			addrs = append(addrs, at.addr())
		}
	}
	for _, at := range s.confirmed() {
		addrs = append(addrs, at.addr())
	}
	for id, relay := range s.relays {
		if relay.held != nil {
			for _, addr := range relay.addrs {
				addrs = append(addrs, addr.Encapsulate(multiaddr.StringCast("/p2p/"+id.String()+"/p2p-circuit")))
			}
		}
	}
	return multiaddr.Unique(addrs)
}

func (s *scout) listening() (places []place) {
	for _, addr := range s.host.Network().ListenAddresses() {
		at := placeOf(addr)
		for _, subnet := range s.subnets {
			if at.port != 0 && subnet.Addr().Is4() == at.ip.Is4() {
				places = append(places, place{subnet.Addr(), at.door})
			}
		}
	}
	return places
}
