package world

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world/internal/geom"
)

// Bearing is how the player stands, moves and looks: all that it takes from one
// scene into another.
type Bearing struct {
	Position mgl64.Vec3
	Facing   float64

	rise  float64
	tread Tread
	// The camera's, if it was aimed at the player.
	aimed                bool
	yaw, pitch, distance float64
}

// Moved is the same bearing in coordinates that are greater by an offset.
func (b Bearing) Moved(by mgl64.Vec3) Bearing {
	b.Position = confined(geom.From(b.Position.Add(by))).Array()
	return b
}

// Resting is the same place, with no movement.
func (b Bearing) Resting() Bearing {
	b.rise, b.tread = 0, Tread{}
	return b
}

// Reversed is the same place at rest, with the player and the camera turned round.
func (b Bearing) Reversed() Bearing {
	b.Facing, b.yaw = geom.Wrap(b.Facing+math.Pi), geom.Wrap(b.yaw+math.Pi)
	return b.Resting()
}

// Bearing is the player's. The scene must have one.
func (s *Scene) Bearing() Bearing {
	o, r := s.player, &s.camera
	b := Bearing{Position: o.Position(), Facing: o.Facing(), tread: o.tread()}
	if a := o.Driven().actor(); a != nil {
		b.rise = a.rise
	}
	if r.target == o {
		b.aimed, b.yaw, b.pitch, b.distance = true, r.yaw, r.pitch, r.distance
	}
	return b
}

// SetBearing takes the player off what it rides and puts it somewhere. A camera that
// is aimed at the player goes as the bearing has it, or else behind.
func (s *Scene) SetBearing(b Bearing) {
	o, r := s.player, &s.camera
	o.Detach()
	o.SetPosition(b.Position)
	o.SetFacing(b.Facing)
	if o.free() {
		a := o.act()
		a.rise, a.tread = b.rise, b.tread
	}
	if r.target != o {
		return
	}
	if r.yaw = b.Facing; b.aimed {
		r.yaw, r.pitch, r.distance, r.handled = b.yaw, b.pitch, b.distance, true
	}
}

// Withdraw undoes Enter: an object and its riders are no longer seen, felt or
// moved. A camera that is aimed at it still draws attention to where it is put.
func (s *Scene) Withdraw(o *Object) {
	if !o.is(entered) {
		return
	}
	for _, rider := range o.riders() {
		s.Withdraw(rider)
	}
	o.Stop()
	o.forgetTouches()
	o.leaving()
	o.unfile()
	o.set(entered, false)
	if a := o.actor(); a != nil {
		a.retire()
	}
}

// Reach is how far a character is from the box round another object's body, along
// the axis on which that is farthest. It is infinite until the body is in the scene.
func (o *Object) Reach(other *Object) float64 {
	if !other.is(entered) || other.awaited() {
		return math.Inf(1)
	}
	shape := other.shape()
	box, at := shape.Bounds(), o.position.Sub(other.position)
	return max(0, box.Min.X-at.X-o.radius(), at.X-box.Max.X-o.radius(), box.Min.Z-at.Z-o.radius(), at.Z-box.Max.Z-o.radius(),
		box.Min.Y-at.Y-o.height(), at.Y-box.Max.Y)
}

// Grazes reports whether a character came within margin of another object's body, of
// any kind, on its way straight from a point.
func (o *Object) Grazes(other *Object, from mgl64.Vec3, margin float64) bool {
	s, body, origin, shape := o.scene, o.mover(), o.position.Flat(), other.shape()
	start, end := geom.From(from).Sub(origin.At(0)), geom.Vec3{Y: o.position.Y}
	area := geom.Spanning(start.Flat(), geom.Vec2{}).Grown(body.Radius + margin)
	s.probe.Reset(body, &s.land.field, origin, area.Between(min(start.Y, end.Y)-margin, max(start.Y, end.Y)+body.Height+margin))
	s.probe.Add(&shape, 0)
	return s.probe.Touches(start, end, margin)
}
