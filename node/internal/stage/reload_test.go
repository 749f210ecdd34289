package stage

import (
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"paranode/world"
)

// traitLines each set something at a top level, and have a way to read it.
var traitLines = []struct{ set, edited, played, get string }{
	{`o:SetPosition(5, 0, 5)`, `o:SetPosition(6, 0, 5)`, `o:SetPosition(7, 0, 5)`, `o:GetPosition()`},
	{`o:SetFacing(1)`, `o:SetFacing(2)`, `o:SetFacing(3)`, `o:GetFacing()`},
	{`o:SetScale(2)`, `o:SetScale(3)`, `o:SetScale(4)`, `o:GetScale()`},
	{`o:SetColor(1, 0, 0)`, `o:SetColor(0, 1, 0)`, `o:SetColor(0, 0, 1)`, `o:GetColor()`},
	{`o:SetHeadOnText("a")`, `o:SetHeadOnText("b")`, `o:SetHeadOnText("c")`, `o:GetHeadOnText()`},
	{`o:SetTransparency(0.25)`, `o:SetTransparency(0.5)`, `o:SetTransparency(1)`, `o:GetTransparency()`},
	{`o:SetPerceptiveRadius(1)`, `o:SetPerceptiveRadius(2)`, `o:SetPerceptiveRadius(3)`, `o:GetPerceptiveRadius()`},
	{`o:SetSentientRadius(1)`, `o:SetSentientRadius(2)`, `o:SetSentientRadius(3)`, `o:GetSentientRadius()`},
	{`o:SetSpeed(1)`, `o:SetSpeed(2)`, `o:SetSpeed(3)`, `o:GetSpeed()`},
	{`o:SetJumpSpeed(1)`, `o:SetJumpSpeed(2)`, `o:SetJumpSpeed(3)`, `o:GetJumpSpeed()`},
	{`o:SetHeight(1)`, `o:SetHeight(2)`, `o:SetHeight(3)`, `o:GetHeight()`},
	{`o:SetStepHeight(0.1)`, `o:SetStepHeight(0.2)`, `o:SetStepHeight(0.3)`, `o:GetStepHeight()`},
	{`o:SetSlopeLimit(0.1)`, `o:SetSlopeLimit(0.2)`, `o:SetSlopeLimit(0.3)`, `o:GetSlopeLimit()`},
	{`o:SetFlying(true)`, `o:SetFlying(false)`, `o:SetFlying(false)`, `o:IsFlying()`},
	{`o:SetPathfinding(false)`, `o:SetPathfinding(true)`, `o:SetPathfinding(true)`, `o:IsPathfinding()`},
	{`o:QueueWait(9) o:QueueWait(9)`, `o:QueueWait(9)`, `o:Stop()`, `#o:GetWaypoints()`},
	{`o:AddController("wander") o:AddController("follow")`, `o:AddController("wander")`, `o:SetController()`, `#o:GetControllers()`},
	{`o:SetField("f", 1)`, `o:SetField("f", 2)`, `o:SetField("f", 3)`, `o:GetField("f")`},
	{`o:SetPortal("?at=a")`, `o:SetPortal("?at=b")`, `o:SetPortal("?at=c")`, `o:GetPortal()`},
	{`o:SetBehavior("a.npl")`, `o:SetBehavior("b.npl")`, `o:SetBehavior()`, `o:GetBehavior()`},
	{`o.onclick = "a.npl"`, `o.onclick = "b.npl"`, `o.onclick = nil`, `o.onclick`},
	{`o.onfield = "a.npl"`, `o.onfield = "b.npl"`, `o.onfield = "main.npl"`, `o.onfield`},
	{`o:SetColor(o:GetColor() / 2, 0, 0)`, `o:SetColor(o:GetColor() / 4, 0, 0)`, `o:SetColor(0, 0, 0)`, `o:GetColor()`},
	{`m:SetCollider("cylinder")`, `m:SetCollider("mesh")`, `m:SetCollider()`, `m:GetCollider()`},
	{`m:SetTrigger(true)`, `m:SetTrigger(false)`, `m:SetTrigger(false)`, `m:IsTrigger()`},
	{`m:SetFacing(1) m:AttachTo(o, 1, 2, 3)`, `m:SetFacing(2) m:AttachTo(o, 1, 2, 4)`, `m:AttachTo(me, 0, 9, 0)`, `m:GetMount(), m:GetFacing(), m:GetPosition()`},
	{`me:SetColor(1, 0, 0)`, `me:SetColor(0, 1, 0)`, `me:SetColor(0, 0, 1)`, `me:GetColor()`},

	{`u.text = "a"`, `u.text = "b"`, `u.text = "c"`, `u.text`},
	{`u.text = u.text .. "a"`, `u.text = u.text .. "b"`, `u.text = "c"`, `u.text`},
	{`u.visible = false`, `u.visible = true`, `u.visible = true`, `u.visible`},
	{`u.background = "#f00"`, `u.background = "#0f0"`, `u.background = ""`, `u.background`},
	{`u.font = "builtin:bold"`, `u.font = "builtin:mono"`, `u.font = nil`, `u.font`},
	{`u.x = 7`, `u.x = 8`, `u.x = 9`, `u.x, u.y`},
	{`u.onclick = "a.npl"`, `u.onclick = "b.npl"`, `u.onclick = nil`, `u.onclick`},
	{`u:AttachToRoot()`, ``, `ParaUI.CreateUIObject("container", "box", "_lt", 0, 0, 9, 9):AddChild(u)`, `u.parent and u.parent.name`},
	{`l:AddItem("a") l:AddItem("b")`, `l:AddItem("a")`, `l:AddItem("c")`, `l:GetItemCount()`},

	{`ParaWorld.Set("k", 1)`, `ParaWorld.Set("k", 2)`, `ParaWorld.Set("k", 3)`, `ParaWorld.Get("k")`},
	{`ParaWorld.SetBeacon("b", 1, 0, 0)`, `ParaWorld.SetBeacon("b", 2, 0, 0)`, `ParaWorld.SetBeacon("B", nil)`, `ParaWorld.GetBeacon("b")`},
	{`ParaWorld.SetLocale("a", {min = {0, 0, 0}, max = {9, 9, 9}})`, `ParaWorld.SetLocale("b", {min = {0, 0, 0}, max = {9, 9, 9}})`, `ParaWorld.SetLocale("a")`, `ParaWorld.GetLocale(1, 1, 1)`},
	{`ParaWorld.onchat = "a.npl"`, `ParaWorld.onchat = "b.npl"`, `ParaWorld.onchat = nil`, `ParaWorld.onchat`},
	{`ParaCamera.SetFieldOfView(1)`, `ParaCamera.SetFieldOfView(2)`, `ParaCamera.SetFieldOfView(0.5)`, `ParaCamera.GetFieldOfView()`},
	{`ParaCamera.SetEyePos(1, 9, 1)`, `ParaCamera.SetEyePos(2, 9, 2)`, `ParaCamera.SetEyePos(3, 9, 3)`, `ParaCamera.GetEyePos()`},
	{`ParaTerrain.SetTile(3, 3, {1, 1, 1, 1})`, `ParaTerrain.SetTile(3, 3, {2, 2, 2, 2})`, `ParaTerrain.SetTile(3, 3, {3, 3, 3, 3})`, `ParaTerrain.GetHeight(200, 200)`},
	{`ParaTerrain.SetTileSize(32) ParaTerrain.SetTile(3, 3, {1, 1, 1, 1})`, `ParaTerrain.SetTile(3, 3, {1, 1, 1, 1})`, `ParaTerrain.RemoveTile(3, 3)`, `ParaTerrain.GetTileSize(), ParaTerrain.GetHeight(100, 100)`},
}

