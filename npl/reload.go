package npl

import (
	"errors"
	"slices"
)

// Reload switches to another release of the namespace, between two slices, keeping
// state and mail. If its code fails to load, the error is a Fault and the old runs on.
func (g *Group) Reload(ns *Namespace) error {
	before := g.cfg.Namespace
	err := g.reload(ns)
	if err == nil {
		g.transit.review(before)
	}
	if fault, ok := errors.AsType[*Fault](err); ok {
		g.observeFault(fault)
	}
	return err
}

func (g *Group) reload(ns *Namespace) error {
	destinies, err := g.destinies(ns)
	if err != nil {
		return err
	}
	differs, err := g.differs(ns, destinies)
	if err != nil {
		return err
	}
	if !differs {
		g.adopt(ns, destinies)
		g.settleIn(destinies)
		return nil
	}
	renamed := renames(destinies)
	if err = g.runAgain(ns, destinies, renamed, reloading); err != nil && g.scene != nil {
		g.rebuildScene(renamed)
	}
	return err
}

// rebuildScene runs the old top levels again after new ones have failed. Those of suspended
// neurons run too, for their objects' sake, and are then suspended again.
func (g *Group) rebuildScene(renamed map[string]string) {
	var staying []destiny
	for _, n := range slices.Concat(g.all, g.dormant) {
		if n.state == dormant {
			staying = append(staying, destiny{neuron: n})
		} else if n.state != unloaded {
			staying = append(staying, destiny{neuron: n, home: n.home, path: n.path})
		}
	}
	back := map[string]string{}
	for old, path := range renamed {
		if path != "" {
			back[path] = old
		}
	}
	if err := g.runAgain(g.cfg.Namespace, staying, back, undoing); err != nil {
		g.scene.EndReload()
		g.notice("the scene may be incomplete: the old code failed too when it ran again: %v", err)
	}
}

// adopt makes ns the group's release, with each neuron in its place. Those that were
// never loaded are made again when they are needed.
func (g *Group) adopt(ns *Namespace, destinies []destiny) {
	own := g.cfg.Namespace.ID
	g.cfg.Namespace, g.self = ns, newOrigin(Endpoint{Node: g.cfg.Node, Namespace: ns.ID})
	g.neurons, g.all, g.dormant = make(map[string]*neuron, len(destinies)), nil, nil
	g.targets.forget()
	for _, d := range destinies {
		if d.home != nil {
			g.moveTo(d)
			continue
		}
		if d.neuron.home.ID == own {
			d.neuron.home = ns
		}
		g.dormant = append(g.dormant, d.neuron)
	}
}

// settleIn ends a reload that has succeeded.
func (g *Group) settleIn(destinies []destiny) {
	for _, d := range destinies {
		if n := d.neuron; d.dropped {
			g.free(n)
		} else if d.home == nil && n.state != suspended {
			g.transit.leaves(n)
			g.rest(n)
		}
	}
	g.readdress()
	g.sweepSuspended()
	g.transit.packLeaving()
	g.renewGuestFiles()
}

// rest makes a neuron dormant. sweepSuspended must follow.
func (g *Group) rest(n *neuron) {
	if n.rested == 0 {
		n.rested = g.generation + 1
		g.note(n)
	}
	if n.state == awake {
		g.sleep.awake--
	}
	n.state, n.member, n.handler, n.ownHandler, n.conditions = dormant, false, nil, false, nil
}

// readdress sends what waits to where the release says that it should go.
func (g *Group) readdress() {
	for _, t := range g.timers.due {
		t.to = g.retarget(t.to)
	}
	for _, t := range g.numbered {
		t.to = g.retarget(t.to)
	}
	for h := range g.handlers {
		// One that the scene has restored may be older than its neuron.
		if n := g.neurons[h.neuron.name]; n != nil && h.neuron.state == unloaded {
			h.neuron.handlers--
			h.neuron = n
			n.handlers++
		}
		h.to = g.retarget(h.to)
	}
	// Refusing an ask of this group queues its callback.
	for i := 0; i < len(g.queue); i++ {
		if j := g.queue[i]; j.call == nil && j.msg != nil && !g.takesMail(j.to) {
			j = g.forward(j)
			g.queue[i] = j
		} else if j.call == nil && j.msg != nil && j.to.declared != nil {
			g.queue[i].relayed = false // the new code's declaration has its say
		}
	}
}

func (g *Group) takesMail(n *neuron) bool { return n.member && g.neurons[n.name] == n }

// forward gives a message to the neuron that now has its address, or refuses it.
func (g *Group) forward(j job) job {
	ns := g.cfg.Namespace
	path, err := ns.scriptOrHeir(g.ctx, j.to.path)
	if err != nil || ns.Manifest.GroupOf(path) != g.cfg.Group {
		if err == nil && g.transit.forwards(path) && g.transit.divertJob(&j) {
			return job{to: j.to, relayed: true}
		}
		g.turnDown(&j, Missing)
		if j.outside {
			j.to.outside--
		}
		return job{to: j.to, watch: j.watch, relayed: true}
	}
	to := g.neuronAt(ns, path)
	j.to.queued, to.queued = j.to.queued-1, to.queued+1
	if j.outside {
		j.to.outside, to.outside = j.to.outside-1, to.outside+1
	}
	j.to, j.relayed = to, false
	return j
}

// retarget resolves an address again, unless its neuron is still here by any name.
func (g *Group) retarget(t *target) *target {
	if t == nil || t.local != nil && g.takesMail(t.local) {
		return t
	}
	addr, err := g.parse(t.text, t.from)
	var found *target
	if err == nil {
		found, err = g.settle(&target{text: t.text, from: t.from, path: addr.Path, pending: true,
			to: Endpoint{Node: addr.Node, Namespace: addr.Namespace}})
	}
	if err != nil {
		return &target{text: t.text, from: t.from, refusal: err}
	}
	return found
}
