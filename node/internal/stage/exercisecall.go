package stage

import (
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl64"
	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/dis"
	"paranode/node/internal/dis/pdu"
	"paranode/node/internal/gallery"
	"paranode/node/internal/stage/valid"
	"paranode/world"
)

var paraDIS = api{
	"IsConnected": func(c call) int {
		return c.truth(slices.ContainsFunc(c.exercises.bridges, func(b *bridge) bool { return b.line.In != nil }))
	},
	"SetModel": action(call.dressOutsider),
	"Fire":     func(c call) int { return c.announceCall(pdu.KindFire, "munition") },
	"Detonate": func(c call) int { return c.announceCall(pdu.KindDetonation, "munition", "result", "shot") },
	"Collide":  func(c call) int { return c.announceCall(pdu.KindCollision, "mass") },
}

// detonationResults are the first of the standard's, by number.
var detonationResults = []string{"other", "hit", "near hit", "ground hit", "near ground", "burst", "dud"}

func resultValue(result uint8) lua.LValue {
	if int(result) < len(detonationResults) {
		return lua.LString(detonationResults[result])
	}
	return lua.LNumber(result)
}

// dressOutsider takes (obj, asset, sx, sy, sz).
func (c call) dressOutsider() {
	t, model := c.arg(1, "obj").thing(), c.arg(2, "asset").asset(gallery.Model)
	if !t.outside() {
		c.fail("%s is not from a DIS exercise", t)
	}
	along := func(n int, label string) float64 { return c.arg(n, label).numberOr(1, valid.Sizes) }
	body := world.Body{Size: mgl64.Vec3{along(3, "sx"), along(4, "sy"), along(5, "sz")}}
	c.group.Charge(c.L, createCost, 0)
	c.recreate(c.owned(t), body, model)
	t.object.SetScale(uniform(1))
}

// announceCall takes (obj, options), with those options besides the usual.
func (c call) announceCall(kind pdu.Kind, others ...string) int {
	if c.cfg.Player {
		c.fail("only a hosted group takes part in an exercise: send it a message")
	}
	t, options := c.arg(1, "obj").thing(), c.arg(2, "options").options(append(others, "target", "position", "velocity")...)
	if t.outside() {
		c.fail("%s is another simulation's, which alone speaks for it", t)
	}
	e := dis.Event{Kind: kind, From: t.party(), Position: t.object.Position(), Munition: pdu.Type{Kind: munitionKind}}
	if given := options.field("target"); !given.absent() {
		target := given.thing()
		if e.To = target.party(); kind == pdu.KindDetonation {
			e.Position, e.Result = target.object.Position(), uint8(slices.Index(detonationResults, "hit"))
		}
	}
	if given := options.field("position"); !given.absent() {
		e.Position = given.place()
	}
	if given := options.field("velocity"); !given.absent() {
		e.Velocity = given.place()
	}
	if given := options.field("munition"); !given.absent() {
		var err error
		e.Munition, err = pdu.ParseType(given.text(maxTypeText))
		c.must(err)
	}
	if given := options.field("result"); given.value.Type() == lua.LTNumber {
		e.Result = uint8(given.whole(valid.Span{0, math.MaxUint8}))
	} else if !given.absent() {
		e.Result = uint8(given.choice(detonationResults...))
	}
	if given := options.field("shot"); !given.absent() {
		e.ID.Number = uint16(given.whole(valid.Span{1, pdu.MaxNumber}))
	}
	e.Mass = options.field("mass").numberOr(0, valid.Distances)
	c.group.Charge(c.L, createCost, 0)
	return c.numbers(float64(c.issue(e)))
}
