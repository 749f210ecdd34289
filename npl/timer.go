package npl

import (
	"math"
	"time"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox"
)

// timer calls a function, sends a message, or does both; or it ends an ask.
type timer struct {
	at    time.Duration
	order uint64
	// place is its index in the queue plus one, or zero if it is not there.
	place int
	// period is zero for a timer that fires once.
	period time.Duration

	activation
	fn      lua.LValue
	args    []lua.LValue
	to      *target
	message outgoing
	ask     *ask
	// trace is the hop that set it, until its first turn, or no trace would end.
	trace *Trace

	// numbered timers can be started again after their last turn.
	numbered bool
	number   int64
	// source is the code of a numbered timer's function.
	source string
	// live says that it counts towards its neuron's timers.
	live bool
	// fired is its callback while that waits in the queue.
	fired *callback
	// paused says that its neuron is dormant, and left how long it then had to go.
	paused bool
	left   time.Duration
	// adrift says that it was set between slices, when the time was not known.
	adrift bool

	timerIdentity
}

// timerIdentity is what a timer still has when it has ended.
type timerIdentity struct {
	handle *lua.LUserData
	// setup is set if the timer is a top level's.
	setup *setup
	// id is its name in checkpoints, or 0 until it needs one.
	id uint64
	// noted says that the next checkpoint must look at it, and saved that the last has it.
	noted, saved bool
}

// isData says whether the timer can be saved.
func (t *timer) isData() bool { return t.ask == nil && (t.fn == nil || t.source != "") }

func (g *Group) handleOf(t *timer) *lua.LUserData {
	if t.handle == nil {
		t.handle = &lua.LUserData{Value: t, Metatable: g.types.timer}
	}
	return t.handle
}

// checkSeconds reads a delay, given in units of which perSecond make a second.
func checkSeconds(L *lua.LState, n int, perSecond float64) time.Duration {
	seconds := sandbox.CheckNumber(L, n) / perSecond
	if math.IsNaN(seconds) {
		L.ArgError(n, "the time is not a number")
	}
	return time.Duration(math.Round(min(max(seconds, 0), never.Seconds()) * float64(time.Second)))
}

func (g *Group) nplTimer(L *lua.LState, repeats bool) int {
	delay := checkSeconds(L, 1, 1)
	t := &timer{activation: g.running}
	switch what := L.Get(2).(type) {
	case *lua.LFunction:
		t.fn = what
	case lua.LString:
		t.activation = activation{neuron: t.neuron}
		t.to = g.checkTarget(L, 2, string(what))
		t.message = g.checkMessage(L, 3)
		t.message = outgoing{table: t.message.take(), size: t.message.size}
	default:
		L.ArgError(2, "function or address expected, got "+what.Type().String())
	}
	if repeats {
		delay = max(delay, minPeriod)
		t.period = delay
	}
	g.start(L, t, delay)
	g.setUp(t, delay)
	return push(L, g.handleOf(t))
}

// checkTarget resolves an address that argument n holds for later use.
func (g *Group) checkTarget(L *lua.LState, n int, text string) *target {
	to, err := g.resolve(L, text)
	if err != nil {
		L.ArgError(n, err.String())
	}
	return to
}

// start sets a timer going, or moves one that is.
func (g *Group) start(L *lua.LState, t *timer, delay time.Duration) {
	g.vm.Charge(L, sendCost, 2*recordBytes)
	if !t.live {
		if t.neuron.timers >= maxTimers {
			g.overrun(L, "limit of %d timers reached: cancel some, or use one for many things", maxTimers)
		}
		t.live = true
		t.neuron.timers++
	}
	t.fired, t.trace = nil, g.trace
	g.timers.schedule(t, g.now+delay)
	g.noteTimer(t)
}

func (g *Group) stop(t *timer) {
	g.timers.remove(t)
	g.noteTimer(t)
	t.fired = nil
	if t.live {
		t.live = false
		t.neuron.timers--
	}
}

// discard stops a timer for good, so that its handle keeps nothing alive.
func (g *Group) discard(t *timer) {
	g.rerun.remember(t)
	g.stop(t)
	*t = timer{timerIdentity: t.timerIdentity}
}

func (g *Group) timerCancel(L *lua.LState) int {
	t, ok := L.CheckUserData(1).Value.(*timer)
	if !ok {
		L.ArgError(1, "timer expected")
	}
	g.discard(t)
	return 0
}

func (g *Group) fireTimers() {
	for t := g.timers.pop(g.now); t != nil; t = g.timers.pop(g.now) {
		if t.ask != nil {
			g.expire(t.ask)
			continue
		}
		// A message that its neuron has no time for is late, or misses its turn.
		affordable := t.to == nil || g.hasTime(t.neuron)
		if !affordable && t.period == 0 {
			g.timers.schedule(t, g.now+minPeriod)
			continue
		}
		if t.period > 0 {
			// Keep the beat, but skip the turns that a busy group missed.
			missed := (g.now - t.at) / t.period
			g.timers.schedule(t, t.at+(missed+1)*t.period)
			g.noteTimer(t)
		}
		if t.fn != nil && t.fired == nil {
			t.fired = &callback{fn: t.fn, args: t.args, timer: t}
			g.enqueue(job{to: t.neuron, msg: t.msg, asker: t.asker, call: t.fired,
				trace: g.branch(t.trace, Hop{Kind: TimerHop, From: t.neuron.name, To: t.neuron.name})})
		}
		if t.to != nil && affordable {
			g.trace = t.trace
			g.post(t.neuron, t.to, t.message)
			g.trace = nil
		}
		if t.trace = nil; t.fn == nil {
			g.endTurn(t)
		}
	}
}

// takeTurn says whether a fired timer's callback should still run.
func (g *Group) takeTurn(call *callback) bool {
	t := call.timer
	if t.fired != call {
		return false
	}
	if fn, ok := t.fn.(*lua.LFunction); ok && t.period == 0 {
		g.rearm = rearm{t.setup, fn.Proto}
	}
	t.fired = nil
	g.endTurn(t)
	return true
}

func (g *Group) endTurn(t *timer) {
	if t.period == 0 && t.numbered {
		g.stop(t)
	} else if t.period == 0 {
		g.discard(t)
	}
}

// Held lets the memory census see through a timer's handle.
func (t *timer) Held(visit func(lua.LValue)) int64 {
	t.held(visit)
	visitAll(visit, t.fn)
	visitAll(visit, t.args...)
	if t.message.table != nil {
		visit(t.message.table)
	}
	return 2*recordBytes + int64(len(t.source))
}
