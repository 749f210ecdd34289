package stage

import (
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/world"
)

const (
	redWorld  = wrl + "DEF B Background { skyColor 1 0 0 } Fog { visibilityRange 50 }" + cube
	blueWorld = wrl + "Background { skyColor 0 0 1 }" + cube
)

// wantSky takes nil for a clear day with its ground.
func (p *play) wantSky(zenith *[3]float32) {
	p.t.Helper()
	s := p.Snapshot()
	if sky := p.scene.Sky(); zenith == nil && (sky != world.DefaultSky() || p.scene.Sight() != world.MaxSight || s.Ground.Hidden) ||
		zenith != nil && (sky.Zenith != *zenith || !s.Ground.Hidden) {
		p.t.Errorf("the zenith is %v, the sight %v, and the ground hidden: %v", sky.Zenith, p.scene.Sight(), s.Ground.Hidden)
	}
}

func TestASceneThatStopsBeingTheWorldGivesBackTheSkyAndTheView(t *testing.T) {
	for name, then := range map[string]string{
		"another file":  `ParaScene.LoadScene("s", "blue.wrl")`,
		"the same file": `ParaScene.LoadScene("s", "red.wrl")`,
		"nodes":         `ParaScene.CreateScene("s", {})`,
		"too large":     `ParaScene.LoadScene("s", "large.wrl", {world = true})`,
		"deleted":       `ParaScene.Delete(s)`,
	} {
		t.Run(name, func(t *testing.T) {
			p := start(t, files{
				"main.npl": `local s = ParaScene.LoadScene("s", "red.wrl", {world = true}) NPL.after(2, function() ` + then + ` end)`,
				"red.wrl":  redWorld, "blue.wrl": blueWorld, "large.wrl": wrl + "DEF Ball Shape { geometry Sphere {} } " + strings.Repeat("USE Ball ", 60),
			}, Config{Player: true, Memory: 1 << 20})
			p.run(1).wantSky(&[3]float32{1, 0, 0})
			if p.finish().wantSky(nil); p.live.roaming {
				t.Error("the player is still hidden")
			}
		})
	}
}

func TestTheNewestWorldHasTheSkyAndHandsItBack(t *testing.T) {
	const load = `local red, blue = ParaScene.LoadScene("red", "red.wrl", {world = true}), ParaScene.LoadScene("blue", "blue.wrl", {world = true}) `
	for then, zenith := range map[string][3]float32{
		`ParaScene.Delete(red)`:                   {0, 0, 1},
		`red:Set("B", "skyColor", {0, 1, 0})`:     {0, 0, 1},
		`ParaScene.Delete(blue)`:                  {1, 0, 0},
		`ParaScene.LoadScene("blue", "blue.wrl")`: {1, 0, 0},
		`ParaScene.LoadScene("blue", "blue.wrl") NPL.after(1, function() ParaScene.LoadScene("blue", "blue.wrl", {world = true}) end)`: {0, 0, 1},
	} {
		t.Run(then, func(t *testing.T) {
			player(t, load+`NPL.after(1, function() `+then+` end)`, "red.wrl", redWorld, "blue.wrl", blueWorld).finish().want().wantSky(&zenith)
		})
	}
}

func TestLoadSceneTriesAgainAfterAFailure(t *testing.T) {
	const balls = wrl + "DEF Ball Shape { geometry Sphere {} } USE Ball USE Ball USE Ball "
	p := start(t, files{"a.wrl": balls, "main.npl": `local hoard = {}
		local function load() ParaScene.LoadScene("s", "a.wrl", {onready = function() print(msg.error and "failed" or "ready") end}) end
		load()
		while pcall(function() hoard[#hoard + 1] = ParaScene.CreateMeshPhysicsObject("", "builtin:box") end) do end
		NPL.after(1, function() for _, o in ipairs(hoard) do ParaScene.Delete(o) end load() end)
		NPL.after(2, load)`}, Config{Memory: 600 << 10})
	p.finish().lines = p.lines[1:] // after the warning
	p.want("failed", "ready")
}

func TestAScriptHearsThatAReplacementIsBroken(t *testing.T) {
	p := player(t, top+`local function load(path) ParaScene.LoadScene("s", path, {onready = function() print(msg.path, msg.error) top(5, 0) end}) end
		load("lift.wrl") NPL.after(1, function() load("gone.wrl") end)`, "lift.wrl", lift)
	p.finish().want("lift.wrl nil", "2", `asset "gone.wrl": there is no such file: add it or correct the path`, "gone.wrl its file is missing or broken", "2")
}

// cart goes 8 m along X in 2 s. Its two boxes are one piece until either changes.
const cart = wrl + `DEF Car Transform { children [
		Shape { appearance Appearance { material DEF Paint Material {} } geometry Box {} }
		DEF Deck Transform { translation 0 0 5 children Shape { appearance Appearance { material DEF Wood Material {} } geometry Box {} } } ] }
	DEF Clock TimeSensor { cycleInterval 2 } DEF Go PositionInterpolator { key [0 1] keyValue [0 0 0, 8 0 0] }
	DEF Other Transform {} ROUTE Clock.fraction_changed TO Go.set_fraction ROUTE Go.value_changed TO Car.translation`

func TestPlanningAgainKeepsRidersAboard(t *testing.T) {
	for change, further := range map[string]float64{
		`s:Set("Other", "translation", {1, 0, 0})`: 0,
		`s:Set("Paint", "transparency", 0.5)`:      0,
		`s:Set("Wood", "transparency", 0.5)`:       0,
		`s:Set("Deck", "translation", {1, 0, 5})`:  1,
	} {
		p := player(t, `local s s = ParaScene.LoadScene("", "cart.wrl", {onready = function()
				me:SetPosition(0, 1, 5)
				local flag = ParaScene.CreateMeshPhysicsObject("flag", "builtin:box")
				flag:AttachTo(ParaScene.Pick(0, 50, 0, 0, -1, 0).object, 0, 3, 0)
				s:Set("Clock", "startTime", s:GetTime() + 0.5)
				NPL.after(1.5, function() `+change+` end)
				NPL.after(3, function() say(flag:GetPosition()) end)
			end})`, "cart.wrl", cart)
		p.finish().want("8 3 0")
		if at := p.player.object.Position(); at.Sub(mgl64.Vec3{8 + further, 1, 5}).Len() > 0.01 {
			t.Errorf("after %s the player is at %v", change, at)
		}
	}
}

func TestAClickIsPaidForFromTheTicksWork(t *testing.T) {
	p := player(t, `ParaScene.LoadScene("", "a.wrl")`, "a.wrl", wrl+"Transform { translation 5 0 0 children [ "+strings.Repeat("TouchSensor {} ", 9000)+cube+" ] }")
	if p.finish().run(1).clickDown(5); p.live.credit > 0 {
		t.Errorf("%d is left", p.live.credit)
	}
}
