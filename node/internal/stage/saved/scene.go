package saved

import "paranode/world"

// Header is the one record for the scene as a whole.
type Header struct {
	Version    int      `cbor:"1,keyasint"`
	LastID     world.ID `cbor:"2,keyasint"`
	LastSerial uint64   `cbor:"3,keyasint"`
	Node       string   `cbor:"4,keyasint"`
}

// IDs notes, from a slot of a page, the IDs that a top level's objects had: those
// of Count from an ordinal, by a step, or that of one with a name.
type IDs struct {
	Slot    uint8  `cbor:"1,keyasint"`
	Count   uint8  `cbor:"2,keyasint"`
	File    string `cbor:"3,keyasint"`
	Ordinal int    `cbor:"4,keyasint,omitzero"`
	Step    int    `cbor:"5,keyasint,omitzero"`
	Name    string `cbor:"6,keyasint,omitzero"`
}

// Setting says who has set something for the scene or the world. Its kinds are the stage's.
type Setting struct {
	Kind    uint8  `cbor:"1,keyasint"`
	File    string `cbor:"2,keyasint,omitzero"`
	Ordinal int    `cbor:"3,keyasint,omitzero"`
	Name    string `cbor:"4,keyasint,omitzero"`
	Part    string `cbor:"5,keyasint,omitzero"`
	Planned bool   `cbor:"6,keyasint,omitzero"`
	Changed bool   `cbor:"7,keyasint,omitzero"`
	Value   []byte `cbor:"8,keyasint,omitempty"`
}

// Placing is a script's entry in the atlas. It is the Value of a Setting that an
// activation made.
type Placing struct {
	Name    string `cbor:"1,keyasint,omitempty"`
	Removed bool   `cbor:"2,keyasint,omitempty"`
	// Min is a beacon's position, or with Max a locale's box.
	Min       [3]float64 `cbor:"3,keyasint,omitzero"`
	Max       [3]float64 `cbor:"4,keyasint,omitzero"`
	Facing    float64    `cbor:"5,keyasint,omitempty"`
	Neighbors []string   `cbor:"6,keyasint,omitempty"`
	Speed     float64    `cbor:"7,keyasint,omitempty"`
	// Reach is the detail, the range and the horizon.
	Reach    [3]float64 `cbor:"8,keyasint,omitzero"`
	NoCrowds bool       `cbor:"9,keyasint,omitempty"`
	NoWalls  bool       `cbor:"10,keyasint,omitempty"`
}
