package stage

import (
	"iter"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/presence/commons"
	"paranode/npl"
)

// keyWatch is a script's interest in the keys at and under a path.
type keyWatch struct {
	path string
	// handler is nil once it is cancelled.
	handler *npl.Handler
}

// Held is for the group's census of its memory.
func (w *keyWatch) Held(func(lua.LValue)) int64 { return handleBytes + int64(len(w.path)) }

// watchKeys takes (path, handler).
func (c call) watchKeys() int {
	w, given := &keyWatch{path: c.keyPath()}, c.arg(2, "handler")
	if given.absent() || given.value == lua.LString("") {
		given.mustBe("a function or a neuron's address")
	}
	c.hearNews() // which the current values already account for
	keys := c.keysUnder(w.path)
	values := make([]lua.LValue, len(keys))
	for i, key := range keys {
		values[i] = c.group.Unpack(c.L, key.Value)
	}
	c.group.Charge(c.L, createCost, w.Held(nil))
	c.room(w.weight())
	if c.company.watches == nil {
		c.company.watches = map[string][]*keyWatch{}
		c.company.keyWatchType = c.group.ObjectType(c.bind(api{"cancel": call.cancelWatch}),
			c.bind(api{"__tostring": func(c call) int { return c.results(lua.LString("watch")) }}))
	}
	w.handler = given.handler()
	c.must(c.scene.Reserve(w.weight())) // there is room
	c.company.watches[w.path] = append(c.company.watches[w.path], w)
	for i, key := range keys {
		c.fireWatch(w, key, values[i])
	}
	return c.results(&lua.LUserData{Value: w, Metatable: c.company.keyWatchType})
}

func (w *keyWatch) weight() int64 { return keyWatchBytes + int64(len(w.path)) }

func (c call) cancelWatch() int {
	w, ok := c.arg(1, "self").userdata().(*keyWatch)
	if !ok {
		c.fail("self is not a watch: call it with a colon, as in watch:cancel()")
	}
	if w.handler == nil {
		return 0
	}
	watches := c.company.watches
	c.group.Charge(c.L, int64(len(watches[w.path])), 0)
	if watches[w.path] = slices.DeleteFunc(watches[w.path], func(other *keyWatch) bool { return other == w }); len(watches[w.path]) == 0 {
		delete(watches, w.path)
	}
	w.handler.Release()
	w.handler = nil
	c.giveBack(w.weight())
	return 0
}

// watchesOver gives those on a path, and then those on each path above it.
func (s *Stage) watchesOver(path string) iter.Seq[[]*keyWatch] {
	return func(yield func([]*keyWatch) bool) {
		for at := path; yield(s.company.watches[at]) && at != ""; {
			at = commons.Parent(at)
		}
	}
}

func (s *Stage) keyChanged(key commons.Key) {
	for watches := range s.watchesOver(key.Path) {
		for _, w := range watches {
			s.fireWatch(w, key, s.group.Unpack(nil, key.Value))
		}
	}
}

func (s *Stage) fireWatch(w *keyWatch, key commons.Key, value lua.LValue) {
	fields := []npl.Field{textField("event", "onchange"), textField("path", key.Path)}
	if value != lua.LNil {
		fields = append(fields, npl.Field{Name: "value", Value: value})
	}
	if key.By != "" {
		fields = append(fields, textField("nid", key.By), textField("writer", key.By))
	}
	s.group.Fire(w.handler, fields...)
}
