//go:build linux

package main

import "testing"

func TestTheLuaPromptInARealWindow(t *testing.T) {
	x := startXvfb(t)
	player := x.play(x.publish(testWorld(t, "quiet")))
	box := x.awaitColor("the box", red, 1)
	x.do("mousemove", box.centre.X, box.centre.Y, "key", "q")
	player.awaitLine("key q")

	// The world is red and blue, so whatever is white is the window's own text.
	hint := x.awaitColor("the hint", white, 1)
	x.do("key", "slash")
	x.awaitPatch("the line", white, func(p patch) bool { return p.area > 0 && p.centre.X < hint.centre.X-windowWidth/4 })
	x.do("type", "lua NPL.after(0, function() print('got ' .. 6 * 7) end)")
	x.do("key", "Return")
	player.awaitLine("got 42")
}
