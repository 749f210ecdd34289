package stage

import (
	"encoding/base64"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/go-gl/mathgl/mgl64"

	"paranode/node/internal/gallery"
	"paranode/world"
)

const (
	wrl  = "#VRML V2.0 utf8\n"
	cube = "Shape { geometry Box {} }"
	// lift is a cube at x = 5 that rises 4 m in the 2 s after it is touched.
	lift = wrl + `Transform { translation 5 1 0 children DEF Car Transform { children [ DEF Push TouchSensor {} ` + cube + ` ] } }
		DEF Clock TimeSensor { cycleInterval 2 } DEF Up PositionInterpolator { key [0 1] keyValue [0 0 0, 0 4 0] }
		ROUTE Push.touchTime TO Clock.startTime ROUTE Clock.fraction_changed TO Up.set_fraction ROUTE Up.value_changed TO Car.translation`
	// top says how high the solid under a point is.
	top = `local function top(x, z) say(ParaScene.Pick(x, 50, z, 0, -1, 0).y) end `
)

// clickDown clicks the X axis from above.
func (p *play) clickDown(x float64) *play {
	p.tick(world.Input{Clicks: []world.Ray{{Origin: mgl64.Vec3{x, 50, 0}, Direction: mgl64.Vec3{0, -1, 0}}}})
	return p
}

func TestATouchMovesASolidAndActivatesANeuron(t *testing.T) {
	p := player(t, top+`local s = ParaScene.LoadScene("s", "lift.wrl", {onready = function() top(5, 0) end})
		s:On("Push", "touchTime", "bell.npl")
		s:On("Clock", "isActive", function() say(msg.value, unpack(s:Get("Car", "translation"))) top(5, 0) end)
		s.onclick = function() say("root", msg.object == s.id) end`,
		"lift.wrl", lift, "bell.npl", `NPL.this(function() print(msg.event, msg.node, msg.field, msg.value <= msg.time) end)`)
	p.finish().want("2")
	p.clickDown(5).want("root true")
	p.finish().want("onfield Push touchTime true", "true 0 0 0", "2", "false 0 4 0", "6")
}

func TestASceneFollowsItsRootAndGoesWithIt(t *testing.T) {
	p := player(t, top+`NPL.this(function() local before = ParaScene.GetStats()
		local s = ParaScene.LoadScene("s", ParaAsset.LoadScene("", "lift.wrl"))
		s:On("Push", "isActive", print)
		assert(s == ParaScene.LoadScene("s", "lift.wrl"))
		NPL.after(1, function() s:SetPosition(0, 1, 0) s:SetFacing(math.pi / 2) s:SetScale(2, 3, 2) end)
		NPL.after(2, function() top(5, 0) top(0, -10) ParaScene.Delete(s) end)
		NPL.after(3, function() local now = ParaScene.GetStats() top(0, -10) say(now.objects - before.objects, now.bytes - before.bytes) end) end)`,
		"lift.wrl", lift)
	p.finish().want("0", "7", "0", "0 0")
	if stats := p.cfg.Gallery.Stats(); stats.Unused != 1 {
		t.Errorf("the file is still held: %+v", stats)
	}
}

func TestCollisionSaysWhatIsSolid(t *testing.T) {
	p := player(t, top+`ParaScene.LoadScene("", "a.wrl", {onready = function() top(5, 0) top(5, 9) end})`, "a.wrl", wrl+`
		Transform { translation 5 0 0 children Collision { collide FALSE children `+cube+` } }
		Transform { translation 5 0 9 children Collision { proxy Shape { geometry Box { size 1 6 1 } } children `+cube+` } }`)
	p.finish().want("0", "3")
	for _, v := range p.shown() {
		if v.Model != nil && v.Model.Max[1] == 3 {
			t.Error("the proxy is seen")
		}
	}
}

func TestAProximitySensorLightsALampForThePlayer(t *testing.T) {
	p := player(t, `local s = ParaScene.LoadScene("", "a.wrl") me:WalkTo(10, 0, 0)
		s:On("Near", "isActive", function() say(msg.value, math.floor(me:GetPosition() + 0.5)) end)`,
		"a.wrl", wrl+"DEF Near ProximitySensor { center 5 1 0 size 4 4 4 } DEF Lamp PointLight { on FALSE radius 7 } ROUTE Near.isActive TO Lamp.on")
	lit := func() (reach float64) {
		for _, v := range p.shown() {
			if v.Effects != nil {
				reach += v.Effects.Light.Range
			}
		}
		return reach
	}
	if p.run(1).want("true 3"); lit() != 7 {
		t.Error("the lamp is not lit")
	}
	if p.finish().want("false 7"); lit() != 0 {
		t.Error("the lamp stays lit")
	}
}

