package stage

import (
	"image"
	"slices"
	"strings"

	lua "github.com/yuin/gopher-lua"

	"paranode/node/internal/stage/valid"
	"paranode/npl"
	"paranode/world"
	"paranode/world/ui"
)

// lingerTicks outlast the time for which the window holds a key that was only tapped.
const lingerTicks = 6

// What a script can listen for.
const (
	onKeyDown = iota
	onKeyUp
	onMouseDown
	onMouseUp
	onWheel
	onResize
)

var (
	deviceEvents = [...]string{"onkeydown", "onkeyup", "onmousedown", "onmouseup", "onmousewheel", "onresize"}
	axisNames    = [ui.Axes]string{"leftx", "lefty", "rightx", "righty", "lefttrigger", "righttrigger"}
	axisSpan     = valid.Span{-1, 1}
	notchSpan    = valid.Span{-1e6, 1e6}
)

// devices is the player's, as of the last tick.
type devices struct {
	held      []ui.Key
	pointer   ui.Point
	axes      [ui.Axes]float64
	listeners [len(deviceEvents)][]listener
	// What SetControls has turned off.
	noWalk, noCamera bool
	// The ticks until which a key that the interface took may still move the avatar.
	walkFrom, jumpFrom int64
}

// listener is one neuron's handler for an event.
type listener struct {
	neuron  string
	handler *npl.Handler
}

var deviceCalls = api{
	"IsKeyPressed": func(c call) int {
		name := c.arg(1, "key")
		c.group.Charge(c.L, formatCost, 0)
		key, ok := ui.KeyNamed(name.text(32))
		if !ok {
			name.mustBe(`the name of a key or a button, such as "w", "space", "left", "f1", "mouseleft" or "pada"`)
		}
		return c.truth(slices.Contains(c.panels.devices.held, key))
	},
	"GetMousePosition": func(c call) int {
		at := c.panels.tree.Display().Unit(c.panels.devices.pointer)
		return c.numbers(float64(at.X), float64(at.Y))
	},
	"GetMouseRay": func(c call) int {
		c.group.Charge(c.L, formatCost, 0)
		at, d := c.panels.devices.pointer, c.panels.tree.Display()
		ray := c.scene.Camera().Ray(at.X, at.Y, d.Width, d.Height)
		return c.vector(ray.Origin) + c.vector(ray.Direction)
	},
	"GetAxis":    func(c call) int { return c.numbers(c.panels.devices.axes[c.arg(1, "axis").choice(axisNames[:]...)]) },
	"SetHandler": action(call.listen),
	"SetControls": action(func(c call) {
		options := c.arg(1, "options").options(controlNames...)
		on := [...]bool{options.field("walk").flag(true), options.field("camera").flag(true)}
		for i, name := range controlNames {
			if !options.field(name).absent() {
				c.set(settingOf(controlSetting, name), func() { *c.panels.devices.control(name) = !on[i] })
			}
		}
	}),
}

var controlNames = []string{"walk", "camera"}

// control is what says that one is off.
func (d *devices) control(name string) *bool {
	if name == "walk" {
		return &d.noWalk
	}
	return &d.noCamera
}

// listen takes (event, handler).
func (c call) listen() {
	event, neuron, given := c.arg(1, "event").choice(deviceEvents[:]...), c.group.Current(), c.arg(2, "handler")
	listeners := &c.panels.devices.listeners[event]
	c.group.Charge(c.L, int64(len(*listeners)), 0)
	c.set(settingKey{listenerSetting, c.neuron(), deviceEvents[event]}, func() {
		if !given.absent() && !slices.ContainsFunc(*listeners, func(l listener) bool { return l.neuron == neuron }) {
			c.room(listenerBytes)
		}
		handler := given.handler()
		if c.dropListener(event, neuron); handler != nil {
			c.must(c.scene.Reserve(listenerBytes)) // there is room
			*listeners = append(*listeners, listener{neuron, handler})
		}
	})
}

func (s *Stage) dropListener(event int, neuron string) {
	listeners := &s.panels.devices.listeners[event]
	if at := slices.IndexFunc(*listeners, func(l listener) bool { return l.neuron == neuron }); at >= 0 {
		(*listeners)[at].handler.Release()
		*listeners = slices.Delete(*listeners, at, at+1)
		s.giveBack(listenerBytes)
	}
}

