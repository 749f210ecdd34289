package world

import (
	"math"

	"paranode/world/internal/geom"
)

// fly takes a flyer through one tick. It banks into its turns, points along its
// climb, and levels out at rest.
func (a *actor) fly(k keys) {
	o := a.o
	from, facing := o.position, o.Facing()
	var turn float64
	switch {
	case a.steered:
		turn = a.wing(k.way.Mul(o.stride()), math.Inf(1), facing)
	case a.ready():
		turn = a.flyToGoal(facing)
	default:
		facing = o.Facing()
	}
	way := o.position.Sub(from)
	if way == (geom.Vec3{}) && a.pitch == 0 && a.roll == 0 {
		return
	}
	pitch := 0.0
	if ahead := way.Flat().Len(); ahead > allowance {
		pitch = geom.Clamp(geom.Atan2(way.Y, ahead), -maxLean, maxLean)
	}
	a.pitch = lean(a.pitch, pitch)
	a.roll = lean(a.roll, geom.Clamp(geom.Mul(-turn, maxLean*TickRate/flightTurnSpeed), -maxLean, maxLean))
	attitude := geom.About(geom.Vec3{Z: 1}, a.pitch).Mul(geom.About(geom.Vec3{X: 1}, a.roll))
	o.shift(geom.Vec2{}, o.position.Y, geom.Turn(facing+turn).Mul(attitude))
}

func lean(angle, towards float64) float64 {
	return geom.Clamp(towards, angle-leanSpeed/TickRate, angle+leanSpeed/TickRate)
}

func (a *actor) flyToGoal(facing float64) (turn float64) {
	o, goal := a.o, a.orders[0]
	way := goal.point.Sub(o.position)
	wish := way
	if way.Len() > o.stride()+allowance {
		wish = way.Unit().Mul(o.stride())
	}
	if a.standing && way.Y < 0 {
		// The goal is under the floor, so all of the stride goes along it.
		wish = way.Flat().Unit().Mul(min(o.stride(), way.Flat().Len())).At(wish.Y)
	}
	turn = a.wing(wish, way.Flat().Len(), facing)
	rest := goal.point.Sub(o.position)
	if a.standing && rest.Y < 0 && (o.scene.space.Empty() || rest.Y > -o.height()) {
		rest.Y = 0
	}
	if rest.Len() <= max(allowance, goal.amount) || a.bumped != nil && !a.bumped.Walking() && a.atGoal(a.bumped) {
		a.finish()
	} else {
		a.approach(rest.Len())
	}
	return turn
}

// wing makes one move, turning towards it no faster than a flyer can, or than it
// must to pass through a goal that far off. It climbs over what is in the way.
func (a *actor) wing(wish geom.Vec3, far, facing float64) (turn float64) {
	o, level, barred := a.o, wish.Flat(), false
	if ahead := level.Len(); ahead > 0 {
		turn = geom.Wrap(geom.Facing(level) - facing)
		if most := max(flightTurnSpeed/TickRate, 4*ahead/far); math.Abs(turn) > most && !a.steered {
			turn = math.Copysign(most, turn)
			level = geom.Turn(facing + turn).Front().Flat().Mul(ahead)
		} else if a.steered {
			turn = geom.Clamp(turn, -turnSpeed/TickRate, turnSpeed/TickRate)
		}
		if a.travel(level, o.rotation, false) && !a.steered && !a.halted {
			wish.Y, barred = min(o.stride(), maxStrides*slowStride), true
		}
	}
	height := o.position.Y
	if _, a.standing = a.climb(wish.Y); barred && o.position.Y == height {
		// Under a ceiling the way round is to the right, or failing that the left.
		side := level.Right()
		if a.idle > climbTicks/3 {
			side = side.Mul(-1)
		}
		a.travel(side, o.rotation, false)
	}
	return turn
}
