package commons

import (
	"cmp"
	"errors"
	"slices"

	"paranode/node/internal/presence/ration"
)

// outbox is the requests that no warden has yet dealt with.
type outbox struct {
	requests []change
	// sent is how many have gone over the present link.
	sent   int
	serial uint64
	weight int
	// thinned is the weight when superseded requests were last dropped.
	thinned int
	// late says that the unsent ones have had to wait, and so need not all be sent.
	late bool
	pace ration.Bucket
	// settled are the latest that a warden has dealt with, of so much weight. Its successor
	// may not have them.
	settled       []change
	settledWeight int
}

// shadow is the warden's word for something that shows this member's own request.
type shadow struct {
	change
	// until is the request whose end uncovers it.
	until uint64
}

func (o *outbox) due() bool { return o.sent < len(o.requests) }

func (o *outbox) find(serial uint64) (change, bool) {
	at, found := slices.BinarySearchFunc(o.requests, serial, func(ch change, n uint64) int { return cmp.Compare(ch.Serial, n) })
	if !found {
		return change{}, false
	}
	return o.requests[at], true
}

// thin drops the unsent requests that later ones supersede.
func (c *Commons) thin() {
	o := &c.follow.outbox
	for _, ch := range o.requests[o.sent:] {
		c.touchRequest(ch)
	}
	unsent := keepLast(o.requests[o.sent:], func(ch change) (slot, bool) { return ch.slot(), ch.Kind != memberKind })
	o.requests, o.weight = o.requests[:o.sent+len(unsent)], 0
	for _, ch := range o.requests {
		o.weight += ch.weight()
	}
	o.thinned = o.weight
}

func (c *Commons) touchRequest(ch change) {
	if c.book != nil {
		c.book.Touch(requestRecords, requestName(ch.Serial))
	}
}

func (c *Commons) outboxLimit() int {
	if c.playing() {
		return maxPlayerOutbox
	}
	return maxHostOutbox
}

// request shows a change at once, and queues it for the warden.
func (c *Commons) request(ch change) error {
	o, limit := &c.follow.outbox, c.outboxLimit()
	if o.weight+ch.weight() > limit && o.weight > o.thinned+limit/8 {
		c.thin()
	}
	// The margin lets enough be added to pay for the next thinning.
	if o.weight+ch.weight() > limit+limit/4 {
		return errors.New("too many writes are waiting for the world's host: write less, or try again later")
	}
	c.queue(ch)
	return nil
}

func (c *Commons) queue(ch change) {
	o := &c.follow.outbox
	o.serial++
	if ch.Serial = 0; c.cover(ch, o.serial) {
		c.show(ch)
	}
	if ch.Serial = o.serial; !ch.Bequest {
		ch.By, ch.Hosted = "", false
	}
	o.requests, o.weight = append(o.requests, ch), o.weight+ch.weight()
	c.touchRequest(ch)
}

// cover hides the warden's word for what a request changes, until that is done. It
// reports false for one that does not show.
func (c *Commons) cover(ch change, until uint64) bool {
	if ch.Kind == kickKind || ch.Kind == memberKind {
		return false
	}
	s, shadowed := c.follow.shadows[ch.slot()]
	if !shadowed {
		s.change = c.shown(ch.slot())
	}
	s.until = max(s.until, until)
	c.follow.shadows[ch.slot()] = s
	return true
}

// redo asks again for what a warden did after the checkpoint that its successor has.
func (c *Commons) redo(from uint64) {
	o := &c.follow.outbox
	at := slices.IndexFunc(o.settled, func(ch change) bool { return ch.Serial >= from })
	if from == 0 || at < 0 || o.sent > 0 {
		return
	}
	for _, ch := range o.settled[at:] {
		c.cover(ch, ch.Serial)
		c.touchRequest(ch)
		o.weight, o.settledWeight = o.weight+ch.weight(), o.settledWeight-ch.weight()
	}
	o.requests, o.settled = slices.Concat(o.settled[at:], o.requests), o.settled[:at]
}

// sendRequests sends all or none, and goes into debt for it. Were it to send some, a
// key that is always written last would never have its turn.
func (c *Commons) sendRequests() {
	f, o := c.follow, &c.follow.outbox
	if !o.due() || !f.current {
		return
	}
	if !c.leaving && (c.backlog(f.link) > slowBacklog || c.playing() && o.pace.Left(writePace, c.now) <= 0) {
		o.late = true
		return
	}
	if o.late {
		c.thin()
	}
	f.link.out.Requests = slices.Clone(o.requests[o.sent:])
	for _, ch := range f.link.out.Requests {
		o.pace.Spend(float64(ch.weight()))
	}
	o.sent, o.late = len(o.requests), false
}

// confirm takes the warden's word, which stays hidden while this member's own is newer.
func (c *Commons) confirm(ch change) {
	delete(c.follow.leftovers, ch.slot())
	if s, shadowed := c.follow.shadows[ch.slot()]; shadowed {
		c.follow.shadows[ch.slot()] = shadow{ch, s.until}
	} else {
		c.show(ch)
	}
}

// settle ends the requests up to one, granted or not: what the warden holds now shows.
func (c *Commons) settle(done uint64) {
	f, o := c.follow, &c.follow.outbox
	n := 0
	for ; n < len(o.requests) && o.requests[n].Serial <= done; n++ {
		ch := o.requests[n]
		if s := f.shadows[ch.slot()]; s.until == ch.Serial {
			delete(f.shadows, ch.slot())
			c.show(s.change)
		}
		c.touchRequest(ch)
		o.settled, o.settledWeight, o.weight = append(o.settled, ch), o.settledWeight+ch.weight(), o.weight-ch.weight()
	}
	for ; o.settledWeight > c.outboxLimit()/8; o.settled = o.settled[1:] {
		o.settledWeight -= o.settled[0].weight()
	}
	clear(o.requests[:n])
	o.requests, o.sent, o.thinned = o.requests[n:], max(0, o.sent-n), min(o.thinned, o.weight)
}
