//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"math"
	"testing"
)

const windowWidth, windowHeight = 640, 360

// TestPlayingInARealWindow plays testdata/window, which says what is in it.
func TestPlayingInARealWindow(t *testing.T) {
	x := startXvfb(t)
	publisher := x.paranode("publish", "--local", "--home", t.TempDir(), "testdata/window")
	var published struct{ Link string }
	publisher.await("the link", func(line string) bool { return json.Unmarshal([]byte(line), &published) == nil })
	player := x.paranode("play", "--local", "--home", t.TempDir(), "--size", fmt.Sprintf("%dx%d", windowWidth, windowHeight), published.Link)
	awaitPose := func(what string, reached func(x, z, facing float64) bool) {
		t.Helper()
		player.await(what, func(line string) bool {
			var x, z, facing float64
			if _, err := fmt.Sscanf(line, "at %f %f facing %f", &x, &z, &facing); err != nil {
				return false
			}
			if x > 2.65 {
				t.Fatalf("the player is in the wall: %s", line)
			}
			return reached(x, z, facing)
		})
	}
	// A tap of a key is seen no earlier than what the mouse did before it, so
	// its effect also tells the test that the window has caught up.
	tap := func(key string, want float64) {
		t.Helper()
		x.do("key", "--delay", 0, key)
		awaitPose("a step after tapping "+key, func(_, _, facing float64) bool { return math.Abs(facing-want) < 0.02 })
	}

	far := x.awaitColor("the wall", red, 1)
	if button := x.find(magenta); button.area > 0 {
		t.Fatalf("the button is in sight from the start: %+v", button)
	}

	// The player goes on sliding, so the keys are still held when the wall holds.
	x.do("mousemove", far.centre.X, far.centre.Y, "keydown", "w", "keydown", "Right")
	awaitPose("a slide along the wall", func(x, z, _ float64) bool { return x == 2.65 && z > 4 })
	x.do("keyup", "w", "keyup", "Right")
	x.awaitColor("the wall from nearer", red, far.area*5/4)

	const drag, turn = 300, 1.5
	x.do("mousedown", 1)
	tap("a", math.Pi/2)
	x.do("mousemove_relative", "--", -drag, 0, "mouseup", 1)
	button := x.awaitColor("the button, after turning", magenta, 1000)
	tap("s", turn-math.Pi)

	for _, want := range []string{"count 1", "count 2"} {
		x.do("mousemove", button.centre.X, button.centre.Y, "click", 1)
		player.await(want, func(line string) bool { return line == want })
	}
	small := x.awaitColor("the button's new colour", yellow, 1000)

	x.do("search", "--name", "Paranode", "windowmove", 0, 0, "windowsize", screenWidth, screenHeight)
	x.awaitColor("the button in a larger window", yellow, 2*small.area)

	x.do("key", "Escape")
	player.awaitExit()
}
