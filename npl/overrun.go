package npl

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox"
)

var errSuspended = errors.New("the neuron is suspended")

// overrun fails the running activation for one of the runtime's own limits.
// Catching the error does not wipe the record.
func (g *Group) overrun(L *lua.LState, format string, args ...any) {
	g.out.overran = fmt.Sprintf(format, args...)
	L.RaiseError("%s", g.out.overran)
}

// stopwatch times the running activation, once it has proved long.
type stopwatch struct {
	last  time.Time
	spent time.Duration
	// cpu is the process's when the timing began.
	cpu time.Duration
}

// interrupt gives a reason to end the running activation, or "". Instructions
// are priced for data in the processor's cache, so time has a limit as well.
func (g *Group) interrupt() string {
	if g.ctx.Err() != nil {
		return "the group is stopping"
	}
	if g.cfg.Stopwatch == nil {
		return ""
	}
	now := g.cfg.Stopwatch()
	if !g.timing.last.IsZero() {
		g.timing.spent += min(now.Sub(g.timing.last), maxLap)
	} else if g.cfg.CPUTime != nil {
		g.timing.cpu = g.cfg.CPUTime()
	}
	g.timing.last = now
	limit := maxRunTime * time.Duration(max(g.cfg.Limits.Instructions/DefaultInstructions, 1))
	if g.timing.spent > limit && limit > 0 && (g.cfg.CPUTime == nil || g.cfg.CPUTime()-g.timing.cpu > limit) {
		return fmt.Sprintf("time limit of %v exceeded", limit)
	}
	return ""
}

// failed reports an activation's error.
func (g *Group) failed(n *neuron, err error) {
	if g.ctx.Err() != nil {
		return
	}
	var script *sandbox.Error
	overran := g.out.overran != "" || errors.As(err, &script) && script.Limit != sandbox.NoLimit
	g.out.overran = ""
	fault := asFault(err, n.name)
	if overran && fault.Path != n.name {
		fault.Message += " (in neuron " + n.name + ")"
	}
	g.blame(n, fault)
	if overran {
		g.strike(n, "it keeps overrunning its limits")
	}
}

// refused notes that a queue was too full for a neuron's message. Only ignoring
// that within its own group counts against it: strangers and slow networks can
// fill the others.
func (g *Group) refused(n *neuron, inGroup bool) {
	n.enterSlice(g.slice, g.now)
	if n.refused++; n.refused == stormRefusals && inGroup && !g.forStranger {
		g.storming = append(g.storming, n)
	}
	if n.refused == floodRefusals {
		g.notice("%s: a queue is at its limit, and its messages are being refused: wait while NPL.activate returns 3", n.name)
	}
}

// strikeStorms runs between activations, when a neuron can be suspended.
func (g *Group) strikeStorms() {
	for _, n := range g.storming {
		g.strike(n, fmt.Sprintf("it keeps sending past the limit of %d waiting messages or asks", maxMailbox))
	}
	g.storming = nil
}

func (g *Group) strike(n *neuron, why string) {
	n.overruns = slices.DeleteFunc(n.overruns, func(at time.Duration) bool { return g.now-at > overrunWindow })
	if n.overruns = append(n.overruns, g.now); len(n.overruns) >= maxOverruns {
		g.shelve(n)
		g.suspend(n, why)
		g.sweepSuspended()
	}
}

// shelve moves the state of a neuron that is about to be suspended to a dormant twin, if
// the group is saved. Otherwise three bad messages would wipe it for ever.
func (g *Group) shelve(n *neuron) {
	if g.saver == nil || n.state != awake {
		return
	}
	twin := &neuron{name: n.name, path: n.path, home: n.home, state: awake, broken: n.broken, incarnation: n.incarnation, history: n.history}
	for _, t := range slices.Concat(g.timers.due, slices.Collect(maps.Values(g.numbered))) {
		if t.neuron == n {
			t.neuron = twin
		}
	}
	twin.timers, n.timers = n.timers, 0
	n.incarnation, n.history = incarnation{}, history{digest: n.digest, order: n.order}
	g.sleep.awake++
	g.rest(twin)
	g.dormant = append(g.dormant, twin)
}

// suspend stops a neuron until its group starts again or reloads, and frees its state.
// sweepSuspended must follow.
func (g *Group) suspend(n *neuron, why string) {
	if n.state == suspended {
		return
	}
	g.alwaysFault(&Fault{Path: n.name, Message: "neuron suspended: " + why})
	g.free(n)
}

// free takes a neuron's state away for good. sweepSuspended must follow.
func (g *Group) free(n *neuron) {
	if n.state == awake || n.state == loading {
		g.sleep.awake--
	}
	if n.env != nil {
		// Its functions may live on in other neurons' hands.
		empty(n.env)
	}
	n.state = suspended
	g.setFixed(n, 0)
	n.incarnation, n.frozen, n.inputs = incarnation{}, nil, nil
	g.note(n)
}

// gone says that the neuron will run nothing that waits for it.
func (n *neuron) gone() bool { return n.state == suspended || n.state == dormant }

// sweepSuspended frees all that waits for suspended and dormant neurons, except that the
// data timers of the dormant pause.
func (g *Group) sweepSuspended() {
	g.dormant = slices.DeleteFunc(g.dormant, func(n *neuron) bool { return n.state != dormant })
	for id, t := range g.numbered {
		if t.neuron == nil || t.neuron.state == suspended {
			g.discard(t)
			delete(g.numbered, id)
		}
	}
	for _, t := range g.timers.inOrder() {
		switch n := t.owner(); {
		case !n.gone():
		case t.ask != nil:
			g.forget(t.ask)
		case n.state == suspended || !t.isData():
			g.discard(t)
		case !t.paused:
			g.pause(t, t.at-g.now)
		}
	}
	for h := range g.handlers {
		if h.neuron.gone() {
			h.Release()
		}
	}
	for _, jobs := range g.jobs() {
		for i := range jobs {
			if j := &jobs[i]; j.to != nil && (j.to.gone() || j.sender != nil && j.sender.evicted) {
				j.msg, j.call, j.relayed = nil, nil, true
			}
		}
	}
}

func empty(t *lua.LTable) {
	var keys []lua.LValue
	sandbox.Entries(t, func(key, _ lua.LValue) { keys = append(keys, key) })
	for _, key := range slices.Backward(keys) {
		sandbox.Set(t, key, lua.LNil)
	}
}
