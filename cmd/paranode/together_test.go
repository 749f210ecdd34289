//go:build linux

package main

import (
	"flag"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

var flagPicture = flag.String("flag-picture", "", "save the two windows of capture the flag as this PNG `file`")

// seated is a player with half of the screen.
type seated struct {
	*xClient
	x      *xvfb
	area   image.Rectangle
	window string
}

// seat opens a window, and waits until it shows the red team's button.
func (x *xvfb) seat(link, nick string, left int) seated {
	x.t.Helper()
	s := seated{x: x, area: image.Rect(left, 0, left+screenWidth/2-2, 420)}
	others, _ := x.command("xdotool", "search", "--name", "capture-the-flag").Output() // it fails if there are none
	s.xClient = x.play(link, "--nick", nick, "--mute", "--size", fmt.Sprintf("%dx%d", s.area.Dx(), s.area.Dy()))
	s.awaitLine("Choose a team.")
	placed := func() bool {
		windows, _ := x.command("xdotool", "search", "--onlyvisible", "--name", "capture-the-flag").Output()
		for _, window := range strings.Fields(string(windows)) {
			if !strings.Contains(string(others), window) {
				s.window = window
				x.do("windowmove", window, left, 0)
				return x.findIn(red, s.button(-1)).area > 300
			}
		}
		return false
	}
	if !x.eventually(placed) {
		x.t.Fatalf("%s's window never showed the lobby", nick)
	}
	return s
}

// button is the middle of the red team's, or with 1 of the blue team's.
func (s seated) button(side int) image.Rectangle {
	return image.Rect(-40, -15, 40, 15).Add(image.Pt(s.area.Min.X+s.area.Dx()/2+72*side, s.area.Max.Y-100))
}

func (s seated) click(r image.Rectangle) { s.x.do("mousemove", r.Min.X, r.Min.Y, "click", 1) }

func (s seated) enter(line string) {
	s.x.do("windowfocus", "--sync", s.window, "type", line)
	s.x.do("key", "Return")
}

func TestCaptureTheFlagInTwoWindows(t *testing.T) {
	x := startXvfb(t)
	dir, err := filepath.Abs("../../examples/flag")
	if err != nil {
		t.Fatal(err)
	}
	link := x.publish(dir)
	ann := x.seat(link, "Ann", 0)
	ann.click(ann.button(-1))
	ann.awaitLine("You play for red.")
	bob := x.seat(link, "Bob", screenWidth/2+2)
	bob.click(bob.button(1))
	bob.awaitLine("Go!")

	// The far base is a few red pixels. Only Ann, from near, can be more.
	seesAnn := func() bool { return x.findIn(red, bob.area).area > 250 }
	if !x.eventually(func() bool { return !seesAnn() }) {
		t.Fatal("Bob's window is red before Ann has come")
	}
	ann.enter("/go blue base")
	bob.awaitLine("Ann has the blue flag.")
	ann.enter("/say Catch me if you can")
	if !x.eventually(seesAnn) {
		t.Fatal("Bob never saw Ann")
	}
	if *flagPicture != "" {
		bob.enter("/me gives chase")
		x.save(*flagPicture, ann.area.Union(bob.area))
	}
	ann.enter("/go red base")
	bob.awaitLine("Ann scores for red.")

	x.do("windowfocus", "--sync", ann.window, "key", "Escape")
	ann.awaitExit(0)
	bob.awaitLine("A team has gone.")
}

func (x *xvfb) save(path string, area image.Rectangle) {
	file, err := os.Create(path)
	if err != nil {
		x.t.Fatal(err)
	}
	defer file.Close()
	if err := png.Encode(file, x.photograph().SubImage(area)); err != nil {
		x.t.Fatal(err)
	}
}
