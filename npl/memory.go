package npl

import lua "github.com/yuin/gopher-lua"

func visitAll(visit func(lua.LValue), values ...lua.LValue) {
	for _, v := range values {
		if v != nil {
			visit(v)
		}
	}
}

func (a activation) held(visit func(lua.LValue)) {
	if a.msg != nil {
		visit(a.msg)
	}
}

// size is the memory of the neuron's own records.
func (n *neuron) size() int64 {
	return neuronBytes + int64(len(n.name)+2*recordBytes*len(n.setups)) + n.declared.Weight()
}

// held visits the neuron's own values, and returns its size outside the VM.
func (n *neuron) held(visit func(lua.LValue)) int64 {
	bytes := n.size()
	if n.frozen != nil {
		bytes += n.frozen.Held(visit)
	}
	if n.env != nil {
		visit(n.env)
	}
	if n.input != nil {
		visit(n.input)
	}
	visitAll(visit, n.handler, n.export)
	for _, c := range n.conditions {
		visitAll(visit, c.fn)
		bytes += recordBytes
		for _, field := range c.fields {
			bytes += fieldBytes + int64(len(field))
		}
	}
	return bytes
}

// holdings calls hold for each thing that the runtime keeps for a neuron.
func (g *Group) holdings(hold func(owner *neuron, held func(visit func(lua.LValue)) int64)) {
	for _, n := range g.all {
		if n.fixed == 0 {
			hold(n, n.held)
		}
	}
	for _, n := range g.dormant {
		hold(n, n.held)
	}
	for _, t := range g.timers.due {
		if t.ask != nil {
			hold(t.ask.neuron, t.ask.held)
		} else if t.neuron.guest == nil {
			hold(t.neuron, t.Held)
		}
	}
	for _, t := range g.numbered {
		if t.place == 0 {
			hold(t.neuron, t.Held)
		}
	}
	for h := range g.handlers {
		hold(h.neuron, h.held)
	}
	for _, jobs := range g.jobs() {
		for i := range jobs {
			if j := &jobs[i]; j.to != nil {
				hold(j.owner(), j.held)
			}
		}
	}
}

func (a *ask) held(visit func(lua.LValue)) int64 {
	a.activation.held(visit)
	visit(a.fn)
	return 2 * recordBytes
}

// owner is the neuron to blame for a job's memory: its sender if it is here.
func (j *job) owner() *neuron {
	if j.sender != nil {
		return j.sender
	}
	return j.to
}

func (j *job) held(visit func(lua.LValue)) int64 {
	if j.msg != nil {
		visit(j.msg)
	}
	// A guest's functions are in its own memory.
	if j.call != nil && j.to.guest == nil {
		visit(j.call.fn)
		visitAll(visit, j.call.args...)
	}
	return recordBytes
}

// roots reports to the sandbox's census all that the runtime holds.
func (g *Group) roots(visit func(lua.LValue)) (bytes int64) {
	visit(g.shared)
	bytes = g.sleep.fixed + g.lodging.bytes() + g.saver.size()
	g.rerun.held(visit)
	for _, top := range g.topLevels {
		visitAll(visit, top.callbacks...)
	}
	g.running.held(visit)
	g.holdings(func(_ *neuron, held func(func(lua.LValue)) int64) { bytes += held(visit) })
	for _, f := range g.foreign.waiting {
		bytes += int64(f.bytes)
	}
	return bytes
}