func TestAnchorsBindViewpointsSwapScenesAndGiveLinks(t *testing.T) {
	anchor := func(x int, url string) string {
		return fmt.Sprintf(`Transform { translation %d 0 0 children Anchor { description "d" url [%s] children %s } }`, x, url, cube)
	}
	p := player(t, `local s s = ParaScene.LoadScene("", "art/a.wrl", {world = true,
			onready = function() print(msg.path, #s:GetViewpoints(), s:GetViewpoints()[1].description) end,
			onlink = function() print(msg.link, msg.description) end})`,
		"art/a.wrl", wrl+`Viewpoint { description "Home" } DEF Far Viewpoint { position 1 2 30 }`+anchor(3, `"#Far"`)+
			anchor(6, `"http://example.com/" "para://k51/?at=x"`)+anchor(9, `"http://example.com/b.wrl"`)+anchor(12, `"gone.wrl"`)+anchor(15, `"b%20c.x3d#In"`),
		"art/b c.x3d", `<X3D><Scene><NavigationInfo type='"WALK"'/><Viewpoint/><Viewpoint DEF="In" position="7 1.6 8" orientation="0 1 0 3.14159265"/></Scene></X3D>`)
	eye := func(want mgl64.Vec3) {
		t.Helper()
		if got := p.scene.Camera().Eye; !got.ApproxEqualThreshold(want, 0.05) {
			t.Errorf("the eye is at %v, want %v", got, want)
		}
	}
	p.finish().want("art/a.wrl 2 Home")
	eye(mgl64.Vec3{0, 0, 10})
	p.clickDown(3).finish().want()
	eye(mgl64.Vec3{1, 2, 30})
	p.clickDown(6).finish().want("para://k51/?at=x d")
	p.clickDown(9).finish().wantFault(`an Anchor to "http://example.com/b.wrl" is not followed`)
	p.lines = nil
	p.clickDown(12).finish().wantFault("art/gone.wrl")
	p.lines = nil
	p.clickDown(15).finish().want("art/b c.x3d 2 ")
	if eye(mgl64.Vec3{7, 1.65, 8}); p.objects() != 2 || p.scene.Camera().LookAt[2] <= 8 || p.shown()[0].Model == nil {
		t.Errorf("%d objects, and the camera is %v", p.objects(), p.scene.Camera())
	}
}

func TestASceneComesWhenItsFileDoes(t *testing.T) {
	slow := slowFiles{files{"lift.wrl": lift}, make(chan struct{})}
	g := gallery.New(gallery.Config{Files: slow, Background: true})
	p := start(t, files{"main.npl": `local s s = ParaScene.LoadScene("", "lift.wrl", {onready = function() print(s:IsReady()) end})
		s:On("Bell", "on", print) print(s:IsReady())`}, Config{Gallery: g})
	p.run(1).want("false")
	for close(slow.let); g.Pending() > 0; {
		runtime.Gosched()
	}
	p.finish().want("true")
}

func TestABrokenSceneShowsThePlaceholder(t *testing.T) {
	p := player(t, `ParaScene.LoadScene("", "a.wrl", {onready = function() print(msg.error) end})`, "a.wrl", wrl+"Group {")
	p.finish().want(`asset "a.wrl": decoding VRML or X3D: line 2: expected a field or "}", but the file ends`, "its file is missing or broken")
	if p.shown()[1].Model == nil {
		t.Error("nothing shows")
	}
}

func TestALargeSceneComesOverSeveralTicksOrNotAtAll(t *testing.T) {
	f := files{
		"main.npl": `ParaScene.LoadScene("", "a.wrl", {onready = function() print(msg.error or "ready") end})`,
		"a.wrl":    wrl + "DEF Ball Shape { geometry Sphere {} } " + strings.Repeat("USE Ball ", 60),
	}
	p := start(t, f, Config{})
	p.tick(world.Input{})
	p.want().finish().want("ready")

	p = start(t, f, Config{Memory: 1 << 20})
	const full = "the scene is at its memory limit of 1 MiB: delete objects or terrain first"
	if p.finish().want(`scene "a.wrl": warning: it is left out: `+full, full); p.objects() != 1 {
		t.Errorf("%d objects are left", p.objects())
	}
}

