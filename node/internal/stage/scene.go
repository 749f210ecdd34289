package stage

import (
	"github.com/go-gl/mathgl/mgl64"
	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/stage/valid"
	"paranode/npl"
	"paranode/world"
)

var paraScene = api{
	"CanSee":                  func(c call) int { return c.truth(c.scene.Clear(c.point(1), c.point(4))) },
	"CreateCharacter":         call.createCharacter,
	"CreateMeshPhysicsObject": call.createMesh,
	"Delete":                  call.delete,
	"GetObject":               call.getObject,
	"GetPlayer":               func(c call) int { return c.results(&c.player.handle) },
	"GetStats":                call.getStats,
	"KeepActive":              call.keepActive,
	"Pick":                    call.pick,
	"Attach": func(c call) int {
		t := c.arg(1, "obj").thing()
		c.change(t, enteredTrait, func() { c.scene.Enter(c.owned(t).object) })
		return 0
	},
	"GetObjectsBySphere": func(c call) int {
		return c.fill(c.arg(1, "out").table(), c.scene.Within(c.point(2), c.arg(5, "r").number(valid.Distances)))
	},
}

// getObject prefers the running neuron's object to others of the same name.
func (c call) getObject() int {
	var t *thing
	if id, ok := c.L.Get(1).(lua.LNumber); !ok {
		name := c.arg(1, "name").text(valid.MaxName)
		if t = c.own(name); t == nil && len(c.byName[name]) > 0 {
			t = c.byName[name][0]
		}
		if p := c.plans.of[t]; p != nil && c.unclaimed(p.origin, &p.marks) {
			t = nil
		}
	} else if (valid.Span{1, 1 << 53}).Holds(float64(id)) && lua.LNumber(world.ID(id)) == id {
		t = c.byID.get(world.ID(id))
	}
	if t == nil {
		t = c.nothing
	}
	return c.results(&t.handle)
}

// fill makes a script's table the list of some objects, and returns their count.
func (c call) fill(out *lua.LTable, objects []*world.Object) int {
	c.group.Charge(c.L, resultCost*int64(len(objects)), 0)
	values := make([]lua.LValue, 0, len(objects))
	for _, o := range objects {
		if !o.Deleted() {
			values = append(values, c.valueOf(o))
		}
	}
	c.group.SetList(c.L, out, values)
	return c.numbers(float64(len(values)))
}

// pick takes (x, y, z, dx, dy, dz, distance, skip).
func (c call) pick() int {
	origin := c.point(1)
	way, ok := c.direction(4, "dx", "dy", "dz")
	if !ok {
		c.fail("dx, dy and dz are all zero, which is no direction")
	}
	distance := c.arg(7, "distance").numberOr(world.MaxSight, valid.Distances)
	var skip *world.Object
	if given := c.arg(8, "skip"); !given.absent() {
		skip = given.object()
	}
	hit, ok := c.scene.Cast(world.Ray{Origin: origin, Direction: mgl64.Vec3(way[:3])}, distance, skip)
	if !ok {
		return c.results(lua.LNil)
	}
	fields := withPoint(hit.Point, numberField("distance", hit.Distance))
	if hit.Object != nil {
		fields = append(fields, npl.Field{Name: "object", Value: c.valueOf(hit.Object)})
	}
	return c.results(c.record(fields...))
}

func (c call) getStats() int {
	objects, tiles := c.scene.Counts()
	return c.results(c.record(numberField("objects", float64(objects-len(c.sharing.crowds.figures))), numberField("tiles", float64(tiles)),
		numberField("bytes", float64(c.scene.Bytes())), numberField("limit", float64(c.cfg.Memory))))
}
