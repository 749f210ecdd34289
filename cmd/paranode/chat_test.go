//go:build linux

package main

import "testing"

func TestTalkingInARealWindow(t *testing.T) {
	x := startXvfb(t)
	player := x.play(x.publish(testWorld(t, "quiet")), "--nick", "Ann")
	box := x.awaitColor("the box", red, 1)
	x.do("mousemove", box.centre.X, box.centre.Y, "key", "q")
	player.awaitLine("key q")

	// The world is red and blue, so whatever is white is the window's own text. That
	// is the hint, in the middle, until the chat is open.
	hint := x.awaitColor("the hint", white, 1)
	atLeft := func(least int) func(patch) bool {
		return func(p patch) bool { return p.area >= least && p.centre.X < hint.centre.X-windowWidth/4 }
	}
	x.do("key", "Return")
	caret := x.awaitPatch("the caret", white, atLeft(1))
	x.do("type", "never said")
	x.awaitPatch("the draft", white, atLeft(4*caret.area))

	// Esc closes the line, and not the window.
	x.do("key", "Escape")
	x.awaitPatch("the line to close", white, func(p patch) bool { return !atLeft(1)(p) })
	x.do("key", "p")
	player.awaitLine("key p")

	x.do("key", "Return")
	x.awaitPatch("the caret again", white, atLeft(1))
	x.do("type", "we walk, sad")
	x.do("key", "Return")
	player.awaitLine(`say "we walk, sad" at 0 0 0`)
	x.do("type", "/me waves")
	x.do("key", "Return")
	player.awaitLine(`emote "waves" at 0 0 0`)

	x.do("key", "Escape")
	if player.awaitExit(0); player.count("key ") != 2 {
		t.Errorf("keys of the chat reached the script: %q", player.seen)
	}
}
