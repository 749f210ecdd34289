package stage

import (
	"strings"

	"github.com/go-gl/mathgl/mgl64"
	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/stage/valid"
	"paranode/world"
)

var objectMethods = api{
	"IsValid":    func(c call) int { return c.truth(c.arg(1, "self").anyThing().valid()) },
	"DistanceTo": func(c call) int { return c.numbers(c.self().DistanceTo(c.arg(2, "obj").object())) },
	"CanSee":     func(c call) int { return c.truth(c.scene.Sees(c.self(), c.arg(2, "obj").object())) },

	"SetPosition": action(func(c call) { c.movable().object.SetPosition(c.point(2)) }),
	"GetPosition": func(c call) int { return c.vector(c.self().Position()) },
	"SetFacing":   action(func(c call) { c.movable().object.SetFacing(c.arg(2, "facing").number(valid.Coordinates)) }),
	"GetFacing":   func(c call) int { return c.numbers(c.self().Facing()) },
	"SetRotation": action(call.setRotation),
	"GetRotation": func(c call) int {
		q := c.self().Rotation()
		return c.vector(q.V) + c.numbers(q.W)
	},
	"SetScale": action(call.setScale),
	"GetScale": func(c call) int { return c.vector(c.self().Scale()) },

	"SetColor": action(func(c call) {
		c.mine().object.SetColor([3]float32{float32(c.arg(2, "r").shade()), float32(c.arg(3, "g").shade()), float32(c.arg(4, "b").shade())})
	}),
	"GetColor": func(c call) int {
		color := c.self().Color()
		return c.numbers(float64(color[0]), float64(color[1]), float64(color[2]))
	},
	"SetTexture":    call.setTexture,
	"SetModel":      action(call.setModel),
	"SetHeadOnText": action(call.setHeadOnText),
	"GetHeadOnText": func(c call) int { return c.results(lua.LString(c.self().Text())) },

	"SetCollider": call.setCollider,
	"GetCollider": call.getCollider,
	"SetTrigger":  action(func(c call) { c.mine().object.SetTrigger(c.arg(2, "on").boolean()) }),
	"IsTrigger":   func(c call) int { return c.truth(c.self().Trigger()) },

	"AttachTo": growing(func(c call) {
		c.must(c.movable().object.AttachTo(c.arg(2, "obj").object(), c.offset(3, "x", "y", "z")))
	}),
	"Detach":   action(func(c call) { c.movable().object.Detach() }),
	"GetMount": func(c call) int { return c.results(c.valueOf(c.self().Mounted())) },
	"Keep":     action(func(c call) { c.movable().home = 0 }),

	"SetPerceptiveRadius": growing(func(c call) { c.self().SetPerceptiveRadius(c.arg(2, "radius").number(valid.Sizes)) }),
	"GetPerceptiveRadius": func(c call) int { return c.numbers(c.self().PerceptiveRadius()) },
	"GetPerceived": func(c call) int {
		o := c.self()
		return c.fill(c.arg(2, "out").table(), o.Perceived())
	},
	"SetSentientRadius": growing(func(c call) { c.movable().object.SetSentientRadius(c.arg(2, "radius").number(valid.Sizes)) }),
	"GetSentientRadius": func(c call) int {
		if radius, has := c.self().SentientRadius(); has {
			return c.numbers(radius)
		}
		return c.results(lua.LNil)
	},
	"SetAlwaysSentient": growing(func(c call) {
		t, always := c.movable(), c.arg(2, "on").boolean()
		t.dozeWithTile() // now, or a later onframemove would undo this
		t.object.SetAlwaysSentient(always)
	}),
	"IsAlwaysSentient": func(c call) int { return c.truth(c.self().AlwaysSentient()) },
	"IsSentient":       func(c call) int { return c.truth(c.self().Sentient()) },
}

// growing makes an action that may give an object working state.
func growing(do func(call)) func(call) int {
	return action(func(c call) {
		c.room(stateBytes)
		do(c)
	})
}

func (c call) setRotation() {
	o := c.movable().object
	q, ok := c.direction(2, "x", "y", "z", "w")
	if !ok {
		c.fail("x, y, z and w are all zero, which is no rotation: the identity is 0, 0, 0, 1")
	}
	o.SetRotation(mgl64.Quat{V: mgl64.Vec3(q[:3]), W: q[3]})
}

func (c call) setScale() {
	o := c.mine().object
	if y, z := c.arg(3, "sy"), c.arg(4, "sz"); y.absent() && z.absent() {
		o.SetScale(uniform(c.arg(2, "scale").number(valid.Sizes)))
	} else {
		o.SetScale(mgl64.Vec3{c.arg(2, "sx").number(valid.Sizes), y.number(valid.Sizes), z.number(valid.Sizes)})
	}
}

func uniform(scale float64) mgl64.Vec3 { return mgl64.Vec3{scale, scale, scale} }

func (c call) setHeadOnText() {
	o, text := c.mine().object, ""
	if given := c.arg(2, "text"); !given.absent() {
		text = given.text(valid.MaxText)
	}
	if c.group.Charge(c.L, callCost, int64(len(text))); len(text) > len(o.Text()) {
		c.room(stateBytes)
	}
	o.SetText(strings.Clone(text))
}

// dozeWithTile gives a tile's object the default sentient radius if it has none,
// so that it neither works nor keeps tiles loaded while nobody is near.
func (t *thing) dozeWithTile() {
	if _, has := t.object.SentientRadius(); t.home != 0 && !has {
		t.object.SetSentientRadius(world.DefaultSentientRadius)
	}
}