const cast = `o = ParaScene.CreateCharacter("o", "builtin:biped")
	m = ParaScene.CreateMeshPhysicsObject("", "builtin:box", 1, 1, 1, true)
	u = ParaUI.CreateUIObject("button", "", "_lt", 1, 2, 3, 4)
	l = ParaUI.CreateUIObject("list", "l", "_lt", 1, 2, 3, 4) `

func withCast(t *testing.T, line string) *draft {
	t.Helper()
	return drafted(t, cast+line+" -- end", "a.npl", "", "b.npl", "")
}

func (d *draft) read(expressions string) string {
	d.exec("say(" + expressions + ")")
	defer func() { d.lines = nil }()
	return strings.Join(d.lines, "\n")
}

func TestAReloadShowsWhatAFreshStartWould(t *testing.T) {
	for _, c := range traitLines {
		t.Run(c.set, func(t *testing.T) {
			d := withCast(t, c.set)
			get, first, before := "o.id, m.id, u.id, "+c.get, d.read("o.id, m.id, u.id, "+c.get), d.census()
			if d.edit().says(get, first); d.census() != before {
				t.Errorf("the same code turns %+v into %+v", before, d.census())
			}
			edited := withCast(t, c.edited).read(get)
			if edited == first {
				t.Fatalf("the edit changes nothing of %q", first)
			}
			d.edit(c.set+" -- end", c.edited+" -- end").says(get, edited)
			d.edit(c.edited+" -- end", c.set+" -- end").says(get, first)
			d.edit(c.set+" -- end", "").says(get, withCast(t, "").read(get))
		})
	}
}

