// Package solo runs all the groups of a namespace in turn on one goroutine, in
// virtual time, with no sockets. The same files and seed give the same run.
package solo

import (
	"context"
	"crypto/sha256"
	"hash/fnv"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/libp2p/go-libp2p/core/crypto"
	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/dht"
	"paranode/node/internal/cputime"
	"paranode/node/internal/gallery"
	"paranode/node/internal/hosting"
	"paranode/node/internal/presence"
	"paranode/node/internal/presence/seat"
	"paranode/node/internal/stage"
	"paranode/npl"
	"paranode/world"
	"paranode/world/ui"
)

// workPerTick is about what one core gets through in a tick. When scripts have
// done that much, time moves on although mail remains, as it would on a node.
const workPerTick = 2_500_000

// maxIntroduction is far more rounds of messages than joining takes.
const maxIntroduction = 1000

const forever = time.Duration(math.MaxInt64)

// Epoch is the date at which every run starts.
var Epoch = time.Date(2000, time.January, 1, 0, 0, 0, 0, time.UTC)

// Config describes a run.
type Config struct {
	// Namespace gets an ID of the run's own.
	Namespace *npl.Namespace
	// Gallery is shared by all the groups.
	Gallery *gallery.Gallery
	Main    string
	// Woken are hosted neurons that are activated at the start, as their groups' mains are.
	Woken []string
	// Display, unless zero, is that of the player's stage.
	Display ui.Display
	// Ticks ends the run; zero lets it go on while anything is left to do.
	Ticks  int64
	Seed   uint64
	Limits npl.Limits

	Print, Log func(string)
	Fault      func(*npl.Fault)
	// Stranded, unless nil, hears that a script has wanted another namespace.
	Stranded func()
	// Watch, unless nil, sees the player's scene whenever time has passed in a Run.
	Watch func(*world.Snapshot)
}

type run struct {
	ctx context.Context
	// node hosts the groups, which are the first of the members.
	node    string
	groups  []npl.HostedGroup
	members []*member
	// driven says that it is a Party's, whose time passes even if nothing is left to do.
	driven bool
	loop   presence.Loop
	now    time.Duration
	// worked is the groups' work at the last tick.
	worked   int64
	stranded func()
}

// Run gives the player's scene as it is at the end. If ctx ends, so does the run.
func Run(ctx context.Context, cfg Config) (*world.Snapshot, error) {
	r := &run{ctx: ctx, groups: cfg.Namespace.Manifest.Groups, stranded: cfg.Stranded}
	defer r.close()
	notary, err := r.host(cfg)
	if err != nil {
		return nil, err
	}
	if err := r.add(cfg, part{node: r.node, notary: notary, main: cfg.Main}); err != nil {
		return nil, err
	}
	r.enter(r.members[len(r.members)-1])
	end := forever
	if cfg.Ticks > 0 && cfg.Ticks < int64(end/world.Tick) {
		end = time.Duration(cfg.Ticks) * world.Tick
	}
	for r.settle(); r.now < end && ctx.Err() == nil && r.advance(end); {
		if r.settle(); cfg.Watch != nil {
			cfg.Watch(r.members[len(r.members)-1].stage.Snapshot())
		}
	}
	return r.members[len(r.members)-1].stage.Snapshot(), nil
}

// host starts the hosted groups. On the mesh, too, they have started before a player comes.
func (r *run) host(cfg Config) (hosting.Notary, error) {
	notary, err := r.identify(cfg.Namespace)
	for _, group := range r.groups {
		if err == nil {
			own := cfg
			own.Seed = vary(cfg.Seed, group.Name)
			err = r.add(own, part{node: r.node, notary: notary, group: group.Name, main: group.Main, reason: "start"})
		}
	}
	if err == nil {
		r.settle()
	}
	return notary, err
}

func (r *run) close() {
	for _, m := range r.members {
		m.group.Close()
	}
}

// vary gives each group random numbers of its own.
func vary(seed uint64, name string) uint64 {
	hash := fnv.New64a()
	hash.Write([]byte(name))
	return seed ^ hash.Sum64()
}

// identify gives the node and the namespace keys that are the same in every run.
func (r *run) identify(ns *npl.Namespace) (notary hosting.Notary, err error) {
	notary.Key = fixedKey("node")
	node, err := peer.IDFromPrivateKey(notary.Key)
	if err != nil {
		return notary, err
	}
	key := fixedKey("namespace")
	name, err := dht.NameOf(key.GetPublic())
	if err != nil {
		return notary, err
	}
	r.node, ns.ID = node.String(), name.String()
	var here []npl.HostedGroup
	for _, group := range ns.Manifest.Groups {
		here = append(here, npl.HostedGroup{Name: group.Name})
	}
	notary.Charter, err = hosting.Issue(key, 1, node, here)
	return notary, err
}

