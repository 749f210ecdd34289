package stage

import (
	"testing"

	"paranode/world"
)

func TestAQueueIsWalkedInOrderAndEndsInArrival(t *testing.T) {
	player(t, `
		me:QueueWalk(4, 0, 0)  me:QueueFacing(1)  me:QueueWait(0.5)  me:QueueWalk(4, 0, 4)
		for _, w in ipairs(me:GetWaypoints()) do say(w.kind, w.facing or w.seconds or w.z) end
		NPL.after(0.5, function() say(me:IsWalking(), me:GetVelocity()) end)
		me.onarrived = function() say(msg.event, msg.x, msg.z, me:IsWalking(), me:GetPosition()) end
	`).finish().want("goto 0", "face 1", "wait 0.5", "goto 4", "true 4 0 0", "onarrived 4 4 false 4 0 4")
}

func TestAWalkGoesRoundAWallOrIsBlocked(t *testing.T) {
	player(t, `
		block("", 5, 0, 1, 3, 8)
		block("", 30, 0, 10, 3, 10)
		me:WalkTo(10, 0, 0)
		NPL.after(0.5, function() say(me:GetWaypoints()[1].kind) end)
		me.onarrived = function() say(me:GetPosition())  me:WalkTo(30, 0, 0) end
		me.onblocked = function() say(msg.event, msg.x) end
	`).finish().want("detour", "10 0 0", "onblocked 30")
}

func TestAJumpLeavesTheGroundAndComesBack(t *testing.T) {
	player(t, `
		me:Jump()
		for _, at in ipairs{0.5, 2} do NPL.after(at, function() say(me:IsStanding(), select(2, me:GetPosition()) > 1) end) end
	`).finish().want("false true", "true false")
}

func TestMoveToIsAnOffsetFromWhatIsDriven(t *testing.T) {
	player(t, `
		local horse = man("horse", 10, 0)
		me:Mount(horse, -1, 2, 0)
		me:MoveTo(8, 0, 0)
		me.onarrived = function()
			say(me:GetMount().name, horse:GetPosition())
			me:Dismount()
			say(me:GetMount())
		end
	`).finish().want("horse 18 0 0", "nil")
}

func TestControllersAreListedReplacedAndObeyed(t *testing.T) {
	player(t, `
		local orc, blows = man("orc", 10, 0), 0
		orc:SetController("wander")
		orc:SetController("ranged", {sight = 3})
		orc:AddController("patrol", {points = {{1, 2, 3}}, pause = 4})
		local ranged, patrol, third = unpack(orc:GetControllers())
		say(ranged.kind, ranged.target.name, ranged.distance, ranged.retreat, ranged.sight, patrol.points[1][3], patrol.pause, third)
		orc:SetController("melee")
		orc.onattack = function()
			blows = blows + 1
			if blows == 3 then say(msg.other == me.id, orc:DistanceTo(me) <= 1.5)  orc:SetController(nil) end
		end
	`).finish().want("ranged player 10 4 3 3 4 nil", "true true")
}

func TestTheSeedDecidesWhereAWandererGoes(t *testing.T) {
	where := func(seed uint64) world.Visible {
		return start(t, files{"main.npl": prelude + `man("", 0, 0):SetController("wander")`}, Config{Seed: seed}).run(5).shown()[0]
	}
	if first := where(1); first != where(1) || first == where(2) {
		t.Errorf("seeds 1, 1 and 2 give %v, %v and %v", first, where(1), where(2))
	}
}

func TestPassingByFiresEachEventOnceInOrder(t *testing.T) {
	player(t, `
		local gate = block("gate", 20, 0, 2, 2, 2)
		gate:SetTrigger(true)  gate:SetSentientRadius(10)  gate:SetPerceptiveRadius(5)
		for event in ("onentersentientarea onperceived oncollision onseparation onlost onleavesentientarea"):gmatch("%S+") do
			gate[event] = function() say(msg.event, msg.object == gate.id, msg.other == me.id, gate:GetPerceived({})) end
		end
		me:WalkTo(40, 0, 0)
	`).finish().want("onentersentientarea true true 0", "onperceived true true 1", "oncollision true true 1",
		"onseparation true true 1", "onlost true true 0", "onleavesentientarea true true 0")
}

func TestFramesDoNotPileUpForANeuronThatIsBehind(t *testing.T) {
	p := player(t, `me.onframemove = function() print(msg.event) end`)
	for range 100 {
		p.Tick(world.Input{})
	}
	p.respond()
	p.want("onframemove").tick(world.Input{})
	p.want("onframemove")
}

func TestFramesEndWithTheirObjectOrTheirNeuron(t *testing.T) {
	player(t, `local o = man("", 5, 5)  o.onframemove = function() ParaScene.Delete(o)  print("once") end`).finish().want("once")
	player(t, `me.onframemove = function() while true do end end`).finish()
}