func TestWhatActivationsChangedStays(t *testing.T) {
	for _, c := range traitLines {
		t.Run(c.set, func(t *testing.T) {
			d := withCast(t, c.set)
			first := d.read(c.get)
			d.exec(c.played).want()
			played := d.read(c.get)
			if played == first {
				t.Fatalf("play changes nothing of %q", first)
			}
			d.edit().says(c.get, played).edit().says(c.get, played)
		})
	}
}

func TestAFailedReloadLeavesTheSceneAsItWas(t *testing.T) {
	for _, c := range traitLines {
		t.Run(c.set, func(t *testing.T) {
			d := withCast(t, c.set)
			get := "o.id, m.id, u.id, l.id, " + c.get
			first, before := d.read(get), d.census()
			const havoc = ` block("", 1, 1) block("new", 2, 2) ParaScene.Delete(o) ParaUI.Destroy(u) ParaWorld.Set("new", 1)
				ParaUI.CreateUIObject("text", "l", "_lt", 0, 0, 0, 0) ParaAudio.Play("beep.wav", {loop = true}) error("no")`
			if d.try(d.edited("main.npl", c.set+" -- end", c.edited+havoc)) == nil {
				t.Fatal("it loaded")
			}
			d.lines = nil
			after := d.says(get, first).says(`ParaWorld.Get("new")`, "nil").census()
			if after.bytes = before.bytes; after != before {
				t.Errorf("it turns %+v into %+v", before, after)
			}
		})
	}
}

func TestAnyRunOfEditsEndsAsAFreshStartWould(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 7))
	compose := func() (script string) {
		for _, i := range random.Perm(len(traitLines)) {
			// The size of tiles must come before any terrain.
			if c := traitLines[i]; !strings.Contains(c.set, "SetTileSize") {
				script += []string{"", c.set, c.edited}[random.IntN(3)] + "\n"
			}
		}
		return script
	}
	d := withCast(t, "")
	for range 40 {
		script := compose()
		f := maps.Clone(d.files)
		if f["main.npl"] = prelude + console + cast + compose() + "error()"; random.IntN(2) == 0 && d.try(maps.Clone(f)) == nil {
			t.Fatal("it loaded")
		}
		f["main.npl"], d.lines = prelude+console+cast+script, nil
		fresh := withCast(t, script)
		d.save(f)
		for _, c := range traitLines {
			if got, want := d.read(c.get), fresh.read(c.get); got != want {
				t.Fatalf("%s gives %s, not %s, after:\n%s", c.get, got, want, script)
			}
		}
	}
}