// tickUI gives the input to the interface, then to scripts, and returns what is
// left for the scene.
func (s *Stage) tickUI(in world.Input) world.Input {
	if !s.cfg.Player {
		return in
	}
	s.refreshPanels()
	tree, d := s.panels.tree, &s.panels.devices
	before := tree.Display()
	result := tree.Step(in.Devices)
	if d.held = result.Held; valid.Coordinates.Holds(in.Devices.Pointer.X) && valid.Coordinates.Holds(in.Devices.Pointer.Y) {
		d.pointer = in.Devices.Pointer
	}
	for i, v := range in.Devices.Axes {
		if d.axes[i] = 0; axisSpan.Holds(v) {
			d.axes[i] = v
		}
	}
	if now := tree.Display(); now != before {
		s.tellListeners(onResize, numberField("width", float64(now.Units().X)), numberField("height", float64(now.Units().Y)), numberField("scale", now.Scale))
	}
	for _, event := range result.Events {
		s.tellPanel(event)
	}
	for _, stroke := range result.Passed {
		s.tellStroke(stroke, tree.Display().Unit(stroke.At))
	}
	return d.restrain(in, result.Taken, s.ticks)
}

// restrain takes out what scripts have turned off, and the moves of keys that a
// focused button or list has taken, which the window cannot foresee.
func (d *devices) restrain(in world.Input, taken []ui.Key, now int64) world.Input {
	if slices.ContainsFunc(taken, ui.Key.Direction) {
		d.walkFrom = now + lingerTicks
	}
	if slices.Contains(taken, "space") || slices.Contains(taken, "pada") {
		d.jumpFrom = now + lingerTicks
	}
	if d.noWalk || now < d.walkFrom {
		in.Forward, in.Right = 0, 0
	}
	if d.noWalk || now < d.jumpFrom {
		in.Up = 0
	}
	if d.noCamera {
		in.Yaw, in.Pitch, in.Zoom = 0, 0, 0
	}
	return in
}

func (s *Stage) tellPanel(event ui.Event) {
	p := s.panels.byID[event.Object.ID()]
	if event.Kind == ui.Changed && event.Object.Kind() == ui.EditBox {
		p.changed |= panelTrait("text")
	} else if event.Object.Kind() == ui.List {
		p.changed |= panelTrait("selected")
	}
	if handler := p.handlers[event.Kind]; handler != nil {
		msg := []npl.Field{
			textField("event", panelEvents[event.Kind]), numberField("object", float64(event.Object.ID())),
			textField("name", p.name), textField("text", event.Text),
		}
		if event.Selected >= 0 {
			msg = append(msg, numberField("selected", float64(event.Selected+1)))
		}
		s.group.Fire(handler, msg...)
	}
}

func (s *Stage) tellStroke(stroke ui.Stroke, at image.Point) {
	x, y := numberField("x", float64(at.X)), numberField("y", float64(at.Y))
	shift, ctrl := npl.Field{Name: "shift", Value: lua.LBool(stroke.Shift)}, npl.Field{Name: "ctrl", Value: lua.LBool(stroke.Ctrl)}
	key, button := onKeyDown, onMouseDown
	if stroke.Kind == ui.Release {
		key, button = onKeyUp, onMouseUp
	}
	switch {
	case stroke.Key.Mouse():
		s.tellListeners(button, textField("button", strings.TrimPrefix(string(stroke.Key), "mouse")), x, y, shift, ctrl)
	case stroke.Kind != ui.Scroll:
		s.tellListeners(key, textField("key", string(stroke.Key)), shift, ctrl)
	case notchSpan.Holds(stroke.Notches):
		s.tellListeners(onWheel, numberField("notches", stroke.Notches), x, y, shift, ctrl)
	}
}

func (s *Stage) tellListeners(event int, fields ...npl.Field) {
	for _, l := range s.panels.devices.listeners[event] {
		s.group.Fire(l.handler, append([]npl.Field{textField("event", deviceEvents[event])}, fields...)...)
	}
}
