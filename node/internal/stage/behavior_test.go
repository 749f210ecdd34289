package stage

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"paranode/npl"
	"paranode/world"
)

// roomy has room for 21 behaviours.
var roomy = npl.Limits{Instructions: 20_000_000, Memory: 16 << 20}

// behaving is player with room for behaviours, of which b.lua is the first.
func behaving(t testing.TB, main, behavior string, others ...string) *play {
	t.Helper()
	f := files{"main.npl": prelude + main, "b.lua": behavior}
	for pair := range slices.Chunk(others, 2) {
		f[pair[0]] = pair[1]
	}
	return startWith(t, f, Config{Player: true, Owner: "here"}, roomy)
}

func TestABehaviourStartsOnALocalObjectAndGoesWithIt(t *testing.T) {
	behaving(t, `
		local o = block("o", 5, 0, 1, 1, 1)
		print(o:GetBehavior())
		o:SetBehavior("./b.lua")  o:SetBehavior("b.lua")
		print(o:GetBehavior())
		NPL.after(2.5, function() print(o:GetPosition())  o:SetBehavior("c.lua") end)
		NPL.after(4, function() ParaScene.Delete(o) end)`, `
		function onstart()
			print(self, self.name, self.id, self.owner, self:IsGhost())
			NPL.every(1, function() local x = self:GetPosition()  self:SetPosition(x + 1, 0, 0) end)
		end`,
		"c.lua", `NPL.every(1, function() print("second", self:GetPosition()) end)`,
	).finish().want("nil", "b.lua", `object "o" o 2 here false`, "7 0 0", "second 7 0 0")
}

func TestABehaviourHearsItsObjectsEventsBesideScripts(t *testing.T) {
	p := behaving(t, `
		o = block("o", 5, 0, 1, 1, 1)
		o:SetPerceptiveRadius(3)  o:SetBehavior("b.lua")
		o.oncollision = function() print("script")  o.oncollision = nil  o.onperceived = nil end
		me:SetPathfinding(false)  me:WalkTo(5, 0, 0)
		NPL.after(4, function() me:SetPosition(-9, 0, 0)  man("other", 5, 2) end)`, `
		local function tell(msg) print(msg.event, msg.player, math.floor(msg.otherx), msg.otherz) end
		onperceived, oncollision, onlost = tell, tell, tell
		function onclick(msg) print(msg.event, msg.player, msg.x) end`)
	p.finish().want("onperceived true 2 0", "oncollision true 4 0", "script", "onlost true -9 0", "onperceived false 5 2")
	p.tell(world.Event{Kind: world.Click, Object: 2, Other: 1})
	p.finish().want("onclick true 0")
}

func TestABehaviourRestsByDroppingItsOnframemove(t *testing.T) {
	behaving(t, `man("m", 5, 0):SetBehavior("b.lua")`, `
		local frames = 0
		local function count()
			frames = frames + 1
			if frames == 10 then onframemove = nil  print(frames)  self:ToCharacter():WalkTo(5, 0, 2) end
		end
		NPL.after(1, function() onframemove = count end)
		function onarrived(msg) print(frames, msg.z) end`).finish().want("10", "10 2")
}

func TestTakingABehaviourAwayLeavesScriptsHandlers(t *testing.T) {
	behaving(t, `
		local o, frames = block("o", 5, 0, 1, 1, 1), 0
		o:SetBehavior("b.lua")
		o.onframemove = function()
			frames = frames + 1
			if frames == 2 then o:SetBehavior(nil) elseif frames == 4 then o.onframemove = nil  print(frames, o:GetBehavior()) end
		end`, `function onframemove() print("frame") end`).finish().want("frame", "frame", "4 nil")
}

func TestABehaviourHasNothingButItsOwnObject(t *testing.T) {
	behaving(t, `
		secret = 1
		local o = man("o", 5, 0)
		o.onclick = function() end
		o:AttachTo(block("base", 9, 9, 1, 1, 1))  o:SetBehavior("b.lua")`, `
		print(secret, ParaScene, ParaAsset, ParaUI, ParaAudio, NPL.activate, NPL.load, NPL.guest, ParaWorld.Set, ParaWorld.Teleport)
		print(self.onclick, self.SetBehavior, self.SetPortal, self.GetMount, self.GetPerceived, self.SetController, self.AttachTo, self.SetGlobal)
		print(getmetatable(self), pcall(setfenv, self.GetPosition, {}), self:ToCharacter() == self)
		print(pcall(function() self.onclick = print end))
		print(coroutine.wrap(function() return self:GetFacing() end)())`,
	).want(strings.Repeat("nil ", 9)+"nil", strings.Repeat("nil ", 7)+"nil", "false false true",
		"false b.lua:5: self has no writable field: define a global function for an event", "0")
}

func TestNoMethodOfABehaviourGivesItAnotherHandle(t *testing.T) {
	names := slices.Concat(plainForBehaviors, steeringForBehaviors)
	behaving(t, `man("o", 5, 0):SetBehavior("b.lua")`, fmt.Sprintf(`
		for name in (%q):gmatch("%%S+") do
			for _, args in ipairs{{}, {1, 1, 1, 1}, {true}, {"a"}} do
				for _, result in ipairs{pcall(self[name], self, unpack(args))} do
					if type(result) == "userdata" and result ~= self or tostring(result):find("runtime error") or tostring(result):find("interface") then
						print(name, result)
					end
				end
			end
		end
		print("done")`, strings.Join(names, " "))).want("done")
}

