package world

import (
	"math"

	"paranode/world/internal/collide"
	"paranode/world/internal/geom"
)

// ease takes a character one tick's way out of the solids that it is in.
func (a *actor) ease() {
	o := a.o
	step := a.refuge.Mul(min(1, easeSpeed/TickRate/a.refuge.Len()))
	if a.refuge = a.refuge.Sub(step); a.refuge.Len() <= allowance {
		a.refuge, a.unsure = geom.Vec3{}, true
	}
	a.rise = 0
	o.shift(step.Flat(), o.position.Y+step.Y, o.rotation)
}

// overlap is how far two characters that are in each other's way must part.
func (o *Object) overlap(other *Object) float64 {
	if depth := -o.gapTo(other, -collide.Slop); depth > collide.Slop && o.seat() == nil && o.bumps(other) {
		return depth
	}
	return 0
}

// jostle takes a character one tick's way out of the others that it overlaps.
// They are woken to do the same.
func (a *actor) jostle() {
	o := a.o
	if a.jostled == 0 || a.squeezing > 0 {
		return
	}
	var push geom.Vec2
	crowded := false
	for _, other := range a.near {
		depth := o.overlap(other)
		if depth == 0 {
			continue
		}
		// A little too far, or a crowd would take for ever over the last of it.
		push, crowded = push.Add(o.awayFrom(other).Mul(depth+elbowRoom)), true
		if !other.is(resigned) {
			other.wake()
		}
	}
	if a.jostled++; !crowded || a.jostled > maxEaseTicks {
		a.jostled = 0
		o.set(resigned, crowded)
		return
	}
	a.ghostly = true
	a.travel(push.Unit().Mul(min(push.Len(), easeSpeed/TickRate)), o.rotation, false)
	a.ghostly = false
}

// awayFrom is the direction from another object, even one on the same spot.
func (o *Object) awayFrom(other *Object) geom.Vec2 {
	if way := o.position.Sub(other.position).Flat(); way.Len() > allowance {
		return way.Unit()
	}
	if other.ghost() {
		// Its owner's scene is this one's mirror image, but for the seed.
		dice := mind{random: o.scene.options.Seed ^ uint64(o.id)}
		return geom.Turn(geom.Mul(dice.chance(), 2*math.Pi)).Front().Flat()
	}
	// The golden angle spreads any run of IDs evenly round the circle.
	const golden = 2.399963229728653
	way := geom.Turn(geom.Mul(float64(max(o.id, other.id)%1024), golden)).Front().Flat()
	if o.id < other.id {
		return way.Mul(-1)
	}
	return way
}