func TestEveryMethodOfAnObjectSaysWhatItChanges(t *testing.T) {
	// A VRML scene's own state is not the top level's to set.
	reads := []string{"DistanceTo", "CanSee", "ToCharacter", "On", "Set", "BindViewpoint"}
	for name := range tracing(objectMethods, characterMethods, effectMethods, liveMethods, sharingMethods, behaviorMethods, portalMethods) {
		if getter := strings.HasPrefix(name, "Get") || strings.HasPrefix(name, "Is") || slices.Contains(reads, name); getter == (methodTraits[name] != 0) {
			t.Errorf("%s is wrong in methodTraits", name)
		}
	}
	for name, p := range properties {
		if p.set != nil && panelTrait(name) == 0 {
			t.Errorf("%s is not in panelParts", name)
		}
	}
}

func TestANewModelOrSizeIsTheSameObject(t *testing.T) {
	d := drafted(t, `o = put(ParaScene.CreateMeshPhysicsObject("", "builtin:box", 1, 1, 1, true), 5, 0, 0) o:SetTexture("a.png")`, "a.png", heightMap([]uint16{0}))
	was := d.byID.get(2)
	d.edit(`"builtin:box", 1, 1, 1`, `"builtin:sphere", 1, 4, 1`)
	if d.byID.get(2) != was || d.objects() != 2 || d.outfitOf(was) != (outfit{"builtin:sphere", "a.png"}) || was.object.Body().Size[1] != 4 {
		t.Errorf("of %d objects it wears %v and has %+v", d.objects(), d.outfitOf(was), was.object.Body())
	}
	if d.edit(`o:SetTexture("a.png")`, ""); d.outfitOf(was).texture != "" {
		t.Error("it keeps its texture")
	}
}

func TestWhatIsNoLongerCreatedOrAttachedGoes(t *testing.T) {
	d := drafted(t, `block("a", 5, 0) block("", 7, 0) b = ParaScene.CreateCharacter("b", "builtin:biped") ParaScene.Attach(b)
		ParaUI.CreateUIObject("text", "t", "_lt", 0, 0, 9, 9)`)
	d.exec(`block("played", 9, 0)`)
	d.edit(`block("a", 5, 0) block("", 7, 0)`, "", "ParaScene.Attach(b)", "", `ParaUI.CreateUIObject("text", "t", "_lt", 0, 0, 9, 9)`, "")
	d.says(`get("a"):IsValid(), get("b"):IsValid(), get("played"):IsValid(), ParaUI.GetUIObject("t"):IsValid()`, "false true true false")
	if d.objects() != 3 || len(d.shown()) != 2 {
		t.Errorf("%d objects, of which %d are shown", d.objects(), len(d.shown()))
	}
}

func TestWhatAnActivationDeletedStaysDeleted(t *testing.T) {
	d := drafted(t, `coins = {} for i = 1, 3 do coins[i] = block("", 3 * i, 5) end door = block("door", 9, 9)
		knob = ParaScene.CreateMeshPhysicsObject("knob", "builtin:sphere") knob:AttachTo(door, 0, 1, 0)
		local box = ParaUI.CreateUIObject("container", "", "_lt", 0, 0, 9, 9) box:AddChild(ParaUI.CreateUIObject("text", "t", "_lt", 0, 0, 9, 9))`)
	d.exec(`ParaScene.Delete(coins[2]) door:SetPosition(20, 0, 0) ParaScene.Delete(door) ParaUI.Destroy(ParaUI.GetUIObject("t").parent)`)
	for range 2 {
		d.edit().says(`coins[1]:IsValid(), coins[2]:IsValid(), coins[3]:IsValid(), door:IsValid(), ParaUI.GetUIObject("t"):IsValid(), knob:GetPosition()`,
			"true false true false false 20 1 0")
	}
	d.edit(`"door"`, `"gate"`).edit(`"gate"`, `"door"`).says(`door:IsValid()`, "true")
}

