package stage

import (
	"fmt"
	"image"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"golang.org/x/image/font/gofont/gomono"

	"paranode/node/internal/gallery"
	"paranode/npl"
	"paranode/world"
	"paranode/world/ui"
)

// widgets gives scripts a short way to attach an object that is 100 by 30.
const widgets = `local function new(kind, name, y) local o = ParaUI.CreateUIObject(kind, name, "_lt", 0, y or 0, 100, 30) o:AttachToRoot() return o end `

func (p *play) strike(strokes ...ui.Stroke) *play {
	p.tick(world.Input{Devices: ui.Input{Strokes: strokes}})
	return p
}

func (p *play) tap(key ui.Key, x, y float64) *play {
	at := ui.Point{X: x, Y: y}
	return p.strike(ui.Stroke{Kind: ui.Press, Key: key, At: at}, ui.Stroke{Kind: ui.Release, Key: key, At: at})
}

func (p *play) shapes() []ui.Shape { return p.Snapshot().UI.Shapes(image.Pt(1280, 720)) }

func TestAlignmentsMeanWhatNPLScriptsExpect(t *testing.T) {
	player(t, `local outer = ParaUI.CreateUIObject("container", "", "_lt", 1000, 2000, 400, 200)
		for align in ("_lt _rt _lb _rb _ct _ctt _ctb _ctl _ctr _fi _mt _mb _ml _mr"):gmatch("%S+") do
			local o = ParaUI.CreateUIObject("text", "", align, 1, 2.5, 40, 20)
			outer:AddChild(o)
			say(align, o:GetAbsPosition())
		end`).want(
		"_lt 1001 2002 40 20", "_rt 1401 2002 40 20", "_lb 1001 2202 40 20", "_rb 1401 2202 40 20", "_ct 1201 2102 40 20",
		"_ctt 1181 2002 40 20", "_ctb 1181 2182 40 20", "_ctl 1001 2092 40 20", "_ctr 1361 2092 40 20", "_fi 1001 2002 359 178",
		"_mt 1001 2002 359 20", "_mb 1001 2178 359 20", "_ml 1001 2002 40 178", "_mr 1359 2002 40 178")
}

func TestCreatingAUIObjectAgainReturnsIt(t *testing.T) {
	player(t, widgets+`local b = new("button", "b")
		b.text, b.x = "kept", 7
		say(new("button", "b") == b, b.text, b.x, new("button", "") == new("button", ""))
		say(new("button", "b", 50) == b, b.x, b.y)
		say(ParaUI.GetUIObject("b") == b, ParaUI.GetUIObject(b.id) == b, ParaUI.GetUIObject("none"):IsValid())
		NPL.activate("other.npl", {})`,
		"other.npl", widgets+`print(ParaUI.GetUIObject("b").text, new("button", "b").text == "", new("text", "b").type)`,
	).want("true kept 7 false", "true 0 50", "true true false", "kept true text")
}

func TestDestroyingAUIObjectFreesAllThatItHeld(t *testing.T) {
	p := player(t, widgets+`local before = ParaScene.GetStats().bytes
		local box, list, edit = new("container", "box"), new("list", "list"), new("imeeditbox", "edit")
		box:AddChild(list) box:AddChild(edit)
		list:SetItems({"a", "b", 3}) list:AddItem("four") list:RemoveItem(1) list:SetItems({}) list:AddItem("x")
		box.background, box.text, edit.font, edit.placeholder, edit.onchange = "p.png", "title", "f.ttf", "hint", print
		edit:Focus()
		say(box:GetChild("edit") == edit, edit.parent == box, ParaUI.GetFocus(), ParaScene.GetStats().bytes > before)
		ParaUI.Destroy("box") ParaUI.Destroy(box) ParaUI.Destroy("none")
		say(edit:IsValid(), edit.text, ParaUI.GetFocus(), ParaScene.GetStats().bytes - before)`,
		"p.png", heightMap([]uint16{0}), "f.ttf", string(gomono.TTF))
	p.want(`true true editbox "edit" true`, "false nil nil 0")
	if stats := p.cfg.Gallery.Stats(); stats.Unused != 2 || p.Snapshot().UI != nil {
		t.Errorf("the gallery has %+v, and the screen is %v", stats, p.Snapshot().UI)
	}
}

