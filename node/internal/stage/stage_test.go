package stage

import (
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/assets/model"
	"paranode/world"
)

func TestOnlyThePlayersGroupHasAnAvatarOrLoadsModels(t *testing.T) {
	const script = `
		print(ParaScene.GetPlayer():IsValid())
		ParaScene.Attach(ParaScene.CreateCharacter("", ParaAsset.LoadParaX("", "lost.glb")))`
	p := player(t, script)
	p.want("true", `asset "lost.glb": there is no such file: add it or correct the path`)
	biped, _ := model.Builtin("biped")
	if shown := p.shown(); len(shown) != 2 || shown[0].Model != biped || shown[1].Model != model.Placeholder() {
		t.Errorf("the player sees %+v", shown)
	}
	host := start(t, files{"main.npl": script}, Config{})
	host.want("false")
	if shown := host.shown(); len(shown) != 1 || shown[0].Model != nil {
		t.Errorf("the host has %+v", shown)
	}
}

func TestAStageIsUnusedAndStillUntilAScriptSaysOtherwise(t *testing.T) {
	if p := start(t, files{"main.npl": `x = 1`}, Config{Player: true}); p.Used() || p.Moving() {
		t.Errorf("used %v, moving %v", p.Used(), p.Moving())
	}
	if p := player(t, `ParaScene.GetPlayer():ToCharacter():MoveTo(1, 0, 0)`); !p.Used() || !p.Moving() {
		t.Errorf("used %v, moving %v", p.Used(), p.Moving())
	}
}

func TestASnapshotShowsWhatScriptsSetWithNoTickBetween(t *testing.T) {
	p := player(t, `
		local box = ParaScene.CreateMeshPhysicsObject("box", "builtin:box", 1, 1, 1, false, "")
		box:SetPosition(1, 2, 3)  box:SetScale(4, 5, 6)  box:SetRotation(0, 2, 0, 0)
		box:SetColor(1.5, 0.5, 0)  box:SetHeadOnText(7)
		ParaScene.Attach(box)
		ParaScene.CreateMeshPhysicsObject("not attached", "builtin:box")
		ParaCamera.SetEyePos(9, 9, 9)  ParaCamera.SetLookAtPos(1, 1, 1)`)
	seen, shown := p.Snapshot(), p.shown()
	box, _ := model.Builtin("box")
	want := world.Visible{
		ID: 2, Model: box, Position: mgl64.Vec3{1, 2, 3}, Scale: mgl64.Vec3{4, 5, 6},
		Rotation: mgl64.Quat{V: mgl64.Vec3{0, 1, 0}}, Color: [3]float32{1, 0.5, 0}, Text: "7",
	}
	if len(shown) != 2 || shown[1] != want {
		t.Errorf("got %+v, want the player and %+v", shown, want)
	}
	if seen.Camera.Eye != (mgl64.Vec3{9, 9, 9}) || seen.Camera.LookAt != (mgl64.Vec3{1, 1, 1}) {
		t.Errorf("the camera is %+v", seen.Camera)
	}
}

func TestAClickActivatesAFunctionOrANeuron(t *testing.T) {
	p := start(t, files{
		"main.npl": `
			local box = ParaScene.CreateMeshPhysicsObject("box", "builtin:box")
			box:SetPosition(5, 0, 0)
			ParaScene.Attach(box)
			box.onclick = function()
				print(msg.event, msg.object == box.id, msg.other == ParaScene.GetPlayer().id, msg.x, msg.y, msg.z)
				box.onclick = "door.npl"
			end`,
		"door.npl": `NPL.this(function()
				local box = ParaScene.GetObject(msg.object)
				print(box.name, box.onclick)
				box.onclick = nil
			end)`,
	}, Config{Player: true})
	click := world.Input{Clicks: []world.Ray{{Origin: mgl64.Vec3{2, 0.5, 0}, Direction: mgl64.Vec3{1, 0, 0}}}}
	for range 3 {
		p.tick(click)
	}
	p.want("onclick true true 4.5 0.5 0", "box door.npl")
}

func TestOnlyTheAvatarTakesAnotherModel(t *testing.T) {
	p := player(t, `ParaScene.GetPlayer():SetModel("builtin:cone")  print((pcall(ParaScene.GetPlayer().SetModel, man("o", 5, 0), "builtin:box")))`).want("false")
	if got := p.essenceOf(p.player).Model; got != "builtin:cone" {
		t.Errorf("others are told that the avatar is %q", got)
	}
}
