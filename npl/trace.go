package npl

import "time"

// Trace marks a message whose consequences are being followed. It is never changed.
type Trace struct {
	// ID names the trace, and Hop the message within it.
	ID, Hop uint64
	// Withheld says that its receiver takes no part, and must not be shown the mark.
	Withheld bool
}

// HopKind is how one activation leads to another.
type HopKind string

// The kinds of Hop. The last four stay in the neuron that asked, or set the timer or handler.
const (
	MessageHop HopKind = "message"
	AskHop     HopKind = "ask"
	ReplyHop   HopKind = "reply"
	RefusalHop HopKind = "refusal"
	TimerHop   HopKind = "timer"
	EventHop   HopKind = "event"
)

// Hop is a step of a trace as its sender knows it.
type Hop struct {
	Kind     HopKind
	From, To string
	// Group is To's. It is zero for the sender's own, and for an address that leads nowhere.
	Group Endpoint
}

// Outcome is what a group has learnt of a hop.
type Outcome struct {
	// Began is zero unless the group has run it, or tried to.
	Began        time.Time
	Took         time.Duration
	Instructions int64
	// Failure is empty unless it failed, and Cause may then say why.
	Failure Failure
	Cause   string
}

func (g *Group) branch(parent *Trace, next Hop) *Trace {
	if parent == nil {
		return nil
	}
	return g.cfg.Observer.Branch(parent, next)
}

func (g *Group) settleTrace(t *Trace, what Outcome) {
	if t != nil {
		g.cfg.Observer.Settle(t, what)
	}
}

// sendTraced is send for a traced activation.
func (g *Group) sendTraced(from *neuron, to *target, m outgoing, a *ask) *sendError {
	t := g.branchTo(from, to, a)
	err := g.dispatch(from, to, m, a, t)
	if err != nil {
		g.settleTrace(t, Outcome{Failure: err.failure(), Cause: err.String()})
	}
	return err
}

func (g *Group) branchTo(from *neuron, to *target, a *ask) *Trace {
	next := Hop{Kind: MessageHop, From: from.name, To: to.path}
	if to.local == nil {
		next.Group = to.to
	}
	if a == nil {
		return g.branch(g.trace, next)
	}
	next.Kind = AskHop
	a.trace = g.branch(g.trace, next)
	return a.trace
}

// traceUnsent notes a message that did not get as far as send.
func (g *Group) traceUnsent(address string, a *ask, err *sendError) {
	if g.trace != nil {
		t := g.branchTo(g.running.neuron, &target{path: address}, a)
		g.settleTrace(t, Outcome{Failure: err.failure(), Cause: err.String()})
	}
}

// traceAnswer gives the hop of an ask's callback. So an answer needs no mark, and is
// followed from a node that takes no part too.
func (g *Group) traceAnswer(a *ask, why Failure) *Trace {
	if a.trace == nil {
		return nil
	}
	kind := ReplyHop
	if why != "" {
		kind = RefusalHop
		g.settleTrace(a.trace, Outcome{Failure: why})
	}
	return g.branch(a.trace, Hop{Kind: kind, To: a.neuron.name})
}

// traceOf gives a letter's mark if the group is to follow it.
func (g *Group) traceOf(from Sender, l Letter) *Trace {
	if l.Trace == nil || l.Trace.Withheld || g.cfg.Observer == nil || !g.cfg.Observer.Follows(l.Trace, from) {
		return nil
	}
	return l.Trace
}

// respondTraced counts all that a job causes as the hop's: a top level that loads for it too.
func (g *Group) respondTraced(j *job) {
	what, before := Outcome{Began: g.realTime()}, g.work
	g.trace = j.trace
	g.respond(j)
	what.Took, what.Instructions = g.realTime().Sub(what.Began), g.work-before
	g.settleTrace(g.trace, what)
	g.trace = nil
}

func (g *Group) realTime() time.Time {
	if g.cfg.Stopwatch == nil {
		return g.date()
	}
	return g.cfg.Stopwatch()
}
