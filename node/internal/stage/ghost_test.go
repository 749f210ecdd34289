package stage

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/presence/replica"
	"paranode/node/internal/stage/form"
	"paranode/world"
)

func TestGlobalObjectsAreGhostsElsewhereWhileAttached(t *testing.T) {
	w := hostWorld(t, `
		put(ParaScene.CreateCharacter("guard", "builtin:biped", "", true), 5, 0, 5)
		man("private", 7, 7)
		crate = global(ParaScene.CreateMeshPhysicsObject("crate", "builtin:box"))`)
	ann := w.join("ann", 0, `
		ParaWorld.onappear = function() say("+", msg.name, msg.owner, get(msg.object):IsGhost()) end
		ParaWorld.ondisappear = function() say("-", msg.name, msg.owner, get(msg.object):IsValid()) end`)
	ann.want("+ guard host true")
	w.do(ann, `guard = get("guard") say(guard:GetPosition()) say(guard.owner, guard:IsGlobal(), get(guard.id) == guard, get("private"):IsValid())`).
		want("5 0 5", "host true true false")
	w.do(w.host, `ParaScene.Attach(crate) get("guard"):WalkTo(9, 0, 5)`)
	w.do(ann, `say(get("guard") == guard, guard:GetPosition())`).want("+ crate host true", "true 9 0 5")
	w.do(w.host, `crate:SetGlobal(false) ParaScene.Delete(get("guard"))`)
	slices.Sort(ann.lines)
	ann.want("- crate host false", "- guard host false")
	w.do(w.host, `crate:SetGlobal(true)`).want()
	ann.want("+ crate host true")
}

func TestAPlayersObjectsStayLocal(t *testing.T) {
	w := hostWorld(t, "")
	w.join("ann", 0, `
		local pet = put(ParaScene.CreateCharacter("pet", "", "", true), 1, 0, 1)
		say(pet:IsGlobal(), me:IsGlobal(), me:IsGhost(), why(pet.SetGlobal, pet, true))`).
		want(`false true false SetGlobal: a player's group shares only its avatar: make object "pet" in a hosted group, which can lend it`)
	w.do(w.host, `say(get("pet"):IsValid(), get("player"):IsValid(), get("player:ann").owner)`).want("false false ann")
}

func TestAHandlerThatIsAssignedLateHearsOfTheGhostsThatAreThere(t *testing.T) {
	w := hostWorld(t, `global(block("a", 5, 5))`)
	ann := w.join("ann", 0, "")
	w.join("bob", 3, "")
	w.do(ann, `ParaWorld.onappear = function() say(msg.name, msg.nid) end`).want("a nil", "player:bob bob")
	w.do(ann, `ParaWorld.onappear = function() say("again") end`).want()
}

func TestPlayersSeeEachOtherUnderTheRostersNicks(t *testing.T) {
	w := hostWorld(t, "")
	ann, bob := w.join("ann", 0, ""), w.join("bob", 3, `me:SetColor(1, 0, 0)`)
	look := `local o = get("player:bob") say(o:GetHeadOnText(), o:GetColor()) say(get("player") == me, o:GetPosition())`
	w.do(ann, look).want("nick-bob 1 0 0", "true 3 0 0")
	w.do(bob, `me:SetHeadOnText("nick-ann\nred") me:WalkTo(3, 0, 8)`)
	w.do(ann, look).want("nick-bob (nick-ann red) 1 0 0", "true 3 0 8")
	if ann.playerOf(ann.avatarOf("bob")) != "bob" || ann.playerOf(ann.player) != "ann" || ann.avatarOf("cy") != nil {
		t.Error("avatars and players do not match")
	}
	w.leave(bob)
	if w.settle(); ann.avatarOf("bob") != nil || w.host.avatarOf("bob") != nil {
		t.Error("bob's avatar outlasts him")
	}
}

