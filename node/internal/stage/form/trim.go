package form

import "github.com/go-gl/mathgl/mgl64"

// Trim is the part of a description that is only seen and heard, which a borrower may
// change too.
type Trim struct {
	Texture      string     `cbor:"1,keyasint,omitzero"`
	Color        [3]float32 `cbor:"2,keyasint"`
	Text         string     `cbor:"3,keyasint,omitzero"`
	Transparency float32    `cbor:"4,keyasint,omitzero"`
	Bubble       string     `cbor:"5,keyasint,omitzero"`
	Hushed       Millis     `cbor:"6,keyasint,omitzero"`
	Light        Light      `cbor:"7,keyasint,omitzero"`
	Emitter      Emitter    `cbor:"8,keyasint,omitzero"`
	Started      Millis     `cbor:"9,keyasint,omitzero"`
	Stopped      Millis     `cbor:"10,keyasint,omitzero"` // if the emitter Stops
	Animation    Animation  `cbor:"11,keyasint,omitzero"`
	Former       Animation  `cbor:"12,keyasint,omitzero"`
	Changed      Millis     `cbor:"13,keyasint,omitzero"`
	Fade         float64    `cbor:"14,keyasint,omitzero"`
	Sounds       []Sound    `cbor:"15,keyasint,omitempty"`
}

// Light is a model.Light.
type Light struct {
	Position  [3]float64 `cbor:"1,keyasint,omitzero"`
	Color     [3]float32 `cbor:"2,keyasint"`
	Range     float64    `cbor:"3,keyasint"`
	Direction [3]float64 `cbor:"4,keyasint"`
	Cone      float64    `cbor:"5,keyasint,omitzero"`
}

// Emitter is a world.Emitter, whose times are in the Trim.
type Emitter struct {
	Rate         float64       `cbor:"1,keyasint,omitzero"`
	Burst        int           `cbor:"2,keyasint,omitzero"`
	Life         float64       `cbor:"3,keyasint"`
	Offset       mgl64.Vec3    `cbor:"4,keyasint,omitzero"`
	Velocity     mgl64.Vec3    `cbor:"5,keyasint,omitzero"`
	Acceleration mgl64.Vec3    `cbor:"6,keyasint,omitzero"`
	Radius       float64       `cbor:"7,keyasint,omitzero"`
	Spread       float64       `cbor:"8,keyasint,omitzero"`
	Size         [2]float64    `cbor:"9,keyasint"`
	Color        [2][4]float32 `cbor:"10,keyasint"`
	Texture      string        `cbor:"11,keyasint,omitzero"`
	Glow         bool          `cbor:"12,keyasint,omitzero"`
	Stops        bool          `cbor:"13,keyasint,omitzero"`
}

// Animation is a world.Animation.
type Animation struct {
	Clip  string  `cbor:"1,keyasint"`
	Start Millis  `cbor:"2,keyasint"`
	Speed float64 `cbor:"3,keyasint"`
	Once  bool    `cbor:"4,keyasint,omitzero"`
	Hold  bool    `cbor:"5,keyasint,omitzero"`
}

// Sound is a sound that was played on a thing and has not been stopped.
type Sound struct {
	// Serial rises along a thing's list.
	Serial uint32  `cbor:"1,keyasint"`
	Path   string  `cbor:"2,keyasint"`
	Start  Millis  `cbor:"3,keyasint"`
	Volume float64 `cbor:"4,keyasint"`
	Pitch  float64 `cbor:"5,keyasint"`
	Range  float64 `cbor:"6,keyasint"`
	Loop   bool    `cbor:"7,keyasint,omitzero"`
}

// Is reports whether the two are one playing of a sound.
func (v Sound) Is(other Sound) bool {
	return v.Serial == other.Serial && v.Start == other.Start && v.Path == other.Path
}

// Millis is a time on the world's clock. A description waits in the table for
// those who come late, so its times cannot count from when it was sent.
type Millis int64
