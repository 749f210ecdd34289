package world

import (
	"math"

	"paranode/world/internal/geom"
)

const (
	// legsAhead of a leader's route are looked at for the one that a walker is on.
	legsAhead = 16
	// veer is how much a walker that backs off tends to one side.
	veer = 0.5
	// A stuck walker is demoted for one try in demotionTries, so that the other gets
	// a turn if it has its back to a wall. More often would keep a jam from clearing.
	demoted       ID = 1 << 62
	demotionTries    = 4
)

// yielding is a walker's backing off where there is no room to pass. It goes
// ahead of the one with the right of way, along that one's route, and off to a
// side as soon as there is one.
type yielding struct {
	leader *Object
	// pushed is the ticks for which it moves after a shove, and patience those for
	// which it then waits once the leader is not near. By moving no more than it
	// must, it is passed as soon as there is room.
	pushed, patience int32
}

// leading is the actor whose way this one is clearing, which may be itself.
func (a *actor) leading() *actor {
	if a.leader != nil {
		if b := a.leader.actor(); b != nil && b.leader == nil && b.corner < len(b.route) {
			return b
		}
		a.leader = nil
	}
	return a
}

// rank is least for the walker with the right of way.
func (a *actor) rank() ID {
	if a.tries%demotionTries == demotionTries-1 {
		return a.o.id + demoted
	}
	return a.o.id
}

// shove has another character back off, if it is walking and junior. One that
// stands or is steered by the player holds its ground.
func (a *actor) shove(other *Object) {
	b, leader := other.actor(), a.leading()
	if b == nil || b == leader || !b.walking() || b.steered || b.squeezing > 0 || b.leading().rank() < leader.rank() {
		return
	}
	if _, inTheWay := b.wayAhead(leader); inTheWay {
		b.yielding = yielding{leader.o, shoveTicks, yieldTicks}
	}
}

// wayAhead is where the actor must go to clear a leader's route, and whether it
// is on what is left of that. There is no way for one that the leader has passed.
func (a *actor) wayAhead(leader *actor) (way geom.Vec2, inTheWay bool) {
	room, here := a.o.radius()+leader.o.radius()+elbowRoom, a.o.position.Flat()
	gone, gap := leader.locate(here)
	if gone <= 0 {
		return geom.Vec2{}, false
	}
	// Making for a point some way on takes it round a corner.
	onRoute := leader.pointAt(gone)
	along := leader.pointAt(gone + room + room).Sub(onRoute).Unit()
	aside := along.Right().Mul(math.Copysign(veer, along.Cross(here.Sub(onRoute))))
	if a.velocity.Len() < geom.Mul(a.o.gait().Speed, minProgress) && a.o.scene.tick/4%2 == 0 {
		aside = onRoute.Sub(here).Unit().Mul(veer) // out of a pocket
	}
	return along.Add(aside).Unit(), gap < room
}

// locate finds the nearest point of the next legs of the route: how far along
// they are there, and how far off.
func (a *actor) locate(point geom.Vec2) (along, gap float64) {
	from, gone := a.o.position.Flat(), 0.0
	gap = math.Inf(1)
	for _, corner := range a.route[a.corner:min(len(a.route), a.corner+legsAhead)] {
		leg := corner.Flat().Sub(from)
		on := geom.Clamp(point.Sub(from).Dot(leg.Unit()), 0, leg.Len())
		if off := point.Sub(from).Sub(leg.Unit().Mul(on)).Len(); off < gap {
			along, gap = gone+on, off
		}
		from, gone = corner.Flat(), gone+leg.Len()
	}
	a.o.scene.work += testWork * legsAhead
	return along, gap
}

// pointAt is that far along the route, which is carried on past its end.
func (a *actor) pointAt(distance float64) geom.Vec2 {
	from, direction := a.o.position.Flat(), geom.Vec2{}
	for _, corner := range a.route[a.corner:min(len(a.route), a.corner+2*legsAhead)] {
		leg := corner.Flat().Sub(from)
		if leg.Len() > allowance {
			direction = leg.Unit()
		}
		if distance <= leg.Len() {
			break
		}
		from, distance = corner.Flat(), distance-leg.Len()
	}
	return from.Add(direction.Mul(distance))
}

// giveWay spends the tick clearing a leader's route, if the walker was shoved.
func (a *actor) giveWay() bool {
	o, leader := a.o, a.leading()
	if leader == a {
		return false
	}
	way, inTheWay := a.wayAhead(leader)
	if a.pushed--; inTheWay && a.pushed >= 0 {
		a.travel(way.Mul(min(o.stride(), slowStride)), o.rotation, true)
		if a.bumped != nil {
			a.shove(a.bumped)
		}
	}
	// It waits for a leader that is still coming on.
	if way != (geom.Vec2{}) && leader.idle < flipTicks && o.gapTo(leader.o, 0) < lookAhead {
		a.patience = yieldTicks
	}
	if a.patience--; a.patience <= 0 || way == (geom.Vec2{}) {
		a.leader = nil
		a.forgetRoute()
	}
	a.nearest, a.idle = 0, 0
	return true
}

// considerSqueezing has a walker that is long stuck in a crowd push through the
// others that are walking, which ease out of its way. One at a time is enough to
// break an arch at a door.
func (a *actor) considerSqueezing() {
	if a.tries < squeezeTries || a.orders[0].roaming {
		return
	}
	for _, other := range a.near {
		if b := other.actor(); b != nil && b.squeezing > 0 {
			return
		}
	}
	a.squeezing = retryTicks + int32(min(geom.Mul(squeezeRadii, a.o.radius())/a.o.stride(), climbTicks))
}

// minds reports whether another character is in this one's way.
func (a *actor) minds(other *Object) bool {
	return a.o.bumps(other) && (a.squeezing == 0 || !other.Walking())
}
