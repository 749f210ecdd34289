package commons

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"paranode/node/internal/presence/ration"
	"paranode/node/internal/presence/seat"
)

// link is a conversation with one member.
type link struct {
	peer seat.ID
	// out is what the next Flush sends.
	out     message
	heardAt time.Duration
	allowance
	waiting []waitingLine
	// restated says that a player has been told whether this group holds it.
	restated bool
	// feed is the warden's.
	feed feed
}

// allowance rations what a member makes this one do.
type allowance struct{ talk, effort ration.Bucket }

func (c *Commons) isWarden(peer seat.ID) bool { return c.follow != nil && peer.Group == c.cfg.Warden }

// Link starts a conversation with a member whose seat has been verified, but who
// may not have been admitted. Until Unlink, messages pass whole and in order.
func (c *Commons) Link(now time.Duration, peer seat.ID) {
	c.Unlink(now, peer)
	l := &link{peer: peer, heardAt: c.now}
	c.links[peer], c.order = l, append(c.order, l)
	if c.playing() && peer.Hosted() && !slices.Contains(c.hosts, peer.Group) {
		c.hosts = append(c.hosts, peer.Group)
	}
	if c.isWarden(peer) {
		c.greet(l)
	} else if m := c.roster.members[peer.Node]; m != nil && !peer.Hosted() {
		m.lost, l.allowance = false, m.used
	}
}

// Unlink ends it.
func (c *Commons) Unlink(now time.Duration, peer seat.ID) {
	c.Advance(now)
	l := c.links[peer]
	if l == nil {
		return
	}
	delete(c.links, peer)
	c.order = slices.DeleteFunc(c.order, func(other *link) bool { return other == l })
	c.repost(peer)
	if m := c.roster.members[peer.Node]; m != nil && !peer.Hosted() {
		m.used = l.allowance
	} else if !peer.Hosted() {
		c.free(peer.Node)
	}
	switch {
	case c.ward != nil:
		c.miss(l)
	case l == c.follow.link:
		c.loseWarden()
	case !peer.Hosted():
		c.suspect(peer.Node, c.now+grace)
	}
}

// Receive takes a message that arrived at a time, which may be a little after
// that of the next Flush. An error says that the peer broke the protocol.
func (c *Commons) Receive(arrived time.Duration, from seat.ID, data []byte) (err error) {
	l := c.links[from]
	if l == nil || c.refusal != "" {
		return nil
	}
	var m message
	if err := decoding.Unmarshal(data, &m); err != nil {
		return fmt.Errorf("its message about players and keys cannot be read: %w", err)
	}
	c.Advance(arrived)
	if !from.Hosted() && !c.cfg.Lockstep && !l.effort.Take(effortLimit, c.now, float64(len(data)+itemEffort*(2+m.items()))) {
		return errors.New("it sends faster than a player may")
	}
	l.heardAt = max(l.heardAt, arrived)
	if c.ward != nil {
		err = c.hearMember(arrived, l, &m)
	} else if l == c.follow.link {
		err = c.hearWarden(arrived, &m)
	}
	if err != nil {
		return err
	}
	c.takeReceipts(l, m.Receipts)
	if err := c.obey(l, m.Orders); err != nil {
		return err
	}
	c.listen(l, m.Lines)
	switch {
	case m.Stance != goodbye:
	case c.ward != nil:
		c.dismiss(from)
		l.feed.visitor = nil
	case !from.Hosted():
		c.suspect(from.Node, c.now)
	}
	return nil
}

// Flush sends what is due. It is called once a tick.
func (c *Commons) Flush(now time.Duration, send seat.Send) {
	c.Advance(now)
	if c.ward != nil {
		c.tendVisitors()
	} else {
		c.tendRoster()
		c.tendWarden(now)
	}
	c.sayUnsaid()
	for _, l := range c.order {
		c.hearWaiting(l)
	}
	budget := catchUpBytes
	for _, l := range c.order {
		if c.ward != nil {
			c.feed(now, l, &budget)
		}
		c.restate(l)
		if c.deliver(l); c.leaving && c.playing() {
			l.out.Stance = goodbye
		}
		l.flush(send)
	}
	if c.ward != nil {
		c.compact(false)
	}
	c.expirePost()
	c.news.age()
}

// flush sends one message, after as many more as a long list of changes needs.
func (l *link) flush(send seat.Send) {
	m := &l.out
	if m.empty() {
		return
	}
	for n := firstPiece(m.Changes); n < len(m.Changes); n = firstPiece(m.Changes) {
		send(l.peer, encode(&message{Echo: m.Echo, Welcome: m.Welcome, Changes: m.Changes[:n], More: true}))
		m.Echo, m.Welcome, m.Changes = nil, nil, m.Changes[n:]
	}
	for n := firstPiece(m.Requests); n < len(m.Requests); n = firstPiece(m.Requests) {
		send(l.peer, encode(&message{Ping: m.Ping, Requests: m.Requests[:n]}))
		m.Ping, m.Requests = 0, m.Requests[n:]
	}
	send(l.peer, encode(m))
	*m = message{}
}

func (c *Commons) backlog(l *link) int {
	if c.cfg.Backlog == nil {
		return 0
	}
	return c.cfg.Backlog(l.peer)
}

// Overdue reports whether the warden is late with an echo, and may have been replaced.
func (c *Commons) Overdue(now time.Duration) bool {
	return c.follow != nil && c.follow.link != nil && c.clock.awaited && c.follow.link.heardAt < c.clock.pingAt &&
		(now-c.clock.pingAt > overdue || now-c.follow.link.heardAt > pingInterval+overdue)
}

// Silent lists the linked members that have stopped answering, whose links should
// be cut. Only links with the warden are watched.
func (c *Commons) Silent(now time.Duration) (silent []seat.ID) {
	if c.cfg.Lockstep {
		return nil
	}
	for _, l := range c.order {
		if now-l.heardAt > silence && (c.ward != nil || c.isWarden(l.peer)) {
			silent = append(silent, l.peer)
		}
	}
	return silent
}
