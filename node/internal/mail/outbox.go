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
	if b.last == nil || b.last.ended || to != b.lastTo || l.Kind != b.lastKind {
		b.last, b.lastTo, b.lastKind = b.routeTo(b.canonical(to, l.Kind)), to, l.Kind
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
	// The group may have had another host when the ask was made.
	for _, node := range []string{to.Node, ""} {
		to.Node = node
		if r := b.routes[to]; r != nil && r.unsentAsks[ask] {
			delete(r.unsentAsks, ask)
			r.recalled = true
			r.touch()
			b.urgent = b.urgent || b.durable
			return true
		}
	}
	return false
}

// canonical gives one spelling to a group that can be addressed with its host's
// ID or without, so that all mail for it keeps one order. An answer is for the group
// that asked, wherever that is by now.
func (b *Box) canonical(to npl.Endpoint, kind npl.Kind) npl.Endpoint {
	if to.Node != "" && to.Group != npl.PlayerGroup {
		if host, _ := b.office.hostOf(to); host != "" && (host.String() == to.Node || kind != npl.Message && roams(to)) {
			to.Node = ""
		}
	}
	return to
}

// routeTo finds or makes a route, or returns nil if the box has too many.
func (b *Box) routeTo(to npl.Endpoint) *route {
	if r := b.routes[to]; r != nil && !r.restored {
		return r
	}
	if siblings := b.toNode[to.Node]; len(siblings) >= maxRoutesPerPeer {
		idle := slices.IndexFunc(siblings, func(r *route) bool { return r.bytes == 0 })
		if idle < 0 {
			return nil
		}
		siblings[idle].end()
	}
	if len(b.channels) >= maxRoutes {
		return nil
	}
	r := b.newRoute(rand.Uint64(), to)
	b.serial++
	r.serial = b.serial
	return r
}

func (b *Box) newRoute(channel uint64, to npl.Endpoint) *route {
	r := &route{id: channel, box: b, to: to, byNeuron: map[string]int{}, unsentAsks: map[uint64]bool{}, progress: time.Now()}
	if r.before = b.routes[to]; r.before != nil {
		r.before.after = r
	}
	b.routes[to], b.channels[r] = r, struct{}{}
	if to.Node != "" {
		b.toNode[to.Node] = append(b.toNode[to.Node], r)
	}
	return r
}
