package testnet

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"path/filepath"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"paranode/node"
)

// Members are named by these and a number.
const plainName, botName = "node", "bot"

// member is a place in the mesh: a home and an address, which outlast a node.
type member struct {
	name string
	cfg  node.Config
	// bot is nil unless it plays.
	bot  *bot
	life atomic.Pointer[life]
}

// life is a member's from one start to its end.
type life struct {
	node *node.Node
	// socket is nil on loopback.
	socket *socket
	// before is what the member's earlier lives came to.
	before Row
	faults atomic.Int64
	// ctx ends with the life, or with the mesh.
	ctx context.Context
	end context.CancelFunc
	// down says that it has been killed or stopped, and replacing that Restart has it.
	down, replacing atomic.Bool
	// remains is a copy of the home as it was at a kill, once that has been made.
	remains atomic.Pointer[string]
}

func (m *Mesh) newMembers(kind string, count int, cfg node.Config) (members []*member) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for range count {
		m.named[kind]++
		p := &member{name: fmt.Sprint(kind, m.named[kind]), cfg: cfg}
		if cfg.Home == "" {
			p.cfg.Home = filepath.Join(m.dir, p.name)
		}
		if cfg.Log != nil && cfg.Log == m.usual.Log {
			p.cfg.Log = cfg.Log.With("node", p.name)
		}
		members = append(members, p)
	}
	return members
}

// admit starts members, and lists in their order those that have started.
func (m *Mesh) admit(ctx context.Context, members []*member) error {
	entrance := m.entrance()
	starting, ctx := errgroup.WithContext(ctx)
	starting.SetLimit(startsAtOnce)
	for _, p := range members {
		starting.Go(func() error {
			cfg := p.cfg
			if len(cfg.Bootstrap) == 0 {
				cfg.Bootstrap = entrance
			}
			return m.live(ctx, p, cfg, nil, Row{})
		})
	}
	err := starting.Wait()
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, p := range members {
		if l := p.life.Load(); l != nil {
			if m.members = append(m.members, p); m.bootstrap == "" {
				m.bootstrap = l.node.Addrs()[0]
			}
		}
	}
	return err
}

// entrance is the address of the first node that is up, if any is.
func (m *Mesh) entrance() []string {
	for i, p := range m.everyone() {
		if l := p.life.Load(); l.down.Load() {
			continue
		} else if i == 0 {
			return []string{m.Bootstrap()}
		} else if addrs := l.node.Addrs(); len(addrs) > 0 {
			return addrs[:1]
		}
	}
	return nil
}

// live starts a member's node, at a simulated address that it had or else a new one.
func (m *Mesh) live(ctx context.Context, p *member, cfg node.Config, addr *net.UDPAddr, before Row) (err error) {
	l := &life{before: before}
	if cfg.Local, cfg.Network = !m.lan, nil; m.network != nil {
		l.socket = &socket{network: m.network, addr: addr}
		cfg.Local, cfg.Network = false, l.socket
	}
	var handler slog.Handler = listener{&m.journal, p.name, l}
	if cfg.Log != nil {
		handler = slog.NewMultiHandler(handler, cfg.Log.Handler())
	}
	cfg.Log = slog.New(whileUp{handler, l})
	if l.node, err = node.New(ctx, cfg); err != nil {
		return err
	}
	l.ctx, l.end = context.WithCancel(m.ctx)
	if p.life.Store(l); p.bot != nil {
		m.spawn(func() { p.bot.play(l.ctx, l.node) })
	}
	return nil
}

func (m *Mesh) find(n *node.Node) (*member, *life) {
	for _, p := range m.everyone() {
		if l := p.life.Load(); l.node == n {
			return p, l
		}
	}
	return nil, nil
}
