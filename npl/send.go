package npl

import (
	"errors"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/codec"
	"paranode/npl/internal/sandbox"
)

// outgoing is a script's table that has been found to be a message.
type outgoing struct {
	table *lua.LTable
	size  codec.Size
	// fresh says that no script holds the table, so it need not be copied.
	fresh bool
}

// message checks argument n, of which nil is the empty message, and charges
// for sending it.
func (g *Group) message(L *lua.LState, n int) (outgoing, error) {
	var m outgoing
	switch v := L.Get(n).(type) {
	case *lua.LTable:
		m.table, m.fresh = v, g.vm.Fresh(L, n)
	case *lua.LNilType:
		m.table, m.fresh = sandbox.NewTable(0, 0), true
	default:
		return m, errors.New("the message is a " + v.Type().String() + ": it must be a table")
	}
	var err error
	m.size, err = codec.Measure(m.table)
	g.vm.Charge(L, copyCost(m.size), m.size.Weight()+recordBytes)
	return m, err
}

// copyCost is the instructions to measure a message and then copy or encode it.
func copyCost(size codec.Size) int64 {
	return sendCost + valueCost*(int64(size.Values)+size.Slack) + size.Weight()/bytesPerInstruction
}

// checkMessage is message for calls that have no code to return.
func (g *Group) checkMessage(L *lua.LState, n int) outgoing {
	m, err := g.message(L, n)
	if err != nil {
		L.ArgError(n, err.Error())
	}
	return m
}

// take gives a table that shares nothing with the sender's.
func (m outgoing) take() *lua.LTable {
	if !m.fresh {
		return codec.Copy(m.table, m.size)
	}
	codec.Detach(m.table, m.size)
	return m.table
}

func (m outgoing) encode() []byte { return codec.Encode(m.table, m.size) }

func (g *Group) nplActivate(L *lua.LState) int {
	from := g.running.neuron
	text := g.Text(L, 1)
	m, err := g.message(L, 2)
	var failed *sendError
	if err != nil {
		failed = &sendError{codeError, err}
		g.traceUnsent(text, nil, failed)
	} else if to, unresolved := g.resolve(L, text); unresolved != nil {
		failed = unresolved
		g.traceUnsent(text, nil, failed)
	} else if failed = g.send(from, to, m, nil); failed == nil {
		return push(L, lua.LNumber(codeOK))
	}
	// A full queue is how a sender learns to wait, not a mistake.
	if failed != errFull {
		g.notDelivered(from.name, text, failed.String())
	}
	return push(L, lua.LNumber(failed.code))
}

// send queues a message, which is the question of a unless that is nil.
func (g *Group) send(from *neuron, to *target, m outgoing, a *ask) *sendError {
	if g.trace != nil {
		return g.sendTraced(from, to, m, a)
	}
	return g.dispatch(from, to, m, a, nil)
}

func (g *Group) dispatch(from *neuron, to *target, m outgoing, a *ask, t *Trace) *sendError {
	if to.refusal != nil {
		return to.refusal
	}
	if to.local == nil {
		l := Letter{Kind: Message, From: from.name, Body: m.encode(), Trace: t}
		if a != nil {
			l.Ask = a.id
		}
		err := g.sendLetter(to, l)
		if err == nil {
			g.countOut(from, to)
		}
		if err == errFull {
			g.refused(from, false)
		}
		return err
	}
	if to.local.state == suspended {
		return &sendError{codeError, errSuspended}
	}
	if to.local.queued >= maxMailbox {
		g.refused(from, true)
		return errFull
	}
	j := job{to: to.local, msg: m.take(), from: &g.self, sender: from, source: from.name, trace: t, heavy: m.size.Weight() >= heavyField}
	if a != nil {
		j.asker = &asker{local: a.id}
	}
	g.countWithin(from, to.local)
	g.enqueue(j)
	return nil
}

func (g *Group) sendLetter(to *target, l Letter) (err *sendError) {
	if to.pending {
		if to, err = g.settle(to); err != nil {
			return err
		}
		if to.pending {
			return g.park(to, l)
		}
	}
	l.To = to.path
	if !g.cfg.Router.Send(to.to, l) {
		return errFull
	}
	if l.Ask != 0 {
		g.asks[l.Ask].sentTo = &to.to
	}
	return nil
}

// post sends a message for the runtime, which has no script to tell, and says
// whether it went.
func (g *Group) post(from *neuron, to *target, m outgoing) bool {
	g.vm.Allocated(m.size.Weight() + recordBytes)
	g.spend(from, copyCost(m.size))
	err := g.send(from, to, m, nil)
	if err != nil {
		g.notDelivered(from.name, to.text, err.String())
	}
	return err == nil
}

// Bounce takes back a letter that the Router could not deliver. With Failed it
// may have arrived.
func (g *Group) Bounce(l Letter, why Failure, cause string) {
	switch l.Kind {
	case Reply:
		g.notice("%s: the reply to %.200s was not delivered: %s", l.From, l.To, cause)
	case Message:
		if l.To == transitPath {
			g.transit.bounced(l.Body, why)
		} else {
			g.undelivered(l, l.To, why, cause)
		}
	}
}

// undelivered reports a failure found after the script's call returned.
func (g *Group) undelivered(l Letter, to string, why Failure, cause string) {
	g.notDelivered(l.From, to, cause)
	g.settleTrace(l.Trace, Outcome{Failure: why, Cause: cause})
	if a := g.asks[l.Ask]; a != nil {
		g.answer(a, lua.LNil, why)
	}
}

func (g *Group) notDelivered(from, to, cause string) {
	g.notice("%.200s: the message to %.200s failed: %s", from, to, cause)
}
