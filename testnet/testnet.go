// Package testnet runs a mesh of real nodes in one process, on loopback, for
// tests and demonstrations.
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
	mu        sync.Mutex
	nodes     []*node.Node
	bootstrap string
}

// Start starts n nodes with temporary homes. ctx bounds only the start.
func Start(ctx context.Context, n int) (*Mesh, error) {
	if n < 1 || n > MaxNodes {
		return nil, fmt.Errorf("cannot start %d nodes: a testnet has from 1 to %d", n, MaxNodes)
	}
	m := &Mesh{}
	if _, err := m.Add(ctx, node.Config{}); err != nil {
		return nil, err
	}
	starting, ctx := errgroup.WithContext(ctx)
	starting.SetLimit(startsAtOnce)
	for range n - 1 {
		starting.Go(func() error {
			_, err := m.Add(ctx, node.Config{})
			return err
		})
	}
	if err := starting.Wait(); err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return m, nil
}

// Add starts one more node. It is always local, and joins through the first
// node unless cfg names other peers.
func (m *Mesh) Add(ctx context.Context, cfg node.Config) (*node.Node, error) {
	cfg.Local = true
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

// Close stops every node. It can be called twice.
func (m *Mesh) Close() error {
	var closing errgroup.Group
	for _, n := range m.Nodes() {
		closing.Go(n.Close)
	}
	return closing.Wait()
}
