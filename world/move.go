package world

import (
	"math"

	"paranode/world/internal/collide"
	"paranode/world/internal/geom"
)

func (a *actor) fast() bool {
	return a.o.stride() > slowStride || a.flung != geom.Vec2{} && a.flung.Len() > slowStride*TickRate
}

// move takes a free character through one tick: by the keys if they are its own,
// or else by its waypoints.
func (a *actor) move(k keys) {
	o := a.o
	from, turned := o.position, o.rotation
	a.halted, a.meshDue, a.bumped, o.scene.moving = false, false, nil, o
	a.steered = k.actor == a && k.way != (geom.Vec3{})
	a.jumping = a.jumping || k.actor == a && k.jump
	if a.unsure {
		a.findFooting()
	}
	flying := o.gait().Flying
	switch {
	case a.halted:
		if a.walking() {
			a.approach(math.Inf(1))
		}
	case a.refuge != (geom.Vec3{}) && !a.steered:
		a.ease()
	case flying:
		a.jostle()
		a.fly(k)
	case a.flung != (geom.Vec2{}):
		a.coast()
		a.fall(from.Y)
	default:
		a.jostle()
		if a.steered {
			way := k.way.Flat()
			a.travel(way.Mul(o.stride()), geom.Towards(way.Unit()), false)
			a.unsure = a.unsure || a.refuge != geom.Vec3{}
		} else {
			a.walk()
		}
		a.fall(from.Y)
	}
	if a.jumping = false; a.standing || a.halted || flying {
		a.flung = geom.Vec2{}
	}
	if !flying {
		a.pitch, a.roll = 0, 0
	}
	a.velocity, a.moved = o.position.Sub(from).Mul(TickRate), o.position != from || o.rotation != turned
	a.keepStep()
	o.scene.ferryAll()
}

// findFooting looks at what the character stands on and in. One that is under
// the ground is put on it.
func (a *actor) findFooting() {
	o, s := a.o, a.o.scene
	a.unsure, a.refuge, a.standing = false, geom.Vec3{}, false
	view := s.land.field.From(o.position.Flat())
	if ground := view.At(geom.Vec2{}); ground.Unknown {
		a.halted, a.unsure = true, a.walking() || a.steered
		return
	} else if ground.Height > o.position.Y {
		o.shift(geom.Vec2{}, ground.Height, o.rotation)
	}
	if !a.surround(0, 0, false) {
		a.unsure, a.standing = a.halted && (a.walking() || a.steered), !a.halted
		return
	}
	feet := geom.Vec3{Y: o.position.Y}
	if depth, _ := s.space.Overlap(feet); depth > 0 {
		if limit := depth + refugeRange; a.surround(limit, limit, false) {
			if offset, found := s.space.Refuge(feet, limit); found {
				a.refuge = offset
				return
			}
		}
		a.surround(0, 0, false)
	}
	if floor := s.space.Floor(geom.Vec2{}, feet); floor.Height >= feet.Y-allowance && a.rise <= 0 {
		a.standing = !floor.Steep()
		o.shift(geom.Vec2{}, a.headroom(floor), o.rotation)
	}
}

// headroom is the height of a floor that has risen, as far as a ceiling allows.
func (a *actor) headroom(floor collide.Floor) float64 {
	feet := geom.Vec3{Y: a.o.position.Y}
	if floor.Height <= feet.Y || floor.Owner == collide.Ground {
		return floor.Height
	}
	ceiling, _ := a.o.scene.space.Ceiling(feet)
	return min(floor.Height, ceiling)
}

// travel takes the character as far along wish as it can go, and turns it. A
// careful one steps off nothing. It reports whether anything was in the way.
func (a *actor) travel(wish geom.Vec2, rotation geom.Quat, careful bool) (stopped bool) {
	o := a.o
	direction, left, short := wish.Unit(), wish.Len(), o.mover().MaxStride()
	if left <= short {
		_, stopped = a.stride(wish, rotation, careful, true)
		return stopped
	}
	run, enough := left, o.scene.Work()+travelWork
	for strides := 0; left > allowance && strides < maxStrides && o.scene.Work() < enough; strides++ {
		for run = min(left, 4*run); run > short && !a.clearFor(direction.Mul(run)); {
			run = max(short, geom.Mul(run, 0.25))
		}
		gone, stopped := a.stride(direction.Mul(run), rotation, careful, run <= short)
		if left -= run; stopped && gone < geom.Mul(run, 0.1) {
			return true
		}
	}
	return a.bumped != nil
}

