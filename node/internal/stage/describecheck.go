package stage

import (
	"fmt"
	"math"

	"paranode/node/internal/gallery"
	"paranode/node/internal/presence/replica/reckon"
	"paranode/world"
)

var (
	seatOffsets     = span{-4 * world.MaxCoordinate, 4 * world.MaxCoordinate}
	quaternionParts = span{-2, 2}
)

// readDescription refuses what no script could have asked for.
func readDescription(look []byte) (d description, err error) {
	if err := lookDecoding.Unmarshal(look, &d); err != nil {
		return d, fmt.Errorf("its description cannot be read: %w", err)
	}
	var c lookCheck
	c.essence(&d.Essence)
	c.trim(&d.Trim)
	c.text("mount", d.Seat.Node+d.Seat.Group, maxPattern)
	c.numbers("seat", seatOffsets, d.Seat.Offset[:]...)
	c.numbers("seat", quaternionParts, d.Seat.Rotation[:]...)
	return d, c.err
}

// lookCheck keeps the first fault of a description.
type lookCheck struct{ err error }

func (c *lookCheck) that(what string, sound bool) {
	if !sound && c.err == nil {
		c.err = fmt.Errorf("its description has a bad %s", what)
	}
}

func (c *lookCheck) numbers(what string, s span, values ...float64) {
	for _, v := range values {
		c.that(what, s.holds(v))
	}
}

func (c *lookCheck) shades(what string, most float32, values ...float32) {
	for _, v := range values {
		c.that(what, v >= 0 && v <= most)
	}
}

func (c *lookCheck) text(what, text string, limit int) { c.that(what, len(text) <= limit) }

func (c *lookCheck) path(what, path string) {
	if path != "" {
		spelt, err := gallery.Resolve("", path)
		c.that(what, err == nil && spelt == path)
	}
}

func (c *lookCheck) essence(e *essence) {
	c.text("name", e.Name, maxName)
	c.path("model", e.Model)
	c.path("collider", e.Collider)
	c.that("kind", e.Kind <= world.Character)
	c.that("shape", e.Shape == asCreated || e.Shape <= ownMeshShape && e.Kind == world.Solid)
	c.that("collider", e.Collider == "" && e.Shape != meshShape || e.Collider != "" && e.Shape >= meshShape)
	c.numbers("size", sizes, e.Size[0], e.Size[1], e.Size[2], e.Radius)
	c.numbers("scale", sizes, e.Scale[:]...)
	c.numbers("speed", speeds, e.Gait.Speed, e.Gait.JumpSpeed)
	c.numbers("height", sizes, e.Gait.Height, e.Gait.StepHeight)
	c.numbers("slope limit", span{0, maxSlope}, e.Gait.SlopeLimit)
}

func (c *lookCheck) trim(d *trim) {
	nearby := span{-world.MaxSize, world.MaxSize}
	c.path("texture", d.Texture)
	c.shades("colour", 1, d.Color[0], d.Color[1], d.Color[2], d.Transparency)
	c.text("text", d.Text, maxText)
	c.text("bubble", d.Bubble, maxText)

	l := &d.Light
	c.numbers("light", nearby, l.Position[:]...)
	c.shades("light", maxIntensity, l.Color[:]...)
	c.numbers("light", span{0, maxLightRange}, l.Range)
	c.numbers("light", span{0, math.Pi}, l.Cone)
	c.that("light", *l == sharedLight{} || math.Abs(reckon.Length(l.Direction)-1) < 0.5)

	p := &d.Emitter
	c.that("emitter", *p == sharedEmitter{} || span{1.0 / world.TickRate, maxParticleLife}.holds(p.Life))
	c.numbers("emitter", span{0, maxParticleRate}, p.Rate)
	c.that("emitter", p.Burst >= 0 && p.Burst <= maxBurst)
	for i := range 3 {
		c.numbers("emitter", nearby, p.Offset[i], p.Velocity[i], p.Acceleration[i])
	}
	c.numbers("emitter", sizes, p.Radius, p.Spread, p.Size[0], p.Size[1])
	c.shades("emitter", 1, p.Color[0][:]...)
	c.shades("emitter", 1, p.Color[1][:]...)
	c.path("emitter", p.Texture)

	for _, a := range [...]*sharedAnimation{&d.Animation, &d.Former} {
		c.text("animation", a.Clip, maxName)
		c.numbers("animation", span{-maxPlaybackSpeed, maxPlaybackSpeed}, a.Speed)
	}
	c.numbers("animation", durations, d.Fade)

	c.that("sound", len(d.Sounds) <= maxSharedSounds)
	for i, v := range d.Sounds {
		c.that("sound", v.Path != "" && (i == 0 || v.Serial > d.Sounds[i-1].Serial))
		c.path("sound", v.Path)
		c.numbers("sound", span{0, 1}, v.Volume)
		c.numbers("sound", span{minPitch, maxPitch}, v.Pitch)
		c.numbers("sound", span{minVoiceRange, world.MaxSize}, v.Range)
	}
}
