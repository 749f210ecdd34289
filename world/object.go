package world

import (
	"github.com/go-gl/mathgl/mgl64"

	"paranode/world/internal/geom"
	"paranode/world/internal/quadtree"
)

// ID names an object within its scene. Zero is no object.
type ID uint64

type flags uint16

// roleBits hold a Role.
const roleBits flags = 3

const (
	entered flags = 4 << iota
	deleted
	trigger
	round    // its collision shape is a cylinder
	woken    // is in Scene.woken
	thinking // is in Scene.thinkers
	seasoned // has come to rest in the scene before
	speaking // is in Scene.speakers
	resigned // has given up easing away from other characters
	marked   // is in the list being compared
	tracked
	stirred // is in Scene.stirred
	opaque
	shifted // has moved since the tick in which it was made
)

// fullColor is 1 in an Object's colour. A power of two keeps halves exact.
const fullColor = 1 << 15

// Object is a thing in a scene. All that most objects lack is in extras, which
// keeps this at 144 bytes.
type Object struct {
	position geom.Vec3
	id       ID
	more     *extras
	flags    flags
	listens  uint16 // a bit for each EventKind
	// size is a box's, or a character's radius before and after scaling.
	size  [3]float32
	color [3]uint16
	kind  Kind
	scale geom.Vec3

	rotation geom.Quat
	scene    *Scene
	look     *Look
	place    quadtree.Place
}

func (o *Object) is(f flags) bool { return o.flags&f != 0 }

func (o *Object) set(f flags, on bool) {
	if o.flags &^= f; on {
		o.flags |= f
	}
}

// ID is never used again in the same scene.
func (o *Object) ID() ID { return o.id }

// Deleted reports whether the object is gone.
func (o *Object) Deleted() bool { return o.is(deleted) }

// Position is absolute, for a rider too.
func (o *Object) Position() mgl64.Vec3 { return o.position.Array() }

// Rotation is absolute, for a rider too.
func (o *Object) Rotation() mgl64.Quat { return mgl64.Quat{W: o.rotation.W, V: o.rotation.V.Array()} }

// Facing is the turn about Y of the object's front, from -π to π: 0 is along +X
// and a quarter turn is along -Z.
func (o *Object) Facing() float64 { return geom.Facing(o.rotation.Front().Flat()) }

// DistanceTo is between the two positions.
func (o *Object) DistanceTo(other *Object) float64 { return other.position.Sub(o.position).Len() }

// SetPosition puts the object somewhere at once, and ends its walk or fall.
func (o *Object) SetPosition(p mgl64.Vec3) {
	o.Stop()
	if a := o.actor(); a != nil {
		a.rise, a.flung, a.velocity, a.ferried = 0, geom.Vec2{}, geom.Vec3{}, geom.Vec3{}
	}
	if o.is(seasoned) && o.attracts() {
		o.act().placed = true
	}
	if seat := o.seat(); seat != nil {
		seat.offset = seat.mount.rotation.Inverse().Rotate(geom.From(p).Sub(seat.mount.position))
	}
	o.relocate(geom.From(p), o.rotation)
}

// SetFacing stands the object upright with a facing.
func (o *Object) SetFacing(facing float64) { o.orient(geom.Turn(facing)) }

// SetRotation sets the absolute orientation. The quaternion may have any length.
func (o *Object) SetRotation(q mgl64.Quat) { o.orient(geom.Quat{W: q.W, V: geom.From(q.V)}.Unit()) }

func (o *Object) orient(q geom.Quat) {
	if seat := o.seat(); seat != nil {
		seat.rotation = seat.mount.rotation.Inverse().Mul(q)
	}
	o.relocate(o.position, q)
	o.scene.camera.turned(o)
}

// Scale is along the object's own axes.
func (o *Object) Scale() mgl64.Vec3 { return o.scale.Array() }

// SetScale stretches the model and the body along the object's own axes.
func (o *Object) SetScale(scale mgl64.Vec3) {
	o.reshape(func() {
		o.scale = geom.From(scale)
		o.measure()
	})
}

// Color is the object's tint, to a part in 32,768.
func (o *Object) Color() (color [3]float32) {
	for i, c := range o.color {
		color[i] = float32(c) / fullColor
	}
	return color
}

// SetColor tints the model with an sRGB colour, each part from 0 to 1.
func (o *Object) SetColor(color [3]float32) {
	before := o.color
	for i, c := range color {
		o.color[i] = uint16(geom.Mul(float64(c), fullColor) + 0.5)
	}
	if o.color != before {
		o.restyled()
	}
}

// Text is what shows above the object.
func (o *Object) Text() string {
	if o.more == nil {
		return ""
	}
	return o.more.text
}

// SetText shows a text above the object.
func (o *Object) SetText(text string) {
	if text != o.Text() {
		o.extras().text = text
		o.tidy()
		o.restyled()
	}
}
