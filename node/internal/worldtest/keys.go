package worldtest

import (
	"slices"

	"paranode/world"
	"paranode/world/ui"
)

// keyMoves are the keys with which the window moves the avatar.
var keyMoves = map[ui.Key]world.Input{
	"w": {Forward: 1}, "up": {Forward: 1}, "s": {Forward: -1}, "down": {Forward: -1},
	"d": {Right: 1}, "right": {Right: 1}, "a": {Right: -1}, "left": {Right: -1},
	"space": {Up: 1}, "pageup": {Up: 1}, "pada": {Up: 1}, "shift": {Up: -1}, "pagedown": {Up: -1}, "padb": {Up: -1},
}

func (c call) keyAt(n int, name string) ui.Key {
	key, known := ui.KeyNamed(c.text(n, name))
	if !known {
		c.mustBe(n, name, `the name of one, such as "e", "space", "left" or "f1"`)
	}
	return key
}

// key takes (name, seconds). Other keys that are held stay down.
func (c call) key(p *player) int {
	key, span := c.keyAt(2, "the key"), max(c.seconds(3, tapTime), world.Tick)
	others := slices.DeleteFunc(slices.Clone(p.held), func(held ui.Key) bool { return held == key })
	for end := c.now() + span; c.now() < end; c.tick() {
		p.steer(append(others, key))
	}
	p.steer(others)
	c.tick()
	c.pass(answerTime)
	return 0
}

// hold takes the names of the keys that are down from now on. No time passes.
func (c call) hold(p *player) int {
	var keys []ui.Key
	for n := 2; n <= c.L.GetTop(); n++ {
		if key := c.keyAt(n, "each key"); !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
	}
	p.steer(keys)
	return 0
}

// steer has those keys down, and no others.
func (p *player) steer(keys []ui.Key) {
	in := world.Input{Devices: ui.Input{Held: keys}}
	for _, key := range keys {
		move := keyMoves[key]
		if in.Forward, in.Right, in.Up = in.Forward+move.Forward, in.Right+move.Right, in.Up+move.Up; !slices.Contains(p.held, key) {
			in.Devices.Strokes = append(in.Devices.Strokes, ui.Stroke{Kind: ui.Press, Key: key})
		}
	}
	for _, key := range p.held {
		if !slices.Contains(keys, key) {
			in.Devices.Strokes = append(in.Devices.Strokes, ui.Stroke{Kind: ui.Release, Key: key})
		}
	}
	p.held = keys
	p.seat.Steer(in)
}
