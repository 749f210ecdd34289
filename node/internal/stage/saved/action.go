package saved

import "github.com/go-gl/mathgl/mgl64"

// Action is what an object is playing. It has no Source if that was too long to keep.
type Action struct {
	Source  []byte   `cbor:"1,keyasint,omitempty"`
	Manner  Manner   `cbor:"2,keyasint"`
	Planned bool     `cbor:"3,keyasint,omitzero"`
	OnEnd   *Handler `cbor:"4,keyasint,omitzero"`
}

// Manner is how a script has asked for an action to be played.
type Manner struct {
	Actor    string  `cbor:"1,keyasint,omitzero"`
	Relative bool    `cbor:"2,keyasint,omitzero"`
	Ground   bool    `cbor:"3,keyasint,omitzero"`
	Loop     bool    `cbor:"4,keyasint,omitzero"`
	Speed    float64 `cbor:"5,keyasint,omitzero"`
	// Blend is in ticks.
	Blend float64 `cbor:"6,keyasint,omitzero"`
}

// Progress is how far a performance has got.
type Progress struct {
	// At is in the action's ticks, and Ticks counts the scene's in which it has been shown.
	At        float64   `cbor:"1,keyasint,omitzero"`
	Ticks     int64     `cbor:"2,keyasint,omitzero"`
	Placement Placement `cbor:"3,keyasint,omitzero"`
	// A blend fades out the Gap by which the actor was off its first place, and how it was Turned.
	Gap    mgl64.Vec3 `cbor:"4,keyasint,omitzero"`
	Turned [4]float64 `cbor:"5,keyasint,omitzero"`
}

// Placement takes an action's places into the scene: Pivot goes to Anchor, turned by Turn.
// The zero value leaves them as they are.
type Placement struct {
	Pivot  mgl64.Vec3 `cbor:"1,keyasint,omitzero"`
	Anchor mgl64.Vec3 `cbor:"2,keyasint,omitzero"`
	Turn   float64    `cbor:"3,keyasint,omitzero"`
}
