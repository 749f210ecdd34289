package stage

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world"
)

func TestACheckpointPutsOnlyWhatHasChanged(t *testing.T) {
	w := lasting(t, "")
	w.wantPut()
	w.do(w.host, `a, b = global(man("a", 0, 0)), block("b", 9, 9) a:SetField("x", 1) a:SetField("y", 2)`)
	w.wantPut("o/1", "m/1", "f/1/x", "f/1/y", "o/2", "m/2", "scene")
	for _, step := range []struct{ code, keys string }{
		{``, ""},
		{`b:SetColor(1, 0, 0)`, "o/2"},
		{`b:SetColor(1, 0, 0) b:SetPosition(9, 0, 9) a:SetField("x", 1)`, ""},
		{`a:SetField("y", 3)`, "f/1/y"},
		{`a:SetField("y", nil) a:SetField("z", 1) a:SetField("z", nil)`, "f/1/y"},
		{`a:WalkTo(3, 0, 0)`, "m/1"},
		{`ParaScene.Delete(block("brief", 5, 5))`, "scene"},
		{`ParaScene.Delete(a)`, "f/1/x m/1 o/1"},
	} {
		w.do(w.host, step.code).want()
		w.wantPut(strings.Fields(step.keys)...)
		w.wantPut()
	}
}

func TestAMovingObjectIsPutOnceACheckpointUntilItRests(t *testing.T) {
	w := lasting(t, "")
	w.host.exec(`a = man("a", 0, 0) a:WalkTo(2, 0, 0) a:QueueWait(1) a.onarrived = "told.npl"`)
	w.checkpoint()
	for range 3 {
		w.run(0.4)
		w.wantPut("m/1")
	}
	w.settle()
	w.wantPut("m/1")
	w.run(1)
	w.wantPut()
}

func TestWhatATopLevelMakesAgainHasNoRecordAndKeepsItsID(t *testing.T) {
	w := lasting(t, `do
		local tree
		for i = 1, 200 do tree = block("", 3 * i, 9) end
		local gate = block("gate", 0, 20)
		say(tree.id, gate.id, man("", 0, 0).id)
	end`)
	w.host.want("200 201 202")
	w.do(w.host, `say(block("hut", 0, 30).id)`).want("203")
	w.wantPut("i/0", "i/1", "i/2", "o/203", "m/203", "i/3", "scene")
	for range 2 {
		w.restart().host.want("200 201 202")
		w.settle()
		w.wantPut()
	}
	w.do(w.host, `say(get("hut").id, block("", 0, 40).id > 1000, ParaScene.GetStats().objects)`).want("203 true 204")
}

func TestAWallThatAVisitorBuiltStillCollidesAndHides(t *testing.T) {
	w := lasting(t, "")
	w.do(w.host, `block("", 5, 0, 1, 1, 1):SetScale(1, 4, 9) block("cart", 5, 40, 1, 1, 1):SetScale(1, 4, 9)`)
	w.do(w.host, `get("cart"):SetPosition(5, 0, 50)`)
	w.restart().do(w.host, `a = man("a", 0, 0) a:SetPathfinding(false) a:WalkTo(9, 0, 0)`)
	w.host.exec(`say((a:GetPosition()))`).want("4.15")
	if !w.host.walled(mgl64.Vec3{0, 1, 0}, mgl64.Vec3{9, 1, 0}) || w.host.walled(mgl64.Vec3{0, 1, 50}, mgl64.Vec3{9, 1, 50}) {
		t.Error("only the wall that has never moved should hide things")
	}
}

func TestWalksFlightsAndPatrolsGoOnAsIfNothingHadHappened(t *testing.T) {
	const cast = `
		local walker, ball, guard, horse, rider = man("walker", 0, 0), man("ball", 0, 9), man("guard", 0, 20), man("horse", 0, 40), man("rider", 0, 45)
		walker:WalkTo(2, 0, 0) walker:QueueWait(1) walker:QueueWalk(9, 0, 0) walker.onarrived = "told.npl"
		ball:SetVelocity(3, 12, 0)
		guard:SetController("patrol", {points = {{2, 0, 20}, {2, 0, 24}, {9, 0, 24}}, pause = 1})
		rider:Mount(horse, 0, 1, 0) rider:WalkTo(9, 0, 40)
		man("dog", -9, 40):SetController("follow", {target = horse})`
	const report = `for _, name in ipairs{"walker", "ball", "guard", "horse", "rider", "dog"} do
		local x, y, z = get(name):GetPosition() say(name, math.floor(x + 0.5), math.floor(y + 0.5), math.floor(z + 0.5)) end`
	outcome := func(restart bool) []string {
		w := lasting(t, "", "told.npl", `NPL.this(function() print(msg.event, msg.object) end)`)
		w.host.exec(cast)
		if w.run(1); restart {
			w.restart()
		}
		w.run(0.75)
		w.host.exec(report)
		w.run(2.75)
		return w.host.exec(report).lines
	}
	if got, want := outcome(true), outcome(false); !slices.Equal(got, want) || !slices.Contains(got, "onarrived\t1") {
		t.Errorf("got\n%q, want\n%q", got, want)
	}
}

