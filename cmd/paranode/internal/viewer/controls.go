package viewer

import (
	"image"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world"
)

const hint = "WASD or arrows: walk    Space: jump    drag: look    wheel: zoom    click: use    Esc: quit"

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

// button is a key or a mouse button during one frame. One that was tapped
// within the frame is both down and released.
type button struct {
	down, pressed, released bool
}

// devices are the keyboard and the mouse during one frame.
type devices struct {
	walk   [directions]button
	mouse  button
	cursor mgl64.Vec2
	wheel  float64
}

// controls turn frames of devices into the world's input.
type controls struct {
	heldUntil [directions]uint64 // ticks

	holding, dragging bool
	anchor            mgl64.Vec2 // where the mouse was pressed or last turned the view
}

// read takes the world's latest tick, and the view and size of the picture on
// the screen, which may be several ticks older.
func (c *controls) read(d devices, tick uint64, view world.Camera, size image.Point) world.Input {
	var held [directions]float64
	for i, key := range d.walk {
		if key.pressed {
			c.heldUntil[i] = tick + tapTicks
		}
		if key.down || tick < c.heldUntil[i] {
			held[i] = 1
		}
	}
	in := world.Input{Forward: held[ahead] - held[back], Right: held[right] - held[left], Up: held[up] - held[down], Zoom: d.wheel}

	if d.mouse.pressed && !c.holding {
		c.holding, c.dragging, c.anchor = true, false, d.cursor
	}
	if !c.holding {
		return in
	}
	if moved := d.cursor.Sub(c.anchor); c.dragging || moved.Len() > dragSlop {
		c.dragging, c.anchor = true, d.cursor
		in.Yaw, in.Pitch = -moved.X()*turnPerPixel, moved.Y()*turnPerPixel
	}
	if d.mouse.released || !d.mouse.down {
		c.holding = false
		if !c.dragging {
			in.Clicks = []world.Ray{view.Ray(c.anchor.X()+0.5, c.anchor.Y()+0.5, size.X, size.Y)}
		}
	}
	return in
}