func TestTwoWhoSpawnOnOneSpotPartOnEveryNode(t *testing.T) {
	w := hostWorld(t, "")
	ann := w.join("ann", 0, "")
	w.join("bob", 0, "")
	if apart := ann.player.object.DistanceTo(ann.avatarOf("bob").object); apart < 0.68 || apart > 3 {
		t.Errorf("they are %g apart", apart)
	}
}

func TestATalkBubbleStaysOnItsNode(t *testing.T) {
	w := hostWorld(t, "")
	ann, bob := w.join("ann", 0, ""), w.join("bob", 3, "")
	ann.bubble("ann", "mine")
	ann.bubble("bob", "his")
	ann.exec(`me:SetColor(0, 1, 0)`)
	w.do(bob, `me:SetColor(1, 0, 0)`)
	if here, there := ann.avatarOf("bob").object.Effects().Bubble, bob.avatarOf("ann").object.Effects().Bubble; here != "his" || there != "" {
		t.Errorf("ann sees %q and bob %q", here, there)
	}
}

func TestAHandlerRunsWhereItWasAssignedOnGhostsToo(t *testing.T) {
	w := hostWorld(t, `
		local gate = global(block("gate", 5, 0, 0.1, 3, 3))
		gate:SetTrigger(true)
		gate.oncollision = function() say("host", get(msg.other).owner) end`)
	ann := w.join("ann", 0, "")
	w.do(ann, `
		get("gate").oncollision = function() say("ann", get(msg.other).name) end
		get("gate").onperceived = function() say("seen") end
		me:SetSpeed(60) me:WalkTo(10, 0, 0)`).want("seen", "ann player")
	w.host.want("host ann")
	w.do(ann, `me:SetPosition(-1, 0, 0)`).want()
	w.host.want()
}

func TestAHostLoadsTilesAndWakesDozersRoundAStandingAvatar(t *testing.T) {
	w := hostWorld(t, `
		ParaTerrain.SetPager(function() end)
		dozer = block("", 1010, 0) dozer:SetSentientRadius(20)`)
	w.join("ann", 1000, "")
	w.run(300)
	w.do(w.host, `say(dozer:IsSentient(), ParaTerrain.GetHeight(1000, 0), ParaTerrain.GetHeight(0, 0))`).want("true 0 nil")
}

func TestEveryMethodThatWouldChangeAGhostSaysWhoOwnsIt(t *testing.T) {
	harmless := strings.Fields(`CanSee DistanceTo ToCharacter SetPerceptiveRadius SetField`)
	arguments := map[string]string{"OpenField": `"a"`, "SetField": `"a", 1`, "GetField": `"a"`, "AttachTo": "me", "Mount": "me", "CanSee": "me",
		"DistanceTo": "me", "GetPerceived": "{}", "SetPerceptiveRadius": "3", "SetPosition": "1, 2, 3"}
	w := hostWorld(t, `global(man("guard", 5, 5))`)
	ann := w.join("ann", 0, "")
	before := fmt.Sprint(ann.shown())
	for _, methods := range []api{objectMethods, characterMethods, effectMethods, sharingMethods, behaviorMethods, portalMethods} {
		for _, name := range slices.Sorted(maps.Keys(methods)) {
			ann.exec(fmt.Sprintf(`local o = get("guard") print(pcall(o.%s, o, %s))`, name, cmp.Or(arguments[name], "nil")))
			said := strings.Join(ann.lines, "")
			reads := strings.HasPrefix(name, "Get") || strings.HasPrefix(name, "Is") || slices.Contains(harmless, name)
			if ann.lines = nil; reads && !strings.HasPrefix(said, "true") || !reads && !strings.Contains(said, `owned by group "server" on host`) {
				t.Errorf("%s: %s", name, said)
			}
		}
	}
	for _, name := range []string{"Delete", "Attach"} {
		ann.exec(`say(why(ParaScene.` + name + `, get("guard")))`).
			want(name + `: object "guard" is a ghost, owned by group "server" on host: only its owner can change it`)
	}
	if after := fmt.Sprint(ann.shown()); after != before {
		t.Errorf("the scene was\n%s\nand is\n%s", before, after)
	}
}

