package testnet

import (
	"math/rand/v2"
	"net"
	"sync"
	"sync/atomic"
	"time"

	"github.com/marcopolo/simnet"
)

// socket is one node's place on a network: its node.Network, and then its connection.
type socket struct {
	network *network
	addr    *net.UDPAddr
	// conn is replaced when the bandwidth changes, which simnet fixes for each.
	conn     atomic.Pointer[simnet.SimConn]
	silenced atomic.Bool

	mu       sync.Mutex
	luck     *rand.Rand
	deadline time.Time
	counted  Traffic
}

// ListenPacket takes the next address, unless the socket has one.
func (s *socket) ListenPacket() (net.PacketConn, error) {
	if err := s.network.attach(s); err != nil {
		return nil, err
	}
	return s, nil
}

func (s *socket) plug(conn *simnet.SimConn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	_ = conn.SetReadDeadline(s.deadline) // nothing of a SimConn's can fail here
	if old := s.conn.Swap(conn); old != nil {
		_ = old.Close()
	}
}

// WriteTo counts a packet, and sends it or loses it.
func (s *socket) WriteTo(packet []byte, to net.Addr) (int, error) {
	s.mu.Lock()
	if !s.silenced.Load() {
		s.counted.PacketsOut++
		s.counted.BytesOut += int64(len(packet)) + headerBytes
	}
	lost := s.luck.Float64() < s.network.link.Load().Loss
	s.mu.Unlock()
	if lost || !s.reaches(to) {
		return len(packet), nil
	}
	if udp, ok := to.(*net.UDPAddr); ok && len(udp.IP) != net.IPv6len {
		to = &net.UDPAddr{IP: udp.IP.To16(), Port: udp.Port} // the router compares bytes
	}
	for {
		conn := s.conn.Load()
		if n, err := conn.WriteTo(packet, to); err == nil || conn == s.conn.Load() {
			return n, err
		}
	}
}

// ReadFrom gives a killed node nothing.
func (s *socket) ReadFrom(packet []byte) (int, net.Addr, error) {
	for {
		conn := s.conn.Load()
		n, from, err := conn.ReadFrom(packet)
		if err != nil && conn == s.conn.Load() {
			return 0, nil, err
		}
		if err == nil && !s.silenced.Load() {
			s.mu.Lock()
			s.counted.PacketsIn++
			s.counted.BytesIn += int64(n) + headerBytes
			s.mu.Unlock()
			return n, from, nil
		}
	}
}

func (s *socket) Close() error {
	s.network.detach(s)
	return s.conn.Load().Close()
}

func (s *socket) SetReadDeadline(t time.Time) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.deadline = t
	return s.conn.Load().SetReadDeadline(t)
}

func (s *socket) LocalAddr() net.Addr            { return s.addr }
func (s *socket) SetDeadline(t time.Time) error  { return s.SetReadDeadline(t) }
func (*socket) SetWriteDeadline(time.Time) error { return nil }

// QUIC warns unless it can size the buffers.
func (*socket) SetReadBuffer(int) error  { return nil }
func (*socket) SetWriteBuffer(int) error { return nil }

func (s *socket) traffic() Traffic {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.counted
}