func TestHandlersThatAreAddressesLastAndClosuresAreReportedOnce(t *testing.T) {
	w := lasting(t, `block("bell", 9, 9).onclick = print`, "told.npl", `NPL.this(function() print(msg.event) end)`)
	w.do(w.host, `local a = block("a", 5, 5) a.onfield = "./told.npl" a.onclick = function() end`)
	w.restart().do(w.host, `get("a"):SetField("x", 1) say(get("a").onfield, get("a").onclick, get("bell").onclick == print)`).
		want("./told.npl nil true", "onfield")
	w.restart()
	if len(w.notices) != 1 || !strings.Contains(w.notices[0], `without onclick of object "a" (a function made at run time):`) {
		t.Errorf("the notices are %q", w.notices)
	}
}

func TestATopLevelsFunctionThatPlayHasAssignedLasts(t *testing.T) {
	w := lasting(t, `local function near() say("near", msg.value) end
		function far() say("far", msg.value) end
		function build() block("a", 5, 5).onfield = near block("b", 9, 9).onfield = far end`)
	w.do(w.host, `build()`)
	const poke = `n = (n or 0) + 1 get("a"):SetField("x", n) get("b"):SetField("x", n)`
	w.restart().restart().do(w.host, poke).want("near 1", "far 1")
	w.checkpoint()
	w.assets["main.npl"] = prelude + console + `function far() say("new", msg.value) end`
	w.kill().hostOn("host").do(w.host, poke+` say(get("a").onfield)`).want("nil", "new 2")
	if len(w.notices) > 0 {
		t.Errorf("the notices are %q", w.notices)
	}
}

func TestWhatPlayHasChangedOfATopLevelsObjectsStays(t *testing.T) {
	w := lasting(t, `for i, name in ipairs{"door", "coin", "rock"} do
		local o = block(name, 5 * i, 0)
		o:SetColor(0, 1, 0) o:SetField("n", 0) o.onclick = print
	end
	man("guard", 0, 9):SetController("patrol", {points = {{9, 0, 9}, {0, 0, 9}}, pause = 60})`)
	w.host.exec(`local door = get("door") door:SetPosition(5, 3, 0) door:SetField("n", 1) door.onclick = nil ParaScene.Delete(get("coin"))`)
	w.run(5)
	for range 2 {
		w.restart().run(1)
		w.host.exec(`local door, rock = get("door"), get("rock")
			say(door:GetField("n"), door.onclick, door:GetPosition()) say(door:GetColor())
			say(get("coin"):IsValid(), rock:GetField("n"), rock.onclick == print, get("guard"):GetPosition())`).
			want("1 nil 5 3 0", "0 1 0", "false 0 true 9 0 9")
	}
}

func TestWhatATopLevelHasStartedRunsOn(t *testing.T) {
	w := lasting(t, `do
		local fire, guard = global(block("fire", 5, 5)), man("guard", 0, 9)
		fire:SetParticles{} fire:PlayAnimation("burn") fire:PlaySound("beep.wav", {loop = true})
		guard:SetController("patrol", {points = {{2, 0, 9}, {2, 0, 40}}})
		man("sheep", 0, -20):SetController("wander", {pause = 0})
	end`)
	w.run(3)
	before := w.host.inventory()
	wantSameObjects(t, w.restart().host.inventory(), before)
	w.wantPut()
}

func TestHandlesInSavedGlobalsComeBack(t *testing.T) {
	w := lasting(t, `block("tree", 9, 9) ParaUI.CreateUIObject("text", "score", "_lt", 0, 0, 9, 9)`)
	w.enter("ann", 30, "")
	w.do(w.host, `tree, hut, avatar, none = get("tree"), block("", 5, 5), get("player:ann"), get("none")
		local a, b = block("", 0, 0), block("", 0, 0)
		gone, goneID = {[a] = 1, [b] = 2}, a.id
		ParaScene.Delete(a) ParaScene.Delete(b)
		model, label = ParaAsset.LoadStaticMesh("", "deck.gltf"), ParaUI.GetUIObject("score")
		hum, area = global(hut):PlaySound("beep.wav", {loop = true}), ParaScene.KeepActive(0, 0, 0, 1, 0.1)`)
	w.restart().restart().do(w.host, `
		say(tree == get("tree"), (hut:GetPosition()), avatar == ParaWorld.GetPlayer("ann").avatar, none:IsValid())
		for o, n in pairs(gone) do say(n, o:IsValid(), o.id == goneID) end
		say(label == ParaUI.GetUIObject("score"), area:IsActive())
		hut:SetCollider("mesh", model) area:Release() hum:Stop()`).
		want("true 5 true false", "1 false true", "2 false false", "true false")
	if hut := w.host.byID.get(3); len(hut.shared().sounds) != 0 || hut.more.collider.path != "deck.gltf" {
		t.Errorf("the hut is %+v", w.host.descriptionOf(hut))
	}
	for _, name := range []string{"", "object", "object -1", "object 9007199254740993", "model ", "model ../up.glb", "font a.ttf"} {
		if w.host.FindHandle(name) != nil {
			t.Errorf("%q has a handle", name)
		}
	}
}

