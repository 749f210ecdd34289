package npl

import (
	"cmp"
	"slices"
	"time"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox/keep"
)

// setup is a timer that a top level has set, which its next run replaces.
type setup struct {
	// key is the same for the timer that does.
	key   uint64
	timer *timer
}

// rearm is a one-shot timer whose function is running.
type rearm struct {
	setup *setup
	code  *lua.FunctionProto
}

// passTo has another timer go on with the top level's work. s may be nil.
func (s *setup) passTo(t *timer) {
	if s != nil && s.timer.setup == s {
		s.timer.setup, s.timer.id, t.id = nil, t.id, s.timer.id
		s.timer, t.setup = t, s
	}
}

// setUp notes whose a new timer is. One of a top level that sets itself again stays the top
// level's, or each reload would start another chain.
func (g *Group) setUp(t *timer, delay time.Duration) {
	if t.neuron.guest != nil || t.setup != nil {
		return
	}
	if !g.registers(append([]lua.LValue{t.fn}, t.args...)...) {
		if fn, ok := t.fn.(*lua.LFunction); ok && t.period == 0 && fn.Proto == g.rearm.code {
			g.rearm.setup.passTo(t)
			g.rearm = rearm{}
		}
		return
	}
	top, signature := g.innermost(), keep.Root("", uint64(t.number))
	if t.to != nil {
		signature = keep.Root(t.to.text, uint64(delay)<<1|uint64(min(t.period, 1)))
	}
	if top.timers == nil {
		top.timers = map[uint64]uint64{}
	}
	top.timers[signature]++
	t.setup = &setup{key: signature + top.timers[signature], timer: t}
	top.neuron.setups = append(top.neuron.setups, t.setup)
}

// pause keeps a timer's remaining time while its neuron is dormant.
func (g *Group) pause(t *timer, left time.Duration) {
	t.paused, t.left = true, max(left, 0)
	g.timers.schedule(t, never)
	g.noteTimer(t)
}

// setAdrift has a timer's wait start with the next slice.
func (g *Group) setAdrift(t *timer, left time.Duration) {
	t.paused, t.adrift, g.timers.adrift = false, true, true
	g.timers.schedule(t, g.now+left)
	g.noteTimer(t)
}

// advance sets the clock. It may have stood for long when timers were set adrift.
func (g *Group) advance(now time.Duration) {
	lag := max(now-g.now, 0)
	if g.now += lag; !g.timers.adrift {
		return
	}
	g.timers.adrift = false
	for _, t := range g.timers.inOrder() {
		if t.adrift {
			t.adrift = false
			g.timers.schedule(t, t.at+lag)
			g.noteTimer(t)
		}
	}
}

// inOrder lists the timers as they were set.
func (q *timerQueue) inOrder() []*timer {
	return slices.SortedFunc(slices.Values(q.due), func(a, b *timer) int { return cmp.Compare(a.order, b.order) })
}

// owner is the neuron that the timer, or its ask, belongs to, or nil once it has ended.
func (t *timer) owner() *neuron {
	if t.ask != nil && t.place > 0 {
		return t.ask.neuron
	}
	return t.neuron
}
