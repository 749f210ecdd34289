package mail

import (
	"math/rand/v2"
	"slices"
	"time"

	"paranode/npl"
)

// Send queues a letter until the next Flush, or returns false if too much is
// waiting for that neuron, that group or this box. It takes the mutex.
func (b *Box) Send(to npl.Endpoint, l npl.Letter) bool {
	b.office.mu.Lock()
	defer b.office.mu.Unlock()
	if b.last == nil || b.last.ended || to != b.lastTo {
		b.last, b.lastTo = b.routeTo(b.canonical(to)), to
	}
	r, size := b.last, Cost(l)
	if r == nil || r.byNeuron[l.To] >= MaxNeuronBytes || r.bytes >= maxRouteBytes ||
		b.bytes >= MaxBoxBytes && (r.bytes >= smallRoute || size > smallLetter) {
		return false
	}
	if r.bytes == 0 {
		r.progress = time.Now()
	}
	r.account(l.To, size)
	r.waiting = append(r.waiting, l)
	r.noteUnsent(l)
	if !r.unflushed {
		r.unflushed = true
		b.unflushed = append(b.unflushed, r)
	}
	return true
}

// Recall withdraws the message of an ask if it has not left. It takes the mutex.
func (b *Box) Recall(to npl.Endpoint, ask uint64) bool {
	b.office.mu.Lock()
	defer b.office.mu.Unlock()
	r := b.routes[b.canonical(to)]
	if r == nil || !r.unsentAsks[ask] {
		return false
	}
	delete(r.unsentAsks, ask)
	return true
}

// canonical gives one spelling to a group that can be addressed with its host's
// ID or without, so that all mail for it keeps one order.
func (b *Box) canonical(to npl.Endpoint) npl.Endpoint {
	if to.Node != "" && to.Group != npl.PlayerGroup {
		if host, _ := b.office.hostOf(to); host != "" && host.String() == to.Node {
			to.Node = ""
		}
	}
	return to
}

// routeTo finds or makes a route, or returns nil if the box has too many.
func (b *Box) routeTo(to npl.Endpoint) *route {
	if r := b.routes[to]; r != nil {
		return r
	}
	if siblings := b.toNode[to.Node]; len(siblings) >= maxRoutesPerPeer {
		idle := slices.IndexFunc(siblings, func(r *route) bool { return r.bytes == 0 })
		if idle < 0 {
			return nil
		}
		siblings[idle].end()
	}
	if len(b.routes) >= maxRoutes {
		return nil
	}
	r := &route{id: rand.Uint64(), box: b, to: to, byNeuron: map[string]int{}, unsentAsks: map[uint64]bool{}, progress: time.Now()}
	b.routes[to] = r
	if to.Node != "" {
		b.toNode[to.Node] = append(b.toNode[to.Node], r)
	}
	return r
}