func TestOneMayRideAGhostAttachToItAndFollowIt(t *testing.T) {
	w := hostWorld(t, `bus = global(man("bus", 5, 5))`)
	ann, bob := w.join("ann", 0, ""), w.join("bob", 3, "")
	w.do(ann, `
		hat = block("hat", 0, 0) hat:AttachTo(get("bus"), 0, 4, 0)
		me:Mount(get("bus"), 0, 2, 0) me:WalkTo(50, 0, 50) ParaCamera.Follow(get("bus"))`)
	w.host.exec(`bus:WalkTo(25, 0, 5)`)
	for range 6 * world.TickRate {
		if w.tick(); bob.avatarOf("ann").object.Position() != bob.named("bus").object.Position().Add(mgl64.Vec3{0, 2, 0}) {
			t.Fatalf("to bob, ann is at %v and the bus at %v", bob.avatarOf("ann").object.Position(), bob.named("bus").object.Position())
		}
	}
	w.do(ann, `say(me:GetPosition()) say(hat:GetPosition())`).want("25 2 5", "25 4 5")
}

func TestWhatAHostAttachesToAnAvatarHasNoLagThere(t *testing.T) {
	w := hostWorld(t, `flag = global(block("flag", 5, 5))`)
	ann := w.join("ann", 0, "")
	w.do(w.host, `flag:AttachTo(get("player:ann"), 0, 2, 0)`)
	ann.exec(`me:WalkTo(10, 0, -3)`)
	for range 3 * world.TickRate {
		if w.tick(); ann.named("flag").object.Position() != ann.player.object.Position().Add(mgl64.Vec3{0, 2, 0}) {
			t.Fatalf("the flag is at %v and ann at %v", ann.named("flag").object.Position(), ann.player.object.Position())
		}
	}
	bob := w.join("bob", 3, "")
	w.do(bob, `say(get("flag"):GetMount().name)`).want("player:ann")
	w.leave(ann)
	w.settle()
	w.do(bob, `say(get("flag"):GetMount(), get("flag"):GetPosition())`).want("nil 10 2 -3")
}

func TestARiderOfWhatIsNotSharedGoesByItsOwnMotion(t *testing.T) {
	w := hostWorld(t, `horse = man("horse", 5, 5) global(block("pack", 0, 0)):AttachTo(horse, 0, 2, 0)`)
	ann := w.join("ann", 0, "")
	w.do(w.host, `horse:WalkTo(15, 0, 5)`)
	w.do(ann, `say(get("pack"):GetMount(), get("pack"):GetPosition())`).want("nil 15 2 5")
	w.do(w.host, `horse:SetGlobal(true)`)
	w.do(ann, `say(get("pack"):GetMount().name)`).want("horse")
}

func TestAGhostLiftCarriesThePlayer(t *testing.T) {
	w := hostWorld(t, `lift = global(block("lift", 0, 0, 4, 1, 4))`)
	ann := w.join("ann", 9, "")
	w.do(ann, `me:SetPosition(0, 1, 0)`)
	w.do(w.host, `local n = 0 lift.onframemove = function()
		n = n + 1 lift:SetPosition(n / 20, n / 40, 0)
		if n == 200 then lift.onframemove = nil end end`)
	w.do(ann, `say(me:GetPosition())`).want("10 6 0")
}

