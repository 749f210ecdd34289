package npl

import (
	"cmp"
	"slices"
	"time"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox"
)

// sleepPolicy decides when to put idle neurons to sleep.
type sleepPolicy struct {
	awake int
	// fixed sums that field of the neurons.
	fixed int64
	// crowd is how many may be awake before some sleep, however recently they ran.
	crowd   int
	checked time.Duration
}

// enterSlice notes that the neuron runs in a slice, unless that is known.
func (n *neuron) enterSlice(slice uint64, now time.Duration) {
	if n.slice == slice {
		return
	}
	if n.slice != 0 {
		n.gap += (now - n.lastRun - n.gap) / 4
	}
	n.slice, n.lastRun = slice, now
	n.spent, n.refused, n.restless = 0, 0, false
}

// quiet is how long the neuron can be expected to stay idle: its usual gap, or
// as long again as it has been once it is overdue.
func (n *neuron) quiet(now time.Duration) time.Duration { return max(n.gap, now-n.lastRun) }

func (g *Group) idleNeurons() []*neuron {
	var idle []*neuron
	for _, n := range g.all {
		if n.state == awake && !n.restless && n.queued == 0 && n.timers == 0 && n.asks == 0 && n.handlers == 0 {
			idle = append(idle, n)
		}
	}
	return idle
}

// sleepIdle puts to sleep the neurons that have long had no mail.
func (g *Group) sleepIdle() {
	if g.now-g.sleep.checked < sleepInterval || g.sleep.awake < minSleepBatch {
		return
	}
	g.sleep.checked = g.now
	idle := slices.DeleteFunc(g.idleNeurons(), func(n *neuron) bool {
		return g.now-n.lastRun < max(minIdle, idleGaps*n.gap)
	})
	if len(idle) >= minSleepBatch {
		g.freeze(idle)
	}
}

// sleepCrowd puts to sleep the half of a crowd that is least likely to get mail.
func (g *Group) sleepCrowd() {
	idle := g.idleNeurons()
	slices.SortStableFunc(idle, func(a, b *neuron) int { return cmp.Compare(b.quiet(g.now), a.quiet(g.now)) })
	g.freeze(idle[:min(len(idle), g.sleep.awake-maxAwake/2)])
	// Those that cannot sleep must not cause a walk for each activation.
	g.sleep.crowd = max(maxAwake, g.sleep.awake+g.sleep.awake/2)
}

// sleepAll puts every idle neuron to sleep, and says whether any went.
func (g *Group) sleepAll() bool {
	before := g.sleep.awake
	if idle := g.idleNeurons(); len(idle) >= minSleepBatch {
		g.freeze(idle)
	}
	return g.sleep.awake < before
}

func (g *Group) freeze(neurons []*neuron) {
	if len(neurons) == 0 {
		return
	}
	g.saver.flush()
	states := make([][]lua.LValue, len(neurons))
	for i, n := range neurons {
		states[i] = n.takeValues()
	}
	for i, frozen := range g.vm.Freeze(states) {
		n := neurons[i]
		if frozen == nil {
			n.putValues(states[i])
			n.restless = true
			continue
		}
		n.state, n.frozen = asleep, frozen
		g.sleep.awake--
		if bytes := frozen.Fixed(); bytes > 0 && len(n.conditions) == 0 {
			g.setFixed(n, bytes+n.size())
		}
	}
}

func (g *Group) setFixed(n *neuron, bytes int64) {
	g.sleep.fixed += bytes - n.fixed
	n.fixed = bytes
}

// isCurrent says whether a program is still its file's. Older code must stay in memory.
func (g *Group) isCurrent(name string, digest uint64) bool {
	n := g.neurons[name]
	return n != nil && n.compiled == digest
}

// wake gives a sleeping neuron its state back.
func (g *Group) wake(n *neuron) bool {
	values, err := g.vm.Thaw(n.frozen, func(name string) (*sandbox.Program, error) {
		file := g.neurons[name]
		return file.home.compile(g.ctx, file.path, file.name)
	})
	if err != nil {
		g.suspend(n, "it could not be woken: "+err.Error())
		g.sweepSuspended()
		return false
	}
	n.putValues(values)
	n.state, n.frozen = awake, nil
	g.setFixed(n, 0)
	g.sleep.awake++
	return true
}

// takeValues takes from the neuron all that it holds in the VM.
func (n *neuron) takeValues() []lua.LValue {
	values := []lua.LValue{n.env, n.input, cmp.Or(n.handler, lua.LNil), cmp.Or(n.export, lua.LNil)}
	n.env, n.input, n.handler, n.export = nil, nil, nil, nil
	for _, c := range n.conditions {
		values, c.fn = append(values, c.fn), nil
	}
	return values
}

func (n *neuron) putValues(values []lua.LValue) {
	n.env, n.input = values[0].(*lua.LTable), values[1].(*lua.LTable)
	if values[2] != lua.LNil {
		n.handler = values[2]
	}
	if values[3] != lua.LNil {
		n.export = values[3]
	}
	for i, c := range n.conditions {
		c.fn = values[4+i]
	}
}
