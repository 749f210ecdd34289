package commons

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"paranode/node/internal/presence/seat"
)

func (w *ward) mayKnock(now time.Duration, node string) bool {
	if len(w.hellos) >= maxMembers {
		clear(w.hellos)
	}
	b := w.hellos[node]
	allowed := b.Take(helloLimit, now, 1)
	w.hellos[node] = b
	return allowed
}

func (c *Commons) turnOut(ch change) {
	w, player := c.ward, seat.Player(ch.Name)
	if w.visitors[player] == nil || ch.removes() {
		return
	}
	if ch.Kind == kickKind {
		maps.DeleteFunc(w.kicked, func(_ string, k kick) bool { return c.now >= k.until })
		w.kicked[ch.Name] = kick{string(ch.Value), c.now + kickTime}
	}
	if l := c.links[player]; l != nil {
		l.feed, l.out.Refusal = feed{greeted: true}, string(ch.Value)
	}
	c.dismiss(player)
}

// objection is why a player may not come in, or "".
func (c *Commons) objection(node string) string {
	switch k := c.ward.kicked[node]; {
	case c.Banned(node):
		return string(c.rules[slot{banKind, node}].Value)
	case c.now < k.until:
		return k.verdict
	case !validNode(node):
		return "refused by the world: that is not a peer ID"
	case !c.Admits(node) && len(c.roster.members) >= maxMembers:
		return full
	}
	return ""
}

var full = fmt.Sprintf("the world is full: it has room for %d players: try again later", MaxPlayers)

func (c *Commons) receiveVisitor(arrived time.Duration, l *link, h *hello, in bool) {
	w, node := c.ward, l.peer.Node
	if !l.peer.Hosted() {
		if l.out.Refusal = c.objection(node); l.out.Refusal != "" {
			return
		}
	}
	if w.settledAt == 0 {
		w.settledAt = c.now + settling
	}
	v := w.visitors[l.peer]
	if v != nil && (v.stranger && h.Again || v.session == h.Session && (h.Again || h.Session != 0)) {
		c.welcomeBack(arrived, l, v, h)
		return
	}
	c.dismiss(l.peer) // its scripts have started afresh, so the hosts' should see it do so
	v = &visitor{seat: l.peer, session: h.Session}
	w.seat(v)
	c.touchVisitor(v)
	if l.feed.visitor = v; !l.peer.Hosted() {
		v.nick, v.wants = w.names.claim(node, h.Nick, c.Admits), in
		c.enrol(v)
	}
}

func (c *Commons) welcomeBack(arrived time.Duration, l *link, v *visitor, h *hello) {
	w := c.ward
	l.feed.visitor, l.feed.returning = v, true
	w.missing = slices.DeleteFunc(w.missing, func(other *visitor) bool { return other == v })
	if !v.awaited {
		return
	}
	l.feed.returning, v.awaited, v.stranger, v.session = !v.stranger, false, false, h.Session
	if c.touchVisitor(v); h.Again {
		c.clock.vote(arrived, h.Clock)
	}
	if m := c.roster.members[v.seat.Node]; m != nil && !v.seat.Hosted() {
		c.decide(change{Kind: memberKind, Name: m.Node, Value: []byte(m.Nick), Serial: m.visit})
	}
}

// enrol tells everyone what a player has become.
func (c *Commons) enrol(v *visitor) {
	ch := change{Kind: memberKind, Name: v.seat.Node, Value: []byte(v.nick)}
	if v.in = v.wants; v.in && len(c.roster.players) >= MaxPlayers {
		c.turnOut(change{Kind: kickKind, Name: v.seat.Node, Value: []byte(full)})
		return
	} else if v.in {
		c.ward.visits++
		ch.Serial = c.ward.visits
	}
	c.decide(ch)
}

func (c *Commons) tendStance(v *visitor) {
	if v.restless() && v.stances.Take(stanceLimit, c.now, 1) {
		c.enrol(v)
	}
}

func (c *Commons) dismiss(peer seat.ID) {
	w := c.ward
	v := w.visitors[peer]
	if v == nil {
		return
	}
	if delete(w.visitors, peer); w.hosts[peer.Group] == v {
		delete(w.hosts, peer.Group)
	}
	c.touchVisitor(v)
	w.missing = slices.DeleteFunc(w.missing, func(other *visitor) bool { return other == v })
	if !peer.Hosted() {
		c.decide(change{Kind: memberKind, Name: peer.Node})
	}
}

// miss gives a member whose link has ended a while to come back.
func (c *Commons) miss(l *link) {
	if v := l.feed.visitor; v != nil && c.cfg.Lockstep {
		c.dismiss(l.peer)
	} else if v != nil {
		v.goneAt, c.ward.missing = min(c.now+grace, l.heardAt+absence), append(c.ward.missing, v)
	}
}

func (c *Commons) tendVisitors() {
	for _, v := range slices.Clone(c.ward.missing) {
		// One that has linked in time has a moment to say hello.
		if c.now >= v.goneAt && (!v.awaited || c.links[v.seat] == nil || c.now >= v.goneAt+wordTime) {
			c.dismiss(v.seat)
		}
	}
	for _, l := range c.order {
		if v := l.feed.visitor; v != nil {
			c.tendStance(v)
		}
	}
}
