package world

import (
	"math"

	"paranode/world/internal/geom"
	"paranode/world/internal/nav"
)

// maxLegs bounds the corners and waypoints that one tick's walk passes.
const maxLegs = 16

// walk gets on with the character's orders for one tick.
func (a *actor) walk() {
	if a.squeezing = max(0, a.squeezing-1); a.walking() && a.giveWay() {
		return
	}
	left := a.o.stride()
	for range maxLegs {
		if !a.ready() || left <= allowance {
			return
		}
		if a.corner == len(a.route) {
			a.endOfRoute()
			return
		}
		if left = a.leg(left); a.planned && a.corner == len(a.route) && a.outcome == nav.Found {
			a.finish()
		}
	}
}

// ready spends the tick on an order that is not to go somewhere, or on waiting
// for a route, and reports whether there is one to follow instead.
func (a *actor) ready() bool {
	if !a.walking() {
		return false
	}
	switch next := &a.orders[0]; {
	case a.waiting > 0:
		a.waiting--
	case next.kind == Wait:
		if next.amount--; next.amount <= 0 {
			a.finish()
		}
	case next.kind == Face:
		a.turnTo(next.amount)
	case a.planned:
		return true
	case !a.seeking:
		a.plan()
		return a.planned
	}
	return false
}

func (a *actor) turnTo(facing float64) {
	const most = turnSpeed / TickRate
	now := a.o.Facing()
	if turn := geom.Wrap(facing - now); math.Abs(turn) > most+allowance {
		facing = now + math.Copysign(most, turn)
	} else {
		a.finish()
	}
	a.o.shift(geom.Vec2{}, a.o.position.Y, geom.Turn(facing))
}

// endOfRoute deals with having walked all that the search gave.
func (a *actor) endOfRoute() {
	switch {
	case a.outcome == nav.Found:
		a.finish()
	case a.outcome == nav.Unreachable && a.orders[0].point != a.aim:
		a.forgetRoute()
	case a.outcome == nav.Unreachable:
		a.giveUp(a.wary)
	case len(a.route) == 0 && a.o.scene.land.book.Busy():
		a.forgetRoute()
		a.waiting, a.halted = retryTicks, true
	case !a.replan():
		a.giveUp(nil)
	default:
		a.ready()
	}
}

// leg walks up to a distance towards the next corner, and returns what is left
// of it if the corner was reached.
func (a *actor) leg(distance float64) (left float64) {
	o, corner := a.o, a.route[a.corner].Flat()
	way := corner.Sub(o.position.Flat())
	far, direction := way.Len(), way.Unit()
	last := a.corner == len(a.route)-1 && a.outcome == nav.Found
	if far > allowance {
		wish, aside := a.sidestep(direction, far, last)
		if far > distance+allowance || aside {
			way = wish.Mul(min(distance, far))
		}
		a.travel(way, geom.Towards(direction), aside || a.orders[0].roaming)
	}
	switch rest := corner.Sub(o.position.Flat()).Len(); {
	case rest <= allowance:
		if last && rest > 0 {
			o.position = corner.At(o.position.Y)
			o.file()
			o.carry()
		}
		left = distance - far
	case last && (a.orders[0].point.Sub(o.position).Flat().Len() <= a.orders[0].amount || a.bumped != nil && !a.bumped.Walking() && a.atGoal(a.bumped)):
	case !last && a.cutsCorner(rest):
	default:
		a.approach(rest)
		return 0
	}
	a.corner, a.nearest, a.obstacle = a.corner+1, 0, nil
	return left
}

// cutsCorner reports whether a walker in a crowd, which may never get to the
// very corner, can make for the next one from where it is.
func (a *actor) cutsCorner(distance float64) bool {
	o := a.o
	reach := geom.Mul(4, o.radius())
	if len(a.near) == 0 || distance > reach {
		return false
	}
	if a.corner == len(a.route)-1 {
		return true
	}
	way := a.route[a.corner+1].Sub(o.position).Flat()
	way = way.Unit().Mul(min(way.Len(), distance+geom.Mul(2, o.radius())))
	if !a.surround(way.Len(), way.Len(), false) {
		return false
	}
	_, clear := o.scene.space.Reach(geom.Vec3{Y: o.position.Y}, way, 0)
	return clear
}
