package npl

import (
	"time"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox"
)

// activationWork is what starting an activation costs, in instructions.
const activationWork = 50

// scheduler holds the activations that wait for their slice.
type scheduler struct {
	// queue waits for the next slice; responding is this slice's.
	queue, responding []job
	// postponed wait because their neuron has had its share of this slice.
	postponed []job
	// met are the conditions that this slice's messages completed.
	met   []job
	slice uint64
	// forStranger says that the running activation is for a sender outside the
	// namespace's hosts, whose floods are not the neuron's fault.
	forStranger bool
	// storming are the neurons that flooded a mailbox in this slice.
	storming []*neuron
	// outsideWeight is the memory of the mail from other groups that came
	// since the last slice began.
	outsideWeight int64
}

// job is one activation to come: a message, or with call a callback.
type job struct {
	to  *neuron
	msg *lua.LTable
	// from stamps a message in the relay phase; nil for the runtime's own.
	from *origin
	// sender is the neuron of this group that sent the message, if one did.
	sender *neuron
	asker  *asker
	call   *callback
	watch  *watch
	trace  *Trace
	// source is the path of the neuron that sent it.
	source string
	// outside marks mail from another group, and heavy any large message.
	outside, heavy bool
	relayed        bool
	// saved numbers its record, if a checkpoint has it.
	saved uint64
}

type callback struct {
	fn   lua.LValue
	args []lua.LValue
	// timer is the one that fired, which may be cancelled before it runs.
	timer *timer
	// condition is the one that was met.
	condition *condition
	// answer says that it ends an ask.
	answer bool
}

// activation is what the running script is answering. Its callbacks and timers
// inherit it, so they see the same msg and can reply to the same ask.
type activation struct {
	neuron *neuron
	msg    *lua.LTable
	asker  *asker
}

func (s *scheduler) jobs() [4][]job { return [4][]job{s.queue, s.responding, s.postponed, s.met} }

func (g *Group) enqueue(j job) {
	j.to.queued++
	g.queue = append(g.queue, j)
}

// Next says when the group wants its next slice, if it does. A time that has
// passed means at once.
func (g *Group) Next() (at time.Duration, wanted bool) {
	if len(g.queue) > 0 || g.fired > 0 || g.timers.adrift {
		return g.now, true
	}
	at, wanted = g.timers.next()
	if beat := g.now - g.now%clockBeat + clockBeat; wanted && g.saver.countsDown() {
		at = min(at, beat)
	}
	if g.transit.busy && (!wanted || g.transit.next() < at) {
		return g.transit.next(), true
	}
	return at, wanted
}

// Slice runs one time slice at now on the group's clock: it relays all queued
// messages to their neurons, and then those respond. What they send waits for
// the next slice. The clock never goes back.
func (g *Group) Slice(now time.Duration) {
	g.advance(now)
	if g.slice++; g.slice == 1 {
		g.loadEdits()
	}
	g.sendParked()
	if len(g.finder.resolutions) > 0 {
		g.pollResolutions()
	}
	if len(g.finder.searches) > 0 {
		g.pollSearches()
	}
	g.lodging.spent = 0
	g.pollGuestFiles()
	if g.fireTimers(); g.transit.busy {
		g.transit.step()
	}
	g.responding, g.queue = g.queue, g.responding[:0]
	g.outsideWeight, g.fired = 0, 0
	for i := range g.responding {
		j := &g.responding[i]
		g.relay(j, i+1 < len(g.responding) && g.responding[i+1].overwrites(j))
	}
	g.respondAll()
	if len(g.met) > 0 {
		g.responding, g.met = g.met, g.responding[:0]
		g.respondAll()
	}
	if len(g.postponed) > 0 {
		g.queue, g.postponed = append(g.postponed, g.queue...), nil
	}
	g.strikeStorms()
	g.sleepIdle()
	g.flushNoticesIfAllowed()
}

func (g *Group) respondAll() {
	for i := range g.responding {
		j := &g.responding[i]
		n := j.to
		if !g.hasTime(n) {
			g.postponed = append(g.postponed, *j)
			*j = job{}
			continue
		}
		if j.trace == nil {
			g.respond(j)
		} else {
			g.respondTraced(j)
		}
		j.endWatch(false)
		n.queued--
		if j.outside {
			n.outside--
		}
		*j = job{}
		if g.sleep.awake > g.sleep.crowd {
			g.sleepCrowd()
		}
	}
	g.responding = g.responding[:0]
}

