package stage

import (
	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/stage/valid"
	"paranode/npl"
	"paranode/world"
)

var paraCamera = api{
	"SetEyePos":    aimingAt((*world.Scene).SetEye, func(c call) mgl64.Vec3 { return c.point(1) }),
	"SetLookAtPos": aimingAt((*world.Scene).SetLookAt, func(c call) mgl64.Vec3 { return c.point(1) }),
	"Follow":       aimingAt((*world.Scene).Follow, func(c call) *world.Object { return c.arg(1, "obj").object() }),
	"FirstPerson":  aimingAt((*world.Scene).FirstPerson, func(c call) *world.Object { return c.arg(1, "obj").object() }),
	"Free":         aimingAt((*world.Scene).FreeCamera, func(c call) float64 { return c.arg(1, "speed").numberOr(defaultCameraSpeed, valid.Speeds) }),
	"FlyPath":      action(call.flyPath),
	"SetFieldOfView": action(func(c call) {
		angle := c.arg(1, "angle").number(valid.Span{minFieldOfView, maxFieldOfView})
		c.set(settingOf(fieldOfViewSetting, ""), func() {
			if _, again := c.loading(); !again || c.live.guide == nil {
				c.scene.SetFieldOfView(angle)
			}
		})
	}),
	"GetFieldOfView": func(c call) int { return c.numbers(c.scene.Camera().FieldOfView) },
	"GetEyePos":      func(c call) int { return c.vector(c.scene.Camera().Eye) },
	"GetLookAtPos":   func(c call) int { return c.vector(c.scene.Camera().LookAt) },
}

// aims are the top levels' calls to the camera. A reload holds them back, and makes them
// only if they differ from the last, so that the player's view stays as it is.
type aims struct {
	// made is the digest of those that have been made, and next that of the held.
	made, next uint64
	held       []func()
	// end is the handler of the last that is held.
	end *npl.Handler
	// played says that an activation has aimed it since.
	played bool
}

func (a *aims) restart() {
	a.end.Release()
	a.next, a.held, a.end = 0, nil, nil
}

func aimingAt[T any](aim func(*world.Scene, T), read func(call) T) func(call) int {
	return action(func(c call) {
		at := read(c)
		c.aim(nil, func() {
			if o, isObject := any(at).(*world.Object); !isObject || !o.Deleted() {
				aim(c.scene, at)
			}
		})
	})
}

// aim takes the camera off any path, whose end then never comes.
func (c call) aim(end *npl.Handler, move func()) {
	a := &c.aims
	file, _ := c.loading()
	if file != "" && c.plans.reloading {
		a.end.Release()
		a.end, a.held = end, append(a.held[max(0, len(a.held)+1-maxAims):], move)
		a.next = stir(a.next, c.digest(1, min(3, c.L.GetTop())))
		return
	}
	c.roam(false)
	c.awaitCamera(end)
	move()
	if a.played = file == ""; !a.played {
		a.made = stir(a.made, c.digest(1, min(3, c.L.GetTop())))
	}
}

func (s *Stage) endAims() {
	a := &s.aims
	defer a.restart()
	if a.played || a.made == a.next && s.pathEnd == nil {
		return
	}
	s.awaitCamera(a.end)
	if a.end = nil; a.made == a.next {
		return
	}
	if a.made = a.next; len(a.held) == 0 && s.player.valid() {
		s.scene.Follow(s.player.object)
	}
	s.roam(false)
	for _, move := range a.held {
		move()
	}
}

func (s *Stage) awaitCamera(handler *npl.Handler) {
	s.pathEnd.Release()
	s.pathEnd = handler
}

// flyPath takes (shots, handler).
func (c call) flyPath() {
	list := c.arg(1, "shots")
	shots, earliest := make([]world.Shot, list.length(world.MaxWaypoints)), 0.0
	for i := range shots {
		shot := list.item(i+1).options("time", "eye", "lookat")
		time := shot.field("time")
		shots[i] = world.Shot{Time: time.number(valid.Durations), Eye: shot.field("eye").place(), LookAt: shot.field("lookat").place()}
		if shots[i].Time < earliest {
			c.fail("%s is before that of the shot ahead of it: list them in order of time", time.label)
		}
		earliest = shots[i].Time
	}
	c.aim(c.arg(2, "handler").handler(), func() { c.scene.FlyCamera(shots) })
}
