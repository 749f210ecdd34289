package commons

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"paranode/node/internal/presence/seat"
)

// parcel is a line or an order for one player, or a line for a hosted group. It waits
// for a link, and is sent again over the next until its receipt comes.
type parcel struct {
	line  line
	order order
	// nick is that of a tell's hearer.
	nick  string
	id    uint64
	until time.Duration
	sent  bool
}

// reported says whether the speaker is told of its loss.
func (p parcel) reported() bool { return p.line.Manner.private() || p.line.Manner == Shout }

type post struct {
	parcels map[seat.ID][]parcel // by seat.ID.Name
	// reported counts the parcels whose loss would be.
	reported int
	lastID   uint64
	taken    []receipt
}

type receipt struct {
	from seat.ID
	id   uint64
}

func (o *post) addressees() []seat.ID { return slices.SortedFunc(maps.Keys(o.parcels), seat.Compare) }

// send reports false if too many are waiting. IDs follow the clock, so that a member
// that has restarted does not repeat them.
func (c *Commons) send(to seat.ID, p parcel) bool {
	o := &c.post
	if len(o.parcels[to]) >= maxParcels && p.line.Manner != 0 {
		return false
	}
	o.lastID = max(o.lastID+1, uint64(max(0, c.now+c.clock.offset).Microseconds()))
	if p.id, p.until = o.lastID, c.now+orderTime; c.playing() {
		p.until = c.now + tellTime
	}
	if p.reported() {
		o.reported++
	}
	o.parcels[to] = append(o.parcels[to], p)
	c.book.Touch(orderRecords, to.Node)
	return true
}

// discard drops some of a member's parcels.
func (c *Commons) discard(to seat.ID, unwanted func(parcel) bool) {
	o := &c.post
	o.parcels[to] = slices.DeleteFunc(o.parcels[to], func(p parcel) bool {
		if !unwanted(p) {
			return false
		}
		if c.book.Touch(orderRecords, to.Node); p.reported() {
			o.reported--
		}
		return true
	})
	if len(o.parcels[to]) == 0 {
		delete(o.parcels, to)
	}
}

// postDue waits for a warden's welcome, by which time it has found the other hearers.
func (c *Commons) postDue(l *link) bool {
	return !c.resuming && (!c.isWarden(l.peer) || c.follow.current) &&
		slices.ContainsFunc(c.post.parcels[l.peer.Name()], func(p parcel) bool { return !p.sent })
}

func (c *Commons) deliver(l *link) {
	if !c.postDue(l) {
		return
	}
	parcels := c.post.parcels[l.peer.Name()]
	for i := range parcels {
		p := &parcels[i]
		p.line.ID, p.order.ID = p.id, p.id
		switch {
		case p.sent:
		case p.line.Manner != 0:
			l.out.Lines = append(l.out.Lines, p.line)
		default:
			l.out.Orders = append(l.out.Orders, p.order)
		}
		p.sent = true
	}
}

func (c *Commons) repost(peer seat.ID) {
	parcels := c.post.parcels[peer.Name()]
	for i := range parcels {
		parcels[i].sent = false
	}
}

func (c *Commons) takeReceipts(l *link, ids []uint64) {
	if to := l.peer.Name(); len(ids) > 0 && len(c.post.parcels[to]) > 0 {
		c.discard(to, func(p parcel) bool { return slices.Contains(ids, p.id) })
	}
}

// accept gives a receipt, and reports whether the parcel is new.
func (c *Commons) accept(l *link, id uint64) bool {
	o, r := &c.post, receipt{l.peer.Name(), id}
	if len(l.out.Receipts) < maxItems {
		l.out.Receipts = append(l.out.Receipts, id)
	}
	if slices.Contains(o.taken, r) {
		return false
	}
	o.taken = append(o.taken[max(0, len(o.taken)+1-parcelMemory):], r)
	return true
}

func (c *Commons) expirePost() {
	if len(c.post.parcels) == 0 {
		return
	}
	for _, to := range c.post.addressees() {
		c.discard(to, func(p parcel) bool {
			switch {
			case c.now < p.until:
				return false
			case p.line.Manner == Shout:
				c.notify(hostAway)
			case p.reported():
				c.undelivered(p.nick, p.line)
			}
			return true
		})
	}
}

func (c *Commons) undelivered(nick string, spoken line) {
	c.notify(fmt.Sprintf("could not reach %s with: %s", nick, spoken.Text))
}

// Wanted lists the players for whom a tell is waiting, and those who will be taken
// to have left unless a link with them can be made again.
func (c *Commons) Wanted() (wanted []seat.ID) {
	if c.follow == nil || !c.playing() {
		return nil
	}
	for to := range c.post.parcels {
		if !to.Hosted() {
			wanted = append(wanted, to)
		}
	}
	for node := range c.roster.unsure {
		if m := c.roster.members[node]; m.lost && (m.doubted || !c.follow.current) {
			wanted = append(wanted, seat.Player(node))
		}
	}
	slices.SortFunc(wanted, seat.Compare)
	return slices.Compact(wanted)
}
