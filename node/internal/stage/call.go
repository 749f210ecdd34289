package stage

import (
	"fmt"

	"github.com/go-gl/mathgl/mgl64"
	lua "github.com/yuin/gopher-lua"

	"paranode/npl"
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

// bind is the one place where scripts pay for the scene's work.
func (s *Stage) bind(tables ...api) map[string]lua.LGFunction {
	bound := map[string]lua.LGFunction{}
	for _, functions := range tables {
		for name, function := range functions {
			bound[name] = func(L *lua.LState) int {
				s.used, s.billed = true, s.scene.Work()
				s.group.Charge(L, callCost, 0)
				results := function(call{s, L, name})
				work := s.scene.Work() - s.billed
				s.billed += work
				s.group.Charge(L, work, 0)
				return results
			}
		}
	}
	return bound
}

// fail raises an error, and so does not return.
func (c call) fail(format string, args ...any) {
	c.L.RaiseError("%s: %s", c.name, fmt.Sprintf(format, args...))
}

// must raises err, unless it is nil.
func (c call) must(err error) {
	if err != nil {
		c.fail("%v", c.explain(err))
	}
}

func (c call) results(values ...lua.LValue) int {
	for _, v := range values {
		c.L.Push(v)
	}
	return len(values)
}

func (c call) numbers(values ...float64) int {
	for _, v := range values {
		c.L.Push(lua.LNumber(v))
	}
	return len(values)
}

func (c call) vector(v mgl64.Vec3) int { return c.numbers(v[:]...) }

func (c call) truth(b bool) int { return c.results(lua.LBool(b)) }

// record makes a table for a script.
func (c call) record(fields ...npl.Field) *lua.LTable {
	t := c.group.NewTable(c.L, 0, len(fields))
	for _, f := range fields {
		c.group.Set(c.L, t, lua.LString(f.Name), f.Value)
	}
	return t
}

// listOf makes a list for a script.
func listOf[T any](c call, items []T, value func(T) lua.LValue) *lua.LTable {
	t := c.group.NewTable(c.L, len(items), 0)
	for i, item := range items {
		c.group.Set(c.L, t, lua.LNumber(i+1), value(item))
	}
	return t
}

func numberField(name string, v float64) npl.Field {
	return npl.Field{Name: name, Value: lua.LNumber(v)}
}

func textField(name, v string) npl.Field { return npl.Field{Name: name, Value: lua.LString(v)} }

func withPoint(p mgl64.Vec3, fields ...npl.Field) []npl.Field {
	return append(fields, numberField("x", p[0]), numberField("y", p[1]), numberField("z", p[2]))
}

// action makes a call that has no results.
func action(do func(call)) func(call) int {
	return func(c call) int {
		do(c)
		return 0
	}
}
