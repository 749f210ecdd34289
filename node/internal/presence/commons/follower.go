package commons

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"paranode/node/internal/presence/ration"
	"paranode/node/internal/presence/seat"
)

// follower is a member's dealings with a warden other than itself.
type follower struct {
	link *link
	// current says that a whole copy has come over this link, and welcomed over any.
	current, welcomed bool
	told              stance

	// incoming is a whole copy that is on its way, if copying is set.
	copying    bool
	incoming   []change
	copyWeight int
	settling   time.Duration
	doubts     ration.Bucket
	// from is the welcome's.
	from uint64

	// warden gave the last whole copy, and regrouped says that a release has since named
	// another group. leftovers are what the new one's copy lacked, which stay until sweepAt.
	warden    seat.ID
	regrouped bool
	leftovers map[slot]bool
	sweepAt   time.Duration

	outbox  outbox
	shadows map[slot]shadow
}

// greet starts afresh with the latest warden to link, whatever became of the last.
func (c *Commons) greet(l *link) {
	c.loseWarden()
	c.follow.link, c.clock.samples = l, nil
	if c.refusal == "" {
		l.out.Hello = &hello{Nick: cleanNick(c.cfg.Nick, maxNick), Again: c.follow.welcomed, Session: c.cfg.Session}
	}
}

func (c *Commons) loseWarden() {
	f := c.follow
	f.link, f.current, f.told, f.copying, f.incoming = nil, false, 0, false, nil
	f.outbox.sent, f.outbox.late = 0, f.welcomed
}

func (c *Commons) stance() stance {
	switch {
	case c.entered:
		return playingIn
	case c.playing():
		return lookingOn
	}
	return 0
}

func (c *Commons) followerDue() bool {
	f := c.follow
	return f.link != nil && c.refusal == "" && (f.told != c.stance() || f.current && (f.outbox.due() || len(f.leftovers) > 0))
}

func (c *Commons) tendWarden(now time.Duration) {
	f := c.follow
	if f.link == nil || c.refusal != "" {
		return
	}
	out := &f.link.out
	if out.Hello != nil && out.Hello.Again {
		out.Hello.Clock = (now + c.clock.offset).Microseconds()
	}
	if f.told != c.stance() {
		f.told, out.Stance = c.stance(), c.stance()
	}
	if !c.cfg.Lockstep && (out.Hello != nil || now-c.clock.pingAt >= pingInterval) {
		out.Ping = c.clock.nextPing(now)
	}
	c.sweepLeftovers()
	c.sendRequests()
}

// hearWarden takes the parts of a message that only the warden may send.
func (c *Commons) hearWarden(arrived time.Duration, m *message) error {
	f := c.follow
	if m.Refusal != "" && c.playing() {
		c.beRefused(cmp.Or(Clean(m.Refusal), "refused by the world"))
		return nil
	}
	if m.Echo != nil {
		c.clock.hear(arrived, m.Echo)
	}
	if m.Welcome != nil {
		f.copying, f.incoming, f.copyWeight, f.from = true, nil, 0, m.Welcome.From
		f.settling = min(time.Duration(m.Welcome.Settling)*time.Millisecond, settling)
	}
	for _, ch := range m.Changes {
		if err := c.takeChange(ch); err != nil {
			return fmt.Errorf("it sent a change that will not do: %w", err)
		}
	}
	if f.copying && !m.More {
		c.adopt()
		if !c.cfg.Lockstep && !f.doubts.Take(doubtLimit, c.now, float64(len(c.roster.unsure)+len(f.shadows))) {
			return errors.New("it keeps starting its copy of the world again")
		}
	}
	if m.Done > 0 && f.current {
		c.settle(m.Done)
	}
	for _, ch := range m.Refused[:min(len(m.Refused), maxRefused)] {
		if why := Clean(string(ch.Value)); ch.Kind == 0 {
		} else {
			c.news.add(Event{Kind: Refused, Why: why})
		}
	}
	if c.tree.weight > maxCopy || len(c.rules) > 6*maxRules || len(c.roster.members) > 3*maxMembers {
		return errors.New("it sent more keys or players than a world may have")
	}
	return nil
}

func (c *Commons) takeChange(ch change) error {
	f := c.follow
	if !ch.Kind.known() {
		return nil // a later version's
	}
	if err := ch.check(); err != nil {
		return err
	}
	if ch.Kind == memberKind && !ch.removes() {
		ch.Value = []byte(shownNick(string(ch.Value)))
	}
	switch {
	case f.copying:
		if f.incoming, f.copyWeight = append(f.incoming, ch), f.copyWeight+ch.weight(); f.copyWeight > maxCopy {
			return errTooMany
		}
	case f.current:
		c.confirm(ch)
	default:
		return errors.New("it came before the welcome")
	}
	return nil
}

// adopt replaces this member's copy, with events only for what differs.
func (c *Commons) adopt() {
	f := c.follow
	c.redo(f.from)
	stale := map[slot]bool{}
	for path := range c.tree.keys {
		stale[slot{keyKind, path}] = true
	}
	for s := range c.rules {
		stale[s] = true
	}
	for s := range f.shadows {
		stale[s] = true
	}
	for _, ch := range f.incoming {
		delete(stale, ch.slot())
	}
	if f.regrouped {
		f.regrouped, f.sweepAt, f.settling = false, c.now+returnTime, settling
	} else if f.warden != f.link.peer && f.warden.Hosted() {
		// It may have been running long, beyond a partition, and others are yet to find it.
		f.settling = max(f.settling, returnTime)
	}
	f.warden, f.leftovers = f.link.peer, stale
	c.doubtAll(c.now + f.settling)
	f.current = true
	c.sweepLeftovers()
	for _, ch := range f.incoming {
		c.confirm(ch)
	}
	f.copying, f.incoming, f.welcomed = false, nil, true
	c.tendRoster()
}

func compareSlots(a, b slot) int {
	return cmp.Or(cmp.Compare(a.kind, b.kind), cmp.Compare(a.name, b.name))
}

// beRefused ends this player's part in the world for as long as the commons lasts.
func (c *Commons) beRefused(why string) {
	c.refusal, c.talk.unsaid = why, nil
	c.follow.current, c.follow.link.out = false, message{}
	for _, node := range slices.Sorted(maps.Keys(c.roster.members)) {
		c.dropMember(node)
	}
}
