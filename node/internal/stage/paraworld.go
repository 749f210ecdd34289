package stage

import (
	"fmt"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/npl"
)

// worldEvents are the fields of ParaWorld that take handlers.
var worldEvents = []string{"onjoin", "onleave", "onchat", "onappear", "ondisappear", "onspeeding", "onarrive", "ondepart"}

// eventFields are those of a global that takes handlers. No two share an event.
func eventFields(global string, events []string) api {
	return api{
		"__index":    func(c call) int { return c.getSubscriber(events) },
		"__newindex": func(c call) int { return c.setSubscriber(global, events) },
		"__tostring": func(c call) int { return c.results(lua.LString(global)) },
	}
}

// subscriber is one neuron's handler for an event of the world. Each neuron has its
// own, as it has its own copy of a library.
type subscriber struct {
	neuron  string
	handler *npl.Handler
}

func (c call) subscriberAt(event string) int {
	neuron := c.group.Current()
	c.group.Charge(c.L, int64(len(c.subscribers[event])), 0)
	return slices.IndexFunc(c.subscribers[event], func(l subscriber) bool { return l.neuron == neuron })
}

func (c call) getSubscriber(events []string) int {
	event := lua.LVAsString(c.L.Get(2))
	if at := c.subscriberAt(event); at >= 0 && slices.Contains(events, event) {
		return c.results(c.subscribers[event][at].handler.Value())
	}
	return c.results(lua.LNil)
}

func (c call) setSubscriber(global string, events []string) int {
	field := lua.LVAsString(c.L.Get(2))
	c.group.Charge(c.L, formatCost, 0)
	c.name = fmt.Sprintf("setting %s.%.80s", global, field)
	known := slices.Index(events, field)
	if known < 0 {
		c.fail("there is no such event: they are %s", strings.Join(events, ", "))
	}
	event := events[known]
	c.set(settingKey{subscriberSetting, c.neuron(), event}, func() {
		c.group.Charge(c.L, int64(len(c.subscribers[event])), 0)
		handler := c.arg(3, "a handler").handler()
		if c.unsubscribe(event, c.group.Current()); handler != nil {
			c.subscribers[event] = append(c.subscribers[event], subscriber{c.group.Current(), handler})
		}
	})
	return 0
}

func (s *Stage) unsubscribe(event, neuron string) {
	if at := slices.IndexFunc(s.subscribers[event], func(l subscriber) bool { return l.neuron == neuron }); at >= 0 {
		s.subscribers[event][at].handler.Release()
		s.subscribers[event] = slices.Delete(s.subscribers[event], at, at+1)
	}
}

// proclaim queues an activation of each handler for an event of eventFields. The
// fields must hold no tables, which the handlers would share.
func (s *Stage) proclaim(event string, fields ...npl.Field) {
	for _, l := range s.subscribers[event] {
		s.group.Fire(l.handler, append([]npl.Field{textField("event", event)}, fields...)...)
	}
}