func TestWhatActivationsMadeTakesOnlyHandlersAndFields(t *testing.T) {
	d := drafted(t, "-- end")
	d.exec(`block("made", 5, 0)`)
	d.edit("-- end", `o = get("made") o:SetColor(1, 0, 0) o:SetField("f", 1) o.onclick = function() print("clicked") end ParaScene.Delete(o)`)
	d.edit().says(`o:GetField("f"), o:GetColor()`, "1 1 1 1").clickDown(5).want("clicked")
}

func TestATopLevelDoesNotFindWhatItHasYetToMake(t *testing.T) {
	d := drafted(t, `if not get("a"):IsValid() then block("a", 5, 0) end
		ParaUI.Destroy("t") ParaUI.CreateUIObject("text", "t", "_lt", 0, 0, 9, 9)
		if not ParaWorld.Get("round") then ParaWorld.Set("round", 1) end`)
	const all = `get("a").id, ParaUI.GetUIObject("t").id, ParaWorld.Get("round")`
	first := d.read(all)
	d.edit().says(all, first).edit().says(all, first)
}

func TestACharacterThatHasWalkedOrFallenStaysWhereItIs(t *testing.T) {
	d := drafted(t, `ParaTerrain.SetTile(1, 0, {3, 3, 3, 3}) lifted = man("", 80, 9)
		walker = man("", 5, 5) walker:WalkTo(9, 0, 5) faller = put(ParaScene.CreateCharacter("", ""), 5, 4, 9)`)
	d.finish()
	const ys = `select(2, lifted:GetPosition()), select(2, faller:GetPosition())`
	d.edit().says(ys, "3 0 9").says(`walker:IsWalking(), walker:GetPosition()`, "false 9 0 5")
	d.edit(`man("", 80, 9)`, `man("", 90, 9)`).finish()
	d.says(`lifted:GetPosition()`, "90 3 9")
}

func TestTheAvatarAndTheCameraAreNotReset(t *testing.T) {
	d := drafted(t, `me:SetPosition(3, 0, 3) me:SetFacing(1) ParaCamera.Follow(me)`)
	for range 20 {
		d.tick(world.Input{Forward: 1, Yaw: 0.02, Zoom: 0.1})
	}
	bearing, camera := d.finish().scene.Bearing(), d.scene.Camera()
	for _, edit := range [][]string{nil, {"3, 0, 3", "4, 0, 4"}, {"me:SetPosition(4, 0, 4) me:SetFacing(1)", ""}} {
		if d.edit(edit...).finish(); d.scene.Bearing() != bearing || d.scene.Camera() != camera {
			t.Errorf("%q turns %v and %v into %v and %v", edit, bearing, camera, d.scene.Bearing(), d.scene.Camera())
		}
	}
}

func TestWhatIsRunningIsNotStartedAgain(t *testing.T) {
	d := drafted(t, `o = man("o", 5, 5) o:SetParticles({rate = 5}) o:PlayAnimation("wave", {loop = false, hold = true}) o:Say("hello", 60)
		o:SetController("patrol", {points = {{9, 0, 5}, {9, 0, 9}, {5, 0, 9}}})
		music = ParaAudio.Play("beep.wav", {loop = true, volume = 0.5}) o:PlaySound("beep.wav", {loop = true}) ParaAudio.Play("beep.wav")
		ParaScene.KeepActive(0, 0, 0, 9, 3, function() print("region") end)
		ParaCamera.FlyPath({{time = 0, eye = {0, 9, 0}, lookat = {1, 0, 0}}, {time = 4, eye = {9, 9, 0}, lookat = {1, 0, 0}}}, function() print("path") end)`)
	d.run(1).run(1)
	o := d.named("o").object
	effects, course, voices, before := o.Effects(), o.Course(), d.audible(), d.census()
	d.edit(`"region"`, `"new region"`, `"path"`, `"new path"`)
	if o.Effects() != effects || !reflect.DeepEqual(o.Course(), course) || !slices.Equal(d.audible(), voices) || d.census() != before || len(voices) != 3 {
		t.Errorf("before:\n%+v\n%+v\n%+v\nafter:\n%+v\n%+v\n%+v", effects, course, voices, o.Effects(), o.Course(), d.audible())
	}
	d.run(3).want("new region", "new path")
	d.edit("volume = 0.5", "volume = 0.25", `o:PlaySound("beep.wav", {loop = true})`, "", "rate = 5", "rate = 6")
	if got := d.audible(); len(got) != 1 || got[0].ID != voices[0].ID || got[0].Volume != 0.25 || o.Effects().Emitter.Rate != 6 {
		t.Errorf("it plays %+v and emits %+v", got, o.Effects().Emitter)
	}
	d.exec(`music:Stop()`)
	if d.edit(`o:SetParticles({rate = 6})`, "").run(1).want(); len(d.audible()) != 0 || o.Effects().Emitter.Rate != 0 {
		t.Errorf("it plays %+v and emits %+v", d.audible(), o.Effects().Emitter)
	}
}

