package testnet

import (
	"errors"
	"net"
	"net/netip"

	"paranode/node"
)

var errNotSimulated = errors.New("only a simulated mesh has faults: start it with Simulate")

// Partition drops every packet between those nodes and the others, until the next call.
// With no nodes it heals the network. Nodes that are added later are among the others.
func (m *Mesh) Partition(side ...*node.Node) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.network == nil {
		return errNotSimulated
	}
	apart := map[netip.Addr]bool{}
	for _, n := range side {
		s := m.sockets[n]
		if s == nil {
			return errors.New("cannot cut off a node that is not of this mesh")
		}
		apart[addressOf(s.LocalAddr())] = true
	}
	m.network.apart.Store(&apart)
	return nil
}

// Kill silences a node at once and for good, so that the others find it as they would
// one that has crashed. It then stops, which its Close waits for.
func (m *Mesh) Kill(n *node.Node) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	s := m.sockets[n]
	if s == nil {
		return errNotSimulated
	}
	s.silenced.Store(true)
	go func() { _ = n.Close() }() // the mesh's Close gives the error
	return nil
}

func addressOf(addr net.Addr) netip.Addr {
	if udp, ok := addr.(*net.UDPAddr); ok {
		return udp.AddrPort().Addr().Unmap()
	}
	return netip.Addr{}
}

// reaches reports whether a packet may pass.
func (s *socket) reaches(to net.Addr) bool {
	apart := s.network.apart.Load()
	return !s.silenced.Load() && (apart == nil || (*apart)[addressOf(to)] == (*apart)[addressOf(s.LocalAddr())])
}
