package world

import (
	"math"

	"paranode/world/internal/geom"
	"paranode/world/ui"
)

// Input is what the player does during one tick.
type Input struct {
	// Forward and Right are held, from -1 to 1, relative to the camera.
	Forward, Right float64
	// Up is held too. It makes a walker jump, and a flyer or a free camera rise or sink.
	Up float64
	// Yaw, Pitch and Zoom are changes since the last tick. A positive Yaw turns
	// the view left and a positive Pitch tilts it down, in radians; a positive
	// Zoom moves in, in notches of a wheel.
	Yaw, Pitch, Zoom float64
	Clicks           []Ray
	// Devices are for the interface and for scripts. Step does not look at them.
	Devices ui.Input
}

// Add merges a later frame's input: held values replace, changes sum, and
// clicks append until there are more than a tick takes.
func (in *Input) Add(later Input) {
	in.Forward, in.Right, in.Up = later.Forward, later.Right, later.Up
	in.Devices.Add(later.Devices)
	in.Yaw += later.Yaw
	in.Pitch += later.Pitch
	in.Zoom += later.Zoom
	room := max(0, maxClicks-len(in.Clicks))
	in.Clicks = append(in.Clicks, later.Clicks[:min(room, len(later.Clicks))]...)
}

// Take returns this tick's input and keeps only the held values.
func (in *Input) Take() Input {
	taken := *in
	*in = Input{Forward: in.Forward, Right: in.Right, Up: in.Up}
	in.Devices = ui.Input{Pointer: taken.Devices.Pointer, Held: taken.Devices.Held, Axes: taken.Devices.Axes}
	return taken
}

// tamed makes any input safe to step with.
func (in Input) tamed() Input {
	const most = 1e6
	for _, v := range [...]*float64{&in.Forward, &in.Right, &in.Up, &in.Yaw, &in.Pitch, &in.Zoom} {
		if math.IsNaN(*v) || math.IsInf(*v, 0) {
			*v = 0
		}
		*v = geom.Clamp(*v, -most, most)
	}
	// Walking diagonally is no faster than walking straight.
	length := max(1, geom.Vec2{X: in.Forward, Z: in.Right}.Len())
	in.Forward, in.Right, in.Up = in.Forward/length, in.Right/length, geom.Clamp(in.Up, -1, 1)
	in.Clicks = in.Clicks[:min(maxClicks, len(in.Clicks))]
	return in
}

func (in Input) moves() bool { return in.Forward != 0 || in.Right != 0 || in.Up != 0 }
