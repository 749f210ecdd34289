package solo

import (
	"context"
	"slices"
	"time"

	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/node/internal/hosting"
	"paranode/node/internal/presence/commons"
	"paranode/node/internal/presence/seat"
	"paranode/node/internal/stage"
	"paranode/npl"
	"paranode/world"
)

// Party is a run that its owner moves on, and in which players come and go, each on a node
// of its own.
type Party struct {
	run *run
	cfg Config
}

// Guest describes a player of a Party. The same Nick is the same node.
type Guest struct {
	Nick       string
	Store      stage.Store
	Hear       func(commons.Line) bool
	Print, Log func(string)
	Fault      func(*npl.Fault)
}

// Seat is one group of a Party.
type Seat struct{ member *member }

// Open starts the hosted groups, whose output goes where cfg says. cfg.Ticks means nothing.
func Open(ctx context.Context, cfg Config) (*Party, error) {
	r := &run{ctx: ctx, groups: cfg.Namespace.Manifest.Groups, driven: true}
	if len(r.groups) == 0 {
		r.groups = []npl.HostedGroup{{Name: seat.Steward}}
	}
	if _, err := r.host(cfg); err != nil {
		r.close()
		return nil, err
	}
	return &Party{run: r, cfg: cfg}, nil
}

// Close frees all the groups.
func (p *Party) Close() { p.run.close() }

// Now is the virtual time, which is always that of a tick.
func (p *Party) Now() time.Duration { return p.run.now }

// Hosted gives a hosted group by its name, or with "" the first.
func (p *Party) Hosted(name string) Seat {
	return Seat{p.run.members[max(0, slices.IndexFunc(p.run.groups, func(g npl.HostedGroup) bool { return g.Name == name }))]}
}

// Join adds a player, and runs its main neuron.
func (p *Party) Join(guest Guest) (Seat, error) {
	r, cfg, key := p.run, p.cfg, fixedKey("player "+guest.Nick)
	node, err := peer.IDFromPrivateKey(key)
	if err != nil {
		return Seat{}, err
	}
	cfg.Print, cfg.Log, cfg.Fault, cfg.Seed = guest.Print, guest.Log, guest.Fault, vary(cfg.Seed, "player "+guest.Nick)
	err = r.add(cfg, part{node: node.String(), notary: hosting.Notary{Key: key}, main: cfg.Main, guest: guest})
	if err != nil {
		return Seat{}, err
	}
	player := r.members[len(r.members)-1]
	r.enter(player)
	return Seat{player}, nil
}

// Leave takes a player out, as when it quits. The mail that it has not read goes back.
func (p *Party) Leave(s Seat) {
	m := s.member
	p.run.members = slices.DeleteFunc(p.run.members, func(other *member) bool { return other == m })
	m.group.Abandon()
	for _, c := range m.inbox {
		c.turnBack()
	}
	m.stage.Close()
	m.group.Close()
}

// Step moves on to the next time at which anything happens, or at the latest to end, which
// must be that of a later tick.
func (p *Party) Step(end time.Duration) {
	r := p.run
	r.settle()
	r.advance(end)
	for r.settle(); r.now%world.Tick != 0 && r.ctx.Err() == nil; r.settle() {
		r.advance(r.now.Truncate(world.Tick) + world.Tick)
	}
}

// Node is the peer ID of the seat's node.
func (s Seat) Node() string { return s.member.self.Node }

// Stage is the seat's scene.
func (s Seat) Stage() *stage.Stage { return s.member.stage }

// Group is the seat's neurons, with their clock brought up to date.
func (s Seat) Group() *npl.Group {
	m := s.member
	if m.group.Now() < m.run.now {
		m.group.Slice(m.run.now)
	}
	return m.group
}

// Steer gives the input of a player's next tick. What it holds stays held, and its strokes
// follow those that no tick has taken yet.
func (s Seat) Steer(input world.Input) {
	input.Devices.Strokes = append(s.member.input.Devices.Strokes, input.Devices.Strokes...)
	s.member.input = input
}
