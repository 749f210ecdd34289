package stage

import (
	"strings"

	"github.com/go-gl/mathgl/mgl64"
	lua "github.com/yuin/gopher-lua"

	"paranode/world"
)

var objectMethods = api{
	"IsValid": func(c call) int { return c.results(lua.LBool(c.handle(1, "self").object != nil)) },
	"GetPosition": func(c call) int {
		p := c.self().Position()
		return c.results(lua.LNumber(p.X()), lua.LNumber(p.Y()), lua.LNumber(p.Z()))
	},
	"GetFacing": func(c call) int { return c.results(lua.LNumber(c.self().Facing())) },
	"DistanceTo": func(c call) int {
		return c.results(lua.LNumber(c.self().Position().Sub(c.thing(2, "obj").object.Position()).Len()))
	},
	"SetPosition": func(c call) int {
		c.moving(c.self()).SetPosition(c.point(2))
		return 0
	},
	"SetFacing": func(c call) int {
		c.moving(c.self()).SetRotation(world.Turn(c.bounded(2, "facing")))
		return 0
	},
	"Detach": func(c call) int {
		c.self().Detach()
		return 0
	},
	"SetRotation":   call.setRotation,
	"SetScale":      call.setScale,
	"SetColor":      call.setColor,
	"SetTexture":    call.setTexture,
	"SetHeadOnText": call.setHeadOnText,
	"AttachTo":      call.attachTo,

	// A character is its own object, so ToCharacter only checks the kind.
	"ToCharacter": func(c call) int {
		c.character()
		return c.results(c.L.Get(1))
	},
	"WalkTo": func(c call) int {
		c.character().WalkTo(c.point(2))
		return 0
	},
	"MoveTo": func(c call) int {
		o := c.character()
		o.WalkTo(o.Position().Add(c.offset(2, "dx", "dy", "dz")))
		return 0
	},
	"SetSpeed": func(c call) int {
		c.character().SetSpeed(c.number(2, "speed", 0, world.MaxSpeed))
		return 0
	},
}

func (c call) character() *world.Object {
	t := c.thing(1, "self")
	if t.object.Kind() != world.Character {
		c.fail("%s is not a character: make it with CreateCharacter", t)
	}
	return t.object
}

func (c call) setRotation() int {
	o := c.moving(c.self())
	q := mgl64.Quat{V: c.point(2), W: c.bounded(5, "w")}
	if q.Len() < 1e-100 {
		c.fail("x, y, z and w are all zero, which is no rotation: the identity is 0, 0, 0, 1")
	}
	o.SetRotation(q.Scale(1 / q.Len()))
	return 0
}

func (c call) setScale() int {
	o := c.moving(c.self())
	along := func(n int, name string) float64 { return c.number(n, name, 0, world.MaxSize) }
	if c.absent(3) && c.absent(4) {
		o.SetScale(uniform(along(2, "scale")))
	} else {
		o.SetScale(mgl64.Vec3{along(2, "sx"), along(3, "sy"), along(4, "sz")})
	}
	return 0
}

func uniform(scale float64) mgl64.Vec3 { return mgl64.Vec3{scale, scale, scale} }

func (c call) setColor() int {
	o := c.self()
	var color [3]float32
	for i, name := range [...]string{"r", "g", "b"} {
		// Computed colours often stray a little out of range.
		color[i] = float32(mgl64.Clamp(c.bounded(2+i, name), 0, 1))
	}
	o.SetColor(color)
	return 0
}

func (c call) setHeadOnText() int {
	o, text := c.self(), ""
	if !c.absent(2) {
		text = c.text(2, "text", maxText)
	}
	c.group.Charge(c.L, callCost, int64(len(text)))
	c.occupy(int64(len(text) - len(o.Text())))
	o.SetText(strings.Clone(text))
	return 0
}

func (c call) attachTo() int {
	rider, mount := c.moving(c.self()), c.thing(2, "obj").object
	c.group.Charge(c.L, world.MaxRiders, 0) // for the checks up the chain of mounts
	if err := rider.AttachTo(mount, c.offset(3, "x", "y", "z")); err != nil {
		c.fail("%v", err)
	}
	return 0
}
