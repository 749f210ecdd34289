package stage

import (
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/assets/vrml"
	"paranode/npl"
)

// watch is a handler for a field. Its port is zero if the run has no such field.
type watch struct {
	node, field string
	handler     *npl.Handler
	port        vrml.Port
}

func (w watch) weigh() int64 { return watchBytes + int64(len(w.node)+len(w.field)) }

// watchField takes (self, node, field, handler).
func (c call) watchField() {
	l := c.liveScene()
	w := watch{node: strings.Clone(c.arg(2, "node").text(vrml.MaxName)), field: strings.Clone(c.arg(3, "field").text(vrml.MaxName))}
	c.set(settingKey{sceneWatchSetting, c.ownerOfThing(l.root), w.node + "\x00" + w.field}, func() { c.putWatch(l, w) })
}

func (c call) putWatch(l *liveScene, w watch) {
	// New code may be for a file that has yet to arrive.
	if l.ready && !c.plans.reloading {
		w.port = c.port(l)
	}
	c.group.Charge(c.L, int64(len(l.watches)), 0)
	at := slices.IndexFunc(l.watches, func(old watch) bool { return old.node == w.node && old.field == w.field })
	if given := c.arg(4, "handler"); !given.absent() && at < 0 {
		if c.room(w.weigh()); len(l.watches) == maxWatches {
			c.fail("a scene can have at most %d handlers", maxWatches)
		}
	}
	w.handler = c.arg(4, "handler").handler()
	if l.dropWatch(w.node, w.field); w.handler == nil {
		return
	}
	c.must(c.scene.Reserve(w.weigh())) // there is room
	if l.watches = append(l.watches, w); l.run != nil {
		l.attach(&l.watches[len(l.watches)-1])
	}
}

func (l *liveScene) dropWatch(node, field string) {
	at := slices.IndexFunc(l.watches, func(w watch) bool { return w.node == node && w.field == field })
	if at < 0 {
		return
	}
	old := l.watches[at]
	old.handler.Release()
	l.giveBack(old.weigh())
	if l.watches = slices.Delete(l.watches, at, at+1); l.run != nil {
		l.run.Watch(old.port, slices.ContainsFunc(l.watches, func(other watch) bool { return other.port == old.port }))
	}
}

func (l *liveScene) attach(w *watch) {
	port, err := l.run.Find(w.node, w.field)
	if w.port = (vrml.Port{}); err != nil {
		l.warn("a handler will not run: " + err.Error())
		return
	}
	w.port = port
	l.run.Watch(port, true)
}

// notify fires the handlers of the fields that have had events.
func (l *liveScene) notify(news vrml.News) {
	room := maxLiveNumbers
	for _, notice := range news.Notices {
		l.live.credit -= int64(len(l.watches))
		for _, w := range l.watches {
			if w.port != notice.Port {
				continue
			}
			fields := []npl.Field{textField("node", w.node), textField("field", w.field), numberField("time", l.run.Time())}
			if size := len(notice.Value.Numbers) + len(notice.Value.Strings); size <= room {
				room, l.live.credit = room-size, l.live.credit-itemCost*int64(size)
				fields = append(fields, npl.Field{Name: "value", Value: luaValue(notice.Value, w.port)})
			}
			l.live.credit -= pieceWork
			l.fire(w.handler, "onfield", fields...)
		}
	}
}

// luaValue is a boolean, a number or a string, or else a flat list of them.
func luaValue(v vrml.Value, of vrml.Port) lua.LValue {
	list := npl.NewList(len(v.Numbers) + len(v.Strings))
	for _, number := range v.Numbers {
		if of.Boolean() {
			list.Append(lua.LBool(number != 0))
		} else {
			list.Append(lua.LNumber(number))
		}
	}
	for _, text := range v.Strings {
		list.Append(lua.LString(text))
	}
	switch {
	case !of.Single():
		return list
	case list.Len() == 0:
		return lua.LString("")
	}
	return list.RawGetInt(1)
}

// port reads (self, node, field).
func (c call) port(l *liveScene) vrml.Port {
	port, err := l.run.Find(c.arg(2, "node").text(vrml.MaxName), c.arg(3, "field").text(vrml.MaxName))
	c.must(err)
	return port
}

func (c call) getSceneField() int {
	const valueBytes = 24
	port := c.port(c.readyScene())
	v := port.Value()
	size := int64(len(v.Numbers) + len(v.Strings))
	c.group.Charge(c.L, createCost+itemCost*size, valueBytes*(size+resultCost))
	return c.results(luaValue(v, port))
}

// setSceneField takes (self, node, field, value).
func (c call) setSceneField() {
	l := c.readyScene()
	port, given := c.port(l), c.arg(4, "value").data(maxLiveNumbers, maxLiveText)
	c.room(given.weigh())
	var err error
	work := l.drive(func() { err = l.run.Set(port, vrml.Value{Numbers: given.Numbers, Strings: given.Strings}) })
	if err == nil {
		if err = l.reserve(l.run.Bytes()); err != nil {
			l.giveUp(err)
		}
	}
	c.group.Charge(c.L, createCost+work, 0)
	c.must(err)
}