func TestAScriptBuildsASceneAndSetsItsFields(t *testing.T) {
	player(t, top+`local s s = ParaScene.CreateScene("", {
			{"Transform", DEF = "T", translation = {5, 0, 0}, {"Shape", {"IndexedFaceSet", coordIndex = {0, 1, 2},
				{"Coordinate", DEF = "C", point = {{-1, 2, -1}, {0, 2, 1}, {1, 2, -1}}}}}},
			{"WorldInfo", DEF = "W", info = "one"},
		}, {onready = function()
			top(5, 0)
			s:Set("T", "translation", {9, 0, 0}) s:Set("C", "point", {-1, 3, -1, 0, 3, 1, 1, 3, -1}) s:Set("W", "title", "t")
			say(s:Get("W", "title"), s:Get("W", "info")[1], s:Get("T", "visible"), #s:Get("C", "point"))
			NPL.after(1, function() top(5, 0) top(9, 0) end)
		end})`).finish().want("2", "t one true 9", "0", "3")
}

func TestBadCallsOnScenesSayWhy(t *testing.T) {
	for code, fault := range map[string]string{
		`me:Get("a", "b")`: `object "player" is not a scene`,
		`ParaScene.LoadScene("player2", "lift.wrl"):GetTime()`:        "the scene is not ready",
		`block("b", 9, 9) ParaScene.LoadScene("b", "lift.wrl")`:       `object "b" is not a scene`,
		`s:On("Nobody", "x", print)`:                                  `no node named "Nobody"`,
		`s:Get("Car", "colour")`:                                      `"Car" is Transform, which has no field "colour"`,
		`s:Get("Car", "children")`:                                    "holds nodes",
		`s:Set("Car", "scale", 2)`:                                    "it has 1 numbers, and SFVec3f has 3",
		`s:Set("Car", "scale", {1, 0/0, 1})`:                          "value must be from",
		`s:BindViewpoint(1)`:                                          "no such viewpoint",
		`ParaScene.CreateScene("", {{"Box", size = print}})`:          "Box.size must be a number, a boolean, a string or a list",
		`ParaScene.CreateScene("", {{"ROUTE", "a", "b.c"}})`:          "written as node.field",
		`local t = {"Group"} t[2] = t ParaScene.CreateScene("", {t})`: "nested more than 200 deep",
		`local t = {"Group"} for i = 1, 60 do t = {"Group", t, t} end ParaScene.CreateScene("", {t})`: "instruction limit",
	} {
		player(t, `local s s = ParaScene.LoadScene("", "lift.wrl", {onready = function() `+code+` end})`, "lift.wrl", lift).finish().wantFault(fault)
	}
}

func TestEveryPartOfASceneThatIsTooBusyGetsItsTurn(t *testing.T) {
	const count = 4000
	p := start(t, files{"main.npl": `ParaScene.LoadScene("", "a.wrl")`, "a.wrl": wrl + `PROTO Rocket [] {
		DEF T Transform { children Collision { collide FALSE children ` + cube + ` } } DEF C TimeSensor { loop TRUE cycleInterval 100 }
		DEF P PositionInterpolator { key [0 1] keyValue [0 0 0, 0 100 0] }
		ROUTE C.fraction_changed TO P.set_fraction ROUTE P.value_changed TO T.translation }` + strings.Repeat(" Rocket {}", count),
	}, Config{Player: true})
	risen := 0
	for _, v := range p.run(1).want().shown() {
		if v.Position[1] > 0.5 {
			risen++
		}
	}
	if risen != count {
		t.Errorf("%d of %d have kept up", risen, count)
	}
}

func TestABuiltSceneShowsADataTextureOrSaysWhyNot(t *testing.T) {
	build := func(url string) *play {
		return player(t, `ParaScene.CreateScene("", {{"Shape", {"Box"}, {"Appearance", {"ImageTexture", url = "`+url+`"}}}})`).finish()
	}
	picture := heightMap([]uint16{1, 2, 3}, []uint16{4, 5, 6})
	shown := build("data:image/png;base64," + base64.StdEncoding.EncodeToString([]byte(picture))).want().shown()
	if texture := shown[len(shown)-1].Model.Parts[0].Material.Texture; texture == nil || texture.Image.Rect.Dx() != 3 {
		t.Errorf("the texture is %v", texture)
	}
	build("data:image/png;base64,AAAA").wantFault("a texture is left out")
	build("data:image/png,plain").wantFault("a texture is left out")
}

func TestAFieldsTextIsBoundedAsItIsRead(t *testing.T) {
	player(t, `local list, text = {}, ("x"):rep(60000) for i = 1, 40 do list[i] = text end
		local s s = ParaScene.CreateScene("", {{"WorldInfo", DEF = "W"}}, {onready = function() s:Set("W", "info", list) end})`).finish().wantFault("of text")
}