func TestUIEventsReachFunctionsAndNeurons(t *testing.T) {
	p := player(t, widgets+`local function tell() say(msg.event, ParaUI.GetUIObject(msg.object).name, msg.text, msg.selected) end
		new("button", "b").onclick = "other.npl"
		local edit, list, picture = new("editbox", "e", 100), new("listbox", "l", 200), new("image", "i", 300)
		list:SetItems({"one", "two"})
		edit.onchange, edit.onsubmit, edit.oncancel, list.onselect, picture.onclick = tell, tell, tell, tell, tell`,
		"other.npl", `NPL.this(function() print(msg.event, msg.name) end)`)
	p.tap("mouseleft", 9, 9).want("onclick b")
	p.tap("mouseleft", 9, 109).strike(ui.Stroke{Kind: ui.Type, Text: "ж"}).tap("enter", 0, 0).tap("escape", 0, 0)
	p.want("onchange e ж nil", "onsubmit e ж nil", "oncancel e ж nil")
	p.tap("mouseleft", 9, 209).tap("down", 0, 0).tap("mouseleft", 9, 309).want("onselect l one 1", "onselect l two 2", "onclick i  nil")
}

func TestDevicesReachScriptsUnlessTheInterfaceTakesThem(t *testing.T) {
	p := player(t, widgets+`new("editbox", "e")
		for _, event in ipairs{"onkeydown", "onkeyup", "onmousedown", "onmouseup", "onmousewheel"} do
			ParaUI.SetHandler(event, error)
			ParaUI.SetHandler(event, function() say(msg.event, msg.key or msg.button or msg.notches, msg.x, ParaUI.IsKeyPressed("DIK_W")) end)
		end
		ParaUI.SetHandler("onresize", function()
			say(msg.width, msg.height, ParaUI.GetScreenSize())
			say(ParaUI.GetAxis("lefty"), ParaUI.GetMousePosition())
			local hit = ParaScene.Pick(ParaUI.GetMouseRay())
			say(hit.object == me)
		end)`)
	p.tick(world.Input{Devices: ui.Input{
		Display: ui.Display{Width: 800, Height: 600, Scale: 2}, Pointer: ui.Point{X: 400, Y: 310}, Axes: [ui.Axes]float64{ui.LeftY: -0.5},
	}})
	p.want("400 300 400 300 2", "-0.5 200 155", "true")
	p.tap("w", 0, 0).want("onkeydown w nil true", "onkeyup w nil true")
	p.tap("mouseright", 300, 300).want("onmousedown right 150 false", "onmouseup right 150 false")
	p.strike(ui.Stroke{Kind: ui.Scroll, Notches: 2, At: ui.Point{X: 300}}).want("onmousewheel 2 150 false")
	p.tap("mouseleft", 9, 9).tap("w", 0, 0).want()
}

func TestAScriptOrAFocusedButtonStopsTheBuiltInControls(t *testing.T) {
	in := world.Input{Forward: 1, Up: 1, Yaw: 1}
	left := func(script string, held ...ui.Key) string {
		in.Devices = ui.Input{Held: held}
		for _, key := range held {
			in.Devices.Strokes = append(in.Devices.Strokes, ui.Stroke{Kind: ui.Press, Key: key})
		}
		out := player(t, widgets+script).want().tickUI(in)
		return fmt.Sprint(out.Forward, out.Up, out.Yaw)
	}
	got := []string{
		left(`ParaUI.SetControls{walk = false}`), left(`ParaUI.SetControls{walk = false, camera = false} ParaUI.SetControls{walk = true}`),
		left(`new("button", "b"):Focus()`, "w", "space"), left(`new("button", "b"):Focus()`, "up"),
	}
	if !slices.Equal(got, []string{"0 0 1", "1 1 0", "1 0 1", "0 1 1"}) {
		t.Errorf("got %q", got)
	}
}

func TestTappingSpaceOnAButtonIsNoJump(t *testing.T) {
	p := player(t, widgets+`new("button", "b"):Focus()`).tap("space", 0, 0)
	if p.tickUI(world.Input{Up: 1}).Up != 0 || p.run(1).tickUI(world.Input{Up: 1}).Up != 1 {
		t.Error("the avatar jumps just after, or never does again")
	}
}

func TestBackgroundsAndColors(t *testing.T) {
	p := player(t, widgets+`local o = new("image", "o")
		for _, c in ipairs{"#f80", "#ff880080", "255 136 0", {1, 0.5, 0, 0.5}} do o.color, o.background = c, c say(o.color, o.background) end
		o.color, o.background = nil, nil
		say(o.color, o.background)
		o.background = "p.png;1 0 2 2:1 0 1 0"`, "p.png", heightMap([]uint16{0, 0, 0}, []uint16{0, 0, 0}))
	p.want("#ff8800 #f80", "#ff880080 #ff880080", "#ff8800 255 136 0", "#ff800080 #ff800080", "nil nil")
	if got := p.shapes()[0].Picture; got.Image == nil || got.Part != image.Rect(1, 0, 3, 2) || got.Margins != [4]int{1, 0, 1, 0} {
		t.Errorf("the picture is %+v", got)
	}
}