func TestScriptedMovesAreReckonedAndLeapsFlingNothing(t *testing.T) {
	for _, c := range []struct {
		name, code string
		updates    int64
	}{
		{"each frame", `local n = 0 o.onframemove = function() n = n + 1 o:SetPosition(n / 10, 0, 5) if n == 400 then o.onframemove = nil end end`, 8},
		{"on a timer", `local n, t = 0 t = NPL.every(0.25, function() n = n + 1 o:SetPosition(n, 0, 5) if n == 40 then t:cancel() end end)`, 8},
		{"two leaps", `o:SetPosition(25, 0, 5) NPL.after(0.1, function() o:SetPosition(40, 0, 5) end)`, 4},
	} {
		w := hostWorld(t, `o = global(block("o", 0, 5))`)
		ann := w.join("ann", 20, "")
		before := ann.member.Entities.Stats().Received
		w.host.exec(c.code)
		farthest, worst := 0.0, 0.0
		for range 11 * world.TickRate {
			w.tick()
			x := ann.named("o").object.Position()[0]
			farthest, worst = max(farthest, x), max(worst, math.Abs(x-w.host.named("o").object.Position()[0]))
		}
		w.do(ann, `say(get("o"):GetPosition())`).want("40 0 5")
		updates := ann.member.Entities.Stats().Received - before
		if t.Logf("%s: %d updates, %.2f m beyond, %.2f m off", c.name, updates, farthest-40, worst); updates > c.updates || farthest > 40.6 {
			t.Errorf("%s: it took %d updates, and got to %g", c.name, updates, farthest)
		}
	}
}

func TestRestingGlobalObjectsCostNoWork(t *testing.T) {
	w := hostWorld(t, `for i = 1, 300 do global((i % 2 == 0 and block or man)("", 3 + i % 20 * 2, 3 + math.floor(i / 20) * 2)) end`)
	ann := w.join("ann", 0, "")
	hosts, anns := w.host.scene.Work(), ann.scene.Work()
	w.run(1)
	// The player's is for finding its camera, which asks about the ground alone.
	if hosts, anns = w.host.scene.Work()-hosts, ann.scene.Work()-anns; hosts > 0 || anns > 200*world.TickRate || len(w.host.sharing.pending) > 0 || ann.objects() != 301 {
		t.Errorf("a second took %d on the host and %d on the player, who has %d objects", hosts, anns, ann.objects())
	}
}

func TestGhostsThatDoNotFitAreSkippedWithOneNoticeAndComeLater(t *testing.T) {
	w := hostWorld(t, `all = {} for i = 1, 100 do all[i] = global(block("", 3 + i % 10 * 2, 3 + math.floor(i / 10) * 2)) end`)
	ann := w.join("ann", 0, `own = {} NPL.after(0, function() for i = 1, 500 do own[i] = ParaScene.CreateMeshPhysicsObject("", "") end end)`, func(c *Config) { c.Memory = 260_000 })
	if count := ann.sharing.ghosts.count; count == 0 || count == 100 || ann.scene.Bytes() > 260_000 || len(w.notices) != 1 || !strings.Contains(w.notices[0], "memory limit") {
		t.Errorf("%d ghosts take %d bytes, with the notices %q", count, ann.scene.Bytes(), w.notices)
	}
	ann.exec(`for _, o in ipairs(own) do ParaScene.Delete(o) end`)
	if w.run(1); ann.sharing.ghosts.count != 100 {
		t.Errorf("with room there are %d", ann.sharing.ghosts.count)
	}
}

func TestAllThatASharedObjectTookIsGivenBack(t *testing.T) {
	w := hostWorld(t, "")
	ann := w.join("ann", 0, "")
	hosts, anns := w.host.scene.Bytes(), ann.scene.Bytes()
	w.do(w.host, `
		o = global(block("o", 5, 5))
		o:SetTexture("spark.png") o:SetCollider("mesh", "deck.gltf") o:SetHeadOnText(("x"):rep(500)) o:SetParticles{texture = "spark.png"}
		o:SetField("a", {1, 2}) o:OpenField("b") o:PlaySound("beep.wav", {loop = true}) o.onfield = function() end o:Lend("ann")`)
	w.do(ann, `get("o").onowner = print get("o"):SetField("c", "d") get("o"):SetColor(0, 0, 0)`)
	w.do(w.host, `ParaScene.Delete(o)`).want()
	if hosts, anns = w.host.scene.Bytes()-hosts, ann.scene.Bytes()-anns; hosts != 0 || anns != 0 || len(ann.voices.list) > 0 || len(ann.sharing.things) != 1 {
		t.Errorf("the host keeps %d bytes, and the player %d and %d voices", hosts, anns, len(ann.voices.list))
	}
}

