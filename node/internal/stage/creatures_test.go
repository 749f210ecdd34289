package stage

import "testing"

// What builtin:creatures does from moment to moment is tested in examples/testdata/creatures.

func TestCanSeeBetweenPointsStopsAtSolidsAndHillsButNotCharacters(t *testing.T) {
	player(t, `man("a", 0, 2) block("wall", 3, 0, 1, 2, 1)
		ParaTerrain.SetTile(1, 0, function(x) return x == 96 and 9 or 0 end)
		local see = ParaScene.CanSee
		say(see(0, 1, 0, 6, 1, 0), see(0, 3, 0, 6, 3, 0), see(0, 1, 0, 2, 1, 0), see(0, 1, 0, 0, 1, 4), see(1, 1, 1, 1, 1, 1))
		say(see(70, 1, 9, 120, 1, 9), see(70, 10, 9, 120, 10, 9))`).want("false true true true true", "false true")
}

const pantry = `minds = {}
	habitat = NPL.load("builtin:creatures").habitat(minds, {
		kinds = {berry = {relief = 0.2, sickens = 0.5, scent = {range = 4}}, musk = {scent = {lasts = 600}}},
		species = {mouse = {drives = {hunger = {seconds = 1000, from = {"berry"}}}}},
		on = {use = function(mind) print(mind.name, "eats") end},
	})
	habitat:add(put(ParaScene.CreateMeshPhysicsObject("berry", ""), 2, 0, 0), "berry")
	habitat:spawn("mouse", {name = "Ada", x = 0, z = 0}).drives.hunger = 0.6
	function show(name)
		local mind = habitat:find(name)
		say(name, mind.age, mind.state, mind.drives.hunger, mind.genes.fear, mind.disposition.disgust, mind.emotions.sadness,
			mind.memories.berry and mind.memories.berry.what, habitat:smell("musk", 9, 0, 9), #habitat:list())
	end
	function tempt(name)
		local mind = habitat:find(name)
		mind.drives.hunger = 0.6 mind.body:SetPosition(0, 0, 0) mind.body:SetFacing(0)
	end `

func TestMindsLastThroughARestartAndATakeover(t *testing.T) {
	w := lasting(t, pantry)
	w.run(10)
	w.host.want("Ada eats").exec(`habitat:leaveScent("musk", 9, 0, 9)
		habitat:spawn("mouse", {name = "Pup", x = 40, z = 0, parents = {habitat:find("Ada")}})`)
	for _, node := range []string{"host", "heir"} {
		w.run(1)
		before := w.host.exec(`show("Ada") show("Pup")`).lines
		w.checkpoint()
		w.kill().hostOn(node).host.exec(`show("Ada") show("Pup")`).want(before...)
	}
	w.host.exec(`tempt("Ada")`)
	w.run(10)
	w.host.want().exec(`habitat:remove(habitat:find("Ada")) tempt("Pup")`)
	w.run(5)
	w.host.want("Pup eats")
	w.restart().run(1)
	w.host.exec(`say(habitat:find("Ada"), #habitat:list())`).want("nil 1")
}

func TestNewCodeAddsCreaturesAndKeepsTheMindsOfTheOld(t *testing.T) {
	w := lasting(t, pantry)
	w.run(10)
	w.assets["main.npl"] += `habitat:spawn("mouse", {name = "New", x = 0, z = 1}).drives.hunger = 0.6`
	w.restart().run(5)
	w.host.exec(`say(habitat:find("Ada").memories.berry.what, #habitat:list())`).want("New eats", "illness 2")
}
