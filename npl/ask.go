package npl

import (
	"time"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/declare"
)

// ask is a question of this group that has not been answered yet.
type ask struct {
	id uint64
	activation
	fn lua.LValue
	// sentTo is the group that the Router was given it for.
	sentTo *Endpoint
	// local says that the neuron asked is in this group.
	local    bool
	deadline timer
	// trace is the question's hop, if it is one.
	trace *Trace
	// search is nil unless NPL.find made it.
	search *search
}

// asker is whoever waits for the running activation's reply: an ask of this
// group, or else the sender of letter.
type asker struct {
	local    uint64
	endpoint Endpoint
	letter   Letter
	answered bool
	// outputs are what the neuron has declared of its reply, if anything.
	outputs *declare.Record
}

func (a *asker) waiting() bool { return a != nil && !a.answered }

func (g *Group) nplAsk(L *lua.LState) int {
	text := g.Text(L, 1)
	m := g.checkMessage(L, 2)
	a := &ask{activation: g.running, fn: L.CheckFunction(3)}
	patience := defaultPatience
	if L.Get(4) != lua.LNil {
		patience = checkSeconds(L, 4, 1)
	}
	g.vm.Charge(L, sendCost, 2*recordBytes)
	g.checkCallbacks(L)
	to, err := g.resolve(L, text)
	n := a.neuron
	g.open(a)
	if err == nil && n.asks > maxAsks {
		g.refused(n, true)
		err = errFull
	}
	if err == nil {
		a.local = to.local != nil
		err = g.send(n, to, m, a)
	} else {
		g.traceUnsent(text, a, err)
	}
	switch err {
	case nil:
		g.await(a, patience)
	case errFull:
		g.answer(a, lua.LNil, Full)
	default:
		g.undelivered(Letter{From: n.name, Ask: a.id}, text, err.failure(), err.String())
	}
	return 0
}

func (g *Group) checkCallbacks(L *lua.LState) {
	if g.running.neuron.queued > 2*maxMailbox {
		g.overrun(L, "limit of %d waiting callbacks reached: ask less at a time", 2*maxMailbox)
	}
}

// open numbers an ask. answer or await must follow.
func (g *Group) open(a *ask) {
	g.lastAsk++
	a.id = g.lastAsk
	g.registers(a.fn)
	g.asks[a.id] = a
	a.neuron.asks++
}

func (g *Group) await(a *ask, patience time.Duration) {
	a.deadline.ask = a
	g.timers.schedule(&a.deadline, g.now+patience)
	g.noteTimer(&a.deadline)
}

// answer ends an ask, and queues its callback.
func (g *Group) answer(a *ask, reply lua.LValue, why Failure, more ...lua.LValue) {
	g.forget(a)
	args := append([]lua.LValue{reply, lua.LNil}, more...)
	if why != "" {
		args[1] = lua.LString(why)
	}
	g.enqueue(job{to: a.neuron, msg: a.msg, asker: a.asker, trace: g.traceAnswer(a, why), call: &callback{fn: a.fn, args: args, answer: true}})
}

func (g *Group) forget(a *ask) {
	delete(g.asks, a.id)
	g.timers.remove(&a.deadline)
	g.noteTimer(&a.deadline)
	a.neuron.asks--
}

// expire ends an ask whose time is up. One that never left did not run.
func (g *Group) expire(a *ask) {
	switch {
	case a.search != nil:
		g.found(a, Findings{Failure: Unreachable})
	case !a.local && (a.sentTo == nil || g.cfg.Router.Recall(*a.sentTo, a.id)):
		g.answer(a, lua.LNil, Unreachable)
	default:
		g.answer(a, lua.LNil, Timeout)
	}
}

func (g *Group) nplReply(L *lua.LState) int {
	m := g.checkMessage(L, 1)
	who := g.running.asker
	if !who.waiting() {
		return push(L, lua.LNumber(codeError))
	}
	who.checkReply(L, m.table)
	if who.local != 0 {
		if a := g.asks[who.local]; a != nil {
			g.answer(a, m.take(), "")
		}
	} else {
		l := Letter{Kind: Reply, To: who.letter.From, From: who.letter.To, Ask: who.letter.Ask, Body: m.encode()}
		if !g.cfg.Router.Send(who.endpoint, l) {
			g.Bounce(l, Full, Full.Explain())
			return push(L, lua.LNumber(codeFull))
		}
	}
	who.answered = true
	return push(L, lua.LNumber(codeOK))
}

// refuse tells whoever is waiting, if anyone, that there will be no reply.
func (g *Group) refuse(who *asker, why Failure) {
	if !who.waiting() {
		return
	}
	who.answered = true
	if who.local == 0 {
		g.cfg.Router.Send(who.endpoint, who.letter.Refuse(why))
	} else if a := g.asks[who.local]; a != nil {
		g.answer(a, lua.LNil, why)
	}
}
