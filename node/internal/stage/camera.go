package stage

import (
	"paranode/npl"
	"paranode/world"
)

var paraCamera = api{
	"SetEyePos":    aiming(func(c call) { c.scene.SetEye(c.point(1)) }),
	"SetLookAtPos": aiming(func(c call) { c.scene.SetLookAt(c.point(1)) }),
	"Follow":       aiming(func(c call) { c.scene.Follow(c.arg(1, "obj").object()) }),
	"FirstPerson":  aiming(func(c call) { c.scene.FirstPerson(c.arg(1, "obj").object()) }),
	"Free":         aiming(func(c call) { c.scene.FreeCamera(c.arg(1, "speed").numberOr(defaultCameraSpeed, speeds)) }),
	"FlyPath":      call.flyPath,
	"SetFieldOfView": func(c call) int {
		c.scene.SetFieldOfView(c.arg(1, "angle").number(span{minFieldOfView, maxFieldOfView}))
		return 0
	},
	"GetFieldOfView": func(c call) int { return c.numbers(c.scene.Camera().FieldOfView) },
	"GetEyePos":      func(c call) int { return c.vector(c.scene.Camera().Eye) },
	"GetLookAtPos":   func(c call) int { return c.vector(c.scene.Camera().LookAt) },
}

// aiming makes a call that takes the camera off any path, whose end then never comes.
func aiming(aim func(call)) func(call) int {
	return func(c call) int {
		aim(c)
		c.roam(false)
		c.awaitCamera(nil)
		return 0
	}
}

func (s *Stage) awaitCamera(handler *npl.Handler) {
	s.pathEnd.Release()
	s.pathEnd = handler
}

// flyPath takes (shots, handler).
func (c call) flyPath() int {
	list := c.arg(1, "shots")
	shots, earliest := make([]world.Shot, list.length(world.MaxWaypoints)), 0.0
	for i := range shots {
		shot := list.item(i+1).options("time", "eye", "lookat")
		time := shot.field("time")
		shots[i] = world.Shot{Time: time.number(durations), Eye: shot.field("eye").place(), LookAt: shot.field("lookat").place()}
		if shots[i].Time < earliest {
			c.fail("%s is before that of the shot ahead of it: list them in order of time", time.label)
		}
		earliest = shots[i].Time
	}
	c.awaitCamera(c.arg(2, "handler").handler())
	c.roam(false)
	c.scene.FlyCamera(shots)
	return 0
}
