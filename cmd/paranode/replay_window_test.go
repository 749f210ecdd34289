//go:build linux

package main

import (
	"os"
	"path/filepath"
	"testing"
)

func TestReplayingInARealWindow(t *testing.T) {
	x := startXvfb(t)
	// The box is red for the first five minutes, and then yellow.
	dir := soundingWorld(t)
	script := filepath.Join(dir, "main.npl")
	err := os.WriteFile(script, append(must(os.ReadFile(script)), `
		local cover = ParaScene.CreateMeshPhysicsObject("", "builtin:box", 1, 1, 1, false, "")
		local x, y, z = ParaCamera.GetLookAtPos()
		cover:SetPosition(x, y - 4, z) cover:SetScale(3, 8, 8) cover:SetColor(1, 1, 0)
		NPL.after(300, function() ParaScene.Attach(cover) end)`...), 0o666)
	if err != nil {
		t.Fatal(err)
	}
	x.paranode("run", dir, "--ticks", "24000", "--record", "game.replay").awaitExit(0)
	replay := x.paranode("replay", "game.replay", "--fullscreen")
	replay.awaitLine(silenceNote) // so it had a sound to play
	box := x.awaitColor("the box", red, 1)
	gone := func(p patch) bool { return p.area == 0 }

	x.do("mousemove", screenWidth*3/4, screenHeight-3, "click", 1)
	x.awaitColor("the cover, after a click on the bar", yellow, 100)
	x.do("key", "Home")
	x.awaitPatch("the start again", yellow, gone)

	x.do("mousemove", box.centre.X, box.centre.Y, "keydown", "a")
	x.awaitPatch("the camera to fly left", red, func(p patch) bool { return p.area == 0 || p.centre.X > box.centre.X+20 })
	x.do("keyup", "a", "key", "c")
	x.awaitPatch("the recorded camera", red, func(p patch) bool { return p.area > 0 && max(p.centre.X-box.centre.X, box.centre.X-p.centre.X) < 5 })
	x.do("key", "Escape")
	replay.awaitExit(0)
}
