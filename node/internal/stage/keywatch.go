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
	path    string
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
	c.group.Charge(c.L, int64(len(c.company.watches[w.path])), 0)
	if c.sweepWatches(w.path); len(c.company.watches[w.path]) >= maxKeyWatches {
		c.fail("%.80q has %d watches, which is the limit: cancel those that are done with", w.path, maxKeyWatches)
	}
	keys := c.keysUnder(w.path)
	values := make([]lua.LValue, len(keys))
	for i, key := range keys {
		values[i] = c.group.Unpack(c.L, key.Value)
	}
	c.group.Charge(c.L, createCost, w.Held(nil))
	c.room(w.weight())
	if c.company.watches == nil {
		c.company.watches = map[string][]*keyWatch{}
		c.company.keyWatchType = c.watchType()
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
	c.group.Charge(c.L, int64(len(c.company.watches[w.path])), 0)
	w.handler.Release()
	c.sweepWatches(w.path)
	return 0
}

// sweepWatches drops those on a path that were cancelled, or whose neuron was suspended.
func (s *Stage) sweepWatches(path string) {
	watches := s.company.watches
	left := slices.DeleteFunc(watches[path], func(w *keyWatch) bool {
		ended := w.handler.Value() == lua.LNil
		if ended {
			s.giveBack(w.weight())
		}
		return ended
	})
	if len(left) == 0 {
		delete(watches, path)
	} else {
		watches[path] = left
	}
}

// sweepAllWatches finds those whose paths nobody writes.
func (s *Stage) sweepAllWatches() {
	if s.ticks%watchSweepTicks == 0 {
		for path := range s.company.watches {
			s.sweepWatches(path)
		}
	}
}

// watchesOver gives those on a path, and then those on each path above it.
func (s *Stage) watchesOver(path string) iter.Seq[[]*keyWatch] {
	return func(yield func([]*keyWatch) bool) {
		for at := path; len(s.company.watches) > 0; at = commons.Parent(at) {
			if s.sweepWatches(at); !yield(s.company.watches[at]) || at == "" {
				return
			}
		}
	}
}

func (s *Stage) keyChanged(key commons.Key) {
	for watches := range s.watchesOver(key.Path) {
		for _, w := range watches {
			if s.group.Heeds(w.handler) {
				s.fireWatch(w, key, s.group.Unpack(nil, key.Value))
			}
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
	s.group.FireWith(w.handler, []lua.LValue{value, lua.LString(key.Path)}, fields...)
}

func (s *Stage) watchType() *lua.LTable {
	return s.group.ObjectType(s.bind(api{"cancel": call.cancelWatch}),
		s.bind(api{"__tostring": func(c call) int { return c.results(lua.LString("watch")) }}))
}
