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
		ParaScene.Attach(cart)
		lamp:AttachTo(cart, 0, 2, 0)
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

func TestABadCallNamesItsArgumentAndChangesNothing(t *testing.T) {
	const setup = `
		local o = ParaScene.CreateMeshPhysicsObject("o", "builtin:box")  ParaScene.Attach(o)
		local me, gone = ParaScene.GetPlayer(), ParaScene.CreateCharacter("gone", "")  ParaScene.Delete(gone)
	`
	before := player(t, setup).Snapshot()
	for code, want := range map[string]string{
		`o:SetPosition(1, 0/0, 3)`:                             "SetPosition: y must be from",
		`o:SetPosition(1, 2)`:                                  "z must be a number, not nil",
		`o.SetPosition(1, 2, 3)`:                               "call it with a colon",
		`o:SetFacing("1 2")`:                                   "facing must be a number",
		`o:SetFacing(1/0)`:                                     "facing must be",
		`o:SetScale(-1)`:                                       "scale must be from 0",
		`o:SetScale(2, 2)`:                                     "sz must be",
		`o:SetRotation(0, 0, 0, 0)`:                            "all zero",
		`o:SetColor(0, {}, 0)`:                                 "g must be a number, not table",
		`o:SetHeadOnText(("x"):rep(513))`:                      "text is 513 bytes long",
		`o:SetTexture(ParaAsset.LoadParaX("", "builtin:box"))`: "texture must be a path or a loaded texture",
		`o:AttachTo(o, 0, 0, 0)`:                               "to itself",
		`o:AttachTo(gone)`:                                     `obj is object "gone", which was deleted`,
		`o:ToCharacter()`:                                      "not a character",
		`o.onclik = print`:                                     `"onclik"`,
		`o.name = "p"`:                                         `"name"`,
		`o.onclick = 5`:                                        "a function or a neuron's address",
		`gone.onclick = print`:                                 "deleted",
		`gone:GetPosition()`:                                   `self is object "gone"`,
		`me:ToCharacter():SetSpeed(-1)`:                        "speed must be",
		`me:ToCharacter():MoveTo(0/0, 0, 0)`:                   "dx must be",
		`ParaScene.GetObject("none"):SetFacing(0)`:             "invalid object",
		`ParaScene.Delete(me)`:                                 "the player",
		`ParaScene.Attach("o")`:                                "obj must be an object, not string",
		`ParaScene.CreateCharacter("o", "", "", false, -1)`:    "radius must be",
		`ParaScene.CreateMeshPhysicsObject("o", "", 1, 1/0)`:   "sy must be",
		`ParaScene.CreateMeshPhysicsObject("p", {})`:           "asset must be",
		`ParaScene.GetObjectsBySphere({}, 0, 0, 0, -1)`:        "r must be",
		`ParaAsset.LoadStaticMesh("a", "../a.glb")`:            "out of the namespace",
		`ParaCamera.SetEyePos(1e300, 0, 0)`:                    "x must be",
		`ParaCamera.Follow(gone)`:                              "deleted",
	} {
		p := player(t, setup+code)
		if len(p.lines) != 1 || !strings.HasPrefix(p.lines[0], "main.npl:4: ") || !strings.Contains(p.lines[0], want) {
			t.Errorf("%s gave %q, want %q", code, p.lines, want)
		}
		if after := p.Snapshot(); after.Camera != before.Camera || len(after.Clusters[0].Objects) != 2 || after.Clusters[0].Objects[1] != before.Clusters[0].Objects[1] || p.Moving() {
			t.Errorf("%s changed the scene to %+v", code, after)
		}
	}
}

func TestASearchIsPaidForByWhatItLooksAt(t *testing.T) {
	p := player(t, `
		for i = 1, 1000 do ParaScene.Attach(ParaScene.CreateMeshPhysicsObject("", "")) end
		print("made")
		for i = 1, 2000 do ParaScene.GetObjectsBySphere({}, 2, 0, 2, 1) end`)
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