func TestABehaviourDoesNotDriveItsObjectsVehicle(t *testing.T) {
	behaving(t, `local o = man("o", 5, 0)  o:Mount(man("cart", 9, 9))  o:SetBehavior("b.lua")`, `self:WalkTo(0, 0, 0)`).
		wantFault(`b.lua:1: WalkTo: object "o" is driving another object`)
}

func TestABehaviourNamesOnlyItsOwnNamespacesAssets(t *testing.T) {
	p := behaving(t, `block("o", 5, 0, 1, 1, 1):SetBehavior("toys/b.lua")`, "", "toys/map.png", heightMap([]uint16{1}), "toys/b.lua", `
		self:SetTexture("./map.png")
		self:SetParticles{texture = "toys/map.png", seconds = 1}
		for _, try in ipairs{
			function() self:SetTexture("PARA://k51/a.png") end,
			function() self:SetParticles{texture = "para://k51/a.png"} end,
			function() self:PlaySound("../../a.wav") end,
		} do print(select(2, pcall(try))) end`)
	p.want("toys/b.lua:5: SetTexture: asset is a link: a behaviour has only the assets of its own namespace",
		"toys/b.lua:6: SetParticles: options.texture is a link: a behaviour has only the assets of its own namespace",
		`toys/b.lua:7: PlaySound: bad asset: "../../a.wav" leads out of the namespace`)
	if got := p.outfitOf(p.byName["o"][0]); got != (outfit{"builtin:box", "toys/map.png"}) {
		t.Errorf("it wears %v", got)
	}
}

func TestABehaviourHasFourSoundsAndItsLoopsEndWithIt(t *testing.T) {
	p := behaving(t, `block("o", 5, 0, 1, 1, 1):SetBehavior("b.lua")`, `
		local sounds = {}
		for i = 1, 5 do sounds[i] = self:PlaySound("a.wav", {loop = true}) end
		print(sounds[1]:IsPlaying(), sounds[2]:IsPlaying())`, "a.wav", silence)
	p.want("false true")
	p.setBehavior(p.byName["o"][0], "")
	if p.tick(world.Input{}); len(p.voices.list) > 0 {
		t.Errorf("%d sounds are left", len(p.voices.list))
	}
}

const silence = "RIFF\x28\x00\x00\x00WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00\x40\x1f\x00\x00\x80\x3e\x00\x00\x02\x00\x10\x00data\x04\x00\x00\x00\x00\x00\x00\x00"

func TestARunawayBehaviourIsClosedAndTheWorldGoesOn(t *testing.T) {
	behaving(t, `
		for i = 1, 3 do block("", 5 * i, 0, 1, 1, 1):SetBehavior("b.lua") end
		NPL.after(1, function() print("goes on") end)`,
		`function onframemove() while true do pcall(self.GetPosition, self) end end`,
	).finish().want("b.lua:1: instruction limit of 1000000 exceeded: the guest was closed", "goes on")
}

func TestABadSetBehaviorKeepsTheOldOne(t *testing.T) {
	for code, want := range map[string]string{
		`o:SetBehavior("none.lua")`:            `SetBehavior: address cannot be "none.lua": there is no file`,
		`o:SetBehavior("b.txt")`:               "must end in .npl or .lua",
		`o:SetBehavior("b.lua@nowhere")`:       "neither a name nor among the imports",
		`o:SetBehavior({})`:                    "address must be a string, not table",
		`o:SetBehavior(("x"):rep(1025))`:       "the limit is 1024",
		`me:SetBehavior("b.lua")`:              "is an avatar",
		`ParaScene.GetObject(9):SetBehavior()`: "invalid object",
	} {
		p := behaving(t, `local o = man("o", 5, 0)  o:SetBehavior("b.lua")  `+code, "")
		if p.wantFault(want); p.behaviorOf(p.byName["o"][0]) != "b.lua" {
			t.Errorf("%s changed the behaviour", code)
		}
	}
}

func TestPastTheLimitAScriptGetsAnErrorAndAGhostsBehaviourWaits(t *testing.T) {
	p := behaving(t, `
		for i = 1, 21 do man("m" .. i, i, 0):SetBehavior("b.lua") end
		ParaScene.GetObject("m2"):SetBehavior("c.lua")
		man("late", 0, 5)  man("later", 0, 7)  man("last", 0, 9):SetBehavior("b.lua")`, "", "c.lua", `print(self.name)`)
	p.want("main.npl:4: SetBehavior: no room for another guest: the group has reached its limit of 21: "+
		"take behaviours from other objects, or let one script work many", "m2")
	named := func(name string) *thing { return p.byName[name][0] }
	for _, name := range []string{"late", "later", "last"} {
		p.setBehavior(named(name), "c.lua")
	}
	p.finish().want()
	p.remove(named("late"))
	p.remove(named("m1"))
	p.finish().want("later")
	p.remove(named("m3"))
	p.finish().want("last")
}

func TestBehavioursGiveBackTheirMemory(t *testing.T) {
	p := behaving(t, `man("o", 5, 0)`, "")
	before := p.scene.Bytes()
	for range 100 {
		p.setBehavior(p.byName["o"][0], "b.lua")
		p.respond()
		p.setBehavior(p.byName["o"][0], "")
	}
	if p.want(); p.scene.Bytes() != before || len(p.behaviors.of) > 0 {
		t.Errorf("the scene has %d bytes, and had %d", p.scene.Bytes(), before)
	}
}
