package stage

import (
	"math"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/model"
	"paranode/node/internal/gallery"
	"paranode/world"
)

// trim is the part of a description that is only seen and heard, which a borrower may
// change too.
type trim struct {
	Texture      string          `cbor:"1,keyasint,omitzero"`
	Color        [3]float32      `cbor:"2,keyasint"`
	Text         string          `cbor:"3,keyasint,omitzero"`
	Transparency float32         `cbor:"4,keyasint,omitzero"`
	Bubble       string          `cbor:"5,keyasint,omitzero"`
	Hushed       worldMillis     `cbor:"6,keyasint,omitzero"`
	Light        sharedLight     `cbor:"7,keyasint,omitzero"`
	Emitter      sharedEmitter   `cbor:"8,keyasint,omitzero"`
	Started      worldMillis     `cbor:"9,keyasint,omitzero"`
	Stopped      worldMillis     `cbor:"10,keyasint,omitzero"` // if the emitter Stops
	Animation    sharedAnimation `cbor:"11,keyasint,omitzero"`
	Former       sharedAnimation `cbor:"12,keyasint,omitzero"`
	Changed      worldMillis     `cbor:"13,keyasint,omitzero"`
	Fade         float64         `cbor:"14,keyasint,omitzero"`
	Sounds       []sharedSound   `cbor:"15,keyasint,omitempty"`
}

// sharedLight is a model.Light.
type sharedLight struct {
	Position  [3]float64 `cbor:"1,keyasint,omitzero"`
	Color     [3]float32 `cbor:"2,keyasint"`
	Range     float64    `cbor:"3,keyasint"`
	Direction [3]float64 `cbor:"4,keyasint"`
	Cone      float64    `cbor:"5,keyasint,omitzero"`
}

type sharedEmitter struct {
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

type sharedAnimation struct {
	Clip  string      `cbor:"1,keyasint"`
	Start worldMillis `cbor:"2,keyasint"`
	Speed float64     `cbor:"3,keyasint"`
	Once  bool        `cbor:"4,keyasint,omitzero"`
	Hold  bool        `cbor:"5,keyasint,omitzero"`
}

// worldMillis is a time on the world's clock. A description waits in the table for
// those who come late, so its times cannot count from when it was sent.
type worldMillis int64

func (s *Stage) onWorldClock(sceneTime float64) worldMillis {
	return worldMillis(math.Round(float64((sceneTime + s.sharing.epoch) * 1000)))
}

// onSceneClock gives a time from a year ago to some seconds ahead.
func (s *Stage) onSceneClock(at worldMillis, ahead float64) float64 {
	now := s.scene.Time()
	return min(max(float64(float64(at)/1000)-s.sharing.epoch, now-world.MaxSeconds), now+ahead)
}

// talk is the line of talk in a thing's bubble, if any.
func (t *thing) talk() string {
	if e := t.shared(); e != nil {
		return e.talk
	}
	return ""
}

func (s *Stage) trimOf(t *thing) trim {
	o, fx := t.object, t.object.Effects()
	d := trim{
		Texture: s.outfitOf(t).texture, Color: o.Color(), Text: o.Text(), Transparency: fx.Transparency,
		Light: sharedLight(fx.Light),
	}
	if e := t.shared(); e != nil {
		d.Sounds = e.sounds
	}
	if fx.Bubble != "" && fx.Bubble != t.talk() {
		d.Bubble, d.Hushed = fx.Bubble, s.onWorldClock(fx.Hushed)
	}
	if p := &fx.Emitter; p.Life > 0 {
		d.Emitter = sharedEmitter{
			p.Rate, p.Burst, p.Life, p.Offset, p.Velocity, p.Acceleration, p.Radius, p.Spread, p.Size, p.Color,
			s.sprays[t].path, p.Glow, p.Stop-s.scene.Time() <= world.MaxSeconds,
		}
		if d.Started = s.onWorldClock(p.Start); d.Emitter.Stops {
			d.Stopped = s.onWorldClock(p.Stop)
		}
	}
	if fx.Animation.Clip != "" || fx.Former.Clip != "" {
		d.Animation, d.Former = s.shareAnimation(fx.Animation), s.shareAnimation(fx.Former)
		d.Changed, d.Fade = s.onWorldClock(fx.Changed), fx.Fade
	}
	return d
}

func (s *Stage) shareAnimation(a world.Animation) sharedAnimation {
	if a.Clip == "" {
		return sharedAnimation{}
	}
	return sharedAnimation{a.Clip, s.onWorldClock(a.Start), a.Speed, a.Once, a.Hold}
}

func (s *Stage) takeAnimation(a sharedAnimation) world.Animation {
	if a.Clip == "" {
		return world.Animation{}
	}
	return world.Animation{Clip: a.Clip, Start: s.onSceneClock(a.Start, 0), Speed: a.Speed, Once: a.Once, Hold: a.Hold}
}

// takeTrim makes a thing look and sound as a description says, with a model.
func (s *Stage) takeTrim(t *thing, worn string, d *trim) error {
	o, had := t.object, t.object.Effects()
	if !gallery.IsShape(worn) {
		d.Texture = ""
	}
	if err := s.wear(t, outfit{worn, d.Texture}); err != nil {
		return err
	}
	picture, err := s.hold(gallery.Texture, d.Emitter.Texture)
	if err != nil {
		return err
	}
	s.spray(t, spray{d.Emitter.Texture, picture})
	fx := world.Effects{Transparency: d.Transparency, Light: model.Light(d.Light)}
	if until := s.onSceneClock(d.Hushed, world.MaxSeconds); d.Bubble != "" && until > s.scene.Time() {
		fx.Bubble, fx.Hushed = d.Bubble, until
	} else if had.Bubble == t.talk() {
		fx.Bubble, fx.Hushed = had.Bubble, had.Hushed
	}
	if p := &d.Emitter; p.Life > 0 {
		fx.Emitter = world.Emitter{
			Start: s.onSceneClock(d.Started, 0), Stop: math.MaxFloat32, Rate: p.Rate, Burst: p.Burst, Life: p.Life,
			Offset: p.Offset, Velocity: p.Velocity, Acceleration: p.Acceleration, Radius: p.Radius, Spread: p.Spread,
			Size: p.Size, Color: p.Color, Texture: textureOf(picture), Glow: p.Glow,
		}
		if p.Stops {
			fx.Emitter.Stop = max(fx.Emitter.Start, s.onSceneClock(d.Stopped, world.MaxSeconds))
		}
	}
	if d.Animation.Clip != "" || d.Former.Clip != "" {
		fx.Animation, fx.Former = s.takeAnimation(d.Animation), s.takeAnimation(d.Former)
		fx.Changed, fx.Fade = s.onSceneClock(d.Changed, 0), d.Fade
	}
	o.SetColor(d.Color)
	o.SetText(d.Text)
	o.SetEffects(fx)
	s.takeSounds(t, d.Sounds)
	return nil
}
