package editor

import (
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/npl"
	"paranode/world/ui"
)

const (
	crate   = `crate = prop("crate", 6, 0) `
	change1 = `ParaEdit.Change{neuron = "main.npl", name = "crate", `
	box1    = `ParaEdit.Place{name = "box1", model = "builtin:box", position = {8, 0, 3}, solid = true}`
	header  = "-- Paranode edits, format 1\n\n"
)

func (d *desk) placeBox() {
	d.tap("4")
	d.click(8.1, 0, 2.9)
	d.tap("1")
}

func TestADragShowsAtOnceAndIsSavedAtItsEndAsOneStep(t *testing.T) {
	d := newDesk(t, crate)
	d.point(6, 1, 0)
	d.down("mouseleft")
	d.point(7, 1, 1)
	d.point(9.1, 1, -2.1)
	if d.want(); d.object("main.npl", "crate").Position.V != (mgl64.Vec3{9, 0, -2}) {
		t.Fatalf("the crate is %v", d.object("main.npl", "crate"))
	}
	d.lift("mouseleft")
	d.want(change1 + `position = {9, 0, -2}}`)
	d.sees("not yet published")
	d.publish()
	d.sees("Saved and published")
	d.tap("ctrl", "z")
	if d.want(); d.object("main.npl", "crate").Position.V != (mgl64.Vec3{6, 0, 0}) {
		t.Fatalf("the crate is %v", d.object("main.npl", "crate"))
	}
	d.tap("ctrl", "shift", "z")
	d.want(change1 + `position = {9, 0, -2}}`)
}

func TestEachGestureWritesItsLine(t *testing.T) {
	for want, do := range map[string]func(d *desk){
		"": func(d *desk) {
			d.down("mouseleft")
			d.point(9, 1, 0)
			d.tap("escape")
			d.lift("mouseleft")
			d.dragBy(2, 2)
		},

		change1 + `position = {6, 2, 0}}`:     func(d *desk) { d.down("shift"); d.dragBy(0, -92) },
		change1 + `position = {6.5, 0, 0.5}}`: func(d *desk) { d.tap("up"); d.tap("right") },
		change1 + `position = {6, 0.05, 0}}`:  func(d *desk) { d.tap("g"); d.tap("pageup") },
		change1 + `facing = math.rad(45)}`:    func(d *desk) { d.tap("2"); d.dragBy(64, 0) },
		change1 + `facing = math.rad(-30)}`:   func(d *desk) { d.down("period"); d.send(ui.Stroke{Kind: ui.Repeat, Key: "period"}); d.lift("period") },
		change1 + `scale = 2}`:                func(d *desk) { d.tap("3"); d.dragBy(100, 0) },
		change1 + `scale = {1, 1.25, 1}}`:     func(d *desk) { d.tap("shift", "equal") },
		change1 + `solid = false}`:            func(d *desk) { d.tap("minus"); d.press("Reset"); d.press("Solid") },
		change1 + `color = {1, 1, 1}}`: func(d *desk) {
			corner := d.panels.controls.Box().Min
			d.at = ui.Point{X: float64(corner.X + 5), Y: float64(corner.Y + 5)}
			d.tap("mouseleft")
		},
		`ParaEdit.Remove{neuron = "main.npl", name = "crate"}`:                                       func(d *desk) { d.tap("up"); d.tap("delete") },
		`ParaEdit.Place{name = "crate1", model = "builtin:box", position = {6, 0, 1}, solid = true}`: func(d *desk) { d.tap("ctrl", "d") },
		`ParaEdit.Place{name = "cone1", model = "builtin:cone", position = {6, 1, 0}, solid = true}`: func(d *desk) {
			d.press("Place")
			d.sees("models/My Tree.obj")
			d.press("builtin:cone")
			d.click(6, 1, 0)
		},
		strings.Replace(box1, "box1", `\"]] дом`, 1): func(d *desk) {
			d.placeBox()
			d.panels.tree.Focus(d.panels.name)
			d.tap("ctrl", "a")
			d.send(ui.Stroke{Kind: ui.Press, Key: "4"}, ui.Stroke{Kind: ui.Type, Text: `"]] дом`}, ui.Stroke{Kind: ui.Release, Key: "4"})
			d.tap("enter")
		},
	} {
		d := newDesk(t, crate, "models/My Tree.obj", "")
		d.click(6, 1, 0)
		do(d)
		d.want(want)
		previewed := d.scene()
		d.publish()
		if sameScene(t, "the release", d.scene(), previewed); d.work.previewing {
			t.Errorf("%s is still a preview", want)
		}
	}
}

