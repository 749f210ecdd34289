package commons

import (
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
}

// shadow is the warden's word for something that shows this member's own request.
type shadow struct {
	change
	// until is the request whose end uncovers it.
	until uint64
}

func (o *outbox) due() bool { return o.sent < len(o.requests) }

// thin drops the unsent requests that later ones supersede.
func (o *outbox) thin() {
	unsent := keepLast(o.requests[o.sent:], func(ch change) (slot, bool) { return ch.slot(), true })
	o.requests, o.weight = o.requests[:o.sent+len(unsent)], 0
	for _, ch := range o.requests {
		o.weight += ch.weight()
	}
	o.thinned = o.weight
}

func (c *Commons) outboxLimit() int {
	if c.playing() {
		return maxPlayerOutbox
	}
	return maxHostOutbox
}

// request shows a change at once, and queues it for the warden.
func (c *Commons) request(ch change) error {
	f, o, limit := c.follow, &c.follow.outbox, c.outboxLimit()
	if o.weight+ch.weight() > limit && o.weight > o.thinned+limit/8 {
		o.thin()
	}
	// The margin lets enough be added to pay for the next thinning.
	if o.weight+ch.weight() > limit+limit/4 {
		return errors.New("too many writes are waiting for the world's host: write less, or try again later")
	}
	o.serial++
	if ch.Kind != kickKind {
		s, shadowed := f.shadows[ch.slot()]
		if !shadowed {
			s.change = c.shown(ch.slot())
		}
		s.until = o.serial
		f.shadows[ch.slot()] = s
		c.show(ch)
	}
	o.requests = append(o.requests, change{Kind: ch.Kind, Name: ch.Name, Value: ch.Value, Serial: o.serial})
	o.weight += ch.weight()
	return nil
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
		o.thin()
	}
	f.link.out.Requests = slices.Clone(o.requests[o.sent:])
	for _, ch := range f.link.out.Requests {
		o.pace.Spend(float64(ch.weight()))
	}
	o.sent, o.late = len(o.requests), false
}

// confirm takes the warden's word, which stays hidden while this member's own is newer.
func (c *Commons) confirm(ch change) {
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
		o.weight -= ch.weight()
	}
	clear(o.requests[:n])
	o.requests, o.sent, o.thinned = o.requests[n:], max(0, o.sent-n), min(o.thinned, o.weight)
}
