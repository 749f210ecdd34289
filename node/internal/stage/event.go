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
var eventNames = [...]string{
	world.Click: "onclick", world.Perceived: "onperceived", world.Lost: "onlost",
	world.Collision: "oncollision", world.Separation: "onseparation",
	world.EnterSentientArea: "onentersentientarea", world.LeaveSentientArea: "onleavesentientarea",
	world.FrameMove: "onframemove", world.Arrived: "onarrived", world.Blocked: "onblocked", world.Attack: "onattack",
}

var objectFields = api{
	"__index":    call.getField,
	"__newindex": call.setField,
	"__tostring": call.describe,
}

func eventNamed(field string) (world.EventKind, bool) {
	kind := slices.Index(eventNames[:], field)
	return world.EventKind(kind), kind > 0
}

func (t *thing) handler(kind world.EventKind) *npl.Handler {
	if t == nil || t.more == nil {
		return nil
	}
	return t.more.handlers[kind]
}

// tell queues an activation for an object's event, if the object is still there.
func (s *Stage) tell(event world.Event) {
	t := s.byID.get(event.Object)
	if t == nil {
		return
	}
	if s.tellBehavior(t, event); event.Kind == world.Click {
		s.passClick(t, event)
	}
	s.announceTouch(t, event)
	s.tellHandler(t, event)
}

func (s *Stage) tellHandler(t *thing, event world.Event) {
	handler := t.handler(event.Kind)
	if handler == nil || event.Kind == world.FrameMove && t.more.framed {
		return
	}
	if handler.Value() == lua.LNil {
		// Its neuron was suspended, and frames that nobody hears would keep a run going.
		t.object.Listen(event.Kind, s.behaviorHears(t, event.Kind) || event.Kind == world.Collision && t.outside())
		return
	}
	msg := append(make([]npl.Field, 0, 6), textField("event", eventNames[event.Kind]), numberField("object", float64(event.Object)))
	if event.Other != 0 {
		msg = append(msg, numberField("other", float64(event.Other)))
	}
	switch event.Kind {
	case world.FrameMove:
		t.more.framed = true
		s.group.FireWatched(handler, (*frameWatch)(t.more), msg...)
	case world.Click, world.Arrived, world.Blocked:
		s.group.Fire(handler, withPoint(event.Point, msg...)...)
	default:
		s.group.Fire(handler, msg...)
	}
}

// frameWatch lets an object have one onframemove waiting, so that a neuron that
// is behind skips frames.
type frameWatch details

func (*frameWatch) Begin()     {}
func (w *frameWatch) End(bool) { w.framed = false }

func (c call) describe() int {
	text := c.arg(1, "self").anyThing().String()
	c.group.Charge(c.L, formatCost+2*int64(len(text)), int64(len(text)))
	return c.results(lua.LString(text))
}

func (c call) getField() int {
	t, field := c.arg(1, "self").anyThing(), lua.LVAsString(c.L.Get(2))
	switch kind, isEvent := eventNamed(field); {
	case isEvent:
		return c.results(t.handler(kind).Value())
	case t == c.nothing:
	case t.shared().handlerFor(field) != nil:
		return c.results((*t.shared().handlerFor(field)).Value())
	case field == "name":
		return c.results(lua.LString(t.name()))
	case field == "id":
		return c.numbers(float64(t.object.ID()))
	case field == "owner":
		return c.results(lua.LString(c.ownerOf(t)))
	}
	return c.results(lua.LNil)
}

func (c call) setField() int {
	field := lua.LVAsString(c.L.Get(2))
	c.group.Charge(c.L, formatCost, 0)
	c.name = fmt.Sprintf("setting %.80q", field)
	kind, ok := eventNamed(field)
	if slices.Contains(sharedEventNames, field) {
		what := onFieldTrait << slices.Index(sharedEventNames, field)
		c.change(c.arg(1, "its target").thing(), what, func() { c.setSharedHandler(field) })
		return 0
	} else if !ok {
		c.fail("an object has no such event or writable field: its events are %s", strings.Join(slices.Concat(eventNames[1:], sharedEventNames), ", "))
	}
	t := c.arg(1, "its target").thing()
	c.change(t, handlerTrait(kind), func() { c.setHandler(t, kind, c.arg(3, "a handler")) })
	return 0
}

func (c call) setHandler(t *thing, kind world.EventKind, given argument) {
	if !given.absent() {
		c.room(stateBytes)
	}
	handler := given.handler()
	if handler == nil && t.more == nil {
		return
	}
	c.must(c.detail(t)) // there is room
	t.more.handlers[kind].Release()
	if t.more.handlers[kind] = handler; handler != nil && kind == world.FrameMove {
		t.dozeWithTile()
	}
	c.touched(t)
	if c.heed(t, kind); kind == world.Click && !c.cfg.Player {
		c.restyled(t)
	}
}
