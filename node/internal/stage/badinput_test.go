package stage

import (
	"fmt"
	"strings"
	"testing"
)

// state is all that a failed call might have changed.
func (p *play) state() string {
	return fmt.Sprint(p.shown(), p.Snapshot().Camera, p.Snapshot().Ground, p.scene.Bytes(), p.cfg.Gallery.Stats(),
		p.player.object.Waypoints(), p.player.object.Controllers(), p.player.object.Gait())
}

func TestABadCallNamesItsArgumentAndChangesNothing(t *testing.T) {
	const setup = `
		local o = ParaScene.CreateMeshPhysicsObject("o", "builtin:box")  ParaScene.Attach(o)
		local gone = ParaScene.CreateCharacter("gone", "")  ParaScene.Delete(gone)
	`
	before := player(t, setup).state()
	for code, want := range map[string]string{
		`o:SetPosition(1, 0/0, 3)`:                                              "SetPosition: y must be from",
		`o:SetPosition(1, 2)`:                                                   "z must be a number, not nil",
		`o.SetPosition(1, 2, 3)`:                                                "call it with a colon",
		`o:SetFacing("1 2")`:                                                    "facing must be a number",
		`o:SetFacing(1/0)`:                                                      "facing must be",
		`o:SetScale(-1)`:                                                        "scale must be from 0",
		`o:SetScale(2, 2)`:                                                      "sz must be",
		`o:SetRotation(0, 0, 0, 0)`:                                             "all zero",
		`o:SetColor(0, {}, 0)`:                                                  "g must be a number, not table",
		`o:SetHeadOnText(("x"):rep(513))`:                                       "text is 513 bytes long",
		`o:SetTexture(ParaAsset.LoadParaX("", "builtin:box"))`:                  "texture must be a path or a loaded texture",
		`o:AttachTo(o, 0, 0, 0)`:                                                "to itself",
		`o:AttachTo(gone)`:                                                      `obj is object "gone", which was deleted`,
		`o:ToCharacter()`:                                                       "not a character",
		`o.onclik = print`:                                                      `"onclik"`,
		`o.name = "p"`:                                                          `"name"`,
		`o.onclick = 5`:                                                         "a function or a neuron's address",
		`gone.onclick = print`:                                                  "deleted",
		`gone:GetPosition()`:                                                    `self is object "gone"`,
		`me:ToCharacter():SetSpeed(-1)`:                                         "speed must be",
		`me:ToCharacter():MoveTo(0/0, 0, 0)`:                                    "dx must be",
		`ParaScene.GetObject("none"):SetFacing(0)`:                              "invalid object",
		`ParaScene.Delete(me)`:                                                  "the player",
		`ParaScene.Attach("o")`:                                                 "obj must be an object, not string",
		`ParaScene.CreateCharacter("o", "", "", false, -1)`:                     "radius must be",
		`ParaScene.CreateMeshPhysicsObject("o", "", 1, 1/0)`:                    "sy must be",
		`ParaScene.CreateMeshPhysicsObject("p", {})`:                            "asset must be",
		`ParaScene.GetObjectsBySphere({}, 0, 0, 0, -1)`:                         "r must be",
		`ParaAsset.LoadStaticMesh("a", "../a.glb")`:                             "out of the namespace",
		`ParaCamera.SetEyePos(1e300, 0, 0)`:                                     "x must be",
		`ParaCamera.Follow(gone)`:                                               "deleted",
		`o:SetTrigger(1)`:                                                       "on must be true or false",
		`o:SetCollider("ball")`:                                                 "shape must be one of box, cylinder, mesh",
		`o:SetCollider("box", "a.glb")`:                                         "asset is only for",
		`me:SetCollider("box")`:                                                 "is a character",
		`o:SetPerceptiveRadius(-1)`:                                             "radius must be",
		`me:QueueWait(1e99)`:                                                    "seconds must be",
		`me:SetSlopeLimit(2)`:                                                   "angle must be",
		`me:Mount(gone)`:                                                        "vehicle is",
		`me:SetController("folow")`:                                             "one of follow, evade, melee, ranged, patrol, wander",
		`me:SetController("wander", {range = 1})`:                               `no field "range": its fields are distance, pause`,
		`me:SetController("follow")`:                                            "options.target is the character itself",
		`me:AddController("melee", {target = gone})`:                            `options.target is object "gone"`,
		`me:AddController("ranged", {target = o, retreat = 11})`:                "options.retreat must be from 0 to 10",
		`me:SetController("patrol")`:                                            "options.points must be a table",
		`me:SetController("patrol", {points = {{1, 0/0, 1}}})`:                  "options.points[1][2] must be",
		`ParaScene.Pick(0, 0, 0, 0, 0, 0)`:                                      "no direction",
		`ParaScene.KeepActive(0, 0, 0, 1, -1)`:                                  "seconds must be",
		`ParaScene.KeepActive(0, 0, 0, 1, 1, "no.npl")`:                         `handler cannot be "no.npl"`,
		`ParaCamera.SetFieldOfView(60)`:                                         "angle must be",
		`ParaCamera.FlyPath{}`:                                                  "at least one",
		`ParaCamera.FlyPath{{time = 1, eye = {1, 2}}}`:                          "shots[1].eye[3] must be",
		`ParaTerrain.SetTileSize(1)`:                                            "size must be",
		`ParaTerrain.SetTile(0.5, 0, {})`:                                       "i must be a whole number",
		`ParaTerrain.SetTile(0, 1e11, {})`:                                      "j must be from",
		`ParaTerrain.SetTile(0, 0, {1, 2, 3, 4, 5})`:                            "source has 5 heights",
		`ParaTerrain.SetTile(0, 0, {1, 2, 1/0, 4})`:                             "source[3] must be",
		`ParaTerrain.SetTile(0, 0, math.max, {low = 1})`:                        `no field "low"`,
		`ParaTerrain.SetTile(0, 0, "a.png", {cells = 257})`:                     "options.cells must be",
		`ParaTerrain.SetTile(0, 0, function() return 1, 1 end)`:                 "the g that source(0, 0) returns must be a number",
		`ParaTerrain.SetTiles(0, 0, 2, 1, function(x) return 1 / (x - 66) end)`: "the height that source(66, 0) returns",
		`ParaTerrain.SetTiles(0, 0, 65, 64, "a.png")`:                           "columns times rows",
		`ParaTerrain.SetTile(0, 0, function() ParaTerrain.SetTile(1, 1, math.max) end)`: "another such function",
		`ParaTerrain.SetPager("{i}.npl")`:                                               "both {i} and {j}",
		`ParaTerrain.SetPager(print, 0)`:                                                "sight must be",
		`ParaTerrain.SetPager(print, 99, {onunload = 1})`:                               "options.onunload must be",
	} {
		p := player(t, setup+code)
		if len(p.lines) != 1 || !strings.HasPrefix(p.lines[0], "main.npl:4: ") || !strings.Contains(p.lines[0], want) {
			t.Errorf("%s gave %q, want %q", code, p.lines, want)
		}
		if after := p.state(); after != before {
			t.Errorf("%s changed the scene to %+v", code, after)
		}
	}
}

func TestAHostHasNoPlayerToAimAt(t *testing.T) {
	start(t, files{"main.npl": `ParaScene.CreateCharacter("", ""):SetController("follow")`}, Config{}).
		wantFault("options.target must be given")
}
