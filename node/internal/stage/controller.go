package stage

import (
	"slices"

	"github.com/go-gl/mathgl/mgl64"
	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/stage/valid"
	"paranode/npl"
	"paranode/world"
)

var controllerNames = []string{
	world.Follow: "follow", world.Evade: "evade", world.Melee: "melee",
	world.Ranged: "ranged", world.Patrol: "patrol", world.Wander: "wander",
}

// controllerKinds has each kind's options, and its default distance and interval.
var controllerKinds = [...]struct {
	options            []string
	distance, interval float64
}{
	world.Follow: {[]string{"target", "distance", "sight"}, 2, 0},
	world.Evade:  {[]string{"target", "distance", "sight"}, 8, 0},
	world.Melee:  {[]string{"target", "distance", "sight", "interval"}, 1.5, 1},
	world.Ranged: {[]string{"target", "distance", "sight", "interval", "retreat"}, 10, 1.5},
	world.Patrol: {[]string{"points", "pause"}, 0, 0},
	world.Wander: {[]string{"distance", "pause"}, 10, 2},
}

func (c call) setController() {
	if c.steerable(); c.arg(2, "kind").absent() {
		c.giveControllers(nil)
	} else {
		c.giveControllers([]world.Controller{c.controller()})
	}
}

func (c call) addController() {
	list := c.steerable().Controllers()
	if _, again := c.loading(); again {
		list = list[:min(len(list), int(c.plans.of[c.me()].controllers))]
	}
	if len(list) == world.MaxControllers {
		c.fail("a character can have at most %d controllers: replace them with SetController", world.MaxControllers)
	}
	for _, old := range list {
		c.group.Charge(c.L, int64(len(old.Points)), 0) // all are copied
	}
	c.giveControllers(append(list, c.controller()))
}

// giveControllers leaves them running if a top level that runs again has so far given the same.
func (c call) giveControllers(list []world.Controller) {
	t := c.me()
	file, again := c.loading()
	if file != "" {
		c.plans.of[t].controllers = uint8(len(list))
	}
	if had := t.object.Controllers(); !again || len(had) < len(list) || !slices.EqualFunc(had[:len(list)], list, sameController) {
		if _, noted := c.plans.habits[t]; c.plans.reloading && !noted {
			c.plans.habits[t] = habits{had, t.object.Course().Habits}
		}
		t.object.SetControllers(list)
	}
}

// habits are a character's controllers and their progress.
type habits struct {
	controllers []world.Controller
	progress    []world.HabitCourse
}

// resumeHabits is for top levels that have come round to the same controllers by way of others.
func (s *Stage) resumeHabits() {
	for t, was := range s.plans.habits {
		if t.valid() && slices.EqualFunc(t.object.Controllers(), was.controllers, sameController) {
			t.object.Resume(world.Course{Habits: was.progress, Shifted: t.object.Course().Shifted})
		}
	}
	s.plans.habits = nil
}

func sameController(a, b world.Controller) bool {
	return a.Kind == b.Kind && a.Target == b.Target && a.Sight == b.Sight && a.Distance == b.Distance &&
		a.Retreat == b.Retreat && a.Interval == b.Interval && slices.Equal(a.Points, b.Points)
}

// trimControllers takes away those that top levels no longer add.
func (s *Stage) trimControllers(t *thing) {
	p, list := s.plans.of[t], t.object.Controllers()
	if p.given&^s.withheld(t, p)&controllersTrait != 0 && len(list) > int(p.controllers) {
		t.object.SetControllers(list[:p.controllers])
		s.touched(t)
	}
}

// controller reads (self, kind, options), and fails unless there is room for it.
func (c call) controller() world.Controller {
	made := world.Controller{Kind: world.ControllerKind(c.arg(2, "kind").choice(controllerNames...))}
	kind := controllerKinds[made.Kind]
	options := c.arg(3, "options").options(kind.options...)
	c.group.Charge(c.L, createCost, 0)
	made.Distance = options.field("distance").numberOr(kind.distance, valid.Sizes)
	made.Sight = options.field("sight").numberOr(0, valid.Sizes)
	// No kind takes both.
	made.Interval = options.field("interval").numberOr(options.field("pause").numberOr(kind.interval, valid.Durations), valid.Durations)
	if slices.Contains(kind.options, "target") {
		made.Target = options.field("target").target()
	}
	switch made.Kind {
	case world.Ranged:
		made.Retreat = options.field("retreat").numberOr(retreatShare*made.Distance, valid.Span{0, made.Distance})
	case world.Patrol:
		points := options.field("points")
		made.Points = make([]mgl64.Vec3, points.length(world.MaxWaypoints))
		for i := range made.Points {
			made.Points[i] = points.item(i + 1).place()
		}
	}
	c.room(stateBytes + pointBytes*int64(len(made.Points)))
	return made
}

// target reads an object other than self, which is the player if left out.
func (a argument) target() *world.Object {
	t := a.player
	if !a.absent() {
		t = a.thing()
	} else if !t.valid() {
		a.fail("%s must be given, since a hosted group has no player", a.label)
	}
	if t == a.me() {
		a.fail("%s is the character itself: give another object", a.label)
	}
	return t.object
}

// controllerRecord gives a controller's kind and options, as a script would.
func (c call) controllerRecord(from world.Controller) lua.LValue {
	fields := []npl.Field{textField("kind", controllerNames[from.Kind])}
	for _, name := range controllerKinds[from.Kind].options {
		var value lua.LValue
		switch name {
		case "target":
			value = c.valueOf(from.Target)
		case "distance":
			value = lua.LNumber(from.Distance)
		case "sight":
			value = lua.LNumber(from.Sight)
		case "retreat":
			value = lua.LNumber(from.Retreat)
		case "interval", "pause":
			value = lua.LNumber(from.Interval)
		case "points":
			value = listOf(c, from.Points, func(p mgl64.Vec3) lua.LValue {
				return listOf(c, p[:], func(v float64) lua.LValue { return lua.LNumber(v) })
			})
		}
		fields = append(fields, npl.Field{Name: name, Value: value})
	}
	return c.record(fields...)
}