func TestALoopWhoseFileWasMissingIsTriedAgain(t *testing.T) { synctest.Test(t, mendALoop) }

func mendALoop(t *testing.T) {
	d := drafted(t, "-- end").edit("-- end", `ParaAudio.Play("late.wav", {loop = true})`)
	d.run(1).wantFault("late.wav")
	d.lines = nil
	f := d.edited("main.npl")
	f["late.wav"] = beep(1)
	if err := d.cfg.Gallery.Switch(release{f}, func() error { return d.try(f) }); err != nil {
		t.Fatal(err)
	}
	synctest.Wait()
	if d.run(1); len(d.audible()) != 1 {
		t.Errorf("it plays %v", d.audible())
	}
}

func TestTheSkyFollowsAReloadPartByPart(t *testing.T) {
	d := drafted(t, `ParaScene.SetSky({sun = {1, 1, 0}, zenith = {1, 0, 0}, clouds = 0.5}) ParaScene.SetFog(50)`)
	d.exec(`ParaScene.SetSky({sun = {0, 1, 0}})`)
	d.edit("zenith = {1, 0, 0}, clouds = 0.5", "zenith = {0, 1, 0}", "ParaScene.SetFog(50)", "")
	want := world.DefaultSky()
	if want.Sun, want.Zenith = [3]float64{0, 1, 0}, [3]float32{0, 1, 0}; d.scene.Sky() != want || d.scene.Sight() != world.MaxSight {
		t.Errorf("the sky is %+v, and the sight %g", d.scene.Sky(), d.scene.Sight())
	}
}

func TestARenamedNeuronKeepsItsObjectsAndADroppedOneLosesThem(t *testing.T) {
	const keeper = `ParaScene.CreateCharacter("planned", "") ParaScene.CreateCharacter("", "") local gone = ParaScene.CreateCharacter("gone", "")
		ParaUI.CreateUIObject("text", "t", "_lt", 0, 0, 9, 9) ParaWorld.onjoin = function() print("joined") end
		NPL.this(function() ParaScene.CreateCharacter("played", "") ParaScene.Delete(gone) end) count = 1`
	d := drafted(t, `NPL.activate("a.npl", {})`, "a.npl", keeper)
	d.finish().want("joined")
	const ids = `get("planned").id, get("played").id, get("gone").id, ParaUI.GetUIObject("t").id, ParaScene.GetStats().objects`
	first := d.read(ids)
	moved := d.edited("main.npl", `NPL.activate("a.npl", {})`, "")
	delete(moved, "a.npl")
	moved["b.npl"], moved["paranode.toml"] = keeper+` error("no")`, "[state]\n'a.npl' = 'b.npl'"
	if d.try(maps.Clone(moved)) == nil {
		t.Fatal("it loaded")
	}
	d.lines = nil
	d.says(ids, first).finish().want()
	moved["b.npl"] = keeper
	d.save(maps.Clone(moved)).says(ids, first).finish().want()
	if neuron := d.named("played").more.neuron; neuron != "b.npl" {
		t.Errorf("it is %s's", neuron)
	}
	delete(moved, "b.npl")
	moved["paranode.toml"] = "[state]\n'b.npl' = 'drop'"
	d.save(moved).says(ids, "nil nil nil nil 1")
}
