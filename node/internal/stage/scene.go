package stage

import (
	"github.com/go-gl/mathgl/mgl64"
	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/gallery"
	"paranode/world"
)

var paraScene = api{
	"CreateCharacter":         call.createCharacter,
	"CreateMeshPhysicsObject": call.createMesh,
	"GetObject":               call.getObject,
	"GetObjectsBySphere":      call.getObjectsBySphere,
	"GetPlayer":               func(c call) int { return c.results(c.value(c.player)) },
	"Attach": func(c call) int {
		c.scene.Enter(c.moving(c.thing(1, "obj").object))
		return 0
	},
	"Delete": func(c call) int {
		if t := c.handle(1, "obj"); t.object != nil {
			c.discard(t)
		}
		return 0
	},
}

var paraCamera = api{
	"SetEyePos": func(c call) int {
		c.scene.SetEye(c.point(1))
		return 0
	},
	"SetLookAtPos": func(c call) int {
		c.scene.SetLookAt(c.point(1))
		return 0
	},
	"Follow": func(c call) int {
		c.scene.Follow(c.thing(1, "obj").object)
		return 0
	},
}

// createCharacter takes (name, asset, "", isGlobal, radius, facing, scale).
func (c call) createCharacter() int {
	body := world.Body{Kind: world.Character, Radius: c.size(5, "radius", defaultRadius)}
	facing, scale := c.offset(6, "facing")[0], c.size(7, "scale", 1)
	t, isNew := c.create(body)
	if isNew {
		t.object.SetRotation(world.Turn(facing))
		t.object.SetScale(uniform(scale))
	}
	return c.results(c.value(t))
}

// createMesh takes (name, asset, sx, sy, sz, solid, "").
func (c call) createMesh() int {
	body := world.Body{Size: mgl64.Vec3{c.size(3, "sx", 1), c.size(4, "sy", 1), c.size(5, "sz", 1)}}
	if c.L.ToBool(6) {
		body.Kind = world.Solid
	}
	t, _ := c.create(body)
	return c.results(c.value(t))
}

// create makes the object that the first two arguments name. If the neuron has
// one of that name already, it takes the new asset and body and keeps the rest.
func (c call) create(body world.Body) (t *thing, isNew bool) {
	name, model := c.text(1, "name", maxName), c.asset(2, "asset", gallery.Model)
	c.group.Charge(c.L, createCost, handleBytes+thingBytes+int64(len(name)))
	if t = c.own(name); t != nil {
		c.moving(t.object).SetBody(body)
	} else {
		c.occupy(weigh(name))
		o, err := c.scene.Create(body)
		if err != nil {
			c.room += weigh(name)
			c.fail("%v", err)
		}
		t, isNew = c.register(o, c.group.Current(), name), true
	}
	if model != t.outfit.model {
		c.dress(t, outfit{model: model})
	}
	return t, isNew
}

func (c call) discard(t *thing) {
	if t == c.player {
		c.fail("obj is the player, who cannot be deleted")
	}
	c.moving(t.object)
	c.group.Charge(c.L, createCost/2+int64(len(c.byName[t.name])), 0)
	c.remove(t)
}

// getObject prefers the running neuron's object to others of the same name.
func (c call) getObject() int {
	var t *thing
	if id, ok := c.L.Get(1).(lua.LNumber); ok {
		if whole := world.ID(min(max(id, 0), 1<<53)); lua.LNumber(whole) == id {
			t = c.byID[whole]
		}
	} else {
		name := c.text(1, "name", maxName)
		if t = c.own(name); t == nil && len(c.byName[name]) > 0 {
			t = c.byName[name][0]
		}
	}
	if t == nil {
		t = c.nothing
	}
	return c.results(c.value(t))
}

func (c call) getObjectsBySphere() int {
	out, ok := c.L.Get(1).(*lua.LTable)
	if !ok {
		c.fail("out must be a table, not %s", c.L.Get(1).Type())
	}
	inside, work := c.scene.Within(c.point(2), c.number(5, "r", 0, world.MaxCoordinate))
	c.group.Charge(c.L, int64(work)+resultCost*int64(len(inside)), 0)
	values := make([]lua.LValue, len(inside))
	for i, o := range inside {
		values[i] = c.value(c.byID[o.ID()])
	}
	c.group.SetList(c.L, out, values)
	return c.results(lua.LNumber(len(values)))
}
