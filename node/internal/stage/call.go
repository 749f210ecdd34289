package stage

import (
	"fmt"
	"math"

	"github.com/go-gl/mathgl/mgl64"
	lua "github.com/yuin/gopher-lua"

	"paranode/world"
)

// call is one call from a script. Its methods read arguments, and raise an
// error that names the argument if it will not do.
type call struct {
	*Stage
	L    *lua.LState
	name string
}

// api is a table of functions, each returning how many results it pushed.
type api map[string]func(call) int

func (s *Stage) bind(functions api) map[string]lua.LGFunction {
	bound := make(map[string]lua.LGFunction, len(functions))
	for name, function := range functions {
		bound[name] = func(L *lua.LState) int {
			s.used = true
			s.group.Charge(L, callCost, 0)
			return function(call{s, L, name})
		}
	}
	return bound
}

// fail raises an error, and so does not return.
func (c call) fail(format string, args ...any) {
	c.L.RaiseError("%s: %s", c.name, fmt.Sprintf(format, args...))
}

func (c call) results(values ...lua.LValue) int {
	for _, v := range values {
		c.L.Push(v)
	}
	return len(values)
}

func (c call) absent(n int) bool { return c.L.Get(n) == lua.LNil }

func (c call) number(n int, name string, low, high float64) float64 {
	arg := c.L.Get(n)
	v, ok := c.group.Number(c.L, arg)
	if text, isText := arg.(lua.LString); !ok && isText {
		c.fail("%s must be a number, not %.40q", name, string(text))
	} else if !ok {
		c.fail("%s must be a number, not %s", name, arg.Type())
	}
	if !(v >= low && v <= high) {
		c.fail("%s must be from %g to %g, not %g", name, low, high, v)
	}
	return v
}

// size reads a length or a scale that may be left out.
func (c call) size(n int, name string, fallback float64) float64 {
	if c.absent(n) {
		return fallback
	}
	return c.number(n, name, 0, world.MaxSize)
}

// bounded reads a coordinate, or any other number that need only be sane.
func (c call) bounded(n int, name string) float64 {
	return c.number(n, name, -world.MaxCoordinate, world.MaxCoordinate)
}

func (c call) point(n int) mgl64.Vec3 {
	return mgl64.Vec3{c.bounded(n, "x"), c.bounded(n+1, "y"), c.bounded(n+2, "z")}
}

// offset reads a point whose coordinates may be left out.
func (c call) offset(n int, names ...string) (v mgl64.Vec3) {
	for i, name := range names {
		if !c.absent(n + i) {
			v[i] = c.bounded(n+i, name)
		}
	}
	return v
}

func (c call) text(n int, name string, limit int) string {
	if t := c.L.Get(n).Type(); t != lua.LTNumber && t != lua.LTString {
		c.fail("%s must be a string, not %s", name, t)
	}
	text := c.group.Text(c.L, n)
	if len(text) > limit {
		c.fail("%s is %d bytes long: the limit is %d", name, len(text), limit)
	}
	return text
}

// anyPath is the limit for a text that the gallery checks.
const anyPath = math.MaxInt

// userdata is argument n's Go value, or nil.
func (c call) userdata(n int) any {
	if u, ok := c.L.Get(n).(*lua.LUserData); ok {
		return u.Value
	}
	return nil
}

// handle reads an object, valid or not.
func (c call) handle(n int, name string) *thing {
	t, ok := c.userdata(n).(*thing)
	if !ok && name == "self" {
		c.fail("self is not an object: call it with a colon, as in obj:%s(...)", c.name)
	} else if !ok {
		c.fail("%s must be an object, not %s", name, c.L.Get(n).Type())
	}
	return t
}

// thing reads an object that is in being.
func (c call) thing(n int, name string) *thing {
	t := c.handle(n, name)
	if t == c.nothing {
		c.fail("%s is an invalid object: check it with IsValid first", name)
	} else if t.object == nil {
		c.fail("%s is %s, which was deleted", name, t)
	}
	return t
}

func (c call) self() *world.Object { return c.thing(1, "self").object }

// moving charges for moving an object with all that rides on it.
func (c call) moving(o *world.Object) *world.Object {
	c.group.Charge(c.L, moveCost*int64(1+o.Riders()), 0)
	return o
}
