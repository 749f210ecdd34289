package world

import "github.com/go-gl/mathgl/mgl64"

// Counts gives how many objects and tiles of terrain the scene has.
func (s *Scene) Counts() (objects, tiles int) { return s.count, len(s.land.tiles) }

// Scale is along the object's own axes.
func (o *Object) Scale() mgl64.Vec3 { return o.scale.Array() }

// Color is the object's tint, to a part in 32,768.
func (o *Object) Color() (color [3]float32) {
	for i, c := range o.color {
		color[i] = float32(c) / fullColor
	}
	return color
}

// Trigger reports whether the object is one.
func (o *Object) Trigger() bool { return o.is(trigger) }

// SentientRadius gives false for an object that has none, and so never dozes.
func (o *Object) SentientRadius() (radius float64, has bool) {
	if d := o.has().sentience; d != nil {
		return d.radius, true
	}
	return 0, false
}

// AlwaysSentient reports whether the object never dozes.
func (o *Object) AlwaysSentient() bool {
	d := o.has().sentience
	return d == nil || d.always
}

// Driven is the character that moves when this one wants to: itself, or its vehicle.
func (o *Object) Driven() *Object { return o.driven() }

// Root is what carries the object and rides on nothing, which may be itself.
func (o *Object) Root() *Object { return o.root() }
