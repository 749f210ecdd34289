package stage

import (
	"strings"
	"testing"
)

func TestANameBelongsToItsNeuron(t *testing.T) {
	start(t, files{
		"main.npl": `
			local function make(name) return ParaScene.CreateCharacter(name, "builtin:biped", "", false, 0.5, 1, 1) end
			local a = make("guard")
			a:SetFacing(2)
			print(make("guard") == a, a:GetFacing(), make("") == make(""))
			print(a.name, a.id, a.owner, a, ParaScene.GetObject(a.id) == a)
			NPL.activate("other.npl", {id = a.id})`,
		"other.npl": `NPL.this(function()
			local theirs = ParaScene.GetObject("guard")
			local mine = ParaScene.CreateCharacter("guard", "")
			print(theirs.id == msg.id, mine == theirs, ParaScene.GetObject("guard") == mine)
			ParaScene.Delete(mine)  ParaScene.Delete(theirs)
			print(mine:IsValid(), ParaScene.GetObject("guard"):IsValid(), ParaScene.GetObject(msg.id):IsValid(), ParaScene.GetObject(1.5):IsValid())
		end)`,
	}, Config{Player: true, Owner: "here"}).want(
		"true 2 false", `guard 2 here object "guard" true`, "true false true", "false false false false")
}

func TestCharactersWalkAndCarryAndAreStopped(t *testing.T) {
	player(t, `
		local wall = ParaScene.CreateMeshPhysicsObject("wall", nil, 1, 1, 1, true, "")
		wall:SetScale(2, 2, 20)  wall:SetPosition(10, 0, 0)  ParaScene.Attach(wall)
		local cart = ParaScene.CreateCharacter("cart", "builtin:box", "", false, 0.25, 0, 2)
		local lamp = ParaScene.CreateMeshPhysicsObject("lamp", "builtin:sphere")
		me:SetPosition(0, 0, 9)
		ParaScene.Attach(cart)
		lamp:AttachTo(cart, 0, 2, 0)
		cart:ToCharacter():SetPathfinding(false)
		cart:ToCharacter():MoveTo(20, 0, 0)
		local function x(o) return ("%.2f"):format((o:GetPosition())) end
		NPL.after(1, function() print(x(cart), x(lamp))  lamp:Detach()  cart:ToCharacter():SetSpeed(1000) end)
		NPL.after(2, function() print(x(cart), x(lamp), ("%.2f"):format(lamp:DistanceTo(cart))) end)
	`).finish().want("4.00 4.00", "8.50 4.00 4.92")
}

func TestGetObjectsBySphereFillsItsTableNearestFirst(t *testing.T) {
	player(t, `
		for x = 3, 1, -1 do
			local o = ParaScene.CreateMeshPhysicsObject("at " .. x, "", 1, 1, 1, x == 2)
			o:SetPosition(x * 10, 0, 0)
			ParaScene.Attach(o)
		end
		local out = {}
		print(ParaScene.GetObjectsBySphere(out, 0, 0, 0, 20), out[1].name, out[2].name, out[3].name)
		print(ParaScene.GetObjectsBySphere(out, 30, 0, 0, 1), #out, out[1].name)
	`).want("3 player at 1 at 2", "1 1 at 3")
}

func TestASearchIsPaidForByWhatItLooksAt(t *testing.T) {
	p := player(t, `
		for i = 1, 1000 do ParaScene.Attach(ParaScene.CreateMeshPhysicsObject("", "")) end
		print("made")
		for i = 1, 2000 do ParaScene.GetObjectsBySphere({}, 0, 2, 0, 1) end`)
	if len(p.lines) != 2 || !strings.Contains(p.lines[1], "instruction") {
		t.Errorf("got %q", p.lines)
	}
}

func TestGetObjectsBySphereReplacesItemsWhereverTheTableKeepsThem(t *testing.T) {
	player(t, `
		ParaScene.Attach(ParaScene.CreateMeshPhysicsObject("box", ""))
		local out = {note = "kept"}
		for i = 4, 2, -1 do out[i] = "old" end
		local count, keys = ParaScene.GetObjectsBySphere(out, 0, 0, 0, 1), {}
		for key in pairs(out) do keys[#keys + 1] = key  assert(#keys < 9) end
		print(count, #out, out[2].name, table.concat(keys, " "))
		table.insert(out, "new")
		print(#out, out[3], out[4])
	`).want("2 2 box 1 2 note", "3 new nil")
}

func TestNumbersInStringsAreReadAsLuaReadsThem(t *testing.T) {
	player(t, `
		local me = ParaScene.GetPlayer()
		me:SetPosition("010", "1e2", " -.5 ")
		print(me:GetPosition())
	`).want("10 100 -0.5")
}

func TestOnlyARealShapeTakesATexture(t *testing.T) {
	start(t, files{"main.npl": `ParaScene.CreateCharacter("pot", "builtin:teapot"):SetTexture("a.png")`}, Config{}).
		want(`main.npl:1: SetTexture: object "pot" is not a built-in shape: a model brings its own textures`)
}

