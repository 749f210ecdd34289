package node

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"paranode/assets"
	"paranode/node/internal/gallery"
	"paranode/node/internal/hosting"
	"paranode/node/internal/ledger"
	"paranode/node/internal/mail"
	"paranode/node/internal/runner"
	"paranode/node/internal/stage"
	"paranode/node/internal/switchboard"
	"paranode/npl"
	"paranode/world/ui"
)

// scope owns running groups, and all that their scripts have set going on the
// node, so that closing it leaves nothing behind.
type scope struct {
	node  *Node
	print func(string)
	// logsPrint sends what is printed to the log instead.
	logsPrint bool
	// onFault, if set, hears of each failure to fetch or load, besides the log.
	onFault func(string)
	// gallery is opened before the first group starts.
	gallery *gallery.Gallery
	// quota is nil unless a player is to be charged for what the scripts fetch.
	quota *assets.Quota
	// ofRelease says that its groups are those of a local release.
	ofRelease bool
	ctx       context.Context
	stop      context.CancelFunc
	lookups   sync.WaitGroup

	mu      sync.Mutex
	runners []*running
	// releases are the local releases that it keeps running, under their lock.
	releases map[string]bool
}

func (n *Node) newScope(print func(string)) *scope {
	s := &scope{node: n, print: print, releases: map[string]bool{}}
	s.ctx, s.stop = context.WithCancel(n.ctx)
	return s
}

// groupPlan says how to start a group.
type groupPlan struct {
	ns                 *npl.Namespace
	name, main, reason string
	claim              []byte
	epoch              uint64
	notary             hosting.Notary
	stage              stage.Config
	display            ui.Display
	offline            bool
	overseer           runner.Overseer
	// fault, unless nil, hears of each of its scripts' errors.
	fault func(*npl.Fault)

	// journal is nil for a group whose state is not kept.
	journal runner.Journal
	saved   ledger.Records
	durable bool
	// evicting is that of npl.Config.
	evicting func()
	// begun, unless nil, hears that the group has its state back, or why it has stopped instead.
	begun func(error)
}

// running is a group and its ends of the node's links.
type running struct {
	*runner.Runner
	box    *mail.Box
	port   *switchboard.Port
	faults faultBoard
}

func (s *scope) start(plan groupPlan) (*running, error) {
	n := s.node
	box, err := n.office.Open(plan.ns.ID, plan.name, plan.claim, plan.epoch)
	if err != nil {
		return nil, err
	}
	port, err := n.board.Open(plan.ns.ID, plan.name, plan.claim, box.Wake)
	if err != nil {
		box.Close(s.ctx, nil) // it has had no mail
		return nil, err
	}
	plan.stage.Owner, plan.stage.Gallery, plan.stage.Presence = n.ID(), s.gallery, n.membership(plan, port)
	plan.stage.Journey.Imports = plan.ns.Manifest.Imports
	r, log := &running{box: box, port: port}, n.groupLog(plan.ns.ID, plan.name)
	counts, probe := n.meterGroup(plan, log), n.insight.Probe(plan.ns.ID, plan.name)
	plan.stage.Overhear = probe.Hear
	r.Runner, err = runner.Start(runner.Config{
		Box: box, Meter: counts, Main: plan.main, Reason: plan.reason, Stage: plan.stage, Display: plan.display, Offline: plan.offline,
		Journal: plan.journal, Saved: plan.saved, Durable: plan.durable, Failed: plan.begun, Overseer: plan.overseer, Attach: probe.Attach,
		Started: func() {
			if plan.reason == "takeover" {
				n.meter.Takeovers.Add(1)
			}
			if port.Settle(); plan.begun != nil {
				plan.begun(nil)
			}
		},
		Group: npl.Config{
			Node: n.ID(), Namespace: plan.ns, Group: plan.name, Notary: plan.notary, Seed: rand.Uint64(),
			Router: &router{Box: box, meter: counts, scope: s, found: map[string]*lookup{}},
			Limits: n.cfg.Limits, Evicting: plan.evicting, Observer: probe, Find: s.finder(box.Wake),
			Print: s.printer(log),
			Log:   scriptLog(log),
			Fault: func(f *npl.Fault) {
				n.meter.Faults.Add(1)
				if logFault(log, f); plan.fault != nil {
					plan.fault(f)
				}
				r.faults.add(f, time.Now())
			},
		},
	})
	if err != nil {
		return nil, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.runners = append(s.runners, r)
	return r, nil
}

// stopOne stops a group. handing says that another node is taking it over.
func (s *scope) stopOne(r *running, handing bool) {
	if handing {
		r.HandOver()
	} else {
		r.Stop()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.runners = slices.DeleteFunc(s.runners, func(other *running) bool { return other == r })
}

// spawn runs a lookup unless the scope is closing.
func (s *scope) spawn(work func()) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ctx.Err() != nil {
		return false
	}
	s.lookups.Go(work)
	return true
}

func (s *scope) close() {
	s.stopRunners()
	s.lookups.Wait()
	for _, release := range s.node.local.drop(s) {
		release.lookups.Wait()
	}
}

func (s *scope) stopRunners() {
	s.mu.Lock()
	s.stop()
	runners := s.runners
	s.runners = nil
	s.mu.Unlock()
	var stopping sync.WaitGroup
	for _, r := range runners {
		stopping.Go(r.Stop)
	}
	stopping.Wait()
	if s.gallery != nil {
		s.gallery.Close()
	}
}
