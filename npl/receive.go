package npl

import (
	"cmp"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/codec"
)

// Receive takes letters from another group for the next slice, in order, and
// returns how many it took. The rest must be offered again after a slice.
func (g *Group) Receive(from Sender, letters []Letter) int {
	if g.hall.detain(from, letters) {
		return len(letters)
	} else if !g.overtake(from) {
		return 0
	}
	return g.receive(from, letters)
}

func (g *Group) receive(from Sender, letters []Letter) int {
	stamp := newOrigin(from.Endpoint)
	stamp.stranger = !from.Hosted || from.Namespace != g.cfg.Namespace.ID
	for i, l := range letters {
		if g.outsideWeight > g.cfg.Limits.Memory/outsideShare {
			return i
		}
		if l.Kind != Message {
			g.receiveAnswer(from, l)
		} else if !g.receiveMessage(from, &stamp, l) {
			return i
		}
	}
	return len(letters)
}

func (g *Group) receiveMessage(from Sender, stamp *origin, l Letter) (taken bool) {
	trace := g.traceOf(from, l)
	refuse := func(why Failure) bool {
		g.settleTrace(trace, Outcome{Failure: why})
		g.cfg.Router.Send(from.Endpoint, l.Refuse(why))
		return true
	}
	n := g.neurons[l.To]
	if n == nil {
		if l.To == transitPath && g.transit.receive(from, l.Body) {
			return true
		}
		path, err := g.cfg.Namespace.scriptOrHeir(g.ctx, l.To)
		if err != nil {
			return refuse(Missing)
		}
		n = g.neuronAt(g.cfg.Namespace, path)
	}
	switch {
	case (!n.member || g.transit.busy) && g.transit.divert(from, l, n):
		return true
	case !n.member:
		return refuse(Missing)
	case !n.public && stamp.stranger:
		return refuse(Denied)
	case n.state == suspended:
		return refuse(Failed)
	case n.outside >= maxOutsideMail, n.outside > 0 && n.outsideWeight > g.cfg.Limits.Memory/outsideShare:
		return false
	}
	msg, weight, err := g.decode(from, l)
	if err != nil {
		return refuse(Failed)
	}
	j := job{to: n, msg: msg, from: stamp, source: l.From, outside: true, trace: trace, heavy: weight >= heavyField}
	if l.Ask != 0 {
		j.asker = &asker{endpoint: from.Endpoint, letter: Letter{To: l.To, From: l.From, Ask: l.Ask}}
	}
	if n.outside == 0 {
		n.outsideWeight = 0
	}
	n.outside++
	n.outsideWeight += weight
	g.countIn(&from, l.From, n)
	g.enqueue(j)
	return true
}

func (g *Group) receiveAnswer(from Sender, l Letter) {
	if l.Ask == 0 {
		if n := g.neurons[l.To]; l.Kind == Refusal && n != nil {
			g.notDelivered(n.name, l.From, cmp.Or(l.Objection(), l.Failure().Explain())+" (says "+from.Node+")")
		}
		return
	}
	a := g.asks[l.Ask]
	if a == nil || a.sentTo == nil || !from.Is(*a.sentTo) {
		return
	}
	if l.Kind == Refusal && l.Objection() != "" {
		g.objected(a, l.From, l.Objection())
	} else if l.Kind == Refusal {
		g.undelivered(Letter{From: a.neuron.name, Ask: a.id}, l.From, l.Failure(), l.Failure().Explain())
	} else if reply, _, err := g.decode(from, l); err != nil {
		g.answer(a, lua.LNil, Failed)
	} else {
		g.answer(a, reply, "")
	}
}

// Is says whether the sender is the group that mail for to was meant for. A hosted
// group is the same wherever it has moved.
func (s Sender) Is(to Endpoint) bool {
	return s.Namespace == to.Namespace && s.Group == to.Group && (s.Node == to.Node || s.Hosted && s.Group != PlayerGroup)
}

func (g *Group) decode(from Sender, l Letter) (*lua.LTable, int64, error) {
	msg, size, err := codec.Decode(l.Body)
	weight := size.Weight()
	g.outsideWeight += weight
	g.work += 2 * copyCost(size)
	g.vm.Allocated(weight)
	if err != nil {
		g.notice("refused mail for %.200s from %s: %v", l.To, from.Node, err)
	}
	return msg, weight, err
}
