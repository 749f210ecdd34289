package stage

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/presence/atlas"
	"paranode/node/internal/stage/saved"
	"paranode/node/internal/stage/valid"
)

// placeCalls are the part of ParaWorld that is about geography and rules.
var placeCalls = api{
	"SetBeacon": action(call.setBeacon),
	"GetBeacon": func(c call) int {
		name := c.placeName(c.arg(1, "name"))
		c.claimSetting(settingOf(beaconSetting, atlas.Fold(name)))
		if b, found := c.member.Atlas.Beacon(name); found {
			return c.vector(b.Position) + c.numbers(b.Facing)
		}
		return c.results(lua.LNil)
	},
	"GetBeacons": func(c call) int {
		c.group.Charge(c.L, resultCost*int64(c.member.Atlas.Size()), 0)
		return c.results(listOf(c, c.member.Atlas.Beacons(), func(b atlas.Beacon) lua.LValue {
			return c.record(withPoint(b.Position, textField("name", b.Name), numberField("facing", b.Facing))...)
		}))
	},
	"SetLocale": action(call.setLocale),
	"GetLocale": func(c call) int {
		c.group.Charge(c.L, int64(c.member.Atlas.Size())/2, 0) // they may all overlap
		if name := c.member.Atlas.LocaleName(c.point(1)); name != "" {
			return c.results(lua.LString(name))
		}
		return c.results(lua.LNil)
	},
	"SetSpeedLimit": action(func(c call) {
		c.place(speedLimitSetting, saved.Placing{Speed: c.arg(1, "speed").numberOr(0, valid.Speeds)})
	}),
	"SetInterest": action(call.setInterest),
}

func (c call) placeName(a argument) string {
	c.group.Charge(c.L, createCost, 0)
	return strings.Clone(a.text(atlas.MaxName))
}

// setBeacon takes (name, x, y, z, facing) or (name, nil).
func (c call) setBeacon() {
	if name := c.placeName(c.arg(1, "name")); c.L.GetTop() <= 2 && c.arg(2, "x").absent() {
		c.place(beaconSetting, saved.Placing{Name: name, Removed: true})
	} else {
		c.place(beaconSetting, saved.Placing{Name: name, Min: c.point(2), Facing: c.arg(5, "facing").numberOr(0, valid.Coordinates)})
	}
}

func (c call) setLocale() {
	name, options := c.placeName(c.arg(1, "name")), c.arg(2, "options").options("min", "max", "neighbors")
	c.group.Charge(c.L, int64(c.member.Atlas.Size()), 0)
	if options.absent() {
		c.place(localeSetting, saved.Placing{Name: name, Removed: true})
		return
	}
	corner := func(field string) [3]float64 {
		given := options.field(field)
		given.table()
		return given.place()
	}
	var neighbors []string
	if list := options.field("neighbors"); !list.absent() && !list.item(1).absent() {
		for i := range list.length(atlas.MaxNeighbors) {
			neighbors = append(neighbors, c.placeName(list.item(i+1)))
		}
	}
	c.place(localeSetting, saved.Placing{Name: name, Min: corner("min"), Max: corner("max"), Neighbors: neighbors})
}

func (c call) setInterest() {
	options := c.arg(1, "options").options("detail", "range", "horizon", "crowds", "walls")
	distance := func(field string) float64 { return options.field(field).numberOr(0, valid.Span{1, valid.Sizes.High()}) }
	c.place(interestSetting, saved.Placing{
		Reach:    [3]float64{distance("detail"), distance("range"), distance("horizon")},
		NoCrowds: !options.field("crowds").flag(true), NoWalls: !options.field("walls").flag(true),
	})
}
