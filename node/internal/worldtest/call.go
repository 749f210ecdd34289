package worldtest

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	lua "github.com/yuin/gopher-lua"

	"paranode/world"
)

// call is one from the test's script.
type call struct {
	*trial
	L *lua.LState
}

type methods map[string]func(call) int

func (t *trial) bind(m methods) map[string]lua.LGFunction {
	bound := map[string]lua.LGFunction{}
	for name, method := range m {
		bound[name] = func(L *lua.LState) int {
			t.script.Charge(L, callCost, 0)
			c := call{t, L}
			c.checkTime()
			return method(c)
		}
	}
	return bound
}

// noSuch answers for a name that is not one of the methods.
func noSuch(kind string, m methods) func(call) int {
	return func(c call) int {
		c.raise("%s has no %s: it has %s", kind, c.spell(c.L.Get(2)), strings.Join(slices.Sorted(maps.Keys(m)), ", "))
		return 0
	}
}

func (c call) raise(format string, args ...any) { c.L.RaiseError("%s", fmt.Sprintf(format, args...)) }

func (c call) must(err error) {
	if err != nil {
		c.raise("%v", err)
	}
}

// line is that of the script's call.
func (c call) line() int {
	frame, ok := c.L.GetStack(1)
	if !ok {
		return 0
	}
	_, _ = c.L.GetInfo("l", frame, lua.LNil) // it fails only for an unknown option
	return frame.CurrentLine
}

func (c call) spell(v lua.LValue) string { return c.script.Spell(c.L, v) }

func (c call) results(values ...lua.LValue) int {
	for _, v := range values {
		c.L.Push(v)
	}
	return len(values)
}

func (c call) list(texts []string) int {
	list := c.script.NewTable(c.L, len(texts), 0)
	for i, text := range texts {
		c.script.Charge(c.L, 0, int64(len(text)))
		c.script.Set(c.L, list, lua.LNumber(i+1), lua.LString(text))
	}
	return c.results(list)
}

// receiver is what a method was called on.
func receiver[T any](c call, example string) T {
	self, ok := valueOf[T](c.L.Get(1))
	if !ok {
		c.raise("this is a method: call it with a colon, as in %s", example)
	}
	return self
}

func valueOf[T any](v lua.LValue) (value T, ok bool) {
	if data, isData := v.(*lua.LUserData); isData {
		value, ok = data.Value.(T)
	}
	return value, ok
}

func (c call) absent(n int) bool { return c.L.Get(n) == lua.LNil }

func (c call) mustBe(n int, name, kind string) {
	c.raise("%s must be %s, not %s", name, kind, c.spell(c.L.Get(n)))
}

func (c call) text(n int, name string) string {
	text, ok := c.L.Get(n).(lua.LString)
	if !ok {
		c.mustBe(n, name, "a string")
	}
	return string(text)
}

func (c call) number(n int, name string) float64 {
	number, ok := c.L.Get(n).(lua.LNumber)
	if !ok || math.IsNaN(float64(number)) {
		c.mustBe(n, name, "a number")
	}
	return float64(number)
}

func (c call) function(n int, name string) *lua.LFunction {
	fn, ok := c.L.Get(n).(*lua.LFunction)
	if !ok {
		c.mustBe(n, name, "a function")
	}
	return fn
}

// seconds rounds up to whole ticks. usual is for an argument that is left out, if it may be.
func (c call) seconds(n int, usual time.Duration) time.Duration {
	if c.absent(n) && usual > 0 {
		return usual
	}
	seconds := c.number(n, "seconds")
	if seconds < 0 || seconds > maxWait {
		c.mustBe(n, "seconds", fmt.Sprintf("from 0 to %d", maxWait))
	}
	return (time.Duration(seconds*float64(time.Second)).Round(time.Microsecond) + world.Tick - 1).Truncate(world.Tick)
}

// choices words what there is, for when a name is not among them.
func choices(names []string) string {
	if len(names) == 0 {
		return "none"
	}
	var quoted []string
	for _, name := range names[:min(len(names), maxChoices)] {
		quoted = append(quoted, strconv.Quote(fmt.Sprintf("%.80s", name)))
	}
	if len(names) > maxChoices {
		quoted = append(quoted, fmt.Sprintf("and %d more", len(names)-maxChoices))
	}
	return strings.Join(quoted, ", ")
}
