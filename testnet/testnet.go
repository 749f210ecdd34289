// Package testnet runs a mesh of real nodes in one process, for tests and
// demonstrations: on loopback, or on a simulated network with delay, loss, partitions
// and crashes. Bots can play a world on it, and it reports how they fared.
package testnet

import (
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"paranode/node"
)

// Config describes a Mesh.
type Config struct {
	// Nodes is how many it starts with, from 1 to MaxNodes.
	Nodes int
	// Link, unless nil, puts them on a simulated network in place of loopback.
	Link *Link
	// LAN has them listen on every interface and be found by neighbours, unless there is a Link.
	LAN bool
	// Node is for those nodes and for bots', without its home, ports and bootstrap
	// peers. Each entry of its Log gets the node's name as the attribute "node".
	Node node.Config
}

// Mesh is a set of nodes that have found each other. It is safe for concurrent use.
type Mesh struct {
	// network is nil on loopback.
	network *network
	lan     bool
	usual   node.Config
	// dir has the temporary homes, and what kills have left.
	dir     string
	began   time.Time
	journal journal
	// ctx ends when Close begins, and work is what Close then waits for.
	ctx  context.Context
	stop context.CancelFunc
	work sync.WaitGroup

	mu        sync.Mutex
	members   []*member
	named     map[string]int
	bootstrap string
}

// Start starts n nodes with temporary homes, on loopback. ctx bounds only the start.
func Start(ctx context.Context, n int) (*Mesh, error) { return New(ctx, Config{Nodes: n}) }

// Simulate is Start on a network within the process, over which the nodes speak
// QUIC. In a testing/synctest bubble the mesh runs in virtual time.
func Simulate(ctx context.Context, n int, link Link) (*Mesh, error) {
	return New(ctx, Config{Nodes: n, Link: &link})
}

// New is Start or Simulate for nodes with budgets or a log.
func New(ctx context.Context, cfg Config) (_ *Mesh, err error) {
	if cfg.Nodes < 1 || cfg.Nodes > MaxNodes {
		return nil, fmt.Errorf("cannot start %d nodes: a testnet has from 1 to %d", cfg.Nodes, MaxNodes)
	}
	if cfg.Link != nil {
		if err := cfg.Link.check(); err != nil {
			return nil, fmt.Errorf("cannot simulate the network: %w", err)
		}
	}
	m := &Mesh{usual: cfg.Node, lan: cfg.LAN, began: time.Now(), named: map[string]int{}}
	m.usual.Home, m.usual.Bootstrap, m.usual.Port, m.usual.ControlPort, m.usual.ControlTokenFile = "", nil, 0, 0, ""
	if m.dir, err = os.MkdirTemp("", "paranode-testnet-"); err != nil {
		return nil, fmt.Errorf("cannot make temporary homes: %w", err)
	}
	if m.ctx, m.stop = context.WithCancel(context.Background()); cfg.Link != nil {
		m.network = newNetwork(*cfg.Link)
	}
	if err = m.admit(ctx, m.newMembers(plainName, 1, m.usual)); err == nil {
		err = m.admit(ctx, m.newMembers(plainName, cfg.Nodes-1, m.usual))
	}
	if err != nil {
		return nil, errors.Join(err, m.Close())
	}
	return m, nil
}

// Add starts one more node. It is always on the mesh's network, and joins through
// the first node that is up unless cfg names other peers.
func (m *Mesh) Add(ctx context.Context, cfg node.Config) (*node.Node, error) {
	added := m.newMembers(plainName, 1, cfg)
	if err := m.admit(ctx, added); err != nil {
		return nil, err
	}
	return added[0].life.Load().node, nil
}

// Nodes lists the nodes in the order in which they were added, closed and killed ones
// too. One that has been restarted takes the place of the old.
func (m *Mesh) Nodes() (nodes []*node.Node) {
	for _, p := range m.everyone() {
		nodes = append(nodes, p.life.Load().node)
	}
	return nodes
}

func (m *Mesh) everyone() []*member {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.Clone(m.members)
}

// Bootstrap is the first node's full multiaddr, through which others can join. Only
// the mesh's own nodes can reach a simulated one.
func (m *Mesh) Bootstrap() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.bootstrap
}

// Traffic counts from a node's start. It is zero unless the node is of this mesh
// and the mesh is simulated.
func (m *Mesh) Traffic(n *node.Node) Traffic {
	if _, l := m.find(n); l != nil && l.socket != nil {
		return l.socket.traffic()
	}
	return Traffic{}
}

// spawn runs work that Close waits for, unless that has begun.
func (m *Mesh) spawn(work func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.ctx.Err() == nil {
		m.work.Go(work)
	}
}

// Close stops every node, and removes the temporary homes. It can be called twice.
func (m *Mesh) Close() error {
	m.mu.Lock()
	m.stop()
	m.mu.Unlock()
	m.work.Wait()
	var closing errgroup.Group
	for _, n := range m.Nodes() {
		closing.Go(n.Close)
	}
	err := closing.Wait()
	if m.network != nil {
		m.network.close()
	}
	return errors.Join(err, os.RemoveAll(m.dir))
}