func TestOnlyWhatLooksLikeAWallHides(t *testing.T) {
	const wall = `local o = block("o", 5, 0) o:SetScale(0.2, 4, 8) `
	for code, hides := range map[string]bool{
		wall:                               true,
		wall + `o:SetTexture("spark.png")`: true,
		wall + `o:SetCollider("mesh")`:     true,
		wall + `o:SetCollider("mesh", "builtin:cone")`:                               false,
		wall + `o:SetTransparency(0.5)`:                                              false,
		wall + `ParaScene.CreateMeshPhysicsObject("o", "", 1, 1, 1, 1)`:              false,
		wall + `ParaScene.CreateMeshPhysicsObject("o", "builtin:biped", 1, 1, 1, 1)`: false,
		`block("o", 5, 0, 0.2, 4, 8)`:                                                false,
	} {
		w := hostWorld(t, code)
		for _, p := range []*play{w.host, w.join("ann", 0, code)} {
			if p.want().walled(mgl64.Vec3{0, 1.5, 0}, mgl64.Vec3{10, 1.5, 0}) != hides {
				t.Errorf("on %s, hides is not %v after %s", p.cfg.Owner, hides, code)
			}
		}
	}
}

func TestWhatAWallHidesIsNotSentButTheWallIs(t *testing.T) {
	w := hostWorld(t, `global(block("wall", 10, 0)):SetScale(0.5, 12, 60) global(man("spy", 20, 0))`)
	ann := w.join("ann", 0, "")
	look := `say(get("wall"):IsValid(), get("spy"):IsValid())`
	w.do(ann, look).want("true false")
	w.do(ann, `me:SetPosition(15, 0, 0)`)
	w.do(ann, look).want("true true")
}

func TestScriptsHearOfSpeeding(t *testing.T) {
	w := hostWorld(t, `ParaWorld.SetSpeedLimit(5) ParaWorld.onspeeding = function() say(msg.nid, get(msg.object).name) ParaWorld.onspeeding = nil end`)
	ann := w.join("ann", 0, "")
	w.do(ann, `me:WalkTo(10, 0, 0)`)
	w.host.want()
	w.do(ann, `me:SetSpeed(50) me:WalkTo(90, 0, 0)`)
	w.host.want("ann player:ann")
}

func TestACrowdHasFiguresThatNoScriptFinds(t *testing.T) {
	w := hostWorld(t, `all = {} for i = 1, 40 do all[i] = global(man("", 300 + i % 8, math.floor(i / 8))) end`)
	ann := w.join("ann", 0, "")
	w.run(3)
	w.do(ann, `
		local count = 0
		for _, crowd in ipairs(ParaWorld.GetCrowds()) do count = count + crowd.count assert(crowd.x > 290 and crowd.radius < 20) end
		say(count, ParaScene.GetObjectsBySphere({}, 300, 0, 0, 50), ParaScene.GetStats().objects, get(2):IsValid(), ParaScene.Pick(200, 1, 2, 1, 0, 0))`).
		want("40 0 1 false nil")
	if shown := ann.shown(); len(shown) < 1+figuresInCrowd || !shown[1].Tread.Character || shown[1].Model == nil {
		t.Errorf("%d are shown", len(shown))
	}
	ann.standIn(slices.Repeat([]replica.Crowd{{Radius: 5, Count: 1 << 40}}, 1000))
	if ann.objects() != 1+maxFigures {
		t.Errorf("a host's word made %d objects", ann.objects())
	}
	w.host.exec(`for _, o in ipairs(all) do ParaScene.Delete(o) end`)
	if w.run(3); ann.objects() != 1 {
		t.Errorf("%d objects are left", ann.objects())
	}
}

