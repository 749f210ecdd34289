package world

import (
	"math"

	"paranode/world/internal/geom"
)

const (
	// A turn to the left costs more, so that walkers agree on a side and form lanes.
	leftCost, leftToll = 2, 0.02
	// leastRun, in metres, bounds the cost of a direction that is barred.
	leastRun = 0.1
)

// swerves are the directions that a walker among several tries, as turns to the
// right, with what each costs it.
var swerves = func() (list []swerve) {
	for _, degrees := range [...]float64{0, 12, -12, 25, -25, 40, -40, 60, -60, 85, -85} {
		sin, cos := geom.Sincos(geom.Mul(degrees, math.Pi/180))
		cost := 1 - cos
		if degrees < 0 {
			cost = geom.Mul(cost, leftCost) + leftToll
		}
		list = append(list, swerve{geom.Vec2{X: cos, Z: sin}, cost})
	}
	return list
}()

type swerve struct {
	turn geom.Vec2
	cost float64
}

// thread picks the direction that best trades a detour against how soon it would
// meet any of the characters near. It is for a walker that is still getting on:
// in a jam every direction is as bad, and a plain rule does better.
func (a *actor) thread(direction geom.Vec2) (best geom.Vec2) {
	o, least := a.o, math.Inf(1)
	for _, option := range swerves {
		if option.cost >= least {
			continue
		}
		way := direction.Mul(option.turn.X).Add(direction.Right().Mul(option.turn.Z))
		if cost := option.cost + 1/(a.freeRun(way)+leastRun); cost < least {
			least, best = cost, way
		}
		o.scene.work += int64(testWork * len(a.near))
	}
	return best
}

// freeRun is how far the walker would get in a direction before it met another
// character, if all kept their velocities.
func (a *actor) freeRun(way geom.Vec2) float64 {
	o, speed, run := a.o, a.o.gait().Speed, math.Inf(1)
	for _, other := range a.near {
		closing := way
		if b := other.actor(); b != nil {
			closing = way.Sub(b.velocity.Flat().Mul(1 / speed))
		}
		to, apart := other.position.Sub(o.position).Flat(), o.radius()+other.radius()+elbowRoom
		approach, pace := closing.Dot(to), closing.Dot(closing)
		square := geom.Mul(approach, approach) - geom.Mul(pace, to.Dot(to)-geom.Mul(apart, apart))
		if approach > 0 && square > 0 && a.minds(other) && !math.IsInf(o.gapTo(other, 0), 1) {
			run = min(run, max(0, approach-math.Sqrt(square))/pace)
		}
	}
	return run
}
