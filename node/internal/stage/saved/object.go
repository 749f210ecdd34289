package saved

import (
	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/presence/replica"
	"paranode/node/internal/presence/seat"
	"paranode/node/internal/stage/form"
	"paranode/node/internal/stage/valid"
	"paranode/world"
)

// Object is what changes only when a script says so. A ghost's has no trim.
type Object struct {
	Essence form.Essence `cbor:"1,keyasint"`
	Trim    *form.Trim   `cbor:"2,keyasint,omitzero"`
	// Neuron is whose name it has, and File and Ordinal are its origin.
	Neuron  string `cbor:"3,keyasint,omitzero"`
	File    string `cbor:"4,keyasint,omitzero"`
	Ordinal int    `cbor:"5,keyasint,omitzero"`
	// Serial is a global object's, Maker a ghost's, and Owner whoever else moves it.
	Serial uint64 `cbor:"6,keyasint,omitzero"`
	Maker  Seat   `cbor:"7,keyasint,omitzero"`
	Owner  Seat   `cbor:"8,keyasint,omitzero"`

	Perception  float64      `cbor:"9,keyasint,omitzero"`
	Sentience   *Sentience   `cbor:"10,keyasint,omitzero"`
	Controllers []Controller `cbor:"11,keyasint,omitempty"`
	Handlers    []Handler    `cbor:"12,keyasint,omitempty"`
	Tile        *TilePlace   `cbor:"13,keyasint,omitzero"`
	Scene       *Scene       `cbor:"14,keyasint,omitzero"`
	// Calls are its plan's, so that what a top level has started runs on.
	Calls  []uint64 `cbor:"15,keyasint,omitempty"`
	Action *Action  `cbor:"16,keyasint,omitzero"`
}

// Seat is a seat.ID.
type Seat struct {
	Node  string `cbor:"1,keyasint,omitzero"`
	Group string `cbor:"2,keyasint,omitzero"`
}

// Foreign reports whether it is a ghost's.
func (o *Object) Foreign() bool { return seat.ID(o.Maker) != seat.ID{} }

// Sentience is that of an object with a sentient radius.
type Sentience struct {
	Radius float64 `cbor:"1,keyasint"`
	Always bool    `cbor:"2,keyasint,omitzero"`
}

// Controller is a world.Controller.
type Controller struct {
	Kind     world.ControllerKind `cbor:"1,keyasint"`
	Target   world.ID             `cbor:"2,keyasint,omitzero"`
	Sight    float64              `cbor:"3,keyasint,omitzero"`
	Distance float64              `cbor:"4,keyasint,omitzero"`
	Retreat  float64              `cbor:"5,keyasint,omitzero"`
	Interval float64              `cbor:"6,keyasint,omitzero"`
	Points   []mgl64.Vec3         `cbor:"7,keyasint,omitempty"`
}

// Handler is an event's npl.SavedHandler, or says that play has Cleared a top level's.
type Handler struct {
	Event    string `cbor:"1,keyasint"`
	Neuron   string `cbor:"2,keyasint,omitzero"`
	Address  string `cbor:"3,keyasint,omitzero"`
	Cleared  bool   `cbor:"4,keyasint,omitzero"`
	Function uint64 `cbor:"5,keyasint,omitzero"`
}

// Scene has no path if a script built it.
type Scene struct {
	Path  string `cbor:"1,keyasint,omitzero"`
	Whole bool   `cbor:"2,keyasint,omitzero"`
}

// Field is one of an object's shared fields.
type Field struct {
	Value []byte `cbor:"1,keyasint,omitempty"`
	Open  bool   `cbor:"2,keyasint,omitzero"`
}

// TilePlace is a tile, and how many objects it had made before one.
type TilePlace struct {
	X       int64 `cbor:"1,keyasint"`
	Z       int64 `cbor:"2,keyasint"`
	Ordinal int   `cbor:"3,keyasint,omitzero"`
}

// CheckField notes a name or a value that no field could have.
func CheckField(c *valid.Check, name string, value []byte) {
	c.That("field", name != "" && len(name) <= replica.MaxFieldName && len(value) <= replica.MaxFieldValue)
}