func TestABehaviourStartsAfreshAndItsLoopIsNotDoubled(t *testing.T) {
	w := lasting(t, "", "hum.lua", `function onstart() print("start") self:PlaySound("beep.wav", {loop = true}) end`)
	w.do(w.host, `global(block("hive", 5, 5)):SetBehavior("hum.lua")`).want("start")
	w.restart().settle()
	if sounds := w.host.want("start").named("hive").shared().sounds; len(sounds) != 1 {
		t.Errorf("it plays %v", sounds)
	}
}

func TestSerialsAndIDsAreNotUsedAgainAfterALostSecond(t *testing.T) {
	w := lasting(t, "")
	w.do(w.host, `global(block("kept", 5, 5))`)
	w.checkpoint()
	kept, serials := w.host.named("kept").shared().id, map[uint64]bool{}
	var lost world.ID
	for start := range 4 {
		w.do(w.host, `global(block("lost", 9, 9))`)
		made := w.host.named("lost")
		serial := made.shared().id.Serial
		if serials[serial] || serial <= kept.Serial || start == 1 && made.object.ID() <= lost {
			t.Errorf("start %d gave the serial %d and the ID %d", start, serial, made.object.ID())
		}
		serials[serial], lost = true, made.object.ID()
		if w.kill().hostOn("host"); w.host.named("kept").shared().id != kept {
			t.Errorf("start %d changed a serial", start)
		}
	}
}

func TestAVRMLSceneIsLoadedAgainFromItsFile(t *testing.T) {
	w := lasting(t, "", "room.wrl", wrl+cube)
	w.do(w.host, `ParaScene.LoadScene("room", "room.wrl"):SetPosition(7, 0, 0)`)
	const look = `say(get("room"):IsReady(), ParaScene.GetStats().objects, ParaScene.Pick(7, 9, 0, 0, -1, 0).y)`
	w.host.exec(look).want("true 2 1")
	w.restart().settle()
	w.host.exec(look).want("true 2 1")
}

// meadow has a pager that fills one tile, while a region keeps that in memory.
const meadow = `ParaTerrain.SetTileSize(4096)
	ParaTerrain.SetPager(function()
		if msg.i ~= 0 or msg.j ~= 0 then return end
		for i = 1, 3 do block("", 2000 + 9 * i, 2000) end
		local cow = global(man("", 2000, 2050))
		cow:SetField("milk", 5)
		cow.onfield = function() say("moo") end
		global(block("chest", 2000, 2090))
		block("rock", 2000, 2070)
	end, 10)
	function visit(seconds) ParaScene.KeepActive(2048, 0, 2048, 1, seconds) end
	function cow() local found = {} ParaScene.GetObjectsBySphere(found, 2000, 0, 2050, 9) return found[1] end
`

func TestATileFindsItsSavedObjectsAsTheyWere(t *testing.T) {
	w := lasting(t, meadow)
	w.host.exec(`visit(600)`)
	w.run(1)
	w.host.exec(`cow():SetPosition(2003, 0, 2050) cow():SetField("milk", 1) get("chest"):SetColor(1, 0, 0)`).want("moo")
	w.wantPut("o/4", "m/4", "f/4/milk", "o/5", "m/5", "scene")
	serial := w.host.byID.get(4).shared().id
	for range 2 {
		w.restart().host.exec(`visit(600)`)
		w.run(1)
		w.host.exec(`say(ParaTerrain.GetTileObjects({}, 0, 0), ParaScene.GetStats().objects, cow().id, cow():GetField("milk"),
			(cow():GetPosition()), cow().onfield ~= nil, get("chest"):GetColor())`).want("6 6 4 1 2003 true 1 0 0")
	}
	if w.run(16); w.host.byID.get(4).shared().id != serial || w.host.objects() != 6 || w.host.restored.waiting {
		t.Errorf("the scene has %d objects, and has yet to settle: %v", w.host.objects(), w.host.restored.waiting)
	}
}

