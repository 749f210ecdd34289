package world

import (
	"math"

	"paranode/world/internal/geom"
)

const (
	// slack is the share of its distance by which a follower or an evader goes
	// further than it must, so that it does not start and stop on every tick.
	slack = 0.15
	// A chaser aims afresh when its target has moved by reaimShare of their
	// distance, and at least minReaim metres.
	reaimShare, minReaim = 0.25, 0.5
	// One that is shut out tries again when a solid has changed, after a second that
	// doubles mostBackOff-1 times.
	mostBackOff = 4
	// An evader tries escapeWays directions, each a further eighth of a turn aside.
	escapeWays = 7
)

// reach is the habit's distance, or as near as the two can get if that is more.
func (h *habit) reach(o *Object) float64 { return max(h.Distance, h.contact(o)+2*partGap) }

// quarry is the target, or the character that it rides.
func (h *habit) quarry() *Object {
	if root := h.Target.Root(); root.kind == Character {
		return root
	}
	return h.Target
}

func (h *habit) contact(o *Object) float64 {
	extent := h.quarry().extent()
	if h.quarry().kind != Character {
		return o.Driven().radius() + extent.Len() + elbowRoom
	}
	return o.Driven().radius() + extent.X + elbowRoom
}

// distance is between the two, or between the characters that they ride.
func (h *habit) distance(o *Object) float64 {
	return min(o.DistanceTo(h.Target), o.Driven().DistanceTo(h.quarry()))
}

func (h *habit) wants(o *Object) bool {
	if h.Kind == Patrol || h.Kind == Wander {
		return h.Kind == Wander || len(h.Points) > 0
	}
	if h.Target == nil || !h.Target.is(entered) || h.Target.Root() == o.Root() {
		return false
	}
	distance := h.distance(o)
	switch {
	case h.Sight > 0 && distance > h.Sight:
		return false
	case h.Kind == Follow && h.underWay:
		return distance > max(geom.Mul(h.Distance, 1-slack), h.contact(o)+partGap)
	case h.Kind == Follow:
		return distance > h.reach(o)
	case h.Kind == Evade:
		return distance < h.Distance || h.underWay && distance < geom.Mul(h.Distance, 1+slack)
	}
	return true
}

// run is one tick of a habit. It reports whether the habit will do more although
// nothing else moves.
func (h *habit) run(o *Object, m *mind) (restless bool) {
	switch h.Kind {
	case Follow:
		return h.chase(o, m)
	case Evade:
		h.flee(o, m, h.Distance)
	case Melee, Ranged:
		return h.fight(o, m)
	default:
		h.roam(o, m)
		return true
	}
	return false
}

func (h *habit) send(o *Object, next order) {
	next.by, next.point, h.underWay = o, confined(next.point), true
	o.Driven().act().redirect(next)
}

// aimed reports whether the target is still about where it was.
func (h *habit) aimed(o *Object) bool {
	return h.Target.position.Sub(h.aim).Len() <= max(minReaim, geom.Mul(h.distance(o), reaimShare))
}

// chase reports whether it is waiting to try again.
func (h *habit) chase(o *Object, m *mind) (restless bool) {
	s := o.scene
	if h.underWay && !o.ownsOrder() {
		// It got as near as it could, which was not near enough.
		h.underWay, h.stumped = false, m.thwarted || h.Target.position == h.aim
		h.next = min(h.next+1, mostBackOff)
		h.retry = s.tick + TickRate<<h.next/2
	}
	again := h.stumped && h.Target.position.Sub(h.aim).Len() <= minReaim
	if again && (h.changes == s.changes || s.tick < h.retry) {
		return h.changes != s.changes
	}
	if h.underWay && (h.aimed(o) || o.Driven().actor().seeking) {
		return false
	}
	if !again {
		h.next = 0
	}
	h.aim, h.stumped, h.changes = h.Target.position, false, s.changes
	h.send(o, order{point: h.quarry().position, amount: h.contact(o), announced: !again})
	return false
}

func (h *habit) flee(o *Object, m *mind, distance float64) {
	switch moved := h.Target.position.Sub(h.aim).Len() > minReaim; {
	case m.thwarted:
		h.next++
	case h.next >= escapeWays && moved, !h.underWay && h.next < escapeWays:
		h.next = 0
	case o.ownsOrder() && (!moved || h.next > 0):
		return
	case h.next < escapeWays:
		h.next = 0
	}
	if h.next >= escapeWays {
		return // cornered
	}
	body := o.Driven()
	aside := geom.Turn(geom.Mul(float64((h.next+1)/2*(h.next%2*2-1)), math.Pi/4))
	way := aside.Rotate(body.awayFrom(h.Target).At(0)).Mul(max(geom.Mul(distance, 1+2*slack)-h.distance(o), samePlace))
	h.aim = h.Target.position
	h.send(o, order{point: body.position.Add(way.Flat().Snapped().At(0)), roaming: true})
}

func (h *habit) fight(o *Object, m *mind) (restless bool) {
	s, distance := o.scene, h.distance(o)
	if distance > h.reach(o) || !s.Sees(o, h.Target) {
		return h.chase(o, m)
	}
	if a := o.Driven().actor(); h.Kind == Ranged && (distance < h.Retreat || o.ownsOrder() && a.orders[0].roaming) {
		h.flee(o, m, h.Retreat)
	} else {
		o.dropOwnOrder()
		h.underWay, h.stumped = false, false
	}
	if body := o.Driven(); !o.ownsOrder() && !body.gait().Flying {
		body.shift(geom.Vec2{}, body.position.Y, geom.Towards(h.Target.awayFrom(body)))
	}
	if s.tick >= h.due {
		h.due = s.tick + max(1, ticks(h.Interval))
		o.stir()
		o.tell(Attack, h.Target)
	}
	return true
}

func (h *habit) roam(o *Object, m *mind) {
	now := o.scene.tick
	if o.ownsOrder() {
		return
	}
	if h.underWay {
		o.stir()
		pause := h.Interval
		if h.Kind == Wander {
			pause = geom.Mul(pause, 0.5+m.chance())
		} else {
			h.next = (h.next + 1) % len(h.Points)
		}
		if h.underWay, h.due = false, now+ticks(pause); m.thwarted && h.Kind == Patrol {
			h.due = max(h.due, now+TickRate)
		}
	}
	switch {
	case now < h.due:
	case h.Kind == Patrol:
		h.send(o, order{point: geom.From(h.Points[h.next]), announced: true})
	default:
		way := geom.Turn(geom.Mul(m.chance(), 2*math.Pi)).Front().Mul(geom.Mul(h.Distance, math.Sqrt(m.chance())))
		goal := h.aim.Add(way.Flat().Snapped().At(0))
		// One that has been led astray needs a path home.
		astray := o.position.Sub(h.aim).Flat().Len() > h.Distance+samePlace
		h.send(o, order{point: goal, roaming: !astray})
	}
}
