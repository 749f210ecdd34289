//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestEditingInARealWindow(t *testing.T) {
	x, dir := startXvfb(t), testWorld(t, "wall")
	owner := x.paranode("dev", "--local", "--home", t.TempDir(), "--size", fmt.Sprintf("%dx%d", windowWidth, windowHeight), dir)
	wall := x.awaitColor("the wall", red, 1)
	awaitSave := func(text string, present bool) {
		t.Helper()
		var saved []byte
		if !x.eventually(func() bool {
			saved, _ = os.ReadFile(filepath.Join(dir, "edits.npl"))
			return strings.Contains(string(saved), text) == present
		}) {
			t.Fatalf("waiting for %q to be there (%v), the file has %q", text, present, saved)
		}
	}
	// Keys of one frame come in no order, so each waits for the last to show.
	x.do("mousemove", wall.centre.X, wall.centre.Y, "key", "F4")
	tool := x.awaitColor("the chosen tool", yellow, 100)
	x.do("key", "4")
	x.awaitPatch("another tool", yellow, func(p patch) bool { return p.centre.X > tool.centre.X+30 })
	x.do("click", 1)
	awaitSave(`ParaEdit.Place{name = "box1"`, true)
	x.do("keydown", "ctrl", "key", "z")
	awaitSave("ParaEdit", false)
	// With nothing selected Escape closes the editor, and does not quit.
	x.do("keyup", "ctrl", "key", "Escape")
	closed := func(p patch) bool { return p.area == 0 }
	x.awaitPatch("the editor to close", yellow, closed)
	x.do("key", "F4")
	x.awaitColor("the editor again", yellow, 100)
	x.do("key", "F4")
	x.awaitPatch("the editor to close again", yellow, closed)
	x.do("key", "Escape")
	owner.awaitExit(0)
}
