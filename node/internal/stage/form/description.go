// Package form is the description of an object that goes to other members as an entity's
// Look, and into checkpoints: its bytes, what a reader refuses, and how much of it a mere
// player may have others show. It knows no scene.
package form

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/presence/replica"
	"paranode/node/internal/presence/seat"
	"paranode/world"
)

// Description is an entity's Look: all that another scene needs to make a ghost of
// it. Its keys, and those of its parts, are for ever.
type Description struct {
	Essence Essence `cbor:"1,keyasint"`
	Trim    Trim    `cbor:"2,keyasint"`
	Seat    Seating `cbor:"3,keyasint,omitzero"`
}

// Essence is what only the maker decides.
type Essence struct {
	Name     string     `cbor:"1,keyasint,omitzero"`
	Model    string     `cbor:"2,keyasint,omitzero"`
	Kind     world.Kind `cbor:"3,keyasint,omitzero"`
	Size     mgl64.Vec3 `cbor:"4,keyasint,omitzero"`
	Radius   float64    `cbor:"5,keyasint,omitzero"`
	Shape    Shape      `cbor:"6,keyasint,omitzero"`
	Collider string     `cbor:"7,keyasint,omitzero"`
	Trigger  bool       `cbor:"8,keyasint,omitzero"`
	Scale    mgl64.Vec3 `cbor:"9,keyasint"`
	Gait     Gait       `cbor:"10,keyasint,omitzero"`
	Portal   string     `cbor:"11,keyasint,omitzero"`
	Behavior string     `cbor:"12,keyasint,omitzero"`
	// Clicks says that the maker wants to hear of them.
	Clicks bool `cbor:"13,keyasint,omitzero"`
}

// Gait is a world.Gait.
type Gait struct {
	Speed      float64 `cbor:"1,keyasint"`
	JumpSpeed  float64 `cbor:"2,keyasint"`
	Height     float64 `cbor:"3,keyasint"`
	StepHeight float64 `cbor:"4,keyasint"`
	SlopeLimit float64 `cbor:"5,keyasint"`
	Flying     bool    `cbor:"6,keyasint,omitzero"`
	Straight   bool    `cbor:"7,keyasint,omitzero"`
}

// Shape is what a script has chosen for an object to collide as.
type Shape uint8

// The shapes. AsCreated is for an object of which no script has chosen one.
const (
	AsCreated Shape = iota
	BoxShape
	CylinderShape
	MeshShape    // of an asset that the script named
	OwnMeshShape // of whatever model the object has
)

// Seating is where a thing rides on another entity. The zero value is nowhere.
type Seating struct {
	Node     string     `cbor:"1,keyasint,omitzero"`
	Group    string     `cbor:"2,keyasint,omitzero"`
	Serial   uint64     `cbor:"3,keyasint,omitzero"`
	Offset   mgl64.Vec3 `cbor:"4,keyasint,omitzero"`
	Rotation [4]float64 `cbor:"5,keyasint"` // x, y, z and w
}

// Mount is the entity that it rides on.
func (at Seating) Mount() replica.ID {
	return replica.ID{Maker: seat.ID{Node: at.Node, Group: at.Group}, Serial: at.Serial}
}

// Bounds is a cylinder round the body, the model if it is the metre or so that
// built-in shapes are, and the light.
func (d *Description) Bounds() (radius, height float64) {
	e := &d.Essence
	if e.Kind == world.Character {
		radius, height = float64(e.Radius*max(e.Scale[0], e.Scale[2])), float64(e.Gait.Height*e.Scale[1])
	} else {
		var size mgl64.Vec3
		for i := range size {
			size[i] = float64(max(e.Size[i], 1) * e.Scale[i])
		}
		radius, height = math.Sqrt(float64(size[0]*size[0])+float64(size[2]*size[2]))/2, size[1]
	}
	return min(max(radius, d.Trim.Light.Range), world.MaxSize), min(height, world.MaxSize)
}
