package worldtest

import (
	"fmt"
	"math"
	"strings"

	lua "github.com/yuin/gopher-lua"
)

// subject is what expect was given.
type subject struct {
	value lua.LValue
	// what starts the message of a failure.
	what string
	line int
}

// Held lets the sandbox count the value's memory.
func (s subject) Held(visit func(lua.LValue)) int64 {
	visit(s.value)
	return int64(len(s.what))
}

var matchers = methods{
	"is": matcher(func(c call, s subject) { c.wantEqual(s, c.L.Get(2), "") }),
	"isNot": matcher(func(c call, s subject) {
		c.want(c.differ(s.value, c.L.Get(2)) != nil, s, "anything else")
	}),
	"isNear": matcher(func(c call, s subject) {
		want, within := c.number(2, "what is wanted"), usualTolerance
		if !c.absent(3) {
			within = c.number(3, "the tolerance")
		}
		c.want(math.Abs(s.number()-want) <= within, s, fmt.Sprintf("%.14g, give or take %.14g", want, within))
	}),
	"isAbove": matcher(func(c call, s subject) {
		c.want(s.number() > c.number(2, "the bound"), s, "more than "+c.spell(c.L.Get(2)))
	}),
	"isBelow": matcher(func(c call, s subject) {
		c.want(s.number() < c.number(2, "the bound"), s, "less than "+c.spell(c.L.Get(2)))
	}),
	"has": matcher(func(c call, s subject) {
		c.want(s.container() && c.holds(s.value, c.part()), s, "something that has "+c.spell(c.part()))
	}),
	"hasNo": matcher(func(c call, s subject) {
		c.want(s.container() && !c.holds(s.value, c.part()), s, "a text or a table that has no "+c.spell(c.part()))
	}),
	"becomes": matcher(call.becomes),
	"fails":   matcher(call.fails),
}

// expect takes (value, what).
func (c call) expect() int {
	s := subject{value: c.L.Get(1), line: c.line()}
	// Anything else is a further result of the call that gave the value, as in expect(ann:position()).
	if what, named := c.L.Get(2).(lua.LString); named {
		s.what = string(what) + ": "
	}
	c.unchecked[s.line]++
	return c.results(&lua.LUserData{Value: s, Metatable: c.subjectType})
}

func matcher(check func(call, subject)) func(call) int {
	return func(c call) int {
		s := receiver[subject](c, "expect(count):is(1)")
		if c.unchecked[s.line]--; c.unchecked[s.line] <= 0 {
			delete(c.unchecked, s.line)
		}
		check(c, s)
		return 0
	}
}

// number is NaN for anything else, which is neither near, above nor below.
func (s subject) number() float64 {
	if number, ok := s.value.(lua.LNumber); ok {
		return float64(number)
	}
	return math.NaN()
}

func (s subject) container() bool {
	return s.value.Type() == lua.LTString || s.value.Type() == lua.LTTable
}

func (c call) part() lua.LValue {
	if c.absent(2) {
		c.mustBe(2, "what is looked for", "a value")
	}
	return c.L.Get(2)
}

func (c call) want(met bool, s subject, wanted string) {
	if !met {
		c.raise("%sgot %s, wanted %s", s.what, c.spell(s.value), wanted)
	}
}

func (c call) wantEqual(s subject, want lua.LValue, when string) {
	d := c.differ(s.value, want)
	if d == nil {
		return
	}
	where := ""
	if len(d.keys) > 0 {
		for _, key := range d.keys {
			where += "[" + c.spell(key) + "]"
		}
		where = fmt.Sprintf("\nat %s: got %s, wanted %s", where, c.spell(d.got), c.spell(d.want))
	}
	c.want(false, s, c.spell(want)+when+where)
}

func (c call) subjectFunction(s subject, method string) lua.LValue {
	if c.party == nil {
		c.raise("%s works only within a test", method)
	}
	if s.value.Type() != lua.LTFunction {
		c.raise("%s needs a function to call, as in expect(function() … end), not %s", method, c.spell(s.value))
	}
	return s.value
}

func (c call) becomes(s subject) {
	fn, want, patience := c.subjectFunction(s, "becomes"), c.L.Get(2), c.seconds(3, usualPatience)
	c.await(patience, func() bool {
		s.value = c.script.Call(c.L, fn)
		return c.differ(s.value, want) == nil
	})
	c.wantEqual(s, want, fmt.Sprintf(" within %v", patience))
}

func (c call) fails(s subject) {
	fn, text := c.subjectFunction(s, "fails"), c.text(2, "the text of the error")
	c.L.Push(c.pcall)
	c.L.Push(fn)
	c.L.Call(1, 2)
	if c.checkTime(); c.L.Get(-2) == lua.LTrue {
		c.raise("%sgot no error, wanted one with %q", s.what, text)
	}
	s.value = c.L.Get(-1)
	message, _ := s.value.(lua.LString)
	c.want(strings.Contains(string(message), text), s, fmt.Sprintf("an error with %q", text))
}
