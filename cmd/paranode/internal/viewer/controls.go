package viewer

import (
	"math"
	"strings"
	"time"

	"paranode/world"
	"paranode/world/ui"
)

// The directions of moving.
const (
	ahead = iota
	back
	left
	right
	up
	down
	directions
)

var walkKeys = [...]struct {
	key       ui.Key
	direction int
}{
	{"w", ahead}, {"up", ahead}, {"s", back}, {"down", back}, {"a", left}, {"left", left}, {"d", right}, {"right", right},
	{"space", up}, {"pageup", up}, {"pada", up}, {"shift", down}, {"pagedown", down}, {"padb", down},
}

// covering is a ui.Screen.
type covering interface {
	Covers(ui.Point) bool
	Typing() bool
}

// view is what the player is acting on.
type view struct {
	// tick is the world's latest. The camera on the screen may be several older.
	tick    uint64
	camera  world.Camera
	screen  covering
	display ui.Display
}

// controls turn frames of devices into the world's input.
type controls struct {
	keyboard keyboard
	display  ui.Display // as the world knows it
	now      time.Duration

	walking   [len(walkKeys)]bool
	heldUntil [directions]uint64 // ticks

	// holding is the button of the mouse that went down on the scene.
	holding  ui.Key
	dragging bool
	anchor   ui.Point // where the mouse was pressed or last turned the view
}

// read gives the interface and scripts everything, and the avatar, the camera and
// the scene what is not the interface's.
func (c *controls) read(d *devices, v view) world.Input {
	in := world.Input{Devices: c.keyboard.read(d)}
	in.Devices.Axes = withoutSlack(d.axes)
	if v.display != c.display {
		in.Devices.Display, c.display = v.display, v.display
	}
	for _, stroke := range in.Devices.Strokes {
		c.walk(stroke, v)
		c.point(stroke, v, &in)
	}
	if c.holding != "" {
		c.drag(d.cursor, v, &in)
	}
	if d.blurred {
		in.Clicks = nil
	}

	held, axes := c.directions(v), in.Devices.Axes
	in.Forward = min(max(held[ahead]-held[back]-axes[ui.LeftY], -1), 1)
	in.Right = min(max(held[right]-held[left]+axes[ui.LeftX], -1), 1)
	in.Up = held[up] - held[down]
	// Squaring the stick leaves its middle for fine aim.
	turn := turnPerSecond * min(d.now-c.now, maxTurnTime).Seconds() * math.Hypot(axes[ui.RightX], axes[ui.RightY])
	in.Yaw, in.Pitch, c.now = in.Yaw-turn*axes[ui.RightX], in.Pitch+turn*axes[ui.RightY], d.now
	return in
}

func typed(key ui.Key, v view) bool {
	return v.screen.Typing() && !strings.HasPrefix(string(key), "pad")
}

func (c *controls) walk(s ui.Stroke, v view) {
	for i, walk := range walkKeys {
		switch {
		case s.Key != walk.key:
		case s.Kind == ui.Press && !typed(s.Key, v):
			c.walking[i], c.heldUntil[walk.direction] = true, v.tick+tapTicks
		case s.Kind == ui.Release:
			c.walking[i] = false
		}
	}
}

func (c *controls) directions(v view) (held [directions]float64) {
	for i, walk := range walkKeys {
		if c.walking[i] = c.walking[i] && !typed(walk.key, v); c.walking[i] || v.tick < c.heldUntil[walk.direction] {
			held[walk.direction] = 1
		}
	}
	return held
}

func (c *controls) point(s ui.Stroke, v view, in *world.Input) {
	switch {
	case s.Kind == ui.Scroll && !v.screen.Covers(s.At):
		in.Zoom += s.Notches
	case s.Kind == ui.Press && s.Key.Mouse() && c.holding == "" && !v.screen.Covers(s.At):
		c.holding, c.dragging, c.anchor = s.Key, false, s.At
	case s.Kind == ui.Release && s.Key == c.holding:
		c.drag(s.At, v, in)
		if c.holding = ""; !c.dragging {
			in.Clicks = append(in.Clicks, v.camera.Ray(c.anchor.X+0.5, c.anchor.Y+0.5, v.display.Width, v.display.Height))
		}
	}
}

func (c *controls) drag(to ui.Point, v view, in *world.Input) {
	x, y := (to.X-c.anchor.X)/v.display.Scale, (to.Y-c.anchor.Y)/v.display.Scale
	if c.dragging || math.Hypot(x, y) > dragSlop {
		c.dragging, c.anchor = true, to
		in.Yaw, in.Pitch = in.Yaw-x*turnPerPixel, in.Pitch+y*turnPerPixel
	}
}

// withoutSlack gives zero near rest, and from there the whole range. A stick's
// slack is round, so that it keeps its direction.
func withoutSlack(axes [ui.Axes]float64) [ui.Axes]float64 {
	beyond := func(pushed, slack float64) float64 { return min(max(pushed-slack, 0)/(1-slack), 1) }
	for _, x := range [...]ui.Axis{ui.LeftX, ui.RightX} {
		pushed := max(math.Hypot(axes[x], axes[x+1]), stickSlack)
		scale := beyond(pushed, stickSlack) / pushed
		axes[x], axes[x+1] = axes[x]*scale, axes[x+1]*scale
	}
	for _, trigger := range [...]ui.Axis{ui.LeftTrigger, ui.RightTrigger} {
		axes[trigger] = beyond(axes[trigger], triggerSlack)
	}
	return axes
}