func TestTheWorldHasNoInputWhileItIsOpen(t *testing.T) {
	d := newDesk(t, crate+`crate.onclick = function() print("clicked") end
		for _, event in ipairs{"onkeydown", "onkeyup", "onmousedown"} do ParaUI.SetHandler(event, function() print(event, msg.key) end) end`)
	eye := d.shown.Camera.Eye
	d.click(6, 1, 0)
	d.tap("w")
	if d.shown.Camera.Eye[0] <= eye[0] {
		t.Error("the camera has not flown")
	}
	d.tap("escape")
	d.tap("escape")
	d.down("x")
	d.tap("f4")
	d.lift("x")
	if want := []string{"onkeydown\tx", "onkeyup\tx"}; !slices.Equal(d.printed, want) {
		t.Errorf("scripts heard %q", d.printed)
	}
	d.away = true
	if d.tap("f4"); d.Open() || d.shown.UI != nil {
		t.Error("it is open in a world that the player is not in")
	}
}

func TestItSaysWhyAnObjectCannotBeEdited(t *testing.T) {
	d := newDesk(t, crate+`prop("", 6, 4) prop("hat", 0, 0):AttachTo(crate, 0, 0, -4)`)
	for why, at := range map[string]mgl64.Vec3{"no name": {6, 1, 4}, `attached to object "crate"`: {6, 1, -4}, "a player": {0, 1.2, 0}} {
		d.click(at[0], at[1], at[2])
		d.tap("delete")
		d.tap("up")
		d.sees(why)
		d.want()
	}
}

func TestBrushesShapeGroundThatHasNoTerrain(t *testing.T) {
	d := newDesk(t, "")
	stroke := func(tool ui.Key, x, z float64, ticks int) {
		d.tap(tool)
		d.point(x, d.height(x, z), z)
		d.down("mouseleft")
		d.wait(ticks)
		d.lift("mouseleft")
	}
	stroke("5", 10, 0, 0)
	d.want(`ParaEdit.Raise{radius = 4, amount = 0.24, at = {{10, 0}}}`)
	if d.height(10, 0) != float64(float32(0.24)) || d.height(10, 2) != d.height(10, -2) || d.height(10, 4) != 0 {
		t.Fatalf("the hill is %v", d.ground())
	}
	stroke("5", 10, 0, 40)
	peak := d.height(10, 0)
	if stroke("8", 10, 0, 10); d.height(10, 0) > peak-0.2 {
		t.Errorf("smoothing took the peak from %v to %v", peak, d.height(10, 0))
	}
	level := d.height(8, 0)
	if stroke("7", 8, 0, 20); math.Abs(d.height(9, 1)-level) > 0.02 {
		t.Errorf("flattening to %v left %v", level, d.height(9, 1))
	}
	if stroke("6", 10, 8, 0); d.height(10, 8) > -0.2 {
		t.Error("there is no pit")
	}
	for range 5 {
		d.tap("ctrl", "z")
	}
	if d.want(); len(d.shown.Ground.Tiles) > 0 {
		t.Error("undoing has left tiles")
	}
}

func TestNewNeuronsWorkAndTheFoldersAreOnOffer(t *testing.T) {
	d := newDesk(t, "", "neurons/box1.npl", "-- mine", "server/closed.npl", "", "server/open.npl", "", "spin.lua", "function onstart() end",
		"paranode.toml", "public = ['server/open.npl']\n[groups.server]\nfiles = ['server']")
	d.placeBox()
	d.press("On click")
	d.sees("New neuron main.npl neurons/box1.npl server/open.npl ")
	d.press("New neuron")
	d.press("Behaviour")
	d.sees("New neuron spin.lua ")
	d.press("New neuron")
	d.want(strings.TrimSuffix(box1, "}") + `, onclick = "neurons/box1-2.npl", behavior = "neurons/box1.lua"}`)
	d.publish()
	d.put("main.npl", "-- a later release")
	d.publish()
	d.tap("f4")
	d.camera = cameraAt(d.shown.Camera)
	d.click(8, 0.5, 3)
	d.wait(2)
	for v := range d.shown.Objects() {
		if v.Text == "Clicks: 1" && d.object("", "box1").Facing.V > 0.7 {
			return
		}
	}
	t.Errorf("a click has left %v", d.object("", "box1"))
}

