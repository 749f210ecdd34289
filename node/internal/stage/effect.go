package stage

import (
	"math"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/assets/model"
	"paranode/node/internal/stage/valid"
	"paranode/world"
)

const (
	// A bubble stays for bubbleSeconds, and readingSeconds for each letter.
	bubbleSeconds, readingSeconds = 2.0, 0.06
	defaultFade                   = 0.2
	defaultLightRange             = 10.0
)

var effectMethods = api{
	"SetTransparency": effect(func(c call, e *world.Effects) { e.Transparency = float32(c.arg(2, "transparency").shade()) }),
	"GetTransparency": func(c call) int { return c.numbers(float64(c.self().Effects().Transparency)) },
	"Say":             effect(call.say),
	"SetLight":        effect(func(c call, e *world.Effects) { e.Light = c.arg(2, "light").light() }),
	"SetParticles":    effect(call.setParticles),
	"PlayAnimation":   effect(call.playAnimation),
	"StopAnimation": effect(func(c call, e *world.Effects) {
		c.animate(e, world.Animation{}, c.arg(2, "fade").numberOr(defaultFade, valid.Durations))
	}),
	"GetAnimations": call.getAnimations,
	"PlaySound": func(c call) int {
		if _, again := c.loading(); again && !c.owns(c.me()) && c.me().madeHere() {
			return c.play(c.me(), 2) // it was lent after its top level ran
		}
		return c.play(c.mine(), 2)
	},
}

func effect(change func(call, *world.Effects)) func(call) int {
	return growing(func(c call) {
		e := c.mine().object.Effects()
		c.group.Charge(c.L, createCost/2, 0)
		change(c, &e)
		c.self().SetEffects(e)
	})
}

// say takes (self, text, seconds).
func (c call) say(e *world.Effects) {
	if e.Bubble, e.Hushed = "", 0; c.arg(2, "text").absent() {
		return
	}
	text := c.arg(2, "text").text(valid.MaxText)
	if until := c.scene.Time() + c.arg(3, "seconds").numberOr(readingTime(text), valid.Durations); text != "" {
		e.Bubble, e.Hushed = strings.Clone(text), until
	}
}

var white = [3]float32{1, 1, 1}

func (a argument) light() (l model.Light) {
	if a.absent() {
		return l
	}
	a = a.options("color", "intensity", "range", "offset", "cone", "direction")
	intensity := a.field("intensity").numberOr(1, valid.Span{0, valid.MaxIntensity})
	for i, part := range a.field("color").color(white) {
		l.Color[i] = float32(float64(part*part) * intensity) // squares are near enough to linear light
	}
	l.Range, l.Position = a.field("range").numberOr(defaultLightRange, valid.Span{0, valid.MaxLightRange}), a.field("offset").nearby()
	l.Cone, l.Direction = a.field("cone").numberOr(0, valid.Span{0, math.Pi}), [3]float64{1, 0, 0}
	if direction := a.field("direction"); !direction.absent() {
		d := direction.nearby()
		length := math.Sqrt(float64(d[0]*d[0]) + float64(d[1]*d[1]) + float64(d[2]*d[2]))
		if length == 0 {
			a.fail("%s must not be zero", direction.label)
		}
		l.Direction = [3]float64{d[0] / length, d[1] / length, d[2] / length}
	}
	return l
}

// playAnimation takes (self, name, options).
func (c call) playAnimation(e *world.Effects) {
	options := c.arg(3, "options").options("speed", "loop", "hold", "fade")
	hold := options.field("hold").flag(false)
	next := world.Animation{
		Clip: strings.Clone(c.arg(2, "name").text(valid.MaxName)), Start: c.scene.Time(), Hold: hold,
		Speed: options.field("speed").numberOr(1, valid.Span{-valid.MaxPlaybackSpeed, valid.MaxPlaybackSpeed}), Once: !options.field("loop").flag(!hold),
	}
	fade, now := options.field("fade").numberOr(defaultFade, valid.Durations), e.Animation
	// A script may ask on every frame for the loop that is playing.
	if strings.EqualFold(now.Clip, next.Clip) {
		now.Clip = next.Clip
	}
	if now.Start = next.Start; now != next || next.Once {
		c.animate(e, next, fade)
	}
}

func (c call) animate(e *world.Effects, next world.Animation, fade float64) {
	if next == e.Animation {
		return
	}
	// One that has hardly begun to show is not worth fading from.
	if c.scene.Time()-e.Changed >= float64(e.Fade/2) {
		e.Former = e.Animation
	}
	e.Animation, e.Changed, e.Fade = next, c.scene.Time(), fade
}

func (c call) getAnimations() int {
	var clips []model.Clip
	c.takeUpAssets()
	if l := c.wardrobe.looks[c.me().look]; l != nil && l.shape != nil && l.shape.Rig != nil {
		clips = l.shape.Rig.Clips
	}
	return c.results(listOf(c, clips, func(clip model.Clip) lua.LValue {
		return c.record(textField("name", clip.Name), numberField("seconds", clip.Duration))
	}))
}
