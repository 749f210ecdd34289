package stage

import (
	"testing"

	"paranode/node/internal/stage/saved"
	"paranode/npl"
)

func TestARestartKeepsWhatPlayHasSetOverTheTopLevels(t *testing.T) {
	w := lasting(t, `for i = 1, 3 do block("", 3 * i, 5) end hall = global(block("hall", 9, 9)) hall:PlaySound("beep.wav", {loop = true})
		lamp = global(ParaScene.CreateMeshPhysicsObject("", "")) lamp:AttachTo(hall, 0, 1, 0) hall:SetField("hp", 9) hall:SetField("max", 9)
		ParaWorld.Clear("team") ParaWorld.Set("phase", "lobby") ParaWorld.Set("goal", 3) ParaWorld.Say("welcome")
		ParaWorld.SetBeacon("moved", 1, 0, 0) ParaWorld.SetBeacon("gone", 1, 0, 0) ParaWorld.SetSpeedLimit(8)`)
	ann := w.enter("ann", -9, `ParaWorld.onchat = function() print(msg.text) end`)
	w.do(w.host, `ParaScene.Delete(get(2)) hall:SetField("hp", nil) ParaWorld.Set("team/ann", "red") ParaWorld.Set("phase", "match")
		ParaWorld.SetBeacon("moved", 2, 0, 0) ParaWorld.SetBeacon("gone", nil) ParaWorld.SetBeacon("new", 3, 0, 0) ParaWorld.SetSpeedLimit(20)`).want()
	ann.lines = nil
	const all = `get(1):IsValid(), get(2):IsValid(), hall:GetField("hp"), hall:GetField("max"), (select(2, lamp:GetPosition())),
		ParaWorld.Get("team/ann"), ParaWorld.Get("phase"), ParaWorld.Get("goal"),
		(ParaWorld.GetBeacon("moved")), (ParaWorld.GetBeacon("gone")), (ParaWorld.GetBeacon("new"))`
	for range 2 {
		w.restart().settle()
		(&draft{play: w.host}).says(all, "true false nil 9 1 red match 3 2 nil 3")
		if sounds, limit := w.host.named("hall").shared().sounds, ann.member.Atlas.Rules().SpeedLimit; len(sounds) != 1 || limit != 20 {
			t.Errorf("the hall plays %d sounds, and the speed limit is %g", len(sounds), limit)
		}
	}
	d := (&draft{w.host, w.assets}).edit(`"goal", 3`, `"goal", 5`, `"max", 9`, `"max", 7`, "hall, 0, 1, 0", "hall, 0, 2, 0")
	d.says(all, "true false nil 7 2 red match 5 2 nil 3")
	w.checkpoint()
	d.edit()
	w.wantPut(saved.HeaderKey) // the deleted block has had an ID
	ann.want()
}

var bigTopLevel = files{"main.npl": prelude + `for i = 1, 10000 do block("", 3 * (i % 100), 3 * math.floor(i / 100)):SetColor(1, 0, 0) end`}

func Benchmark10000Objects(b *testing.B) {
	load := func(b *testing.B) *play { return startWith(b, bigTopLevel, Config{Player: true}, npl.Limits{}).want() }
	b.Run("load", func(b *testing.B) {
		for b.Loop() {
			load(b)
		}
	})
	b.Run("reload", func(b *testing.B) {
		d := &draft{load(b), bigTopLevel}
		for b.Loop() {
			d.edit()
		}
	})
}