func TestAnEditOverrulesPlayButAReloadDoesNot(t *testing.T) {
	d := newDesk(t, crate, "push.npl", `NPL.this(function() ParaScene.GetObject("crate"):SetPosition(6, 0, 4) end)`)
	where := func(x, z float64) {
		t.Helper()
		if d.publish(); d.object("main.npl", "crate").Position.V != (mgl64.Vec3{x, 0, z}) {
			t.Fatalf("the crate is %v", d.object("main.npl", "crate"))
		}
	}
	d.click(6, 1, 0)
	d.tap("up")
	where(6.5, 0)
	check(t, d.group.Start("push.npl", ""))
	d.tap("equal")
	where(6, 4)
	d.tap("down")
	where(5.5, 4)
	d.press("Reset")
	where(6, 0)
}

func TestTheAuthorsOwnSavesAreKept(t *testing.T) {
	const loop = `for i = 1, 2 do ParaEdit.Place{name = "box" .. i, model = "builtin:box", position = {6, 0, 2 * i}} end`
	d := newDesk(t, crate, npl.EditsFile, header+loop+"\n")
	d.point(6, 1, 0)
	d.down("mouseleft")
	d.point(8, 1, 0)
	d.put(npl.EditsFile, header+loop+"\n"+change1+"scale = 2} -- big\n")
	d.lift("mouseleft")
	moved := change1 + "position = {8, 0, 0}, scale = 2} -- big"
	d.want(loop, moved)
	d.click(6, 1, 4)
	d.tap("delete")
	removed := `ParaEdit.Remove{neuron = "edits.npl", name = "box2"}`
	d.want(loop, moved, removed)
	if d.object("", "box1").Name == "" || d.object("", "box2").Name != "" {
		t.Error("the preview does not have the loop's first box alone")
	}
	moved = strings.Replace(moved, "8", "9", 1)
	d.put(npl.EditsFile, header+loop+"\n"+moved+"\n"+removed+"\n-- new\n")
	d.tap("ctrl", "z")
	d.tap("ctrl", "z")
	d.sees("changed by hand")
	d.want(loop, moved, "-- new")
}

func TestAFileThatIsNotTheEditorsIsLeftAlone(t *testing.T) {
	for text, why := range map[string]string{"x = 1": "edits.npl:1: the editor did not make", header + "if x then": "edits.npl:3: "} {
		d := newDesk(t, "")
		d.put(npl.EditsFile, text)
		d.placeBox()
		if d.sees(why); string(d.release()[npl.EditsFile]) != text || d.object("", "box1").Name != "" {
			t.Errorf("%q has become %q", text, d.release()[npl.EditsFile])
		}
		check(t, os.Remove(filepath.Join(d.dir, npl.EditsFile)))
		d.placeBox()
		d.want(box1)
	}
}

func TestAReleaseThatFailsLeavesTheEditsAsTheyWere(t *testing.T) {
	d := newDesk(t, crate, npl.EditsFile, header+box1+"\n"+change1+"scale = 2, onclick = 'main.npl'}\nParaEdit.Raise{radius = 4, amount = 1, at = {{9, 9}}}\n")
	d.tap("f4")
	before := d.scene()
	for line, why := range map[string]string{
		`ParaEdit.Place{name = "box1", model = "builtin:cone"} ParaEdit.Place{name = "box1", model = "builtin:cone"}`: `another line for "box1"`,
		`ParaEdit.Place{name = "a", model = "builtin:box", onclick = "none.npl"}`:                                     "none.npl",
		`ParaEdit.Change{neuron = "main.npl", name = "crate", color = {2, 0, 0}}`:                                     "from 0 to 1",
		`ParaEdit.Raise{radius = 65, amount = 1, at = {{0, 0}}}`:                                                      "radius must be from 1 to 64",
		`ParaEdit.Smooth{radius = 4, at = {{0, 0}}}`:                                                                  "at[1][3]",
		`NPL.load("other.npl")`: "only the top level of edits.npl",
	} {
		files := d.release()
		files[npl.EditsFile], files["other.npl"] = []byte(line), []byte(box1)
		if err := d.member.stage.Reload(d.member.open(files)); err == nil || !strings.Contains(err.Error(), why) || !strings.Contains(err.Error(), ".npl:1: ") {
			t.Errorf("%s gives %v", line, err)
		}
		d.wait(1)
		sameScene(t, line, d.scene(), before)
	}
}
