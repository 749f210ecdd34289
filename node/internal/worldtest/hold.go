package worldtest

import (
	"slices"

	"paranode/world"
	"paranode/world/ui"
)

// hold takes the names of the keys that are down from now on. No time passes.
func (c call) hold(p *player) int {
	var in world.Input
	for n := 2; n <= c.L.GetTop(); n++ {
		key, known := ui.KeyNamed(c.text(n, "each key"))
		if !known {
			c.mustBe(n, "each key", `the name of one, such as "e", "space", "left" or "f1"`)
		}
		if slices.Contains(in.Devices.Held, key) {
			continue
		}
		move := keyMoves[key]
		in.Forward, in.Right, in.Up = in.Forward+move.Forward, in.Right+move.Right, in.Up+move.Up
		if in.Devices.Held = append(in.Devices.Held, key); !slices.Contains(p.held, key) {
			in.Devices.Strokes = append(in.Devices.Strokes, ui.Stroke{Kind: ui.Press, Key: key})
		}
	}
	for _, key := range p.held {
		if !slices.Contains(in.Devices.Held, key) {
			in.Devices.Strokes = append(in.Devices.Strokes, ui.Stroke{Kind: ui.Release, Key: key})
		}
	}
	p.held = in.Devices.Held
	p.seat.Steer(in)
	return 0
}
