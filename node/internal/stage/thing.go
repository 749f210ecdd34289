package stage

import (
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl"
	"paranode/world"
)

// eventNames are the fields that take handlers.
var eventNames = [...]string{world.Click: "onclick"}

// thing is an object as scripts know it.
type thing struct {
	object       *world.Object // nil once deleted
	id           world.ID
	neuron, name string
	outfit       outfit
	handlers     [len(eventNames)]*npl.Handler
	// value is the same every time, so scripts can compare objects and use
	// them as keys.
	value *lua.LUserData
}

func (t *thing) String() string {
	switch {
	case t.id == 0:
		return "invalid object"
	case t.name == "":
		return fmt.Sprintf("object %d", t.id)
	default:
		return fmt.Sprintf("object %q", t.name)
	}
}

func (s *Stage) value(t *thing) lua.LValue {
	if t.value == nil {
		t.value = &lua.LUserData{Value: t, Metatable: s.objectType}
	}
	return t.value
}

func (s *Stage) register(o *world.Object, neuron, name string) *thing {
	// A name may be a slice of a huge string, which must not be kept alive.
	name = strings.Clone(name)
	t := &thing{object: o, id: o.ID(), neuron: neuron, name: name}
	s.byID[t.id] = t
	if name != "" {
		s.byName[name] = append(s.byName[name], t)
	}
	return t
}

func (s *Stage) remove(t *thing) {
	s.room += t.weight()
	s.scene.Delete(t.object)
	for _, handler := range t.handlers {
		handler.Release()
	}
	t.object = nil
	clear(t.handlers[:])
	delete(s.byID, t.id)
	if rest := slices.DeleteFunc(s.byName[t.name], func(other *thing) bool { return other == t }); len(rest) > 0 {
		s.byName[t.name] = slices.Clone(rest) // with no room for those that have gone
	} else {
		delete(s.byName, t.name)
	}
}

// own is the running neuron's object of that name, or nil.
func (c call) own(name string) *thing {
	namesakes, neuron := c.byName[name], c.group.Current()
	c.group.Charge(c.L, int64(len(namesakes)), 0)
	for _, t := range namesakes {
		if t.neuron == neuron {
			return t
		}
	}
	return nil
}

var objectFields = api{
	"__index":    call.getField,
	"__newindex": call.setField,
	"__tostring": call.describe,
}

func (c call) describe() int {
	text := c.handle(1, "self").String()
	c.group.Charge(c.L, formatCost+2*int64(len(text)), int64(len(text)))
	return c.results(lua.LString(text))
}

func eventNamed(field string) (world.EventKind, bool) {
	kind := slices.Index(eventNames[:], field)
	return world.EventKind(kind), kind > 0
}

func (c call) getField() int {
	t, field := c.handle(1, "self"), lua.LVAsString(c.L.Get(2))
	if kind, ok := eventNamed(field); ok {
		return c.results(t.handlers[kind].Value())
	}
	switch {
	case t == c.nothing:
	case field == "name":
		return c.results(lua.LString(t.name))
	case field == "id":
		return c.results(lua.LNumber(t.id))
	case field == "owner":
		return c.results(lua.LString(c.cfg.Owner))
	}
	return c.results(lua.LNil)
}

func (c call) setField() int {
	field := lua.LVAsString(c.L.Get(2))
	c.group.Charge(c.L, formatCost, 0)
	c.name = fmt.Sprintf("setting %.80q", field)
	kind, ok := eventNamed(field)
	if !ok {
		c.fail("an object has no such event or writable field: only onclick can be set")
	}
	t := c.thing(1, "its target")
	handler := c.group.Handler(c.L, 3)
	t.handlers[kind].Release()
	t.handlers[kind] = handler
	return 0
}
