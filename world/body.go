package world

import (
	"github.com/go-gl/mathgl/mgl64"

	"paranode/world/internal/collide"
	"paranode/world/internal/geom"
	"paranode/world/internal/quadtree"
)

// Kind is the part that an object plays in collisions.
type Kind uint8

// The kinds of object.
const (
	Scenery   Kind = iota // touches nothing
	Solid                 // stops characters, and bears them
	Character             // an upright cylinder that can walk
)

// Body is an object's shape before it is scaled and rotated.
type Body struct {
	Kind Kind
	// Size is a box, the middle of whose base is the object's position. A
	// character has a Radius instead.
	Size   mgl64.Vec3
	Radius float64
	// Round makes it the upright cylinder as wide as the box.
	Round bool
	// Mesh, unless nil, takes the place of the box.
	Mesh *Mesh
}

// Kind is that of the object's body.
func (o *Object) Kind() Kind { return o.kind }

// Body is what the object was last given, to the precision of a float32.
func (o *Object) Body() Body {
	if o.kind == Character {
		return Body{Kind: Character, Radius: float64(o.size[0])}
	}
	return Body{Kind: o.kind, Size: o.box().Array(), Round: o.is(round), Mesh: o.has().mesh}
}

// SetBody changes the object's shape. One that stops being a character loses its
// waypoints and controllers.
func (o *Object) SetBody(body Body) {
	if body.Kind != Character && o.kind == Character {
		o.SetControllers(nil)
		o.Stop()
		o.forgetTouches()
	}
	o.refile(func() {
		o.kind, o.size = body.Kind, [3]float32{float32(body.Size[0]), float32(body.Size[1]), float32(body.Size[2])}
		if body.Kind == Character {
			o.size, body.Mesh = [3]float32{float32(body.Radius)}, nil
		}
		o.measure()
		o.set(round, body.Round)
		o.useMesh(body.Mesh)
	})
}

// Trigger reports whether the object is one.
func (o *Object) Trigger() bool { return o.is(trigger) }

// SetTrigger makes the object something that characters pass through and that
// reports their touch, whatever its kind.
func (o *Object) SetTrigger(on bool) { o.refile(func() { o.set(trigger, on) }) }

func (o *Object) box() geom.Vec3 {
	return geom.Vec3{X: float64(o.size[0]), Y: float64(o.size[1]), Z: float64(o.size[2])}
}

// radius is a character's, as scaled.
func (o *Object) radius() float64 { return float64(o.size[1]) }

// measure works out a character's radius, which its neighbours ask for often.
func (o *Object) measure() {
	if o.kind == Character {
		o.size[1] = float32(max(minRadius, float64(o.size[0])*max(o.scale.X, o.scale.Z)))
	}
}

// height is a character's.
func (o *Object) height() float64 { return max(minRadius, geom.Mul(o.gait().Height, o.scale.Y)) }

// fixture reports whether the object is something for characters to meet.
func (o *Object) fixture() bool { return o.kind == Solid || o.kind == Scenery && o.is(trigger) }

func (o *Object) shape() collide.Shape {
	shape := collide.Shape{Base: o.position, Rotation: o.rotation, Size: o.box().Times(o.scale)}
	switch mesh := o.has().mesh; {
	case o.kind == Character:
		shape.Form, shape.Size = collide.Pawn, geom.Vec3{X: 2 * o.radius(), Y: o.height()}
	case mesh != nil && mesh.collider != nil:
		shape.Form, shape.Size, shape.Mesh = collide.Triangles, o.scale, mesh.collider.mesh
	case o.is(round):
		shape.Form = collide.Cylinder
	}
	return shape
}

// extent is how far the body reaches from the position along X and Z.
func (o *Object) extent() geom.Vec2 {
	switch {
	case o.kind == Character:
		return geom.Vec2{X: o.radius(), Z: o.radius()}
	case o.fixture():
		shape := o.shape()
		bounds := shape.Bounds()
		return bounds.Min.Abs().Max(bounds.Max.Abs()).Flat()
	}
	return geom.Vec2{}
}

func (o *Object) area() geom.Rect {
	extent := o.extent()
	return geom.Rect{Min: o.position.Flat().Sub(extent), Max: o.position.Flat().Add(extent)}
}

func (o *Object) index() *quadtree.Tree[*Object] {
	switch {
	case o.kind == Character:
		return o.scene.characters
	case o.fixture():
		return o.scene.fixtures
	}
	return o.scene.scenery
}