func TestPicturesAndFontsAppearWhenTheyArrive(t *testing.T) {
	f := files{"p.png": heightMap([]uint16{0}), "f.ttf": string(gomono.TTF), "main.npl": widgets + `
		local o = new("image", "o") o.background, o.font, o.text = "p.png", "f.ttf", "i" ParaUI.SetFont("f.ttf")`}
	synctest.Test(t, func(t *testing.T) {
		slow := slowFiles{f, make(chan struct{})}
		p := start(t, f, Config{Player: true, Gallery: gallery.New(gallery.Config{Files: slow, Background: true})}).want()
		if first := p.shapes()[0]; first.Text != "i" || first.Face.Fonts[0] != nil {
			t.Errorf("at first it shows %+v", first)
		}
		close(slow.let)
		synctest.Wait()
		if s := p.shapes(); s[0].Picture.Image == nil || s[1].Face.Fonts[0] == nil || s[1].Face.Fonts[0] != p.Snapshot().UI.Font() {
			t.Errorf("then it shows %+v", s)
		}
	})
}

func TestABrokenFontIsReportedAndTheTextStillShows(t *testing.T) {
	p := player(t, widgets+`local o = new("button", "o") o.font, o.text = "f.ttf", "Go"`, "f.ttf", "not a font")
	if p.wantFault("f.ttf"); p.shapes()[1].Text != "Go" {
		t.Errorf("it shows %+v", p.shapes())
	}
}

func TestAHostsInterfaceWorksUnseen(t *testing.T) {
	p := start(t, files{"main.npl": widgets + `local o = new("button", "o") o.text, o.font, o.background = "Go", "none.ttf", "none.png"
		print(o.text, ParaUI.IsKeyPressed("w"), ParaUI.GetScreenSize())`}, Config{})
	if p.run(1).want("Go false 1280 720 1"); p.screen() != nil {
		t.Error("it is shown")
	}
}

func TestABadUICallNamesItsArgument(t *testing.T) {
	for script, want := range map[string]string{
		`new("slider", "")`: `type must be one of container,`,
		`ParaUI.CreateUIObject("text", "", "_xx", 0, 0, 1, 1)`:   `align must be one of _lt,`,
		`ParaUI.CreateUIObject("text", "", "_lt", 0, 0, 0/0, 1)`: `w must be from -65536 to 65536`,
		`b.visible = 1`:                                           `visible must be true or false`,
		`b.txt = ""`:                                              `setting "txt": a UI object has no such writable field: it has background,`,
		`b.id = 3`:                                                `no such writable field`,
		`b.text = ("x"):rep(16385)`:                               `text is 16385 bytes long`,
		`b.color = "red"`:                                         `color must be a color`,
		`b.background = "#12345"`:                                 `background must be a color`,
		`b.background = "300 0 0"`:                                `background must be a color`,
		`b.background = "../../x.png"`:                            `bad background`,
		`b.font = "builtin:x"`:                                    `font must be a path, builtin:regular`,
		`b.fontsize = 129`:                                        `fontsize must be from 4 to 128`,
		`b.onclick = 3`:                                           `onclick must be a function`,
		`b.selected = 1`:                                          `self is button "b", not a listbox`,
		`b:AddChild(new("text", ""))`:                             `only a container has children`,
		`b:AddChild(me)`:                                          `child must be a UI object`,
		`b.AttachToRoot()`:                                        `call it with a colon`,
		`ParaUI.Destroy(b) b.text = ""`:                           `invalid or was destroyed`,
		`ParaUI.Destroy("root")`:                                  `the root`,
		`ParaUI.GetUIObject("root").x = 1`:                        `the root`,
		`new("list", ""):SetItems{"a", {}}`:                       `items[2] must be a string`,
		`new("list", ""):GetItem(1)`:                              `index is of no item`,
		`ParaUI.IsKeyPressed("jump")`:                             `key must be the name of a key`,
		`ParaUI.SetHandler("onjump", print)`:                      `event must be one of onkeydown,`,
		`ParaUI.SetControls{fly = false}`:                         `options has no field "fly"`,
		`for i = 1, 4096 do new("text", "") end`:                  `4096 objects, which is the limit`,
		`for i = 1, 17 do new("text", "").font = i .. ".ttf" end`: `16 fonts`,
	} {
		f := files{"main.npl": prelude + widgets + `local b = new("button", "b") ` + script}
		if p := startWith(t, f, Config{}, npl.Limits{}); !strings.Contains(strings.Join(p.lines, "\n"), want) {
			t.Errorf("%s gives %q, want %q", script, p.lines, want)
		}
	}
}

func TestTheInterfaceCountsInTheScenesMemory(t *testing.T) {
	start(t, files{"main.npl": widgets + `local list, row = new("list", ""), ("x"):rep(1000)
		for i = 1, 300 do list:AddItem(row) end`}, Config{Memory: 256 << 10}).wantFault("256 KiB")
}
