package npl

import (
	"maps"
	"slices"
)

// commit ends what the old top levels began, and lets the new ones' mail go.
func (r *rerun) commit(destinies []destiny) {
	g := r.g
	r.replaceTimers()
	for h := range g.handlers {
		if h.given && h.generation != g.generation {
			h.Release()
		}
	}
	r.renewCallbacks()
	if r.occasion == undoing {
		r.dropNew(func(j *job) bool { return j.call == nil || j.call.answer })
		for _, n := range g.all {
			if was := r.was[n]; was != nil && was.state == suspended {
				g.free(n)
				n.history, n.broken, n.evicted = was.history, was.broken, was.evicted
			}
		}
	} else {
		g.evicted = false
		r.sendNew()
	}
	g.settleIn(destinies)
}

func (r *rerun) replaceTimers() {
	g := r.g
	for _, t := range g.timers.inOrder() {
		if t.paused && t.neuron.state == awake {
			g.setAdrift(t, t.left)
		} else if t.order > r.old.lastTimer {
			g.setAdrift(t, t.at-g.now)
		}
	}
	for _, n := range g.all {
		was := r.was[n]
		if was == nil {
			continue
		}
		eachSuccessor(n, was, r.carryOn)
		for _, s := range was.setups {
			g.discard(s.timer)
		}
	}
	for _, id := range slices.Sorted(maps.Keys(r.old.numbered)) {
		if t := r.old.numbered[id]; g.numbered[id] != nil {
			g.discard(t)
		} else if t.neuron != nil {
			g.numbered[id] = t
		}
	}
}

// carryOn has a top level's timer go on from where the last one was, if it is data. One that
// has ended starts anew only with new code.
func (r *rerun) carryOn(old, t *timer) {
	switch g := r.g; {
	case !t.live || !t.isData() && r.occasion != undoing:
	case old.live:
		t.adrift, t.period = old.adrift, old.period
		g.timers.schedule(t, old.at)
	case r.occasion == reloading:
	case t.numbered:
		g.stop(t)
		if old.neuron == nil {
			delete(g.numbered, t.number)
		}
	default:
		g.discard(t)
	}
}

// renewCallbacks gives the new code's version of each top-level function that an
// activation has handed to the runtime.
func (r *rerun) renewCallbacks() {
	g, renew := r.g, r.merge.Function
	for _, n := range g.all {
		for _, c := range n.conditions {
			c.fn = renew(c.fn)
		}
	}
	for _, t := range g.timers.due {
		if t.ask != nil {
			t.ask.fn = renew(t.ask.fn)
		} else if t.neuron.guest == nil {
			t.fn = renew(t.fn)
		}
	}
	for h := range g.handlers {
		h.renew(r.merge)
	}
	for _, j := range g.queue {
		if j.call != nil && j.to.guest == nil {
			j.call.fn = renew(j.call.fn)
		}
	}
}
