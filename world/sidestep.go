package world

import (
	"math"

	"paranode/world/internal/geom"
)

// A walker with a throng of characters near it keeps right of all that walk, so
// that a jam turns like a roundabout.
const throng = 8

// sidestep bends a walker's direction round the first character that it would
// otherwise meet within a distance. Two that meet head on both keep right.
func (a *actor) sidestep(direction geom.Vec2, distance float64, last bool) (_ geom.Vec2, aside bool) {
	o := a.o
	mine, soonest := direction.Mul(o.gait().Speed), math.Inf(1)
	var offset, theirs geom.Vec2
	var room float64
	a.dodged = nil
	for _, other := range a.near {
		to, apart := other.position.Sub(o.position).Flat(), o.radius()+other.radius()+elbowRoom
		ahead := to.Dot(direction)
		if ahead <= 0 || ahead >= soonest || ahead > distance+apart || !a.minds(other) || math.IsInf(o.gapTo(other, 0), 1) {
			continue
		}
		var velocity geom.Vec2
		if b := other.actor(); b != nil {
			velocity = b.velocity.Flat()
		}
		closing := mine.Sub(velocity).Unit()
		if closing.Dot(to) <= 0 || math.Abs(closing.Cross(to)) >= apart {
			continue
		}
		// One that stands on the goal, or beyond it, is not to be gone round.
		if velocity == (geom.Vec2{}) && (last && a.atGoal(other) || ahead > distance) {
			continue
		}
		soonest, offset, theirs, room, a.dodged = ahead, to, velocity, apart, other
	}
	o.scene.work += int64(2 * testWork * len(a.near))
	if math.IsInf(soonest, 1) {
		return direction, false
	}
	if len(a.near) > 2 && a.idle == 0 {
		return a.thread(direction), true
	}
	// Relative to the other, go along a tangent to the circle that must be kept out of.
	closing, towards := mine.Sub(theirs), offset.Unit()
	sin := min(1, room/offset.Len())
	cos := math.Sqrt(1 - geom.Mul(sin, sin))
	left := closing.Unit().Cross(offset) > allowance
	if a.dodged.Walking() && len(a.near) >= throng {
		left = false
	}
	if left != (a.idle >= flipTicks && len(a.near) < throng) {
		sin = -sin
	}
	wish := theirs.Add(towards.Mul(cos).Add(towards.Right().Mul(sin)).Mul(closing.Len())).Unit()
	if wish.Dot(direction) < 0 {
		wish = direction.Right().Mul(math.Copysign(1, sin))
	}
	return wish, true
}