func TestFieldsReturnWhenATileMakesTheNamedObjectAgain(t *testing.T) {
	for name, meanwhile := range map[string]func(*lastingWorld){
		"the tile leaves":         func(w *lastingWorld) { w.run(300) },
		"and then the host":       func(w *lastingWorld) { w.run(300); w.restart() },
		"nobody comes back to it": func(w *lastingWorld) { w.restart().run(16); w.restart() },
	} {
		w := lasting(t, meadow)
		w.host.exec(`visit(2)`)
		w.run(1)
		w.host.exec(`get("chest"):SetField("gold", 3) get("rock"):SetField("moss", 1)`)
		if meanwhile(w); w.host.objects() != 0 {
			t.Errorf("%s: %d objects are left", name, w.host.objects())
		}
		w.host.exec(`visit(2)`)
		w.run(1)
		w.host.exec(`say(get("chest"):GetField("gold"), get("rock"):GetField("moss")) ParaScene.Delete(get("chest"))`).want("3 nil")
		w.run(300)
		if w.checkpoint(); len(w.scene) > 1 {
			t.Errorf("%s: %d records are left", name, len(w.scene))
		}
	}
}

func TestTheFieldsOfAnAbsentTileFollowARenamedNeuron(t *testing.T) {
	const tile = `NPL.this(function()
		if msg.i ~= 0 or msg.j ~= 0 then return end
		local chest = ParaScene.CreateMeshPhysicsObject("chest", "")
		chest:SetPosition(2000, 0, 2000) chest:SetGlobal(true) ParaScene.Attach(chest)
	end)`
	const visit = `ParaScene.KeepActive(2048, 0, 2048, 1, 2)`
	for fate, want := range map[string]string{"b.npl": "3", "drop": "nil"} {
		w := lasting(t, `ParaTerrain.SetTileSize(4096) ParaTerrain.SetPager("a.npl", 10)`, "a.npl", tile)
		w.host.exec(visit)
		w.run(1)
		w.host.exec(`get("chest"):SetField("gold", 3)`)
		w.run(300)
		d := &draft{w.host, w.assets}
		moved := d.edited("main.npl", "a.npl", "b.npl")
		delete(moved, "a.npl")
		moved["b.npl"], moved["paranode.toml"] = tile, "[state]\n'a.npl' = '"+fate+"'"
		d.save(moved)
		w.host.exec(visit)
		w.run(1)
		if d.says(`get("chest"):GetField("gold")`, want); w.host.sharing.fields.bytes != 0 {
			t.Errorf("%s: %d bytes of fields are still kept", fate, w.host.sharing.fields.bytes)
		}
	}
}

func TestAFullSceneIsRestoredInTheSameMemoryAndRefusedInLess(t *testing.T) {
	w := newLastingWorld(t, "")
	w.memory = 256 << 10
	w.hostOn("host").do(w.host, `local i = 0 while pcall(function()
		i = i + 1
		local o = man(i % 2 == 0 and "n" .. i or "", 2 * i, 0)
		o:SetHeadOnText("hello") o:SetSpeed(0) o:QueueWalk(0, 0, 9) o:SetGlobal(i % 5 == 0)
	end) do end`)
	before := w.host.inventory()
	wantSameObjects(t, w.restart().host.inventory(), before)
	w.kill().memory /= 2
	err := w.prepareHost("small").Restore(w.scene.all())
	if err == nil || !strings.Contains(err.Error(), "memory limit of 128 KiB: host it on a node that allows more") {
		t.Errorf("got %v", err)
	}
}

func BenchmarkCheckpointOfASmallChange(b *testing.B) {
	for _, objects := range []int{100, 100_000} {
		w := newLastingWorld(b, `function build(row) for i = 1, 100 do block("", 3 * i, 3 * row) end end`)
		w.memory = 1 << 30
		w.hostOn("host")
		for row := range objects / 100 {
			w.host.exec(fmt.Sprintf("build(%d)", row))
		}
		w.settle()
		if w.checkpoint(); len(w.scene) != 2*objects+1 {
			b.Fatalf("there are %d records", len(w.scene))
		}
		b.Run(fmt.Sprint(objects, " objects/none"), func(b *testing.B) {
			for b.Loop() {
				w.host.Checkpoint(w.scene.put)
			}
		})
		b.Run(fmt.Sprint(objects, " objects/one moved"), func(b *testing.B) {
			moved, height := w.host.byID.get(50), 0.0
			for b.Loop() {
				height = 1 - height
				moved.object.SetPosition(mgl64.Vec3{150, height, 0})
				w.host.touched(moved)
				w.host.Checkpoint(w.scene.put)
			}
		})
		b.Run(fmt.Sprint(objects, " objects/restore"), func(b *testing.B) {
			for b.Loop() {
				w.kill().hostOn("host")
			}
		})
	}
}
