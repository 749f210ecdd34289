package stage

import "paranode/world"

var ambience = api{
	"SetSky":           action(call.setSky),
	"SetFog":           action(func(c call) { c.scene.SetSight(c.arg(1, "distance").numberOr(0, span{1, world.MaxSight})) }),
	"SetGroundVisible": action(func(c call) { c.scene.HideGround(!c.arg(1, "visible").boolean()) }),
}

// setSky changes the fields that are given, or with nil brings back a clear day.
func (c call) setSky() {
	a, sky := c.arg(1, "options").options("sun", "sunlight", "ambient", "zenith", "horizon", "clouds"), c.scene.Sky()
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
	sky.Clouds = float32(a.field("clouds").numberOr(float64(sky.Clouds), span{0, 1}))
	c.scene.SetSky(sky)
}
