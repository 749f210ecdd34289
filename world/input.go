package world

import "math"

// Input is what the player does during one tick.
type Input struct {
	// Forward and Right are held, from -1 to 1, relative to the camera.
	Forward, Right float64
	// Yaw, Pitch and Zoom are changes since the last tick. A positive Yaw turns
	// the view left and a positive Pitch tilts it down, in radians; a positive
	// Zoom moves in, in notches of a wheel.
	Yaw, Pitch, Zoom float64
	Clicks           []Ray
}

// Add merges a later frame's input: held values replace, changes sum, and
// clicks append until there are more than a tick takes.
func (in *Input) Add(later Input) {
	in.Forward, in.Right = later.Forward, later.Right
	in.Yaw += later.Yaw
	in.Pitch += later.Pitch
	in.Zoom += later.Zoom
	room := max(0, maxClicks-len(in.Clicks))
	in.Clicks = append(in.Clicks, later.Clicks[:min(room, len(later.Clicks))]...)
}

// Take returns this tick's input and keeps only the held values.
func (in *Input) Take() Input {
	taken := *in
	*in = Input{Forward: in.Forward, Right: in.Right}
	return taken
}

// tamed makes any input safe to step with.
func (in Input) tamed() Input {
	for _, v := range [...]*float64{&in.Forward, &in.Right, &in.Yaw, &in.Pitch, &in.Zoom} {
		if math.IsNaN(*v) || math.IsInf(*v, 0) {
			*v = 0
		}
	}
	// Walking diagonally is no faster than walking straight.
	if length := math.Hypot(in.Forward, in.Right); length > 1 {
		in.Forward /= length
		in.Right /= length
	}
	in.Clicks = in.Clicks[:min(maxClicks, len(in.Clicks))]
	return in
}

func (in Input) walks() bool { return in.Forward != 0 || in.Right != 0 }