func fixedKey(purpose string) crypto.PrivKey {
	seed := sha256.Sum256([]byte("paranode run: " + purpose))
	key, _, _ := crypto.GenerateEd25519Key(strings.NewReader(string(seed[:]))) // the seed is long enough
	return key
}

// part is what sets a member apart from the others.
type part struct {
	node, group  string
	notary       hosting.Notary
	main, reason string
	guest        Guest
}

func (r *run) add(cfg Config, p part) error {
	name, seed := p.group, cfg.Seed
	m := &member{run: r, self: npl.Endpoint{Node: p.node, Namespace: cfg.Namespace.ID, Group: name}}
	p.notary.Group = name
	m.group = npl.NewGroup(r.ctx, npl.Config{
		Node: p.node, Namespace: cfg.Namespace, Group: name, Router: m, Notary: p.notary,
		Limits: cfg.Limits, Seed: seed, Start: Epoch,
		Stopwatch: time.Now, CPUTime: cputime.Used, Print: cfg.Print, Log: cfg.Log, Fault: cfg.Fault,
	})
	var err error
	m.stage, err = stage.New(m.group, stage.Config{
		Player: name == npl.PlayerGroup, Gallery: cfg.Gallery, Owner: p.node, Seed: seed, Presence: r.membership(cfg, p),
		Nick: p.guest.Nick, Hear: p.guest.Hear, Store: p.guest.Store,
		Journey: stage.Journey{Imports: cfg.Namespace.Manifest.Imports, Inform: cfg.Log},
	})
	if err != nil {
		m.group.Close()
		return err
	}
	if name == npl.PlayerGroup && cfg.Display != (ui.Display{}) {
		m.stage.SetDisplay(cfg.Display)
	}
	r.members = append(r.members, m)
	r.exchange(m.stage.Member().Ready)
	if p.main != "" {
		err = m.group.Start(p.main, p.reason)
	}
	for _, path := range cfg.Woken {
		if err == nil && cfg.Namespace.Manifest.GroupOf(path) == name {
			err = m.group.Start(path, p.reason)
		}
	}
	return err
}

func (r *run) membership(of Config, p part) presence.Config {
	self, ns := seat.ID{Node: p.node, Group: p.group}, of.Namespace
	cfg := presence.Config{
		Self: self, World: ns.ID, Port: r.loop.Port(self), Lockstep: true, Log: of.Log, Nick: p.guest.Nick,
		Host: func(string) string { return r.node },
	}
	for _, hosted := range r.groups {
		cfg.Groups = append(cfg.Groups, hosted.Name)
	}
	return cfg
}

// enter runs the player's main neuron, and has the hosts hear of the player before they
// read its mail, as they do on the mesh.
func (r *run) enter(player *member) {
	player.group.Slice(r.now)
	player.stage.Begin()
	r.exchange(func() bool {
		return !slices.ContainsFunc(r.members[:len(r.groups)], func(m *member) bool { return !m.stage.Greeted(player.self.Node) })
	})
}

// exchange has the members talk, in no time, until something is done.
func (r *run) exchange(done func() bool) {
	for range maxIntroduction {
		for _, m := range slices.Backward(r.members) {
			m.stage.Sync(r.now)
		}
		if done() {
			return
		}
	}
}

// settle runs slices until nothing is due now, or a tick's work is done.
func (r *run) settle() {
	for busy := true; busy && r.ctx.Err() == nil; {
		busy = false
		for _, m := range r.members {
			if at, wanted := m.next(); wanted && at <= r.now {
				m.deliver()
				m.group.Slice(r.now)
				busy = true
			}
		}
		if work := r.work(); work-r.worked >= workPerTick {
			r.worked = work
			return
		}
	}
}

func (r *run) work() (total int64) {
	for _, m := range r.members {
		total += m.group.Work()
	}
	return total
}

// advance moves to the next timer or tick, and says whether there is one that
// would do anything.
func (r *run) advance(end time.Duration) bool {
	tick := r.now.Truncate(world.Tick) + world.Tick
	next, anything := end, r.driven
	for _, m := range r.members {
		at, wanted := m.next()
		if wanted && at <= r.now || m.restless() && (!wanted || tick < at) {
			at, wanted = tick, true
		}
		if wanted {
			next, anything = min(next, at), true
		}
	}
	if !anything {
		if end != forever {
			r.idle(end - r.now.Truncate(world.Tick))
		}
		return false
	}
	if slices.ContainsFunc(r.members, func(m *member) bool { return m.stage.Settling() }) {
		next = min(next, tick)
	}
	r.now = next
	if r.now >= tick {
		r.worked = r.work()
		r.idle(r.now - tick)
		for _, m := range r.members {
			m.stage.Tick(r.now, m.input.Take())
			m.ticked = true
		}
	}
	return true
}

// idle keeps the scenes' clocks, which animations go by, with the run's.
func (r *run) idle(skipped time.Duration) {
	for _, m := range r.members {
		m.stage.Idle(uint64(skipped / world.Tick))
	}
}
