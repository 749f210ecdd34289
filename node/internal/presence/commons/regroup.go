package commons

import (
	"maps"
	"slices"

	"paranode/node/internal/presence/seat"
)

// takePart starts as the warden or as a follower.
func (c *Commons) takePart() {
	if c.ward, c.follow = nil, nil; c.cfg.Warden != "" && c.cfg.Warden != c.cfg.Self.Group {
		c.follow = &follower{shadows: map[slot]shadow{}}
	} else {
		c.ward = newWard(c.book)
	}
}

// SetWarden follows a release in which another group decides. The links with the old
// warden and the new must have ended, and all of this member's if it is either.
func (c *Commons) SetWarden(group string) {
	if group == c.cfg.Warden {
		return
	}
	was, f := c.ward, c.follow
	switch c.cfg.Warden = group; {
	case was == nil && group != "" && group != c.cfg.Self.Group:
		f.regrouped = true
	case was == nil:
		c.takePart()
		c.inherit(f)
	case group != "":
		c.takePart()
		c.bequeath(was)
	}
	c.book.TouchKept()
	c.clock.told = true // the head names the warden
}

// heldSlots lists the keys and rules, in order.
func (c *Commons) heldSlots() []slot {
	slots := slices.Collect(maps.Keys(c.rules))
	for path := range c.tree.keys {
		slots = append(slots, slot{keyKind, path})
	}
	slices.SortFunc(slots, compareSlots)
	return slots
}

// inherit makes a follower's copy, with its own waiting writes, the one that counts.
func (c *Commons) inherit(f *follower) {
	w := c.ward
	for _, s := range c.heldSlots() {
		w.journal.add(c.shown(s))
		c.book.Touch(recordsOf[s.kind], s.name)
	}
	c.roster.unsure = nil
	for _, node := range slices.Sorted(maps.Keys(c.roster.members)) {
		if m := c.roster.members[node]; !c.isSelf(node) {
			m.doubted, m.lost, w.visits = false, false, max(w.visits, min(m.visit, maxSerial))
			w.names.adopt(m.Nick, node)
			c.await(&visitor{seat: seat.Player(node), nick: m.Nick, in: m.in, wants: m.in, stranger: true}, settling)
		}
	}
	for _, ch := range f.outbox.requests {
		if ch.Bequest {
			c.takeBequest(ch)
		} else if ch.Kind == kickKind {
			c.decide(ch)
		}
	}
	if !f.welcomed && !c.cfg.Lockstep {
		c.clock.offset = max(c.clock.offset, c.clock.calendar)
	}
}

// bequeath offers the next warden all that this one kept.
func (c *Commons) bequeath(w *ward) {
	c.follow.welcomed, c.clock.open, c.clock.polled = true, false, false
	if c.playing() {
		return
	}
	var legacy []change
	for _, s := range c.heldSlots() {
		legacy = append(legacy, c.shown(s))
	}
	for _, b := range w.names.bindings {
		legacy = append(legacy, change{Kind: memberKind, Name: b.Node, Value: []byte(b.Nick)})
	}
	for _, ch := range legacy {
		ch.Bequest = true
		c.queue(ch)
	}
	for node := range c.roster.members {
		c.suspect(node, c.now+settling)
	}
}

// takeBequest takes what an earlier warden kept, unless this one has its own or no room.
func (c *Commons) takeBequest(ch change) {
	ch.Bequest, ch.Serial = false, 0
	switch {
	case !ch.Kind.known() || ch.Kind == kickKind || ch.removes() || ch.check() != nil:
	case ch.Kind == memberKind:
		c.ward.names.adopt(shownNick(string(ch.Value)), ch.Name)
	case c.shown(ch.slot()).removes() && c.judge(seat.ID{Group: c.cfg.Warden}, ch) == nil:
		c.decide(ch)
	}
}

// ForgetGroup drops what waits for a hosted group that the world no longer has.
func (c *Commons) ForgetGroup(group string) {
	c.discard(seat.ID{Group: group}, func(parcel) bool { return true })
	c.hosts = slices.DeleteFunc(c.hosts, func(host string) bool { return host == group })
}

// sweepLeftovers removes what a new warden has not confirmed in the time that the last
// had to hand it over.
func (c *Commons) sweepLeftovers() {
	f := c.follow
	if len(f.leftovers) == 0 || !f.current || c.now < f.sweepAt {
		return
	}
	for _, s := range slices.SortedFunc(maps.Keys(f.leftovers), compareSlots) {
		c.confirm(change{Kind: s.kind, Name: s.name})
	}
}