// clearFor reports whether a long move meets nothing, and needs no floor but
// the plane.
func (a *actor) clearFor(way geom.Vec2) bool {
	o, s := a.o, a.o.scene
	if !s.land.field.Level() || a.standing && o.position.Y != 0 {
		return false
	}
	swept := o.area().Union(o.area().Moved(way))
	return len(s.search(s.fixtures, swept, 0)) == 0 && len(s.search(s.characters, swept, 1)) == 1
}

// inTheOpen reports, for little, that a short stride on the plane meets nothing.
func (a *actor) inTheOpen(way geom.Vec2) bool {
	o := a.o
	if !a.standing || o.position.Y != 0 || !a.covers || a.ghostly || !o.scene.land.field.Level() || a.fast() {
		return false
	}
	length := way.Len() + touchGap
	reach := geom.Around(o.position.Flat(), o.radius()+length)
	o.scene.work += int64(testWork * (1 + len(a.cover) + len(a.near)))
	for i := range a.cover {
		if a.cover[i].area.Overlaps(reach) {
			return false
		}
	}
	for _, other := range a.near {
		if o.abreast(other, length) {
			return false
		}
	}
	return a.covered.Holds(reach)
}

// stride is one part of travel, which is known to be clear unless tested.
func (a *actor) stride(wish geom.Vec2, rotation geom.Quat, careful, tested bool) (gone float64, stopped bool) {
	o, s := a.o, a.o.scene
	from := o.position
	if !tested || a.inTheOpen(wish) {
		o.shift(wish, from.Y, rotation)
		return wish.Len(), false
	}
	// Among too many solids a shorter stride may still be tested.
	for !a.surround(wish.Len(), 0, !a.ghostly) {
		if wish = wish.Mul(0.25); a.halted || wish.Len() < collide.Slop {
			return 0, true
		}
	}
	to := s.space.Stride(geom.Vec3{Y: from.Y}, wish, a.standing && !o.gait().Flying)
	standing := to.Feet.Y == to.Floor.Height && !to.Floor.Steep() && a.rise <= 0
	if careful && a.standing && !standing {
		return 0, true
	}
	a.halted = a.halted || to.Halted
	if to.Feet.Flat() != (geom.Vec2{}) || standing {
		a.standing = standing
	}
	o.shift(to.Feet.Flat(), to.Feet.Y, rotation)
	a.brushPast(from)
	return to.Feet.Flat().Len(), to.Stopped
}

// fall is gravity's part of a tick that the character began at a height.
func (a *actor) fall(began float64) {
	o := a.o
	if a.jumping && a.standing {
		a.rise, a.standing = o.gait().JumpSpeed, false
	}
	if a.standing {
		a.rise, a.wedged = 0, 0
		return
	}
	before := a.rise
	a.rise = max(a.rise-gravity/TickRate, -terminalSpeed)
	floor, landed := a.climb((before + a.rise) / (2 * TickRate))
	switch {
	case a.halted:
		a.rise = 0
	case !landed || a.rise > 0:
	case !floor.Steep():
		a.standing, a.rise = true, 0
	default:
		a.rise = max(a.rise, -slipSpeed)
		a.travel(floor.Downhill.Mul(slipSpeed/2/TickRate), o.rotation, false)
		if a.wedged++; o.position.Y < began-allowance {
			a.wedged = 0
		}
		if a.standing || a.wedged >= wedgedTicks {
			a.standing, a.rise = true, 0
		}
	}
}

// climb takes the character straight up or down as far as it can go, and
// reports whether it is then on a floor.
func (a *actor) climb(by float64) (floor collide.Floor, landed bool) {
	o, s := a.o, a.o.scene
	if !a.surround(0, math.Abs(by), false) {
		return floor, true
	}
	from, feet := o.position, geom.Vec3{Y: o.position.Y}
	if floor = s.space.Floor(geom.Vec2{}, feet); floor.Unknown {
		a.halted = true
		return floor, false
	}
	height, met := feet.Y+by, int32(collide.Ground)
	if by > 0 {
		if ceiling, owner := s.space.Ceiling(feet); ceiling < height {
			height, met, a.rise = ceiling, owner, 0
		}
	}
	if landed = height <= floor.Height; landed {
		height, met = a.headroom(floor), floor.Owner
	}
	if met != collide.Ground {
		s.space.Struck = append(s.space.Struck, met)
	}
	o.shift(geom.Vec2{}, height, o.rotation)
	a.brushPast(from)
	return floor, landed
}