// hasTime says whether a neuron may do more in this slice.
func (g *Group) hasTime(n *neuron) bool {
	if n.guest != nil {
		return g.lodging.spent <= g.cfg.Limits.Instructions/lodgingSliceShare && g.ctx.Err() == nil
	}
	n.enterSlice(g.slice, g.now)
	return n.spent < g.cfg.Limits.Instructions && g.ctx.Err() == nil
}

func (g *Group) spend(n *neuron, instructions int64) {
	n.spent += instructions
	n.tally.instructions += instructions
	g.work += instructions
}

func (g *Group) respond(j *job) {
	n := j.to
	g.forStranger = j.from != nil && j.from.stranger
	// A job with nothing in it was dropped to free its memory.
	if j.msg == nil && j.call == nil || n.state != awake && !g.prepare(n) || j.watch != nil && n.broken {
		g.turnDown(j, Failed)
		return
	}
	if j.call != nil {
		g.runCallback(j)
		return
	}
	if len(n.conditions) > 0 {
		g.met = g.markConditions(j, g.met)
	}
	switch fn := n.activationFunction(); {
	case fn != nil && j.watch != nil:
		g.runWatched(j, fn)
	case fn != nil:
		n.setMsg(fn, j.msg)
		g.begin(activation{n, j.msg, j.asker})
		g.end(g.vm.Run(fn, j.msg))
	case n.broken:
		g.turnDown(j, Failed)
	}
}

// turnDown tells the sender of a message that it will not run.
func (g *Group) turnDown(j *job, why Failure) {
	g.settleTrace(j.trace, Outcome{Failure: why})
	switch {
	case j.asker != nil:
		g.refuse(j.asker, why)
	case j.outside:
		g.cfg.Router.Send(j.from.endpoint, Letter{To: j.to.name, From: j.source}.Refuse(why))
	case j.from != nil && why == Missing:
		g.notDelivered(j.source, j.to.name, why.Explain())
	case j.from != nil && j.to.state == suspended:
		g.notDelivered(j.source, j.to.name, errSuspended.Error())
	case j.from != nil && j.to.broken:
		g.notDelivered(j.source, j.to.name, "the neuron failed to load")
	case j.sender != nil:
		g.notDelivered(j.source, j.to.name, "it was dropped with its sender, to free memory")
	}
}

// prepare loads or wakes a neuron, and says whether it can run.
func (g *Group) prepare(n *neuron) bool {
	switch n.state {
	case unloaded:
		return g.load(n)
	case asleep:
		return g.wake(n)
	}
	return n.state != suspended && n.state != dormant
}

func (g *Group) runCallback(j *job) {
	call := j.call
	if v := j.to.guest; v != nil {
		v.respond(j)
		return
	}
	if j.watch != nil {
		g.runWatched(j, call.fn)
		return
	}
	if call.timer != nil && !g.takeTurn(call) {
		return
	}
	if call.condition != nil {
		call.condition.reset()
		g.note(j.to)
	}
	if j.msg != nil {
		j.to.setMsg(call.fn, j.msg)
	}
	g.begin(activation{j.to, j.msg, j.asker})
	g.end(g.vm.Run(call.fn, call.args...))
}

func (g *Group) begin(a activation) {
	g.running = a
	a.neuron.active = true
}

// end settles the running activation's accounts.
func (g *Group) end(err error) {
	n, asker := g.running.neuron, g.running.asker
	g.spend(n, g.vm.Used()+activationWork)
	n.active = false
	g.running, g.lastRun, g.timing, g.rearm = activation{}, n, stopwatch{}, rearm{}
	if g.rerun != nil {
		g.rerun.ended(n, err)
		return
	}
	if err != nil {
		g.refuse(asker, Failed)
		g.failed(n, err)
	} else if g.out.overran != "" {
		g.failed(n, &sandbox.Error{Message: g.out.overran})
	}
	if g.vm.Crowded() {
		g.relieveMemory()
	}
}
