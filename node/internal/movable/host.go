// Package movable lets a stream that began on a relayed connection go on over a
// direct one, with no byte lost and no sign to its user, and then frees the circuit.
// It knows nothing of what is sent, or of how the direct connection came about.
package movable

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/core/protocol"
	"github.com/multiformats/go-multiaddr"
	"github.com/multiformats/go-multistream"
)

// Protocol carries any other. A stream begins with a verb and a ticket.
const Protocol protocol.ID = "/paranode/movable/1.0.0"

const (
	// After verbOpen comes the negotiation of the carried protocol.
	verbOpen = iota
	// verbMove is answered with one byte, which says whether the ticket's stream goes on here.
	verbMove
)

const (
	// headerTime bounds each exchange of this package's own.
	headerTime = 10 * time.Second
	// sweepTime is how long a circuit must be seen unused before it is closed.
	sweepTime = time.Second
)

// ticket names a stream between two peers.
type ticket [8]byte

type key struct {
	peer   peer.ID
	ticket ticket
}

// Host opens movable streams to the peers that it reaches through a relay.
type Host struct {
	host.Host
	ctx       context.Context
	stop      context.CancelFunc
	wg        sync.WaitGroup
	connected chan struct{}
	notices   network.Notifiee

	mu      sync.Mutex
	streams map[key]*stream
}

// Wrap serves the protocol on h, which Close then closes.
func Wrap(h host.Host) *Host {
	m := &Host{Host: h, streams: map[key]*stream{}, connected: make(chan struct{}, 1)}
	m.ctx, m.stop = context.WithCancel(context.Background())
	m.notices = &network.NotifyBundle{ConnectedF: func(network.Network, network.Conn) { m.wake() }}
	h.Network().Notify(m.notices)
	h.SetStreamHandler(Protocol, m.serve)
	m.wg.Go(m.moveUntilClosed)
	return m
}

// Close can be called twice.
func (m *Host) Close() error {
	m.stop()
	m.Network().StopNotify(m.notices)
	err := m.Host.Close()
	m.wg.Wait()
	return err
}

// NewStream gives a movable stream if only a relay leads to the peer.
func (m *Host) NewStream(ctx context.Context, id peer.ID, protocols ...protocol.ID) (network.Stream, error) {
	if noDial, _ := network.GetNoDial(ctx); !noDial {
		if err := m.Connect(ctx, peer.AddrInfo{ID: id}); err != nil {
			return nil, err
		}
	}
	if m.direct(id) != nil {
		return m.Host.NewStream(ctx, id, protocols...)
	}
	first, err := m.Host.NewStream(ctx, id, Protocol)
	if errors.Is(err, multistream.ErrNotSupported[protocol.ID]{}) {
		return m.Host.NewStream(ctx, id, protocols...)
	}
	if err != nil {
		return nil, err
	}
	if !isRelayed(first.Conn()) { // a punch has just succeeded
		_ = first.Reset()
		return m.Host.NewStream(ctx, id, protocols...)
	}
	var name ticket
	_, _ = rand.Read(name[:]) // it never fails
	s := m.adopt(first, name)
	keep := context.AfterFunc(ctx, func() { _ = s.Reset() })
	_ = s.SetDeadline(time.Now().Add(headerTime))
	var agreed protocol.ID
	if _, err = first.Write(append([]byte{verbOpen}, name[:]...)); err == nil {
		agreed, err = multistream.SelectOneOf(protocols, s)
	}
	if !keep() {
		err = ctx.Err()
	}
	if err != nil {
		_ = s.Reset()
		return nil, fmt.Errorf("cannot open a relayed stream to %s: %w", id, err)
	}
	s.begin(agreed, true)
	m.wake()
	return s, nil
}

// adopt gives nil if the ticket is taken.
func (m *Host) adopt(first network.Stream, name ticket) *stream {
	at := key{first.Conn().RemotePeer(), name}
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.streams[at] != nil {
		return nil
	}
	m.streams[at] = newStream(first, name, func() {
		m.mu.Lock()
		defer m.mu.Unlock()
		delete(m.streams, at)
	})
	return m.streams[at]
}

func (m *Host) serve(carrier network.Stream) {
	_ = carrier.SetDeadline(time.Now().Add(headerTime))
	var header [1 + len(ticket{})]byte
	_, err := io.ReadFull(carrier, header[:])
	switch name := ticket(header[1:]); {
	case err == nil && header[0] == verbOpen && isRelayed(carrier.Conn()):
		m.serveOpen(carrier, name)
	case err == nil && header[0] == verbMove:
		m.serveMove(carrier, name)
	default:
		_ = carrier.Reset()
	}
}

func (m *Host) serveOpen(first network.Stream, name ticket) {
	s := m.adopt(first, name)
	if s == nil {
		_ = first.Reset()
		return
	}
	agreed, handle, err := m.Mux().Negotiate(s)
	if err != nil || agreed == Protocol {
		_ = s.Reset()
		return
	}
	s.begin(agreed, false)
	_ = handle(agreed, s) // a host's handlers have no errors
}

func (m *Host) serveMove(second network.Stream, name ticket) {
	m.mu.Lock()
	s := m.streams[key{second.Conn().RemotePeer(), name}]
	m.mu.Unlock()
	if s != nil && s.accept(second) {
		s.switchWriter()
		return
	}
	_, _ = second.Write([]byte{0}) // if it fails, the peer resets the stream
	_ = second.Close()
}

// direct gives the newest connection to a peer that is not relayed, or nil.
func (m *Host) direct(id peer.ID) (newest network.Conn) {
	for _, conn := range m.Network().ConnsToPeer(id) {
		if !isRelayed(conn) && !conn.IsClosed() {
			newest = conn
		}
	}
	return newest
}

func isRelayed(conn network.Conn) bool {
	_, err := conn.RemoteMultiaddr().ValueForProtocol(multiaddr.P_CIRCUIT)
	return err == nil
}
