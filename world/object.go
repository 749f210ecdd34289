package world

import (
	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/model"
	"paranode/world/internal/grid"
)

// Kind is the part that an object plays in collisions.
type Kind uint8

// The kinds of object.
const (
	Scenery   Kind = iota // touches nothing
	Solid                 // a box that stops characters
	Character             // an upright circle that can walk
)

// Body is an object's shape before it is scaled and rotated.
type Body struct {
	Kind Kind
	// Size is a solid's box. The middle of its base is the object's position.
	Size mgl64.Vec3
	// Radius is a character's.
	Radius float64
}

// absent is the slot of an object that is not in Scene.shown.
const absent = -1

// Object is a thing in a scene.
type Object struct {
	scene *Scene
	id    ID
	slot  int
	cell  grid.Place
	body  Body

	position mgl64.Vec3
	rotation mgl64.Quat
	scale    mgl64.Vec3

	look  *Look
	color [3]float32
	text  string

	goal   mgl64.Vec2
	refuge mgl64.Vec2 // the rest of the way out of an overlap, while easing
	speed  float64

	seat    *seat // nil unless it rides on another object
	riders  []*Object
	carried int // riders, their riders, and so on

	hasGoal, easing, deleted bool
	disturbed, mover         bool // is in the scene's list of that name
	load                     bool // rides on the character whose move is being worked out
}

// ID is never used again in the same scene.
func (o *Object) ID() ID { return o.id }

// Deleted reports whether the object is gone.
func (o *Object) Deleted() bool { return o.deleted }

// Kind is that of the object's body.
func (o *Object) Kind() Kind { return o.body.Kind }

// Position is absolute, for a rider too.
func (o *Object) Position() mgl64.Vec3 { return o.position }

// Text is what shows above the object.
func (o *Object) Text() string { return o.text }

// Facing is the turn about Y of the object's front.
func (o *Object) Facing() float64 { return Facing(o.rotation.Rotate(front)) }

// SetPosition puts the object somewhere at once, and ends its walk.
func (o *Object) SetPosition(p mgl64.Vec3) {
	o.position, o.hasGoal, o.easing = p, false, false
	if o.seat != nil {
		mount := o.seat.mount
		o.seat.offset = mount.rotation.Conjugate().Rotate(p.Sub(mount.position))
	}
	o.moved()
}

// SetRotation sets the absolute orientation to a unit quaternion.
func (o *Object) SetRotation(q mgl64.Quat) {
	o.rotation = q
	if o.seat != nil {
		o.seat.rotation = o.seat.mount.rotation.Conjugate().Mul(q)
	}
	if camera := &o.scene.camera; camera.target == o && !camera.handled {
		camera.yaw = o.Facing()
	}
	o.moved()
}

// SetScale stretches the model and the body along the object's own axes.
func (o *Object) SetScale(scale mgl64.Vec3) {
	o.scale = scale
	o.moved()
}

// SetBody changes the object's shape.
func (o *Object) SetBody(body Body) {
	o.grid().Remove(&o.cell)
	o.body = body
	o.moved()
}

// SetLook chooses the object's model.
func (o *Object) SetLook(look *Look) { restyle(o, &o.look, look) }

// SetColor tints the model with an sRGB colour.
func (o *Object) SetColor(color [3]float32) { restyle(o, &o.color, color) }

// SetText shows a text above the object.
func (o *Object) SetText(text string) { restyle(o, &o.text, text) }

// restyle sets a field that only snapshots depend on.
func restyle[T comparable](o *Object, field *T, value T) {
	if *field != value {
		*field = value
		o.scene.stale = o.scene.stale || o.entered()
	}
}

func (o *Object) entered() bool { return o.slot != absent }

func (o *Object) model() *model.Model {
	if o.look == nil {
		return nil
	}
	return o.look.model
}

func (o *Object) grid() *grid.Grid[*Object] {
	if o.body.Kind == Solid {
		return &o.scene.solids
	}
	return &o.scene.others
}

// reach is how far the body extends from the position, seen from above.
func (o *Object) reach() float64 {
	switch o.body.Kind {
	case Solid:
		return scaled(scaled(o.body.Size, o.scale), mgl64.Vec3{0.5, 1, 0.5}).Len()
	case Character:
		return max(minRadius, o.body.Radius*max(o.scale.X(), o.scale.Z()))
	default:
		return 0
	}
}

// moved brings all that depends on the object's place and shape up to date.
func (o *Object) moved() {
	if o.entered() {
		o.placed()
	}
	for _, rider := range o.riders {
		rider.ride()
	}
}

// placed tells the scene where an object that has entered is.
func (o *Object) placed() {
	o.grid().Put(&o.cell, o, flat(o.position), o.reach())
	o.scene.stale = true
	o.disturb()
}