func TestARiderIsInTheSceneWithWhatCarriesIt(t *testing.T) {
	player(t, `
		local function make() return ParaScene.CreateMeshPhysicsObject("", "builtin:box") end
		local function count() return ParaScene.GetObjectsBySphere({}, 0, 0, 0, 9) end
		local hat, cart = make(), make()
		hat:AttachTo(ParaScene.GetPlayer(), 0, 1.8, 0)
		make():AttachTo(cart, 0, 1, 0)
		print(count())
		ParaScene.Attach(cart)
		print(count())
	`).want("2", "4")
}

func TestDeletingWhatIsGoneDoesNothing(t *testing.T) {
	player(t, `
		local o = ParaScene.CreateCharacter("o", "")
		ParaScene.Delete(o)  ParaScene.Delete(o)  ParaScene.Delete(ParaScene.GetObject("o"))
	`).want()
}

func TestAPathIsPaidForAsGiven(t *testing.T) {
	p := start(t, files{"main.npl": `for i = 1, 1000 do ParaAsset.LoadTexture("", ("a/../"):rep(800) .. "x") end`}, Config{})
	if len(p.lines) != 1 || !strings.Contains(p.lines[0], "instruction") {
		t.Errorf("got %q", p.lines)
	}
}

func TestEachGetterGivesWhatItsSetterSet(t *testing.T) {
	player(t, `
		local o = man("", 5, 5)
		for _, c in ipairs{
			{"Rotation", 0, 3e-200, 0, 4e-200}, {"Scale", 1, 2, 3}, {"Color", 0.25, 2, 0}, {"HeadOnText", "hi"},
			{"PerceptiveRadius", 9}, {"SentientRadius", 8}, {"Speed", 7}, {"JumpSpeed", 6},
			{"Height", 2}, {"StepHeight", 0.25}, {"SlopeLimit", 1},
		} do
			o["Set" .. c[1]](o, unpack(c, 2))
			say(o["Get" .. c[1]](o))
		end
		for _, name in ipairs{"Trigger", "AlwaysSentient", "Flying", "Pathfinding"} do
			local was = o["Is" .. name](o)
			o["Set" .. name](o, not was)
			say(was, o["Is" .. name](o))
		end
	`).want("0 0.6 0 0.8", "1 2 3", "0.25 1 0", "hi", "9", "8", "7", "6", "2", "0.25", "1",
		"false true", "false true", "false true", "true false")
}

func TestRaysAndSightStopAtSolids(t *testing.T) {
	player(t, `
		local wall, far = block("wall", 5, 0, 2, 3, 9), man("far", 10, 0)
		local hit = ParaScene.Pick(0, 1, 0, 1e-300, 0, 0, nil, me)
		say(hit.object.name, hit.x, hit.y, hit.z, hit.distance, ParaScene.Pick(0, 1, 0, 1, 0, 0, 3, me))
		hit = ParaScene.Pick(20, 4, 0, 3, -4, 0)
		say(hit.object, hit.x, hit.distance, me:CanSee(far))
		wall:SetCollider(nil)
		say(me:CanSee(far), wall:GetCollider())
	`).want("wall 4 1 0 4 nil", "nil 23 5 false", "true nil")
}

func TestACameraPathEndsInAnEventUnlessTheCameraIsTakenAway(t *testing.T) {
	player(t, `
		local shots = {{time = 0, eye = {0, 9, 0}, lookat = {0, 0, 0}}, {time = 2, eye = {x = 8, y = 9, z = 0}, lookat = {1, 2, 3}}}
		ParaCamera.SetFieldOfView(1.25)
		ParaCamera.FlyPath(shots, function()
			say(msg.event, os.clock(), ParaCamera.GetFieldOfView(), ParaCamera.GetLookAtPos())
			ParaCamera.FlyPath(shots, print)
			ParaCamera.FirstPerson(me)
			say(ParaCamera.GetEyePos())
		end)
		NPL.after(1, function() say(ParaCamera.GetEyePos()) end)
	`).finish().want("4 9 0", "onpathend 2 1.25 1 2 3", "0 1.66 0")
}

func TestARegionWakesWhatIsInItUntilItEnds(t *testing.T) {
	player(t, `
		local far = man("", 5000, 0)
		far:SetSentientRadius(10)
		local region
		region = ParaScene.KeepActive(5000, 0, 0, 20, 2, function() say(msg.reason, region:IsActive()) end)
		ParaScene.KeepActive(0, 0, 0, 1, 1, print):Release()
		for _, at in ipairs{1, 3} do NPL.after(at, function() say(far:IsSentient()) end) end
		NPL.after(4, function()
			ParaScene.KeepActive(0, 0, 0, 1, 1, function() say(msg.reason) end)
			for i = 1, 256 do ParaScene.KeepActive(0, 0, 0, 1, 1) end
		end)
	`).finish().want("true", "timeout false", "false", "memory")
}