func TestAGhostsFieldsCountAsMemory(t *testing.T) {
	w := hostWorld(t, `o = global(block("o", 5, 5)) o:SetField("a", ("x"):rep(4000))
		function fill(value) for i = 1, 60 do o:SetField("f" .. i, value) end end`)
	ann := w.join("ann", 0, "", func(c *Config) { c.Memory = 200_000 })
	before := ann.scene.Bytes()
	if w.do(w.host, `o:SetField("a", nil)`); before-ann.scene.Bytes() < 4000 {
		t.Errorf("a field of 4000 bytes weighed %d", before-ann.scene.Bytes())
	}
	if w.do(w.host, `fill(("x"):rep(4000))`); ann.sharing.ghosts.count != 0 || len(w.notices) != 1 {
		t.Errorf("%d ghosts are left, with the notices %q", ann.sharing.ghosts.count, w.notices)
	}
	w.do(w.host, `fill(1)`)
	w.run(1)
	w.do(ann, `say(get("o"):GetField("f60"))`).want("1")
}

func TestAMutedPlayerHasNoWordsAboveItsAvatarOrWhatItBorrows(t *testing.T) {
	w := hostWorld(t, `o = global(block("o", 5, 5)) o:SetHeadOnText("box")`)
	ann, bob := w.join("ann", 0, ""), w.join("bob", 3, `me:SetHeadOnText("rude") me:Say("a\nb", 100)`)
	words := func(t *thing) string { return t.object.Text() + "|" + t.object.Effects().Bubble }
	if got := words(ann.avatarOf("bob")); got != "nick-bob (rude)|a b" {
		t.Errorf("at first: %q", got)
	}
	w.do(w.host, `ParaWorld.Mute("bob") o:Lend("bob")`)
	w.do(bob, `get("o"):SetHeadOnText("rude") get("o"):Say("rude", 100)`)
	if got := words(ann.avatarOf("bob")) + words(ann.named("o")); got != "nick-bob|box|" {
		t.Errorf("muted: %q", got)
	}
}

func TestAnObjectThatCannotBeSharedIsReportedOnce(t *testing.T) {
	w := hostWorld(t, `o = global(man("o", 5, 5))`)
	w.settle()
	w.host.named("o").shared().sounds = []sharedSound{{Sound: form.Sound{Path: strings.Repeat("x", 9000)}}}
	w.host.exec(`o.onframemove = function() o:SetColor(math.random(), 0, 0) end`)
	if w.run(1); len(w.notices) != 1 {
		t.Errorf("%d notices", len(w.notices))
	}
}

func TestTheSolidsThatAVRMLSceneShowsAreWalls(t *testing.T) {
	const wall = `Shape { geometry Box { size 0.2 8 8 } }`
	for source, hides := range map[string]bool{
		wall: true,
		`Collision { collide FALSE children ` + wall + ` }`: false,
		`Collision { proxy ` + wall + ` }`:                  false,
		`Shape { appearance Appearance { material Material { transparency 0.5 } } geometry Box { size 0.2 8 8 } }`: false,
	} {
		f := files{"main.npl": `ParaScene.LoadScene("s", "s.wrl")`, "s.wrl": wrl + "Transform { translation 5 0 0 children " + source + " }"}
		for _, seen := range []bool{true, false} {
			if p := start(t, f, Config{Player: seen, Owner: "here"}).finish(); p.want().walled(mgl64.Vec3{0, 1.5, 0}, mgl64.Vec3{10, 1.5, 0}) != hides {
				t.Errorf("hides is not %v, with player %v, for %s", hides, seen, source)
			}
		}
	}
}
