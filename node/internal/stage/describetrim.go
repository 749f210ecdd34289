package stage

import (
	"math"

	"paranode/assets/model"
	"paranode/node/internal/gallery"
	"paranode/node/internal/presence/commons"
	"paranode/node/internal/stage/form"
	"paranode/world"
)

func (s *Stage) onWorldClock(sceneTime float64) form.Millis {
	return form.Millis(math.Round(float64((sceneTime + s.sharing.epoch) * 1000)))
}

// onSceneClock gives a time from a year ago to some seconds ahead.
func (s *Stage) onSceneClock(at form.Millis, ahead float64) float64 {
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

func (s *Stage) trimOf(t *thing) form.Trim {
	o, fx := t.object, t.object.Effects()
	d := form.Trim{
		Texture: s.outfitOf(t).texture, Color: o.Color(), Text: o.Text(), Transparency: fx.Transparency,
		Light: form.Light(fx.Light),
	}
	if e := t.shared(); e != nil {
		for _, sound := range e.sounds {
			d.Sounds = append(d.Sounds, sound.Sound)
		}
	}
	if fx.Bubble != "" && fx.Bubble != t.talk() {
		d.Bubble, d.Hushed = fx.Bubble, s.onWorldClock(fx.Hushed)
	}
	if p := &fx.Emitter; p.Life > 0 {
		d.Emitter = form.Emitter{
			Rate: p.Rate, Burst: p.Burst, Life: p.Life, Offset: p.Offset, Velocity: p.Velocity, Acceleration: p.Acceleration,
			Radius: p.Radius, Spread: p.Spread, Size: p.Size, Color: p.Color,
			Texture: s.sprays[t].path, Glow: p.Glow, Stops: p.Stop-s.scene.Time() <= world.MaxSeconds,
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

func (s *Stage) shareAnimation(a world.Animation) form.Animation {
	if a.Clip == "" {
		return form.Animation{}
	}
	return form.Animation{Clip: a.Clip, Start: s.onWorldClock(a.Start), Speed: a.Speed, Once: a.Once, Hold: a.Hold}
}

func (s *Stage) takeAnimation(a form.Animation) world.Animation {
	if a.Clip == "" {
		return world.Animation{}
	}
	return world.Animation{Clip: a.Clip, Start: s.onSceneClock(a.Start, 0), Speed: a.Speed, Once: a.Once, Hold: a.Hold}
}

// takeTrim makes a thing look and sound as a description says, with a model.
func (s *Stage) takeTrim(t *thing, worn string, d *form.Trim) error {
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

// tameWords holds what a player writes above a thing to the rules of talk.
func (s *Stage) tameWords(d, had *form.Trim, node string) {
	if s.member.Commons.Muted(node) {
		d.Text, d.Bubble, d.Hushed = had.Text, had.Bubble, had.Hushed
	}
	if d.Bubble != had.Bubble {
		d.Bubble = commons.Clean(d.Bubble)
	}
}
