package transport

import (
	"io"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/protocol"
)

// usher takes incoming streams to their handlers in the host's place, and keeps them
// within their pools.
type usher struct {
	handlers              protocol.Negotiator
	all, unnamed, reading *pool

	mu         sync.Mutex
	byProtocol map[protocol.ID]*pool
}

func newUsher(handlers protocol.Negotiator) *usher {
	return &usher{
		handlers: handlers, all: newPool(machineCapacity().incoming), unnamed: newPool(maxUnnamed), reading: newPool(maxFrameBytes),
		byProtocol: map[protocol.ID]*pool{},
	}
}

func (u *usher) admit(raw network.Stream) {
	s := &guest{Stream: raw, from: borrowerOf(raw.Conn())}
	naming := u.unnamed.lend(s.from, 1, s.expel)
	if naming == nil {
		s.refuse()
		return
	}
	_ = raw.SetDeadline(time.Now().Add(namingTime))
	id, handle, err := u.handlers.Negotiate(raw)
	if naming.repay(); err != nil {
		_ = raw.ResetWithError(network.StreamProtocolNegotiationFailed)
		return
	}
	if raw.SetDeadline(time.Time{}) != nil || raw.SetProtocol(id) != nil {
		s.refuse()
		return
	}
	if s.loans[0] = u.all.lend(s.from, 1, s.expel); s.loans[0] == nil {
		s.refuse()
		return
	}
	u.seat(s, id, handle)
}

// seat gives a stream its share of what its protocol may have, and then to the handler.
func (u *usher) seat(s *guest, id protocol.ID, handle protocol.HandlerFunc) {
	rule := ruleFor(id)
	if rule.framed {
		s.frames = &frames{lead: rule.lead, pool: u.reading}
	}
	if s.loans[1] = u.poolOf(id, rule.streams).lend(s.from, 1, s.expel); s.loans[1] == nil {
		s.refuse()
		return
	}
	_ = handle(id, s) // the host's handlers have no errors
}

// usheredHost is for a protocol that carries others, and chooses their handlers itself.
type usheredHost struct {
	host.Host
	usher *usher
}

func (h usheredHost) Mux() protocol.Switch { return usheredSwitch{h.Host.Mux(), h.usher} }

type usheredSwitch struct {
	protocol.Switch
	usher *usher
}

func (u usheredSwitch) Negotiate(carried io.ReadWriteCloser) (protocol.ID, protocol.HandlerFunc, error) {
	id, handle, err := u.Switch.Negotiate(carried)
	return id, func(id protocol.ID, carried io.ReadWriteCloser) error {
		raw := carried.(network.Stream) // as the host's handlers assume
		u.usher.seat(&guest{Stream: raw, from: borrowerOf(raw.Conn())}, id, handle)
		return nil
	}, err
}

func ruleFor(id protocol.ID) streamRule {
	for _, rule := range streamRules {
		if strings.HasPrefix(string(id), rule.prefix) {
			return rule
		}
	}
	return streamRule{streams: maxConns}
}

func (u *usher) poolOf(id protocol.ID, size int) *pool {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.byProtocol[id] == nil {
		u.byProtocol[id] = newPool(size)
	}
	return u.byProtocol[id]
}

// guest is an incoming stream, which repays its loans when its handler ends it.
type guest struct {
	network.Stream
	from  borrower
	loans [2]*loan
	// frames is nil unless the protocol has large ones, and frame is for the one being read.
	frames *frames
	frame  atomic.Pointer[loan]
}

func (s *guest) refuse() { _ = s.ResetWithError(network.StreamResourceLimitExceeded) }

// expel does not wait, since resetting may wait for the peer's connection. The handler
// finds the stream broken, and ends it.
func (s *guest) expel() {
	go func() { _ = s.Stream.ResetWithError(network.StreamResourceLimitExceeded) }()
}

func (s *guest) leave() {
	s.loans[0].repay()
	s.loans[1].repay()
	s.frame.Swap(nil).repay()
}

func (s *guest) Close() error {
	defer s.leave()
	return s.Stream.Close()
}

func (s *guest) Reset() error {
	defer s.leave()
	return s.Stream.Reset()
}

func (s *guest) ResetWithError(code network.StreamErrorCode) error {
	defer s.leave()
	return s.Stream.ResetWithError(code)
}

func (s *guest) Read(p []byte) (int, error) {
	n, err := s.Stream.Read(p)
	if s.frames == nil {
		return n, err
	}
	size, other := s.frames.pass(p[:n])
	if other || err != nil {
		s.frame.Swap(nil).repay()
	}
	if other && err == nil && size > smallFrame {
		room := s.frames.pool.lend(s.from, size, s.expel)
		if room == nil {
			s.refuse()
			return 0, network.ErrResourceLimitExceeded
		}
		s.frame.Store(room)
	}
	return n, err
}
