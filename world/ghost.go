package world

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world/internal/collide"
	"paranode/world/internal/geom"
)

// Role says who moves an object.
type Role uint8

// The roles.
const (
	// Own is moved by the step.
	Own Role = iota
	// Ghost is moved by Place alone, and in all else takes part like any object.
	Ghost
	// Visitor is a ghost that draws attention even at rest, as the player does.
	Visitor
	// Figure is scenery that poses as a character does, and that no search finds.
	Figure
)

// Motion is where an object is and how it is going.
type Motion struct {
	Position mgl64.Vec3
	// Velocity is in metres a second.
	Velocity mgl64.Vec3
	Rotation mgl64.Quat
	// Falling says that gravity is acting on it.
	Falling bool
}

// haunt is what a ghost's actor knows of its last Place.
type haunt struct{ fresh, falling bool }

// Role is Own at first.
func (o *Object) Role() Role { return Role(o.flags & roleBits) }

func (o *Object) ghost() bool { return o.is(roleBits) }

// SetRole ends the object's walk or fall. A ghost keeps its controllers, and its
// driver its seat, for when it is the scene's own again.
func (o *Object) SetRole(role Role) {
	s, was := o.scene, o.Role()
	if role == was || o.is(deleted) {
		return
	}
	if o.Stop(); was == Visitor {
		s.visitors = slices.DeleteFunc(s.visitors, func(other *Object) bool { return other == o })
	} else if role == Visitor {
		s.visitors = append(s.visitors, o)
	}
	if a := o.actor(); a != nil {
		a.rise, a.flung, a.velocity, a.ferried = 0, geom.Vec2{}, geom.Vec3{}, geom.Vec3{}
		a.haunt, a.jumping, a.jostled, a.halted, a.steered = haunt{}, false, 0, false, false
	}
	o.flags = o.flags&^roleBits | flags(role)
	o.arriving()
	o.ponder()
}

// Place puts a ghost that rides on nothing where it is for the next step. One that
// is not placed before a step is at rest.
func (o *Object) Place(m Motion) {
	from, to := o.position, confined(geom.From(m.Position))
	rotation := geom.Quat{W: m.Rotation.W, V: geom.From(m.Rotation.V)}.Unit()
	if o.kind != Character || !o.is(entered) {
		if to != from || rotation != o.rotation {
			o.relocate(to, rotation)
		}
		return
	}
	a, velocity := o.act(), geom.From(m.Velocity)
	// Twice its stride allows for a tick that came late.
	stride := geom.Mul(max(velocity.Len(), a.velocity.Len()), 2.0/TickRate)
	a.velocity, a.haunt, a.placed = velocity, haunt{true, m.Falling}, true
	if to.Sub(from).Len() > min(stride+leapSlack, maxSweep) {
		o.relocate(to, rotation)
		return
	}
	o.position, o.rotation = to, rotation
	o.file()
	o.scene.alertSensors(geom.Spanning(from.Flat(), to.Flat()))
	o.carry()
	if !o.creptFrom(from) {
		a.sweep(from)
	}
}

// drift is a ghost's part of the pass in which others move.
func (a *actor) drift() {
	if !a.fresh || a.o.seat() != nil {
		a.velocity, a.falling = geom.Vec3{}, false
	}
	// Like any character's, its velocity leaves out that of its floor.
	if a.fresh && a.ferried != (geom.Vec3{}) {
		if a.velocity = a.velocity.Sub(a.ferried.Mul(TickRate)); a.velocity.Len() < minGhostPace {
			a.velocity = geom.Vec3{}
		}
	}
	a.moved, a.fresh, a.ferried = a.fresh, false, geom.Vec3{}
	a.keepStep()
}

// noteFloor has a ghost that is about on a solid count that solid's move as its floor's.
func (a *actor) noteFloor(solid *collide.Shape, way geom.Vec3) {
	down := geom.Ray{Origin: a.o.position.Add(geom.Vec3{Y: ghostFooting}), Direction: geom.Vec3{Y: -1}}
	distance, work := solid.Hit(down, 2*ghostFooting)
	if a.o.scene.work += int64(work); distance <= 2*ghostFooting {
		a.ferried = way
	}
}

// drifting is busy for a ghost.
func (a *actor) drifting() bool { return a.fresh || a.tread.Pace > 0 || a.tread.Aloft > 0 }

// Motion is the object's as the last step left it. Only a character has a velocity.
func (o *Object) Motion() Motion {
	m := Motion{Position: o.Position(), Rotation: o.Rotation()}
	if a := o.actor(); a != nil {
		m.Velocity, m.Falling = a.velocity.Array(), a.falling
		if o.free() && !a.standing && (a.rise != 0 || a.flung != geom.Vec2{}) {
			m.Velocity[1], m.Falling = a.rise, true
		}
		if a.flung != (geom.Vec2{}) {
			m.Velocity[0], m.Velocity[2] = a.flung.X, a.flung.Z
		}
	}
	return m
}
