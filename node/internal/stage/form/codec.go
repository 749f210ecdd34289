package form

import (
	"fmt"
	"math"

	"github.com/fxamacker/cbor/v2"

	"paranode/node/internal/presence/replica/reckon"
	"paranode/node/internal/stage/valid"
	"paranode/world"
)

// Names, paths and texts need not be UTF-8. The options are valid.
var (
	encoding, _ = cbor.EncOptions{ShortestFloat: cbor.ShortestFloat16, Sort: cbor.SortCoreDeterministic}.EncMode()
	decoding, _ = cbor.DecOptions{
		MaxNestedLevels: 8, MaxArrayElements: 64, MaxMapPairs: 64,
		IndefLength: cbor.IndefLengthForbidden, TagsMd: cbor.TagsForbidden, UTF8: cbor.UTF8DecodeInvalid,
	}.DecMode()
)

// Encode gives the same bytes for the same description.
func (d *Description) Encode() []byte {
	look, _ := encoding.Marshal(d) // every description can be encoded
	return look
}

// Read refuses what no script could have asked for.
func Read(look []byte) (d Description, err error) {
	if err := decoding.Unmarshal(look, &d); err != nil {
		return d, fmt.Errorf("its description cannot be read: %w", err)
	}
	var c valid.Check
	d.Essence.Check(&c)
	d.Trim.Check(&c)
	c.Text("mount", d.Seat.Node+d.Seat.Group, valid.MaxPattern)
	c.Numbers("seat", valid.SeatOffsets, d.Seat.Offset[:]...)
	c.Numbers("seat", valid.QuaternionParts, d.Seat.Rotation[:]...)
	return d, c.Err
}

// Check notes the first thing that no script could have asked for.
func (e *Essence) Check(c *valid.Check) {
	c.Text("name", e.Name, valid.MaxName)
	c.Path("model", e.Model)
	c.Path("collider", e.Collider)
	c.That("kind", e.Kind <= world.Character)
	c.That("shape", e.Shape == AsCreated || e.Shape <= OwnMeshShape && e.Kind == world.Solid)
	c.That("collider", e.Collider == "" && e.Shape != MeshShape || e.Collider != "" && e.Shape >= MeshShape)
	c.Numbers("size", valid.Sizes, e.Size[0], e.Size[1], e.Size[2], e.Radius)
	c.Numbers("scale", valid.Sizes, e.Scale[:]...)
	c.Numbers("speed", valid.Speeds, e.Gait.Speed, e.Gait.JumpSpeed)
	c.Numbers("height", valid.Sizes, e.Gait.Height, e.Gait.StepHeight)
	c.Numbers("slope limit", valid.Span{0, valid.MaxSlope}, e.Gait.SlopeLimit)
}

// Check notes the first thing that no script could have asked for.
func (d *Trim) Check(c *valid.Check) {
	nearby := valid.Span{-world.MaxSize, world.MaxSize}
	c.Path("texture", d.Texture)
	c.Shades("colour", 1, d.Color[0], d.Color[1], d.Color[2], d.Transparency)
	c.Text("text", d.Text, valid.MaxText)
	c.Text("bubble", d.Bubble, valid.MaxText)

	l := &d.Light
	c.Numbers("light", nearby, l.Position[:]...)
	c.Shades("light", valid.MaxIntensity, l.Color[:]...)
	c.Numbers("light", valid.Span{0, valid.MaxLightRange}, l.Range)
	c.Numbers("light", valid.Span{0, math.Pi}, l.Cone)
	c.That("light", *l == Light{} || math.Abs(reckon.Length(l.Direction)-1) < 0.5)

	p := &d.Emitter
	c.That("emitter", *p == Emitter{} || valid.Span{1.0 / world.TickRate, valid.MaxParticleLife}.Holds(p.Life))
	c.Numbers("emitter", valid.Span{0, valid.MaxParticleRate}, p.Rate)
	c.That("emitter", p.Burst >= 0 && p.Burst <= valid.MaxBurst)
	for i := range 3 {
		c.Numbers("emitter", nearby, p.Offset[i], p.Velocity[i], p.Acceleration[i])
	}
	c.Numbers("emitter", valid.Sizes, p.Radius, p.Spread, p.Size[0], p.Size[1])
	c.Shades("emitter", 1, p.Color[0][:]...)
	c.Shades("emitter", 1, p.Color[1][:]...)
	c.Path("emitter", p.Texture)

	for _, a := range [...]*Animation{&d.Animation, &d.Former} {
		c.Text("animation", a.Clip, valid.MaxName)
		c.Numbers("animation", valid.Span{-valid.MaxPlaybackSpeed, valid.MaxPlaybackSpeed}, a.Speed)
	}
	c.Numbers("animation", valid.Durations, d.Fade)

	c.That("sound", len(d.Sounds) <= MaxSounds)
	for i, v := range d.Sounds {
		c.That("sound", v.Path != "" && (i == 0 || v.Serial > d.Sounds[i-1].Serial))
		c.Path("sound", v.Path)
		c.Numbers("sound", valid.Span{0, 1}, v.Volume)
		c.Numbers("sound", valid.Span{valid.MinPitch, valid.MaxPitch}, v.Pitch)
		c.Numbers("sound", valid.Span{valid.MinVoiceRange, world.MaxSize}, v.Range)
	}
}
