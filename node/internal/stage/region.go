package stage

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/stage/valid"
	"paranode/world"
)

// region is a script's handle for an area that it keeps active.
type region struct{ *world.Region }

var regionMethods = api{
	"IsActive": func(c call) int { return c.truth(c.region().Active()) },
	"Release": func(c call) int {
		// One that has ended already still owes its handler the reason.
		if r := c.region(); r.Active() {
			r.Release()
			c.forgetRegion(r)
		}
		return 0
	},
}

var regionFields = api{
	"__tostring": func(c call) int { return c.results(lua.LString("region")) },
}

func (c call) region() *world.Region {
	r, ok := c.arg(1, "self").userdata().(region)
	if !ok {
		c.fail("self is not a region: call it with a colon, as in region:%s()", c.name)
	}
	return r.Region
}

// keepActive takes (x, y, z, radius, seconds, handler).
func (c call) keepActive() int {
	centre, radius, seconds := c.point(1), c.arg(4, "radius").number(valid.Sizes), c.arg(5, "seconds").number(valid.Durations)
	c.group.Charge(c.L, createCost, handleBytes)
	c.room(regionBytes + encoreBytes)
	file, _ := c.loading()
	call := digestNumbers(centre[0], centre[1], centre[2], radius, seconds)
	handler := c.arg(6, "handler").handler()
	var r *world.Region
	if file != "" {
		r, _ = c.regionEncores.Claim(call)
	}
	if old, owed := c.regions[r]; owed {
		old.Release()
		c.regions[r] = handler
	} else if r != nil {
		handler.Release() // it has ended, and stays so
	} else {
		c.must(c.scene.Reserve(regionBytes)) // there is room
		r = c.scene.KeepActive(centre, radius, seconds)
		if c.regions[r] = handler; file != "" {
			c.must(c.scene.Reserve(encoreBytes))
			c.regionEncores.Add(call, r)
		}
	}
	return c.results(&lua.LUserData{Value: region{r}, Metatable: c.regionType})
}

func (s *Stage) endRegionEncore(r *world.Region) {
	if s.giveBack(encoreBytes); r.Active() {
		r.Release()
		s.forgetRegion(r)
	}
}

func (s *Stage) regionEnded(r *world.Region, reason string) {
	s.group.Fire(s.regions[r], textField("event", "onregionend"), textField("reason", reason))
	s.forgetRegion(r)
}

func (s *Stage) forgetRegion(r *world.Region) {
	s.regions[r].Release()
	delete(s.regions, r)
	s.giveBack(regionBytes)
}
