package npl

import (
	"time"

	lua "github.com/yuin/gopher-lua"
)

// timerClass is commonlib.Timer. Its objects are tables whose callbackFunc is
// called with the object, and its times are milliseconds.
func (g *Group) timerClass() *lua.LTable {
	tick := g.vm.State().NewFunction(g.timerTick)
	return g.functions(map[string]lua.LGFunction{
		"new": func(L *lua.LState) int {
			g.vm.Charge(L, sendCost, 2*neuronBytes)
			object := L.OptTable(2, g.tracker.NewTable(0))
			g.setMetatable(L, object, 2, g.indexing(L.CheckTable(1)))
			return push(L, object)
		},
		"Change": func(L *lua.LState) int {
			object := L.CheckTable(1)
			t := &timer{activation: activation{neuron: g.running.neuron}, fn: tick, args: []lua.LValue{object}}
			if old := timerOf(object); old != nil {
				g.discard(old)
				old.setup.passTo(t)
			}
			g.setUp(t, 0)
			setField(object, "_timer", g.handleOf(t))
			setField(object, "lastTick", g.milliseconds())
			g.change(L, t, 2)
			return 0
		},
		"IsEnabled": func(L *lua.LState) int {
			t := timerOf(L.CheckTable(1))
			return push(L, lua.LBool(t != nil && t.live))
		},
		"GetDelta": func(L *lua.LState) int {
			delta, _ := L.CheckTable(1).RawGetString("delta").(lua.LNumber)
			return push(L, min(delta, L.OptNumber(2, delta)))
		},
	}, "new", "Change", "IsEnabled", "GetDelta")
}

func timerOf(object *lua.LTable) *timer {
	handle, ok := object.RawGetString("_timer").(*lua.LUserData)
	if !ok {
		return nil
	}
	t, _ := handle.Value.(*timer)
	return t
}

func (g *Group) timerTick(L *lua.LState) int {
	object := L.CheckTable(1)
	last, _ := object.RawGetString("lastTick").(lua.LNumber)
	setField(object, "delta", g.milliseconds()-last)
	setField(object, "lastTick", g.milliseconds())
	if fn := L.GetField(object, "callbackFunc"); fn != lua.LNil {
		L.Call(push(L, fn, object)-1, 0)
	}
	return 0
}

func (g *Group) milliseconds() lua.LNumber { return lua.LNumber(g.now / time.Millisecond) }
