package npl

import (
	"slices"

	lua "github.com/yuin/gopher-lua"
)

// join gives the state the new code, and points the runtime at the state.
func (r *rerun) join() {
	g, merge := r.g, r.merge
	merge.Apply(func(visit func(lua.LValue)) {
		visit(g.shared)
		visitAll(visit, g.heldValues()...)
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
