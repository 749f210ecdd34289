package npl

import (
	"maps"
	"slices"
)

// abort puts back all that is the runtime's.
func (r *rerun) abort() {
	g, old := r.g, &r.old
	r.dropNew(func(*job) bool { return true })
	for _, t := range slices.Concat(g.timers.inOrder(), slices.Collect(maps.Values(g.numbered))) {
		if t.ask == nil && t.order > old.lastTimer && t.neuron != nil && t.neuron.guest == nil {
			g.discard(t)
		}
	}
	for t, was := range r.cancelled {
		was.setup.passTo(t)
		was.timerIdentity, was.place = t.timerIdentity, 0
		if *t = was; t.live {
			t.neuron.timers++
			if t.period > 0 || t.fired == nil {
				g.timers.schedule(t, t.at)
			}
		}
	}
	for h := range g.handlers {
		if h.generation == g.generation {
			h.Release()
		}
	}
	for _, n := range g.all {
		if r.was[n] == nil && n.state != unloaded {
			n.state, n.incarnation = suspended, incarnation{}
		}
	}
	for n, was := range r.was {
		n.name, n.path, n.home, n.member, n.public = was.name, was.path, was.home, was.member, was.public
		n.state, n.broken, n.evicted, n.incarnation, n.history = was.state, was.broken, was.evicted, was.incarnation, was.history
	}
	g.cfg, g.self, g.neurons, g.all, g.dormant = old.cfg, old.self, old.neurons, old.all, old.dormant
	g.shared, g.numbered, g.sleep.awake, *g.vm.Random() = old.shared, old.numbered, old.awake, old.random
	g.targets.forget()
}
