//go:build linux

package main

import (
	"encoding/json"
	"fmt"
	"image"
	"image/png"
	"math"
	"net"
	"os"
	"path/filepath"
	"testing"
)

const windowWidth, windowHeight = 640, 360

// testWorld copies a world of testdata/window, whose main.npl says what is in it.
func testWorld(t *testing.T, name string) string {
	dir := filepath.Join(t.TempDir(), name)
	if err := os.CopyFS(dir, os.DirFS(filepath.Join("testdata", "window", name))); err != nil {
		t.Fatal(err)
	}
	return dir
}

func (x *xvfb) publish(dir string) (link string) {
	x.t.Helper()
	var published struct{ Link string }
	x.paranode("publish", "--local", "--home", x.t.TempDir(), dir).
		await("the link", func(line string) bool { return json.Unmarshal([]byte(line), &published) == nil })
	return published.Link
}

func (x *xvfb) play(link string, flags ...string) *xClient {
	x.t.Helper()
	size := fmt.Sprintf("%dx%d", windowWidth, windowHeight)
	return x.paranode(append([]string{"play", "--local", "--home", x.t.TempDir(), "--size", size, link}, flags...)...)
}

func TestPlayingInARealWindow(t *testing.T) {
	x := startXvfb(t)
	player := x.play(x.publish(testWorld(t, "wall")))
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
	player.awaitExit(0)
}

func checkPictureSize(t *testing.T, path string, width, height int) {
	t.Helper()
	file, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	if picture, err := png.Decode(file); err != nil || picture.Bounds() != image.Rect(0, 0, width, height) {
		t.Errorf("%s is not a picture of %dx%d: %v", path, width, height, err)
	}
}

func TestTheWindowsOwnKeys(t *testing.T) {
	x := startXvfb(t)
	player := x.play(x.publish(testWorld(t, "plain")))
	// The world is red and blue, so whatever is white is the window's own text.
	box := x.awaitColor("the box", red, 1)
	hint := x.awaitColor("the hint", white, 1)
	x.do("mousemove", box.centre.X, box.centre.Y, "key", "F3")
	x.awaitPatch("the overlay, at the top left", white, func(p patch) bool { return p.centre.X < hint.centre.X-20 && p.centre.Y < hint.centre.Y-20 })

	for range 2 {
		x.do("key", "F12")
		checkPictureSize(t, player.awaitLine("Saved a picture as "), windowWidth, windowHeight)
	}
	if saved, _ := filepath.Glob(filepath.Join(x.dir, "paranode-*.png")); len(saved) != 2 {
		t.Errorf("saved %q", saved)
	}
	x.do("key", "F3")
	x.awaitPatch("no overlay", white, func(p patch) bool { return p.centre.Y > hint.centre.Y-20 })

	x.do("key", "space")
	player.awaitLine("aloft")

	x.do("key", "F11")
	x.awaitColor("the box in full screen", red, 2*box.area)
	x.do("key", "alt+Return")
	x.awaitPatch("the box in a window again", red, func(p patch) bool { return p.area > 0 && p.area < box.area*5/4 })
}

func TestTheWindowOpensBeforeTheWorldHasCome(t *testing.T) {
	// A peer that never answers keeps the player waiting.
	mute, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer mute.Close()
	link := fmt.Sprintf("para://k51qzi5uqu5dmcuz7dw1vweal0f7p89yuwcwy9jxwdhcp6no8wm0imdvstdxk0?peer=/ip4/127.0.0.1/tcp/%d/p2p/%s",
		mute.Addr().(*net.TCPAddr).Port, "12D3KooWMc6viLXu8bfYyTq9PcBEYj9mckWmmuP1wy4oBZmL6pdM")
	x := startXvfb(t)
	player := x.play(link)
	window := x.awaitColor("the window", white, 1)
	x.do("mousemove", window.centre.X, window.centre.Y, "key", "Escape")
	player.awaitLine("paranode: interrupted")
	player.awaitExit(exitFailed)

	mute.Close()
	player = x.play(link)
	if why := player.awaitLine("paranode: "); why == "interrupted" {
		t.Errorf("a link that leads nowhere gave %q", player.seen)
	}
	player.awaitExit(exitFailed)
}

func TestTheInterfaceAndScriptsGetTheDevices(t *testing.T) {
	x := startXvfb(t)
	player := x.play(x.publish(testWorld(t, "form")))
	edit, button := x.awaitColor("the edit box", yellow, 1000), x.awaitColor("the button", magenta, 1000)
	x.do("mousemove", edit.centre.X, edit.centre.Y, "key", "bracketleft")
	player.awaitLine("key leftbracket")

	x.do("click", 1)
	x.do("key", "x")
	player.awaitLine("text x")
	x.do("type", " Was")
	player.awaitLine("text x Was")
	x.do("keydown", "BackSpace")
	player.await("a held key to repeat", func(line string) bool { return line == "text " })
	x.do("keyup", "BackSpace", "key", "Escape")
	player.awaitLine("cancelled")

	x.do("mousemove", button.centre.X, button.centre.Y, "click", 1)
	if at := player.awaitLine("clicked the button at "); at != "0 0 0" {
		t.Errorf("typing walked the player to %s", at)
	}
	x.do("mousemove_relative", 200, 0, "click", 1)
	player.awaitLine("clicked the wall")
	x.do("search", "--name", "Paranode", "windowsize", 700, 400)
	player.awaitLine("size 700x400 at 1")

	x.do("key", "Escape")
	if player.awaitExit(0); player.count("clicked the wall") != 1 || player.count("key w") != 0 {
		t.Errorf("what was the interface's got past it: %q", player.seen)
	}
}
