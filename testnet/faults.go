package testnet

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"slices"

	"paranode/node"
)

var (
	errNotSimulated = errors.New("only a simulated mesh has faults: start it with Simulate")
	errStranger     = errors.New("the node is not of this mesh, or has been restarted: use one that Nodes lists")
)

// SetLink changes a simulated network from now on. A new Bandwidth drops the packets
// that are waiting to be received.
func (m *Mesh) SetLink(link Link) error {
	if m.network == nil {
		return errNotSimulated
	}
	if err := link.check(); err != nil {
		return fmt.Errorf("cannot change the network: %w", err)
	}
	m.network.setLink(link)
	return nil
}

// Partition drops every packet between those nodes and the others, until the next call.
// With no nodes it heals the network. Nodes that are added later are among the others,
// and one that is restarted stays on its side.
func (m *Mesh) Partition(side ...*node.Node) error {
	if m.network == nil {
		return errNotSimulated
	}
	apart := map[netip.Addr]bool{}
	for _, n := range side {
		_, l := m.find(n)
		if l == nil {
			return errStranger
		}
		apart[addressOf(l.socket.addr)] = true
	}
	m.network.apart.Store(&apart)
	return nil
}

// Kill silences a node at once, so that the others find it as they would one that has
// crashed, and copies its home for Restart. It then stops, which its Close waits for.
func (m *Mesh) Kill(n *node.Node) error {
	p, l := m.find(n)
	if l == nil {
		return errStranger
	}
	if l.socket != nil {
		l.socket.silenced.Store(true)
	}
	if l.down.Swap(true) {
		return nil
	}
	if l.socket == nil {
		_ = n.Unplug() // its Close gives any error again
	}
	m.journal.count(&m.journal.kills)
	remains, err := os.MkdirTemp(m.dir, "killed-")
	if err == nil {
		err = mirror(p.cfg.Home, remains)
	}
	l.end()
	m.spawn(func() { _ = n.Close() }) // the mesh's Close gives the error
	if err != nil {
		return fmt.Errorf("cannot copy the home of %s: %w", p.name, err)
	}
	l.remains.Store(&remains)
	return nil
}

// Restart starts a node again on its home and at its address, and gives the new one.
// It rejoins through the peers that it remembers, and a bot plays again. A node that is
// running is stopped cleanly first. The home of a killed one is put back as it was at the
// kill, so that it has lost what a crash would lose.
func (m *Mesh) Restart(ctx context.Context, n *node.Node) (*node.Node, error) {
	p, l := m.find(n)
	if l == nil || l.replacing.Swap(true) {
		return nil, errStranger
	}
	if err := m.revive(ctx, p, l); err != nil {
		l.replacing.Store(false)
		return nil, fmt.Errorf("cannot restart %s: %w", p.name, err)
	}
	return p.life.Load().node, nil
}

func (m *Mesh) revive(ctx context.Context, p *member, old *life) error {
	everyone := m.everyone()
	if slices.ContainsFunc(everyone[slices.Index(everyone, p)+1:], func(later *member) bool { return later.cfg.Home == p.cfg.Home }) {
		return errors.New("a later node has been added on its home: restart that one")
	}
	old.end()
	err := old.node.Close()
	old.down.Store(true)
	if remains := old.remains.Load(); remains != nil {
		if err = restore(*remains, p.cfg.Home); err == nil {
			old.remains.Store(nil)
		}
	}
	if err != nil {
		return err
	}
	cfg := p.cfg
	cfg.Bootstrap = nil // which may be down
	var addr *net.UDPAddr
	if old.socket != nil {
		addr = old.socket.addr
	}
	return m.live(ctx, p, cfg, addr, old.row(p))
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
	return !s.silenced.Load() && (apart == nil || (*apart)[addressOf(to)] == (*apart)[addressOf(s.addr)])
}
