package commons

import (
	"errors"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/presence/seat"
)

// ErrNoPlayer is a host's addressing one who is not there, and may just have left.
var ErrNoPlayer = errors.New("there is no such player")

// Teleport sends a player to a point, and turns it unless facing is nil.
func (c *Commons) Teleport(node string, to mgl64.Vec3, facing *float64) error {
	return c.command(node, order{To: &to, Facing: facing})
}

// SetMovable stops a player from walking, or lets it again.
func (c *Commons) SetMovable(node string, movable bool) error {
	return c.command(node, order{Movable: &movable})
}

// Movable reports whether hosts let this player walk.
func (c *Commons) Movable() bool { return !c.held }

// expects reports whether a player is there, or about to be: its mail can reach a
// host before the warden's word of it.
func (c *Commons) expects(node string) bool {
	return c.Admits(node) || c.ward == nil && c.links[seat.Player(node)] != nil
}

// command queues an order in place of any earlier one of its kind.
func (c *Commons) command(node string, o order) error {
	switch {
	case c.playing():
		return ErrNotHost
	case !c.expects(node):
		return ErrNoPlayer
	case !o.sane():
		return errors.New("that is not a place")
	}
	if o.Movable != nil {
		c.hold(node, !*o.Movable)
	}
	c.discard(seat.Player(node), func(p parcel) bool {
		if o.To == nil || p.order.To == nil {
			return o.Movable != nil && p.order.Movable != nil
		}
		if o.Facing == nil && !p.sent {
			o.Facing = p.order.Facing
		}
		return true
	})
	c.send(seat.Player(node), parcel{order: o})
	return nil
}

func (c *Commons) hold(node string, held bool) {
	if c.holds[node] = true; !held {
		delete(c.holds, node)
	}
	c.book.Touch(orderRecords, node)
}

// free forgets the hold on a player whose visit has ended.
func (c *Commons) free(node string) {
	if c.holds[node] {
		if c.hold(node, false); c.links[seat.Player(node)] != nil {
			c.links[seat.Player(node)].restated = false
		}
	}
}

// restate tells a player whether this group holds it, as another host of the group may
// have said otherwise.
func (c *Commons) restate(l *link) {
	if !l.restated && c.book != nil && !c.resuming && !l.peer.Hosted() && c.Admits(l.peer.Node) {
		l.restated, l.out.Orders = true, append(l.out.Orders, order{Movable: new(!c.holds[l.peer.Node])})
	}
}

func (o order) sane() bool {
	near := func(v float64) bool { return math.Abs(v) <= farthest } // and so not NaN
	return (o.To == nil || near(o.To[0]) && near(o.To[1]) && near(o.To[2])) && (o.Facing == nil || near(*o.Facing))
}

func (c *Commons) obey(l *link, orders []order) error {
	if len(orders) == 0 {
		return nil
	}
	if !l.peer.Hosted() || !c.playing() || len(orders) > maxParcels {
		return errors.New("it gave orders that it may not")
	}
	for _, o := range orders {
		if !o.sane() {
			return errors.New("it sent the player to no place")
		}
		// What stands counts only if it is news, since another group may have had the last word.
		if o.ID == 0 && o.Movable != nil && *o.Movable != c.heldBy[l.peer.Group] || o.ID != 0 && !c.accept(l, o.ID) {
			continue
		}
		if o.To != nil {
			c.news.add(Event{Kind: Teleported, To: *o.To, Facing: o.Facing})
		}
		if o.Movable != nil {
			c.held, c.heldBy[l.peer.Group] = !*o.Movable, !*o.Movable
		}
	}
	return nil
}
