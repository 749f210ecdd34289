package npl

import (
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox"
	"paranode/npl/internal/sandbox/keep"
)

type occasion uint8

const (
	reloading occasion = iota
	restoring
	// undoing runs the old code again, unheard, to put the scene back.
	undoing
)

// rerun is one attempt to run all top levels again. They run in globals of their own and
// their mail is held, so that a failure leaves no trace.
type rerun struct {
	g        *Group
	occasion occasion
	// was has each neuron as it was.
	was   map[*neuron]*neuron
	old   groupAsItWas
	merge *keep.Merge
	mail  heldMail

	migrations []migration
	// cancelled are the timers that the new code has ended, as they were.
	cancelled map[*timer]timer
	// retrying says that a failure is now final.
	retrying bool
	failure  error
}

// groupAsItWas is what a rerun changes of the group itself.
type groupAsItWas struct {
	cfg          Config
	self         origin
	neurons      map[string]*neuron
	all, dormant []*neuron
	shared       *lua.LTable
	numbered     map[int64]*timer
	random       rand.PCG
	awake        int
	// What is beyond these is new.
	queued             int
	lastAsk, lastTimer uint64
}

// runAgain gives the neurons their destinies in a release, or fails and changes nothing.
func (g *Group) runAgain(ns *Namespace, destinies []destiny, renamed map[string]string, why occasion) error {
	var woken int64
	for _, d := range destinies {
		if n := d.neuron; n.state == asleep && g.wake(n) || n.state == dormant {
			woken++
		}
	}
	r := g.beginRerun(destinies, why)
	if g.scene != nil {
		g.scene.BeginReload(renamed)
	}
	r.loadAll(ns, destinies)
	undo := func() {}
	if failing := r.failing(); r.failure == nil {
		if len(r.migrations)+len(failing) > 0 {
			undo = r.merge.Snapshot()
		}
		if r.join(); len(failing) > 0 && r.retry(failing) {
			r.join()
		}
	}
	if r.failure == nil {
		r.renew()
		r.migrate()
	}
	if g.vm.SetMemory(g.cfg.Limits.Memory); r.failure == nil && why != undoing {
		r.checkMemory(woken)
	}
	g.rerun, g.cfg.Router, g.cfg.Print, g.cfg.Log = nil, r.old.cfg.Router, r.old.cfg.Print, r.old.cfg.Log
	if r.failure != nil {
		undo()
		r.abort()
		return r.failure
	}
	r.commit(destinies)
	if g.scene != nil {
		g.scene.EndReload()
	}
	if g.sleep.awake > g.sleep.crowd {
		g.sleepCrowd()
	}
	if g.vm.Crowded() {
		g.relieveMemory()
	}
	return nil
}

func (g *Group) beginRerun(destinies []destiny, why occasion) *rerun {
	r := &rerun{g: g, occasion: why, was: make(map[*neuron]*neuron, len(destinies)), cancelled: map[*timer]timer{},
		old: groupAsItWas{cfg: g.cfg, self: g.self, neurons: g.neurons, all: g.all, dormant: g.dormant, shared: g.shared,
			numbered: g.numbered, random: *g.vm.Random(), awake: g.sleep.awake,
			queued: len(g.queue), lastAsk: g.lastAsk, lastTimer: g.timers.set}}
	live, resting := []lua.LValue{g.shared}, []lua.LValue(nil)
	for _, d := range destinies {
		was := *d.neuron
		if r.was[d.neuron] = &was; d.home != nil {
			live = append(live, was.env, was.input, was.export)
		} else if !d.dropped {
			resting = append(resting, was.env, was.input, was.export)
		}
	}
	r.merge = g.tracker.BeginMerge(live, resting)
	if why == undoing {
		r.merge.KeepLocals(g.heldValues())
		g.cfg.Print, g.cfg.Log = nil, nil
	}
	r.mail = g.holdMail()
	g.rerun, g.cfg.Router = r, &r.mail
	g.generation++
	g.vm.SetMemory(rerunShare*g.cfg.Limits.Memory + wokenBytes*int64(len(destinies)))
	return r
}

// checkMemory fails the attempt if it would end in an eviction, which loses state for good.
func (r *rerun) checkMemory(woken int64) {
	g, limit := r.g, r.g.cfg.Limits.Memory
	if !g.vm.Crowded() || g.lastRun == nil {
		return
	}
	// That has counted the old code's data too.
	if live := g.vm.Measure([][]lua.LValue{append(g.heldValues(), g.shared)})[0] + g.saver.size(); live > limit+woken*wokenBytes {
		r.failure = &Fault{Path: g.lastRun.name, Message: fmt.Sprintf(
			"the state and the top levels need %d MiB, over the group's memory limit of %d MiB: keep less, or raise --max-memory", live>>20, limit>>20)}
	}
}

// heldValues lists what the runtime holds for neurons.
func (g *Group) heldValues() (all []lua.LValue) {
	g.holdings(func(_ *neuron, held func(func(lua.LValue)) int64) {
		held(func(v lua.LValue) { all = append(all, v) })
	})
	return all
}

// before gives a neuron as it was, or nil. r may be nil.
func (r *rerun) before(n *neuron) *neuron {
	if r == nil {
		return nil
	}
	return r.was[n]
}

// held visits the old values, which the census must not take for garbage. r may be nil.
func (r *rerun) held(visit func(lua.LValue)) {
	if r != nil {
		visit(r.old.shared)
		for _, was := range r.was {
			was.held(visit)
		}
	}
}

// remember keeps an old timer that is about to end. r may be nil.
func (r *rerun) remember(t *timer) {
	if r != nil && t.neuron != nil && t.order <= r.old.lastTimer {
		r.cancelled[t] = *t
	}
}

// ended takes the outcome of a top level or a migration.
func (r *rerun) ended(n *neuron, err error) {
	if out := &r.g.out; out.overran != "" && err == nil {
		err = errors.New(out.overran)
	}
	r.g.out.overran = ""
	if err != nil && r.failure == nil && !r.excused(n) && (r.retrying || !n.late || !n.broken) {
		r.failure = asFault(err, n.name)
	}
}

// excused says that a file failed before, and has not been edited since.
func (r *rerun) excused(n *neuron) bool {
	was := r.was[n]
	return was != nil && (was.broken || was.state == suspended) && n.broken && was.digest == n.digest
}

func (r *rerun) loadAll(ns *Namespace, destinies []destiny) {
	g := r.g
	defer r.merge.Close()
	g.adopt(ns, destinies)
	g.shared, g.numbered = g.newShared(), map[int64]*timer{}
	loaded := slices.SortedStableFunc(slices.Values(g.all), byOrder)
	for _, n := range loaded {
		r.unload(n)
	}
	g.loadEdits()
	r.load(loaded)
}

func (r *rerun) load(neurons []*neuron) {
	for _, n := range neurons {
		if r.failure == nil && n.state == unloaded {
			r.g.load(n)
		}
	}
	*r.g.vm.Random() = r.old.random
}

func (r *rerun) unload(n *neuron) {
	if n.state == awake {
		r.g.sleep.awake--
	}
	input := sandbox.NewTable(0, 0)
	if n.input != nil {
		keep.EachTaken(n.input, func(key, v lua.LValue) { sandbox.Set(input, key, v) })
	}
	n.incarnation = incarnation{input: input}
	n.state, n.again, n.broken, n.evicted = unloaded, r.was[n] != nil, false, false
}

func byOrder(a, b *neuron) int { return cmp.Compare(a.order, b.order) }
