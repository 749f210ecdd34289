package stage

import (
	"testing"

	"paranode/world"
	"paranode/world/ui"
)

func TestTheFlagStaysInHandAndItsGhostIsUnbroken(t *testing.T) {
	const main = `pole = global(block("flag", 9, 0)) pole:SetColor(1, 0, 0) pole:PlaySound("beep.wav", {loop = true})
		cloth = global(ParaScene.CreateMeshPhysicsObject("", "builtin:box")) cloth:AttachTo(pole, 0, 2, 0)
		ball = global(man("ball", 20, 0)) ball:SetColor(0, 0, 0) ball:PlaySound("beep.wav", {loop = true})
		pole:Detach() pole:SetPosition(9, 0, 0)
		ParaWorld.onjoin = function() print("joined") end ParaWorld.onappear = function() print("appeared") end
		ParaWorld.Say("welcome")`
	w := hostWorld(t, main)
	ann := w.join("ann", 3, `ParaWorld.ondisappear = function() print("gone") end ParaWorld.onchat = function() print(msg.text) end`)
	w.do(w.host, `pole:AttachTo(ParaWorld.GetPlayer("ann").avatar, 0, 1, 0) ball:Lend("ann")`)
	w.host.lines, ann.lines = nil, nil
	ghost, before := ann.named("flag"), ann.census()
	w.draft(main).edit("1, 0, 0", "0, 1, 0")
	w.settle()
	w.host.want()
	ann.exec(`say(get("flag"):GetMount() == me, get("ball"):IsGhost(), get("flag"):GetColor())`).want("true false 0 1 0")
	if ann.named("flag") != ghost || ann.census() != before || before.voices != 2 {
		t.Errorf("the player had %+v and has %+v", before, ann.census())
	}
}

func TestATopLevelWritesOnlyKeysThatHoldWhatItLeft(t *testing.T) {
	const main = `ParaWorld.Clear("team") ParaWorld.Set("news", nil) ParaWorld.Set("phase", "lobby") ParaWorld.Set("goal", 3) ParaWorld.Set("round", 1)`
	const keys = `ParaWorld.Get("team/ann"), ParaWorld.Get("news"), ParaWorld.Get("phase"), ParaWorld.Get("goal"), ParaWorld.Get("round")`
	d := hostWorld(t, main).draft(main)
	d.exec(`ParaWorld.Set("team/ann", "red") ParaWorld.Set("news", "go") ParaWorld.Set("phase", "match") ParaWorld.Set("round", nil)`)
	d.edit(`"goal", 3`, `"goal", 5`).says(keys, "red go match 5 nil")
	d.edit(`ParaWorld.Set("phase", "lobby") ParaWorld.Set("goal", 5)`, "").says(keys, "red go match nil nil")
}

func TestRulesFollowAReload(t *testing.T) {
	const main = `ParaWorld.SetSpeedLimit(8) ParaWorld.SetInterest({range = 50}) ParaWorld.Allow("board", "all") ParaWorld.Ban("bob") ParaWorld.Ban("cy")`
	w := hostWorld(t, main)
	ann, d := w.join("ann", 0, ""), w.draft(main)
	d.exec(`ParaWorld.SetSpeedLimit(20) ParaWorld.Unban("cy")`)
	d.edit(`ParaWorld.SetInterest({range = 50}) ParaWorld.Allow("board", "all") ParaWorld.Ban("bob")`, "")
	w.settle()
	d.says(`ParaWorld.IsBanned("bob"), ParaWorld.IsBanned("cy")`, "false false")
	ann.exec(`say((pcall(ParaWorld.Set, "board", 1)))`).want("false")
	if rules := ann.member.Atlas.Rules(); rules.SpeedLimit != 20 || rules.Range != 0 {
		t.Errorf("the rules are %+v", rules)
	}
}

func TestATopLevelDoesNotRepeatItsDeeds(t *testing.T) {
	d := drafted(t, `ParaWorld.SetBeacon("gate", 9, 0, 9) ParaWorld.Travel("?at=gate") ParaAudio.StopAll()`)
	d.finish()
	d.says(`me:GetPosition()`, "9 0 9").exec(`me:SetPosition(1, 0, 1) music = ParaAudio.Play("beep.wav", {loop = true})`)
	d.edit().finish()
	d.says(`music:IsPlaying(), me:GetPosition()`, "true 1 0 1")
}

