package npl

import (
	lua "github.com/yuin/gopher-lua"

	"paranode/npl/internal/sandbox"
)

// condition is one NPL.when.
type condition struct {
	fn      lua.LValue
	fields  []string
	arrived []bool
	missing int
	// given says that a top level set it.
	given bool
}

func (c *condition) reset() {
	clear(c.arrived)
	c.missing = len(c.fields)
}

// markConditions notes the fields of a message, and appends to met an
// activation for each condition that it completes. Those run once the slice's
// messages have, since all of these had arrived before any ran.
func (g *Group) markConditions(message *job, met []job) []job {
	n := message.to
	for _, c := range n.conditions {
		if c.missing == 0 {
			continue
		}
		for i, field := range c.fields {
			if !c.arrived[i] && message.msg.RawGetString(field) != lua.LNil {
				c.arrived[i] = true
				c.missing--
				g.note(n)
			}
		}
		n.spent += int64(len(c.fields))
		if c.missing == 0 {
			n.queued++
			met = append(met, job{to: n, msg: message.msg, asker: message.asker, trace: message.trace,
				call: &callback{fn: c.fn, args: []lua.LValue{n.input}, condition: c}})
		}
	}
	return met
}

func (g *Group) nplWhen(L *lua.LState) int {
	n := g.running.neuron
	c := &condition{fn: L.CheckFunction(2)}
	if field, ok := L.Get(1).(lua.LString); ok {
		c.fields = []string{string(field)}
	} else {
		g.walk(L, L.CheckTable(1), func(_, value lua.LValue) bool {
			field, ok := value.(lua.LString)
			if !ok {
				L.ArgError(1, "the names of fields must be strings")
			}
			g.vm.Charge(L, 1, int64(len(field))+fieldBytes)
			c.fields = append(c.fields, string(field))
			return len(c.fields) <= maxConditions
		})
	}
	if len(c.fields) == 0 || len(c.fields) > maxConditions {
		L.ArgError(1, "a condition needs from 1 to "+sandbox.FormatNumber(maxConditions)+" fields")
	}
	if len(n.conditions) >= maxConditions {
		g.overrun(L, "limit of %d conditions reached: call NPL.when once, at the top level", maxConditions)
	}
	c.arrived = make([]bool, len(c.fields))
	c.reset()
	c.given = g.registers(c.fn)
	g.note(n)
	n.conditions = append(n.conditions, c)
	return 0
}
