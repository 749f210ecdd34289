package world

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world/internal/geom"
	"paranode/world/internal/nav"
)

var errQueueFull = fmt.Errorf("a character can have at most %d waypoints", MaxWaypoints)

// WaypointKind is what a character does at one place in its queue.
type WaypointKind uint8

// The kinds of waypoint.
const (
	// GoTo finds a way to Point. Its height picks the storey, if one is near it.
	GoTo WaypointKind = iota
	// Face turns on the spot to Facing.
	Face
	// Wait stands for Seconds. A character puts one in itself when it is held up.
	Wait
	// Detour is a corner at Point, which the character has put in on its way.
	Detour
)

// Waypoint is an item of a character's queue.
type Waypoint struct {
	Kind            WaypointKind
	Point           mgl64.Vec3
	Facing, Seconds float64
}

// order is a waypoint that a script or a controller gave.
type order struct {
	kind WaypointKind
	// by is whose controller gave it, if one did. Only an announced one's end is
	// reported. A roaming one goes straight, and steps off nothing.
	by                 *Object
	announced, roaming bool
	point              geom.Vec3
	// amount is the facing, the ticks to wait, or how near to point will do.
	amount float64
}

// journey is a character's orders, and how it is getting on with the first.
type journey struct {
	orders []order

	// While planned, route[corner:] leads to the first order's point if outcome is
	// nav.Found, and else as far as is known.
	planned bool
	outcome nav.Outcome
	route   []geom.Vec3
	corner  int
	// It is seeking a route to aim, the order's point as it was then. It has no
	// search while many others are ahead of it.
	seeking bool
	aim     geom.Vec3
	search  *nav.Search
	queued  bool // is in Scene.searches

	progress
}

// Waypoints lists what a character, or the vehicle that it drives, has yet to do.
func (o *Object) Waypoints() (list []Waypoint) {
	a := o.Driven().actor()
	if a == nil {
		return nil
	}
	if a.waiting > 0 {
		list = append(list, Waypoint{Kind: Wait, Seconds: float64(a.waiting) / TickRate})
	}
	for _, corner := range a.route[a.corner:] {
		if corner.Flat() != a.orders[0].point.Flat() {
			list = append(list, Waypoint{Kind: Detour, Point: corner.Array()})
		}
	}
	for _, next := range a.orders {
		list = append(list, next.waypoint())
	}
	return list
}

func (next order) waypoint() Waypoint {
	w := Waypoint{Kind: next.kind, Point: next.point.Array()}
	switch next.kind {
	case Face:
		w.Facing = next.amount
	case Wait:
		w.Seconds = next.amount / TickRate
	}
	return w
}

func orderFor(w Waypoint) order {
	switch w.Kind {
	case Face:
		return order{kind: Face, amount: geom.Wrap(w.Facing), announced: true}
	case Wait:
		return order{kind: Wait, amount: float64(ticks(w.Seconds)), announced: true}
	}
	return order{point: geom.From(w.Point), announced: true}
}

// Walking reports whether a character, or the vehicle that it drives, has waypoints,
// and whether a ghost is going along.
func (o *Object) Walking() bool {
	a := o.Driven().actor()
	if a != nil && o.ghost() {
		return !a.falling && a.velocity.Flat() != geom.Vec2{}
	}
	return a != nil && len(a.orders) > 0
}

// WalkTo replaces a character's waypoints with one.
func (o *Object) WalkTo(point mgl64.Vec3) {
	o = o.Driven()
	o.act().redirect(order{point: confined(geom.From(point)), announced: true})
	o.stir()
}

// Queue adds a waypoint for a character, or for the vehicle that it drives. Its
// controllers wait until the queue is empty. A Detour counts as a GoTo.
func (o *Object) Queue(w Waypoint) error {
	a := o.Driven().act()
	if len(a.orders) > 0 && a.orders[0].by != nil {
		a.abandon()
	}
	if len(a.orders) == MaxWaypoints {
		return errQueueFull
	}
	a.orders = append(a.orders, orderFor(w))
	a.o.tidy()
	a.o.stir()
	return nil
}

// ticks is the nearest whole number of them.
func ticks(seconds float64) uint64 { return uint64(math.Round(geom.Mul(seconds, TickRate))) }

// Stop empties the queue of a character, or of the vehicle that it drives.
func (o *Object) Stop() {
	if a := o.Driven().actor(); a != nil {
		if a.walking() {
			a.o.stir()
		}
		a.abandon()
	}
}

func (a *actor) walking() bool { return len(a.orders) > 0 }

func (a *actor) abandon() {
	a.forgetRoute()
	clear(a.orders)
	a.orders, a.progress = a.orders[:0], progress{}
}

func (a *actor) forgetRoute() {
	if a.search != nil {
		a.search.Release()
	}
	a.search, a.seeking, a.planned, a.route, a.corner = nil, false, false, a.route[:0], 0
}

// redirect replaces the orders with one. A walker that is sent on every tick keeps
// its search, and its route while that still leads about the right way.
func (a *actor) redirect(next order) {
	if a.walking() && a.orders[0].kind == GoTo && !a.orders[0].roaming && !next.roaming && a.stillLeadsTo(next.point) {
		clear(a.orders)
		a.orders = append(a.orders[:0], next)
		return
	}
	// One that is sent on every tick must still get past whoever it meets.
	yielding := a.yielding
	a.abandon()
	room := cap(a.orders)
	if a.orders, a.yielding = append(a.orders, next), yielding; cap(a.orders) != room {
		a.o.tidy()
	}
	a.o.set(resigned, false)
}

func (a *actor) stillLeadsTo(point geom.Vec3) bool {
	stray := point.Sub(a.aim).Len()
	near := stray <= max(minReaim, geom.Mul(point.Sub(a.o.position).Len(), reaimShare))
	switch {
	case a.seeking:
		return near || stray <= point.Sub(a.o.position).Len()
	case a.planned && a.corner >= len(a.route)-1 && a.idle == 0:
		return stray == 0 // a straight line is as quickly found again
	}
	return near && (a.planned || a.plans > 0)
}

// finish goes on to the next order.
func (a *actor) finish() {
	done := a.orders[0]
	if a.forgetRoute(); done.kind == GoTo && done.point != a.aim {
		return // the goal has moved on meanwhile
	}
	a.orders, a.progress = a.orders[:copy(a.orders, a.orders[1:])], progress{}
	if len(a.orders) == 0 {
		a.conclude(done, Arrived, nil)
	}
}

// giveUp drops every order, for want of a way to the first.
func (a *actor) giveUp(inTheWay *Object) {
	failed := a.orders[0]
	a.abandon()
	if failed.by != nil && failed.by.has().mind != nil {
		failed.by.more.mind.thwarted = true
	}
	a.conclude(failed, Blocked, inTheWay)
}

// conclude tells the character, and whoever drives it, how an order ended.
func (a *actor) conclude(ended order, how EventKind, other *Object) {
	if !ended.announced {
		return
	}
	a.o.tellAt(how, other, ended.point)
	for _, rider := range a.o.riders() {
		if rider.more.seat.driver {
			rider.tellAt(how, other, ended.point)
		}
	}
}