func TestAWatchIsReplacedAndToldTheCurrentValue(t *testing.T) {
	d := drafted(t, `ParaWorld.Watch("k", function(v) print("old", v) end)`)
	d.exec(`ParaWorld.Set("k", 1)`).want("old 1")
	d.edit(`"old"`, `"new"`).want("new 1").exec(`ParaWorld.Set("k", 2)`).want("new 2")
}

func TestWhatThePlayerTypedOrChoseStays(t *testing.T) {
	d := drafted(t, `e = ParaUI.CreateUIObject("editbox", "", "_lt", 0, 0, 200, 30) e.text = "a" e:AttachToRoot() e:Focus()
		l = ParaUI.CreateUIObject("list", "l", "_lt", 0, 100, 200, 100) l:SetItems({"x", "y"}) l.selected = 2 l:AttachToRoot()`)
	d.stroke(ui.Stroke{Kind: ui.Type, Text: "bc"})
	at := ui.Point{X: 20, Y: 110}
	d.stroke(ui.Stroke{Kind: ui.Press, Key: "mouseleft", At: at}, ui.Stroke{Kind: ui.Release, Key: "mouseleft", At: at})
	d.says(`e.text, l.text, e:HasFocus()`, "abc x false")
	d.edit(`{"x", "y"}`, `{"w", "x", "y"}`, "0, 0, 200, 30", "5, 0, 200, 30").says(`e.text, l.text, e:HasFocus(), e.x, l:GetItemCount()`, "abc x false 5 3")
}

func (d *draft) stroke(strokes ...ui.Stroke) {
	in := world.Input{}
	in.Devices.Strokes, in.Devices.Pointer = strokes, strokes[0].At
	d.tick(in)
}

func TestAPanelThatIsAddedLiesWhereItsLineIs(t *testing.T) {
	const front = `local b = ParaUI.CreateUIObject("button", "front", "_lt", 0, 0, 99, 99) b:AttachToRoot() b.onclick = function() print(msg.name) end`
	d := drafted(t, front)
	d.edit(front, `ParaUI.CreateUIObject("button", "back", "_lt", 0, 0, 99, 99):AttachToRoot() `+front)
	at := ui.Point{X: 20, Y: 20}
	d.stroke(ui.Stroke{Kind: ui.Press, Key: "mouseleft", At: at}, ui.Stroke{Kind: ui.Release, Key: "mouseleft", At: at})
	d.want("front")
}

func TestOnreadyDoesNotFireAgainForWhatIsInPlace(t *testing.T) {
	d := drafted(t, `ParaTerrain.SetTile(3, 3, "hill.png", {onready = function() print("terrain") end})
		s = ParaScene.LoadScene("", "lift.wrl", {onready = function() print("file") end}) s:On("Push", "touchTime", function() print("old") end)
		ParaScene.CreateScene("built", {{"Shape", {"Box", size = {1, 1, 1}}}}, {onready = function() print("built") end}):SetPosition(0, 0, 30)`,
		"lift.wrl", lift, "hill.png", heightMap([]uint16{9}))
	before := d.finish().want("terrain", "file", "built").census()
	if d.edit(`"old"`, `"new"`).finish().want(); d.census() != before {
		t.Errorf("it turns %+v into %+v", before, d.census())
	}
	d.clickDown(5).finish().want("new")
	d.edit("size = {1, 1, 1}", "size = {2, 2, 2}").finish().want("built")
}

