package stage

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/stage/valid"
	"paranode/world"
)

var characterMethods = api{
	// A character is its own object, so ToCharacter only checks the kind.
	"ToCharacter": func(c call) int {
		c.character()
		return c.results(c.L.Get(1))
	},

	"WalkTo": growing(func(c call) { c.steerable().WalkTo(c.point(2)) }),
	"MoveTo": growing(func(c call) {
		o := c.steerable()
		o.WalkTo(o.Driven().Position().Add(c.offset(2, "dx", "dy", "dz")))
	}),
	"QueueWalk": queueing(func(c call) world.Waypoint { return world.Waypoint{Kind: world.GoTo, Point: c.point(2)} }),
	"QueueFacing": queueing(func(c call) world.Waypoint {
		return world.Waypoint{Kind: world.Face, Facing: c.arg(2, "facing").number(valid.Coordinates)}
	}),
	"QueueWait": queueing(func(c call) world.Waypoint {
		return world.Waypoint{Kind: world.Wait, Seconds: c.arg(2, "seconds").number(valid.Durations)}
	}),
	"GetWaypoints": func(c call) int { return c.results(listOf(c, c.character().Waypoints(), c.waypoint)) },
	"Stop":         action(func(c call) { c.steerable().Stop() }),
	"Jump":         growing(func(c call) { c.steerable().Jump() }),
	"IsWalking":    func(c call) int { return c.truth(c.character().Walking()) },
	"IsStanding":   func(c call) int { return c.truth(c.character().Standing()) },
	"SetVelocity":  growing(call.setVelocity),
	"GetVelocity":  func(c call) int { return c.vector(c.character().Velocity()) },

	"SetSpeed":       gaitSetter(func(c call, g *world.Gait) { g.Speed = c.arg(2, "speed").number(valid.Speeds) }),
	"GetSpeed":       func(c call) int { return c.numbers(c.gait().Speed) },
	"SetJumpSpeed":   gaitSetter(func(c call, g *world.Gait) { g.JumpSpeed = c.arg(2, "speed").number(valid.Speeds) }),
	"GetJumpSpeed":   func(c call) int { return c.numbers(c.gait().JumpSpeed) },
	"SetHeight":      gaitSetter(func(c call, g *world.Gait) { g.Height = c.arg(2, "height").number(valid.Sizes) }),
	"GetHeight":      func(c call) int { return c.numbers(c.gait().Height) },
	"SetStepHeight":  gaitSetter(func(c call, g *world.Gait) { g.StepHeight = c.arg(2, "height").number(valid.Sizes) }),
	"GetStepHeight":  func(c call) int { return c.numbers(c.gait().StepHeight) },
	"SetSlopeLimit":  gaitSetter(func(c call, g *world.Gait) { g.SlopeLimit = c.arg(2, "angle").number(valid.Span{0, valid.MaxSlope}) }),
	"GetSlopeLimit":  func(c call) int { return c.numbers(c.gait().SlopeLimit) },
	"SetFlying":      gaitSetter(func(c call, g *world.Gait) { g.Flying = c.arg(2, "on").boolean() }),
	"IsFlying":       func(c call) int { return c.truth(c.gait().Flying) },
	"SetPathfinding": gaitSetter(func(c call, g *world.Gait) { g.Straight = !c.arg(2, "on").boolean() }),
	"IsPathfinding":  func(c call) int { return c.truth(!c.gait().Straight) },

	"SetController":  action(call.setController),
	"AddController":  action(call.addController),
	"GetControllers": func(c call) int { return c.results(listOf(c, c.character().Controllers(), c.controllerRecord)) },

	"Mount":    growing(func(c call) { c.must(c.steerable().Mount(c.arg(2, "vehicle").object(), c.offset(3, "x", "y", "z"))) }),
	"Dismount": action(func(c call) { c.steerable().Dismount() }),
}

func (c call) character() *world.Object {
	t := c.me()
	if t.object.Kind() != world.Character {
		c.fail("%s is not a character: make it with CreateCharacter", t)
	}
	return t.object
}

// steerable reads self as a character that this group may move.
func (c call) steerable() *world.Object {
	c.movable()
	return c.character()
}

func (c call) gait() world.Gait { return c.character().Gait() }

func gaitSetter(change func(call, *world.Gait)) func(call) int {
	return growing(func(c call) {
		c.mine()
		gait := c.gait()
		change(c, &gait)
		c.character().SetGait(gait)
	})
}

func queueing(read func(call) world.Waypoint) func(call) int {
	return growing(func(c call) { c.must(c.steerable().Queue(read(c))) })
}

var waypointNames = [...]string{world.GoTo: "goto", world.Face: "face", world.Wait: "wait", world.Detour: "detour"}

func (c call) waypoint(w world.Waypoint) lua.LValue {
	kind := textField("kind", waypointNames[w.Kind])
	switch w.Kind {
	case world.Face:
		return c.record(kind, numberField("facing", w.Facing))
	case world.Wait:
		return c.record(kind, numberField("seconds", w.Seconds))
	default:
		return c.record(withPoint(w.Point, kind)...)
	}
}
