package stage

import (
	"paranode/node/internal/stage/valid"
	"paranode/world"
)

var ambience = api{
	"SetSky": action(call.setSky),
	"SetFog": action(func(c call) {
		distance := c.arg(1, "distance").numberOr(0, valid.Span{1, world.MaxSight})
		c.setAmbience(settingOf(fogSetting, ""), func() { c.scene.SetSight(distance) })
	}),
	"SetGroundVisible": action(func(c call) {
		visible := c.arg(1, "visible").boolean()
		c.setAmbience(settingOf(groundSetting, ""), func() { c.scene.HideGround(!visible) })
	}),
}

var skyParts = []string{"sun", "sunlight", "ambient", "zenith", "horizon", "clouds"}

// setAmbience leaves a VRML world the sky that it took after the top levels first ran.
func (c call) setAmbience(key settingKey, do func()) {
	c.set(key, func() {
		if _, again := c.loading(); !again || len(c.live.worlds) == 0 {
			do()
		}
	})
}

func (s *Stage) resetAmbience(key settingKey) {
	switch {
	case len(s.live.worlds) > 0:
	case key.kind == fogSetting:
		s.scene.SetSight(0)
	case key.kind == groundSetting:
		s.scene.HideGround(false)
	default:
		s.takeSkyPart(key.part, world.DefaultSky())
	}
}

func (s *Stage) takeSkyPart(part string, from world.Sky) {
	sky := s.scene.Sky()
	switch part {
	case "sun":
		sky.Sun = from.Sun
	case "sunlight":
		sky.SunColor = from.SunColor
	case "ambient":
		sky.Ambient = from.Ambient
	case "zenith":
		sky.Zenith = from.Zenith
	case "horizon":
		sky.Horizon = from.Horizon
	case "clouds":
		sky.Clouds = from.Clouds
	}
	s.scene.SetSky(sky)
}

// setSky changes the fields that are given, or with nil brings back a clear day.
func (c call) setSky() {
	a, sky := c.arg(1, "options").options(skyParts...), c.scene.Sky()
	if a.absent() {
		sky = world.DefaultSky()
	}
	if sun := a.field("sun"); !sun.absent() {
		if sky.Sun = sun.nearby(); sky.Sun == [3]float64{} {
			c.fail("%s must not be zero: it points at the sun", sun.label)
		}
	}
	sky.SunColor, sky.Ambient = a.field("sunlight").color(sky.SunColor), a.field("ambient").color(sky.Ambient)
	sky.Zenith, sky.Horizon = a.field("zenith").color(sky.Zenith), a.field("horizon").color(sky.Horizon)
	sky.Clouds = float32(a.field("clouds").numberOr(float64(sky.Clouds), valid.Span{0, 1}))
	for _, part := range skyParts {
		if a.absent() || !a.field(part).absent() {
			c.setAmbience(settingOf(skySetting, part), func() { c.takeSkyPart(part, sky) })
		}
	}
}
