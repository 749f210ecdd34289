package commons

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"paranode/node/internal/presence/seat"
)

// ward is what only the warden knows.
type ward struct {
	journal  journal
	names    *names
	visitors map[seat.ID]*visitor
	// missing are the visitors with no link, in the order of their going.
	missing []*visitor
	kicked  map[string]kick
	visits  uint64
	// settledAt is zero until the first hello.
	settledAt time.Duration
	shouts    bucket
	unsaved   bool
}

// visitor is a member that has been let in. It outlasts a short break in its link.
type visitor struct {
	seat      seat.ID
	nick      string
	in, wants bool
	// done is its last request.
	done            uint64
	writes, stances bucket
	goneAt          time.Duration
}

func (v *visitor) restless() bool { return v.in != v.wants }

type kick struct {
	verdict string
	until   time.Duration
}

func newWard() *ward {
	return &ward{
		journal: journal{standing: map[slot]*record{}}, names: newNames(),
		visitors: map[seat.ID]*visitor{}, kicked: map[string]kick{},
	}
}

// hearMember takes the parts of a message that are for the warden.
func (c *Commons) hearMember(arrived time.Duration, l *link, m *message) error {
	f := &l.feed
	if m.Hello != nil {
		if f.greeted {
			return errors.New("it said hello twice")
		}
		f.greeted = true
		c.receiveVisitor(l, m.Hello, m.Stance == playingIn)
	}
	if f.visitor == nil {
		return nil
	}
	if m.Ping != 0 {
		f.pingAt, l.out.Echo = arrived, &echo{Ping: m.Ping}
	}
	if (m.Stance == lookingOn || m.Stance == playingIn) && !l.peer.Hosted() {
		f.visitor.wants = m.Stance == playingIn
		c.tendStance(f.visitor)
	}
	for _, ch := range m.Requests {
		c.consider(l, ch)
	}
	return nil
}

// consider grants or refuses a request, unless it did so before the link last broke.
func (c *Commons) consider(l *link, ch change) {
	v := l.feed.visitor
	if v == nil || ch.Serial <= v.done {
		return
	}
	v.done, ch.Serial, ch.By, ch.Hosted = ch.Serial, 0, "", false
	if ch.Kind == keyKind {
		ch.By, ch.Hosted = l.peer.Node, l.peer.Hosted()
	}
	var err error
	switch {
	case !l.peer.Hosted() && !v.writes.take(writeLimit, c.now, float64(ch.weight())):
		err = errors.New("this player writes too fast")
	case !ch.Kind.known():
		err = errors.New("the host is too old to know what was asked")
	default:
		err = c.judge(l.peer, ch)
	}
	if err == nil {
		c.decide(ch)
	} else {
		l.refuse(ch.Kind, err.Error())
	}
}

func (l *link) refuse(what kind, why string) {
	if len(l.out.Refused) < maxRefused {
		l.out.Refused = append(l.out.Refused, change{Kind: what, Value: []byte(why)})
	}
}

// decide makes a change that has been judged.
func (c *Commons) decide(ch change) {
	w := c.ward
	if ch.Kind == kickKind || ch.Kind == banKind && !ch.removes() {
		c.turnOut(ch)
	} else if ch.Kind == banKind {
		delete(w.kicked, ch.Name)
	}
	if ch.Kind == kickKind {
		return
	}
	if ch.Kind != memberKind {
		if old := c.shown(ch.slot()); bytes.Equal(old.Value, ch.Value) && (ch.removes() || old.By == ch.By && old.Hosted == ch.Hosted) {
			return
		}
		w.unsaved = true
	}
	w.journal.add(ch)
	c.show(ch)
	c.compact(true)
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

func (c *Commons) receiveVisitor(l *link, h *hello, in bool) {
	w, node := c.ward, l.peer.Node
	if !l.peer.Hosted() {
		if l.out.Refusal = c.objection(node); l.out.Refusal != "" {
			return
		}
	}
	if w.settledAt == 0 {
		w.settledAt = c.now + settling
	}
	if !h.Again {
		c.dismiss(l.peer) // its scripts have started afresh, so the hosts' should see it do so
	}
	v := w.visitors[l.peer]
	if v != nil {
		l.feed.visitor, w.missing = v, slices.DeleteFunc(w.missing, func(other *visitor) bool { return other == v })
		return
	}
	v = &visitor{seat: l.peer}
	if l.feed.visitor, w.visitors[l.peer] = v, v; !l.peer.Hosted() {
		v.nick, v.wants, w.unsaved = w.names.claim(node, h.Nick, c.Admits), in, true
		c.enrol(v)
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
	if v.restless() && v.stances.take(stanceLimit, c.now, 1) {
		c.enrol(v)
	}
}

func (c *Commons) dismiss(peer seat.ID) {
	w := c.ward
	v := w.visitors[peer]
	if v == nil {
		return
	}
	delete(w.visitors, peer)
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
		if c.now >= v.goneAt {
			c.dismiss(v.seat)
		}
	}
	for _, l := range c.order {
		if v := l.feed.visitor; v != nil {
			c.tendStance(v)
		}
	}
}
