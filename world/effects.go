package world

import (
	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/model"
)

// Effects are what only some objects show. A snapshot's are never changed. Their
// times are in seconds on the scene's clock, which is its tick over TickRate.
type Effects struct {
	// Transparency is 0 for the model as it is, and 1 for not seen at all.
	Transparency float32
	// Bubble is plain text that the object is saying, until Hushed.
	Bubble string
	Hushed float64
	// Light is in the object's frame, unscaled. It has none if Range is zero.
	Light model.Light
	// Emitter has no particles if its Rate and Burst are zero.
	Emitter Emitter
	// Animation has been taking over from Former since Changed, and has by
	// Changed plus Fade. One with no Clip leaves the pose to the object's Tread.
	Animation, Former Animation
	Changed, Fade     float64
}

// Animation is a clip of the object's model, playing since Start.
type Animation struct {
	Clip         string
	Start, Speed float64
	// Once ends it after one time through. It then fades out, unless Hold keeps
	// its last pose.
	Once, Hold bool
}

// Tread is what a character's own moving does to its pose.
type Tread struct {
	// Walked grows with its steps, by a metre for each metre at a walk. Pace is its
	// smoothed speed. Both are as if it had scale 1.
	Walked, Pace float32
	// Aloft goes from 0 to 1 as it leaves the ground.
	Aloft float32
	// Character says that the object is one.
	Character bool
}

// Emitter gives off particles, which are pictures that face the eye. They stay
// in the scene's frame once they have left.
type Emitter struct {
	// Burst particles leave at Start, and then Rate a second until Stop.
	Start, Stop float64
	Rate        float64
	Burst       int
	// Life is each one's, in seconds.
	Life float64
	// They start within Radius of Offset, with Velocity plus up to Spread metres a
	// second in any direction. Offset and Velocity are along the object's axes.
	Offset, Velocity mgl64.Vec3
	Radius, Spread   float64
	// Acceleration is along the scene's axes.
	Acceleration mgl64.Vec3
	// Size, in metres, and Color, as sRGB with alpha, are at birth and at death.
	Size  [2]float64
	Color [2][4]float32
	// Texture is nil for a soft dot. Glow adds their light instead of covering.
	Texture *model.Texture
	Glow    bool
}

// Sky is the light and the air. Its colours are sRGB.
type Sky struct {
	// Sun points at it. At or below the horizon it gives no light.
	Sun mgl64.Vec3
	// SunColor and Ambient are white for a clear day.
	SunColor, Ambient [3]float32
	// Horizon is also the colour of the fog.
	Zenith, Horizon [3]float32
	// Clouds is how much of them shows, from 0 to 1.
	Clouds float32
}

// DefaultSky is a clear day.
func DefaultSky() Sky {
	return Sky{
		Sun: mgl64.Vec3{-0.46, 0.72, 0.52}, SunColor: [3]float32{1, 1, 1}, Ambient: [3]float32{1, 1, 1},
		Zenith: [3]float32{0.322, 0.584, 0.863}, Horizon: [3]float32{0.847, 0.902, 0.933}, Clouds: 1,
	}
}

// Voice is a sound that is playing.
type Voice struct {
	// ID is never used again in the same scene.
	ID    uint64
	Sound *model.Sound
	// Start is when it began, on the scene's clock.
	Start float64
	Loop  bool
	// Volume and Pitch are 1 for the sound as it is.
	Volume, Pitch float64
	// Range is how far from Position it is heard, in metres. With zero it is heard
	// alike everywhere.
	Position mgl64.Vec3
	Range    float64
}
