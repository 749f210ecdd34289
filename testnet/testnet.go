// Package testnet runs a mesh of real nodes in one process, for tests and
// demonstrations: on loopback, or on a simulated network with delay and loss.
package testnet

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"paranode/node"
)

const (
	// MaxNodes bounds a mesh: each node takes about 10 MiB and many sockets.
	MaxNodes = 500
	// startsAtOnce keeps newcomers from timing out on a busy machine.
	startsAtOnce = 4
)

// Mesh is a set of nodes that have found each other. It is safe for concurrent use.
type Mesh struct {
	// network is nil on loopback.
	network *network

	mu        sync.Mutex
	nodes     []*node.Node
	sockets   map[*node.Node]*socket
	bootstrap string
}

// Start starts n nodes with temporary homes, on loopback. ctx bounds only the start.
func Start(ctx context.Context, n int) (*Mesh, error) { return start(ctx, n, &Mesh{}) }

// Simulate is Start on a network within the process, over which the nodes speak
// QUIC. In a testing/synctest bubble the mesh runs in virtual time.
func Simulate(ctx context.Context, n int, link Link) (*Mesh, error) {
	if err := link.check(); err != nil {
		return nil, fmt.Errorf("cannot simulate the network: %w", err)
	}
	return start(ctx, n, &Mesh{network: newNetwork(link), sockets: map[*node.Node]*socket{}})
}

func start(ctx context.Context, n int, m *Mesh) (*Mesh, error) {
	if err := m.fill(ctx, n); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return m, nil
}

func (m *Mesh) fill(ctx context.Context, n int) error {
	if n < 1 || n > MaxNodes {
		return fmt.Errorf("cannot start %d nodes: a testnet has from 1 to %d", n, MaxNodes)
	}
	if _, err := m.Add(ctx, node.Config{}); err != nil {
		return err
	}
	starting, ctx := errgroup.WithContext(ctx)
	starting.SetLimit(startsAtOnce)
	for range n - 1 {
		starting.Go(func() error {
			_, err := m.Add(ctx, node.Config{})
			return err
		})
	}
	return starting.Wait()
}

// Add starts one more node. It is always on the mesh's network, and joins through
// the first node unless cfg names other peers.
func (m *Mesh) Add(ctx context.Context, cfg node.Config) (*node.Node, error) {
	s := &socket{network: m.network}
	if cfg.Local, cfg.Network = true, nil; m.network != nil {
		cfg.Local, cfg.Network = false, s
	}
	if len(cfg.Bootstrap) == 0 && len(m.Nodes()) > 0 {
		cfg.Bootstrap = []string{m.Bootstrap()}
	}
	added, err := node.New(ctx, cfg)
	if err != nil {
		return nil, err
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	m.nodes = append(m.nodes, added)
	if m.network != nil {
		m.sockets[added] = s
	}
	if len(m.nodes) == 1 {
		m.bootstrap = added.Addrs()[0]
	}
	return added, nil
}

// Nodes lists the nodes in the order in which they joined, closed ones too.
func (m *Mesh) Nodes() []*node.Node {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.nodes)
}

// Bootstrap is the first node's full multiaddr, through which others can join.
func (m *Mesh) Bootstrap() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.bootstrap
}

// Traffic counts from a node's start. It is zero unless the node is of this mesh
// and the mesh is simulated.
func (m *Mesh) Traffic(n *node.Node) Traffic {
	m.mu.Lock()
	defer m.mu.Unlock()
	if s := m.sockets[n]; s != nil {
		return s.traffic()
	}
	return Traffic{}
}

// Close stops every node. It can be called twice.
func (m *Mesh) Close() error {
	if m.network != nil {
		defer m.network.close()
	}
	var closing errgroup.Group
	for _, n := range m.Nodes() {
		closing.Go(n.Close)
	}
	return closing.Wait()
}
