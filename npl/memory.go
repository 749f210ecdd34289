package npl

import (
	"fmt"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox"
)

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

// held visits the neuron's own values, and returns its size outside the VM.
func (n *neuron) held(visit func(lua.LValue)) int64 {
	bytes := neuronBytes + int64(len(n.name))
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
		hold(n, n.held)
	}
	for _, t := range g.timers.due {
		if t.ask == nil {
			hold(t.neuron, t.Held)
		} else {
			hold(t.ask.neuron, t.ask.held)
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
	if j.call != nil {
		visit(j.call.fn)
		visitAll(visit, j.call.args...)
	}
	return recordBytes
}

// roots reports to the sandbox's census all that the runtime holds.
func (g *Group) roots(visit func(lua.LValue)) (bytes int64) {
	visit(g.shared)
	g.running.held(visit)
	g.holdings(func(_ *neuron, held func(func(lua.LValue)) int64) { bytes += held(visit) })
	for _, f := range g.foreign.waiting {
		bytes += int64(f.bytes)
	}
	return bytes
}

// relieveMemory brings the group back under its memory limit: first by putting
// neurons to sleep, then by taking their state from those that hold the most.
func (g *Group) relieveMemory() {
	if g.sleepAll() {
		g.vm.Measure(nil)
	}
	for g.vm.Crowded() && g.evictLargest() {
		g.vm.Measure(nil)
	}
}

// evictLargest frees the neuron or the shared table that holds the most.
func (g *Group) evictLargest() bool {
	// What a neuron shares is counted for the first that holds it, so shared
	// tables come first, then libraries.
	var names []lua.LValue
	var holders [][]lua.LValue
	sandbox.Entries(g.shared, func(name, v lua.LValue) {
		names, holders = append(names, name), append(holders, []lua.LValue{v})
	})
	neurons := slices.Clone(g.all)
	slices.SortStableFunc(neurons, func(a, b *neuron) int { return a.libraryRank() - b.libraryRank() })
	place := make(map[*neuron]int, len(neurons))
	for _, n := range neurons {
		place[n], holders = len(holders), append(holders, nil)
	}
	outside := make([]int64, len(holders))
	g.holdings(func(n *neuron, held func(func(lua.LValue)) int64) {
		if i, ok := place[n]; ok {
			outside[i] += held(func(v lua.LValue) { holders[i] = append(holders[i], v) })
		}
	})
	largest, most := -1, int64(0)
	for i, size := range g.vm.Measure(holders) {
		size += outside[i]
		if size > most && (i < len(names) || neurons[i-len(names)].state != suspended) {
			largest, most = i, size
		}
	}
	if largest < 0 {
		return false
	}
	why := fmt.Sprintf("the group is over its memory limit of %d MiB, of which this held %d MiB", g.cfg.Limits.Memory>>20, most>>20)
	if largest < len(names) {
		g.alwaysFault(&Fault{Path: g.lastRun.name, Message: fmt.Sprintf("shared table %.100s was emptied: %s", names[largest], why)})
		emptyAll(holders[largest][0].(*lua.LTable))
		sandbox.Set(g.shared, names[largest], lua.LNil)
		return true
	}
	n := neurons[largest-len(names)]
	if export, ok := n.export.(*lua.LTable); ok {
		emptyAll(export)
	}
	g.dropMailFrom(n)
	g.suspend(n, why)
	return true
}

func (n *neuron) libraryRank() int {
	if n.export != nil {
		return 0
	}
	return 1
}

// dropMailFrom discards what a neuron has queued in its own group.
func (g *Group) dropMailFrom(n *neuron) {
	dropped := 0
	for _, jobs := range g.jobs() {
		for i := range jobs {
			if j := &jobs[i]; j.sender == n && j.msg != nil {
				j.msg, j.relayed = nil, true
				dropped++
			}
		}
	}
	if dropped > 0 {
		g.notice("%s: %d messages that it had queued were dropped with it", n.name, dropped)
	}
}

// emptyAll empties a table and the tables nested in it, since neurons keep
// references to the inner ones too.
func emptyAll(root *lua.LTable) {
	for pending := []*lua.LTable{root}; len(pending) > 0; {
		t := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		sandbox.Entries(t, func(_, v lua.LValue) {
			if inner, ok := v.(*lua.LTable); ok {
				pending = append(pending, inner)
			}
		})
		empty(t)
	}
}
