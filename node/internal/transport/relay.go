package transport

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"github.com/libp2p/go-libp2p/core/connmgr"
	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/core/protocol"
	"github.com/libp2p/go-libp2p/p2p/protocol/circuitv2/relay"
	"golang.org/x/time/rate"
)

// What a node does for others unless its owner says otherwise.
const (
	// DefaultRelayCircuits join every pair of 30 players.
	DefaultRelayCircuits = 512
	// DefaultRelayReservations cost a keep-alive each.
	DefaultRelayReservations = 256
	// DefaultRelayRate is 10 Mbit/s.
	DefaultRelayRate = 1_250_000
)

const (
	// peerCircuits leave room among the 256 streams that QUIC allows a connection.
	peerCircuits = 200
	// relayChunk is what a circuit may send in its turn, and relayBurst what all may after a lull.
	relayChunk, relayBurst = 4 << 10, 64 << 10
	// reservationTime outlasts several renewals, and a clock that is wrong.
	reservationTime = 2 * time.Hour
	// reservationTag is what libp2p's relay tags a holder with.
	reservationTag = "relay-reservation"
	// keepTag protects the two ends of a reservation from being closed for idleness.
	keepTag = "paranode-relay"
)

var errNoCircuit = errors.New("the relay carries all the circuits that its owner allows")

// RelayLimits bound what a node that can be reached does for those that cannot. A zero
// number is the default.
type RelayLimits struct {
	// Off relays for nobody.
	Off bool
	// Reservations is the nodes that can be called through this one, and Circuits the
	// connections that it carries.
	Reservations, Circuits int
	// Rate is the bytes a second that all circuits share.
	Rate int64
}

// relayer is the host as libp2p's relay sees it. That relay is told of no limits, since
// it would end each circuit at them, and peers would refuse to use it for anything but
// a punch. The owner's are applied here, to the streams that it opens.
type relayer struct {
	host.Host
	ctx      context.Context
	limits   RelayLimits
	turns    *rate.Limiter
	circuits atomic.Int64
	bytes    atomic.Int64
	// service is nil while the node does not relay. The scout's mutex guards it.
	service *relay.Relay

	mu      sync.Mutex
	holders map[peer.ID]bool
}

func newRelayer(ctx context.Context, h host.Host, limits RelayLimits) *relayer {
	limits.Circuits = cmp.Or(limits.Circuits, DefaultRelayCircuits)
	limits.Reservations = cmp.Or(limits.Reservations, DefaultRelayReservations)
	turns := rate.NewLimiter(rate.Limit(cmp.Or(limits.Rate, DefaultRelayRate)), relayBurst)
	return &relayer{Host: h, ctx: ctx, limits: limits, turns: turns, holders: map[peer.ID]bool{}}
}

// offer starts or stops taking reservations and circuits. Open circuits go on.
func (r *relayer) offer(on bool) {
	switch on = on && !r.limits.Off; {
	case on && r.service == nil:
		// It fails only on a host that is closing.
		r.service, _ = relay.New(r, relay.WithResources(relay.Resources{
			ReservationTTL: reservationTime, MaxReservations: r.limits.Reservations,
			MaxReservationsPerIP: connsPerAddress, MaxReservationsPerASN: r.limits.Reservations,
			MaxCircuits: peerCircuits, BufferSize: relayChunk,
		}))
	case !on && r.service != nil:
		_ = r.service.Close() // it has no errors
		r.service = nil
	}
}

// reservations forgets the holders that have gone, and counts the others.
func (r *relayer) reservations() int {
	r.mu.Lock()
	defer r.mu.Unlock()
	maps.DeleteFunc(r.holders, func(id peer.ID, _ bool) bool {
		gone := r.Network().Connectedness(id) != network.Connected
		if gone {
			r.Host.ConnManager().Unprotect(id, reservationTag)
		}
		return gone
	})
	return len(r.holders)
}

// NewStream opens the far half of a circuit, through which both of its directions pass.
func (r *relayer) NewStream(ctx context.Context, id peer.ID, protocols ...protocol.ID) (network.Stream, error) {
	release := sync.OnceFunc(func() { r.circuits.Add(-1) })
	if r.circuits.Add(1) > int64(r.limits.Circuits) {
		release()
		return nil, errNoCircuit
	}
	s, err := r.Host.NewStream(ctx, id, protocols...)
	if err != nil {
		release()
		return nil, err
	}
	return circuit{s, r, release}, nil
}

// pass waits for a turn. Each direction of a circuit asks for one chunk at a time and
// turns come in order, so the busy ones share alike and a quiet one waits for one round.
func (r *relayer) pass(bytes int) error {
	r.bytes.Add(int64(bytes))
	return r.turns.WaitN(r.ctx, bytes)
}

type circuit struct {
	network.Stream
	relayer *relayer
	release func()
}

func (c circuit) Read(p []byte) (int, error) {
	n, err := c.Stream.Read(p)
	if n > 0 {
		err = cmp.Or(c.relayer.pass(n), err)
	}
	return n, err
}

func (c circuit) Write(p []byte) (int, error) {
	if err := c.relayer.pass(len(p)); err != nil {
		return 0, err
	}
	return c.Stream.Write(p)
}

func (c circuit) Close() error { c.release(); return c.Stream.Close() }
func (c circuit) Reset() error { c.release(); return c.Stream.Reset() }

func (r *relayer) ConnManager() connmgr.ConnManager { return protector{r.Host.ConnManager(), r} }

// protector keeps the peers that the relay only tags, which a crowd would otherwise displace.
type protector struct {
	connmgr.ConnManager
	relayer *relayer
}

func (p protector) TagPeer(id peer.ID, tag string, _ int) {
	p.relayer.mu.Lock()
	defer p.relayer.mu.Unlock()
	if p.Protect(id, tag); tag == reservationTag {
		p.relayer.holders[id] = true
	}
}

func (p protector) UntagPeer(id peer.ID, tag string) {
	p.relayer.mu.Lock()
	defer p.relayer.mu.Unlock()
	if p.Unprotect(id, tag); tag == reservationTag {
		delete(p.relayer.holders, id)
	}
}