func TestATileWhoseNeuronChangedLoadsAgain(t *testing.T) {
	const tile = `local lib = NPL.load("lib.lua") NPL.this(function()
		ParaTerrain.SetTile(msg.i, msg.j, function() return lib.height + 1 end) ParaScene.CreateMeshPhysicsObject("", "builtin:box") end)`
	d := drafted(t, `me:SetPosition(32, 0, 32) ParaTerrain.SetPager("t{i}_{j}.npl", 70, {fallback = "wilds.npl"})
		function first(i) local out = {} ParaTerrain.GetTileObjects(out, i, 0) return out[1] end
		function here() return ParaTerrain.GetHeight(32, 32), ParaTerrain.GetHeight(96, 32), home:IsValid(), wild:IsValid() end`,
		"t0_0.npl", tile, "wilds.npl", tile, "lib.lua", `NPL.export({height = 0})`)
	before := d.run(3).census()
	for _, step := range []struct {
		path  string
		pairs []string
		want  string
	}{
		{"main.npl", nil, "1 1 true true"},
		{"t0_0.npl", []string{"+ 1", "+ 2"}, "2 1 false true"},
		{"wilds.npl", []string{"+ 1", "+ 3"}, "2 3 true false"},
		{"lib.lua", []string{"= 0", "= 1"}, "3 4 false false"},
		{"t1_0.npl", []string{"", tile}, "3 2 true false"},
		{"t1_0.npl", []string{tile, "NPL.this(function() ParaScene.CreateMeshPhysicsObject('', '') end)"}, "3 0 true false"},
	} {
		d.exec(`home, wild = first(0), first(1)`)
		d.save(d.edited(step.path, step.pairs...))
		for range world.TickRate {
			if d.tick(world.Input{}); d.objects() != before.objects {
				t.Fatalf("editing %s leaves a tick with %d objects", step.path, d.objects())
			}
		}
		if after := d.says("here()", step.want).census(); after.objects != before.objects || after.tiles != before.tiles {
			t.Errorf("editing %s turns %+v into %+v", step.path, before, after)
		}
	}
	if d.edit(`ParaTerrain.SetPager("t{i}_{j}.npl", 70, {fallback = "wilds.npl"})`, "").run(1).want(); d.objects() != 1 {
		t.Errorf("%d objects are left", d.objects())
	}
}

func TestABehaviorStartsAgainOnlyIfItsFileChanged(t *testing.T) {
	d := drafted(t, `NPL.after(0.1, function() block("", 5, 0):SetBehavior("b.npl") end) block("", 9, 0):SetBehavior("b.npl")`,
		"b.npl", `function onclick() print("old") end function onstart() self:SetScale(self:GetScale() * 2) end`)
	d.run(1)
	d.edit().says(`get(2):GetScale()`, "2 2 2")
	d.save(d.edited("b.npl", "old", "new")).run(1).clickDown(5).clickDown(9).run(1).want("new", "new")
}

func TestPortalsAndNeighboursFollowTheManifestsImports(t *testing.T) {
	const one, two = "bafybeiczsscdsbs7ffqz55asqdf3smv6klcw3gofszvwlyarci47bgf354", "bafybeigdyrzt5sfp7udm7hu76uh7y26nf3efuylqabf3oclgtqy55fbzdi"
	d := drafted(t, "-- end")
	f := d.edited("main.npl", "-- end", `block("gate", 9, 0):SetPortal("other") ParaWorld.SetNeighbor("east", {link = "other", area = {x = 99, z = 0, width = 99, depth = 99}})`)
	f["paranode.toml"] = "[imports]\nother = \"para://" + one + "\""
	d.save(f).edit(`"east"`, `"west"`).save(d.edited("paranode.toml", one, two))
	if link := d.ways.portals[0].link; link.Namespace != two || len(d.ways.borders) != 1 || d.ways.borders[0].World != two {
		t.Errorf("it leads to %v, beside %+v", link, d.ways.borders)
	}
}

func TestATopLevelSeesPagedGroundAsItDidTheFirstTime(t *testing.T) {
	d := drafted(t, `local T = ParaTerrain
		before = T.GetHeight(1, 1)
		T.SetPager(function() T.SetTile(msg.i, msg.j, {5, 5, 5, 5}) end, 70)
		T.SetTile(9, 9, {3, 3, 3, 3})
		after, laid, edition = T.GetHeight(1, 1), T.GetHeight(600, 600), 1
		NPL.after(0.2, "late.npl", {})`,
		"late.npl", `commonlib.gettable("late").height = ParaTerrain.GetHeight(1, 1)`)
	const all = `edition, before, after, laid, commonlib.gettable("late").height, ParaTerrain.GetHeight(1, 1)`
	d.run(1)
	d.says(all, "1 0 nil 3 5 5")
	d.save(d.edited("main.npl", "600), 1", "600), 2"))
	d.says(all, "2 0 nil 3 5 5")
}
