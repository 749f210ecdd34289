package commons

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"paranode/node/internal/presence/seat"
)

// parcel is a line or an order for one player. It waits for a link, and is sent again
// over the next until its receipt comes.
type parcel struct {
	line  line
	order order
	// nick is that of a tell's hearer.
	nick  string
	id    uint64
	until time.Duration
	sent  bool
}

type post struct {
	parcels map[string][]parcel // by node
	// tells counts the parcels whose loss would be reported.
	tells  int
	lastID uint64
	taken  []receipt
}

type receipt struct {
	from seat.ID
	id   uint64
}

// send reports false if too many are waiting. IDs follow the clock, so that a member
// that has restarted does not repeat them.
func (c *Commons) send(node string, p parcel) bool {
	o := &c.post
	if len(o.parcels[node]) >= maxParcels && p.line.Manner != 0 {
		return false
	}
	o.lastID = max(o.lastID+1, uint64(max(0, c.now+c.clock.offset).Microseconds()))
	if p.id, p.until = o.lastID, c.now+orderTime; p.line.Manner.private() {
		p.until = c.now + tellTime
		o.tells++
	}
	o.parcels[node] = append(o.parcels[node], p)
	return true
}

// discard drops some of a player's parcels.
func (o *post) discard(node string, unwanted func(parcel) bool) {
	o.parcels[node] = slices.DeleteFunc(o.parcels[node], func(p parcel) bool {
		gone := unwanted(p)
		if gone && p.line.Manner.private() {
			o.tells--
		}
		return gone
	})
	if len(o.parcels[node]) == 0 {
		delete(o.parcels, node)
	}
}

func (c *Commons) parcelsFor(peer seat.ID) []parcel {
	if peer.Hosted() {
		return nil
	}
	return c.post.parcels[peer.Node]
}

func (c *Commons) postDue(l *link) bool {
	return slices.ContainsFunc(c.parcelsFor(l.peer), func(p parcel) bool { return !p.sent })
}

func (c *Commons) deliver(l *link) {
	parcels := c.parcelsFor(l.peer)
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
	parcels := c.parcelsFor(peer)
	for i := range parcels {
		parcels[i].sent = false
	}
}

func (c *Commons) takeReceipts(l *link, ids []uint64) {
	if len(ids) > 0 && len(c.parcelsFor(l.peer)) > 0 {
		c.post.discard(l.peer.Node, func(p parcel) bool { return slices.Contains(ids, p.id) })
	}
}

// accept gives a receipt, and reports whether the parcel is new.
func (c *Commons) accept(l *link, id uint64) bool {
	o, r := &c.post, receipt{l.peer, id}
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
	for _, node := range slices.Sorted(maps.Keys(c.post.parcels)) {
		c.post.discard(node, func(p parcel) bool {
			if c.now >= p.until && p.line.Manner.private() {
				c.undelivered(p.nick, p.line)
			}
			return c.now >= p.until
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
	for node := range c.post.parcels {
		wanted = append(wanted, seat.Player(node))
	}
	for node := range c.roster.unsure {
		if m := c.roster.members[node]; m.lost && (m.doubted || !c.follow.current) {
			wanted = append(wanted, seat.Player(node))
		}
	}
	slices.SortFunc(wanted, seat.Compare)
	return slices.Compact(wanted)
}
