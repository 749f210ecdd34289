package npl

import (
	"maps"
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// join gives the state the new code, and points the runtime at the state.
func (r *rerun) join() {
	g, merge := r.g, r.merge
	merge.Apply(func(visit func(lua.LValue)) {
		visit(g.shared)
		visitAll(visit, g.callbacks()...)
		for _, m := range r.migrations {
			visit(m.fn)
		}
	})
	keptTables := func(values []lua.LValue) {
		for i, v := range values {
			if t, ok := v.(*lua.LTable); ok {
				values[i] = merge.Table(t)
			}
		}
	}
	g.shared = merge.Table(g.shared)
	for _, n := range g.all {
		if n.state != awake {
			continue
		}
		values := n.takeValues()
		keptTables(values)
		n.putValues(values)
	}
	for _, t := range g.timers.due {
		keptTables(t.args)
	}
	for _, j := range g.queue[r.old.queued:] {
		if j.call != nil {
			keptTables(j.call.args)
		}
	}
}

// renew exchanges the functions and handles that activations have stored for the new code's.
func (r *rerun) renew() {
	g, successors := r.g, map[*lua.LUserData]*lua.LUserData{}
	for _, n := range g.all {
		if was := r.was[n]; was != nil {
			r.keepOwn(n, was)
			eachSuccessor(n, was, func(old, t *timer) { successors[g.handleOf(old)] = g.handleOf(t) })
		}
	}
	r.merge.Renew(func(handle *lua.LUserData, name string) *lua.LUserData {
		if name != "" {
			handle = g.findHandle(name)
		}
		if successor := successors[handle]; successor != nil {
			return successor
		}
		return handle
	}, g.reportDropped)
}

// keepOwn leaves a neuron the handler and conditions that activations set, and what has
// arrived for the others.
func (r *rerun) keepOwn(n, was *neuron) {
	if was.ownHandler {
		if fn := r.merge.Function(was.handler); fn != nil && fn.Type() == lua.LTFunction {
			n.handler, n.ownHandler = fn, true
		} else {
			r.g.reportDropped(n.name+": NPL.this", "a function made at run time")
		}
	}
	fresh := slices.Clone(n.conditions)
	for _, old := range was.conditions {
		at := slices.IndexFunc(fresh, func(c *condition) bool { return slices.Equal(c.fields, old.fields) })
		switch {
		case !old.given && old.fn == nil:
			r.g.reportDropped(n.name+": NPL.when", "a condition set at run time")
		case !old.given:
			n.conditions = append(n.conditions, old)
		case at >= 0:
			if old.missing > 0 {
				fresh[at].arrived, fresh[at].missing = slices.Clone(old.arrived), old.missing
			}
			fresh = slices.Delete(fresh, at, at+1)
		}
	}
}

// eachSuccessor visits the timers of a neuron's old top level that its new one has set too.
func eachSuccessor(n, was *neuron, visit func(old, t *timer)) {
	if len(was.setups) == 0 {
		return
	}
	byKey := make(map[uint64]*timer, len(was.setups))
	for _, s := range was.setups {
		byKey[s.key] = s.timer
	}
	for _, s := range n.setups {
		if old := byKey[s.key]; old != nil {
			visit(old, s.timer)
		}
	}
}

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
		for _, d := range destinies {
			if n := d.neuron; n.state == suspended && g.neurons[n.name] == nil {
				g.neurons[n.name], g.all = n, append(g.all, n)
			}
		}
	} else {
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
