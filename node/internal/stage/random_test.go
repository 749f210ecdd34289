package stage

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"paranode/npl"
	"paranode/world"
)

// Arguments by the letter that a signature has for them, and those fit for none.
var (
	someValues = map[rune][]string{
		'n': {"0", "1", "2", "0.5", "3", "-2", "7", "40"},
		'i': {"0", "1", "-1", "2"},
		'b': {"true", "false"},
		'o': {"any()"},
		's': {`""`, `""`, `"a"`, `"b"`},
		'a': {`""`, `"builtin:box"`, `"builtin:biped"`, `"deck.gltf"`, `"map.png"`},
		't': {"{}"},
		'h': {"nil", "meddle", `"0_0.npl"`},
		'P': {"nil", "meddle", "meddle", `"{i}_{j}.npl"`},
		'p': {"nil", "{fallback = meddle, onunload = meddle}"},
		'c': {`"box"`, `"cylinder"`, `"mesh"`, "nil"},
		'k': {`"follow"`, `"evade"`, `"melee"`, `"ranged"`, `"patrol"`, `"wander"`},
		'K': {"nil", "{target = any()}", "{points = {{1, 0, 1}, {9, 0, 9}}}", "{distance = 0}"},
		'f': {"{{time = 0, eye = {0, 0, 0}, lookat = {0, 0, 0}}, {time = 0.1, eye = {1, 2, 3}, lookat = {1, 2, 3}}}"},
		'g': {"math.min", "{0, 1, 2, 3}", `"map.png"`, `"lost.png"`, "function() meddle() return 1 end"},
		'G': {"{cells = 1}", `{cells = 1, texture = "map.png", onready = meddle}`},
	}
	oddValues = []string{"nil", "0/0", "1/0", "-1", "1e12", "-1e12", "1e9", "1e6", "1e-320", `"x"`, "{}", "{{0/0}}", "true", "any()", "math.abs"}
)

// signatures has the calls that take other than numbers, or none.
var signatures = map[string]string{
	"CreateCharacter": "sasbnnn", "CreateMeshPhysicsObject": "sannnb", "Attach": "o", "Delete": "o", "GetObject": "s",
	"GetObjectsBySphere": "tnnnn", "KeepActive": "nnnnnh", "Pick": "nnnnnnno", "Follow": "o", "FirstPerson": "o", "FlyPath": "fh",
	"SetTile": "iigG", "SetTiles": "iiiigG", "SetPager": "Pnp", "GetTileObjects": "tii", "RemoveTile": "ii",
	"LoadStaticMesh": "sa", "LoadParaX": "sa", "LoadTexture": "sa", "DistanceTo": "o", "CanSee": "o", "AttachTo": "onnn",
	"Mount": "onnn", "SetTexture": "a", "SetCollider": "c", "GetPerceived": "t", "SetController": "kK", "AddController": "kK",
	"SetTrigger": "b", "SetFlying": "b", "SetPathfinding": "b", "SetAlwaysSentient": "b",
}

// randomScript has a list of calls, of which it makes a few in each tick and one
// in each handler.
func randomScript(r *rand.Rand, calls int) string {
	var forms []string
	for owner, functions := range map[string]api{
		"ParaScene.": paraScene, "ParaCamera.": paraCamera, "ParaTerrain.": paraTerrain, "ParaAsset.": paraAsset,
		"any():": objectMethods, "(any()):": characterMethods,
	} {
		for name := range maps.Keys(functions) {
			forms = append(forms, owner+" "+name)
		}
	}
	slices.Sort(forms)
	forms = append(forms, slices.Repeat([]string{"ParaScene. CreateCharacter", "ParaScene. CreateMeshPhysicsObject", "ParaScene. Attach", "ParaScene. Attach"}, 2)...)
	pick := func(from []string) string { return from[r.IntN(len(from))] }
	var script strings.Builder
	script.WriteString(`local made, done, calls = {ParaScene.GetPlayer()}, 0, {}
		local function any() return made[#made - math.random(math.min(#made, 12)) + 1] end
		local function meddle()
			done = done + 1
			local ok, result = pcall(calls[done] or os.clock)
			if ok and type(result) == "userdata" and tostring(result):find("^object") then made[#made + 1] = result end
			if not ok and not result:find("^main.npl:%d+: [%w \"]+: ") then print(result) end
		end
		NPL.every(0.025, function() for i = 1, 4 do meddle() end end)`)
	for range calls {
		owner, name, _ := strings.Cut(pick(forms), " ")
		signature, special := signatures[name]
		if !special {
			signature = "nnnn"
		}
		var args []string
		for _, letter := range signature {
			if r.IntN(10) == 0 {
				args = append(args, pick(oddValues))
			} else {
				args = append(args, pick(someValues[letter]))
			}
		}
		code := fmt.Sprintf("return %s%s(%s)", owner, name, strings.Join(args, ", "))
		if r.IntN(20) == 0 {
			code = fmt.Sprintf("any().%s = %s", pick(eventNames[1:]), pick(someValues['h']))
		}
		fmt.Fprintf(&script, "\ncalls[#calls + 1] = function() %s end", code)
	}
	return script.String()
}

func TestRandomCallsLeaveASoundSceneAndTheSameOneEachTime(t *testing.T) {
	for seed := range uint64(8) {
		outcome := func() string {
			p := startWith(t, files{
				"main.npl": randomScript(rand.New(rand.NewPCG(seed, 0)), 2000), "deck.gltf": platform(1),
				"map.png": heightMap([]uint16{0, 999}), "0_0.npl": `NPL.this(function() pcall(ParaScene.CreateCharacter, "", "") end)`,
			}, Config{Player: seed%4 != 1, Seed: seed, Memory: []int64{0, minMemory}[seed/6]}, npl.Limits{})
			for range 500 {
				p.tick(world.Input{Forward: 1, Clicks: []world.Ray{p.Snapshot().Camera.Ray(1, 1, 2, 2)}})
			}
			for _, line := range p.lines {
				if !strings.HasPrefix(line, "asset ") && !strings.Contains(line, "bad argument") {
					t.Errorf("seed %d: %s", seed, line)
				}
			}
			shown := p.shown()
			for i := range shown {
				shown[i].Model = nil // its address differs
			}
			p.wantNothingHeldOnceEmptied()
			return fmt.Sprint(shown, p.scene.Camera())
		}
		if first := outcome(); strings.Contains(first, "NaN") || strings.Contains(first, "Inf") || first != outcome() {
			t.Errorf("seed %d is unsound or unrepeatable: %s", seed, first)
		}
	}
}

func (p *play) wantNothingHeldOnceEmptied() {
	p.t.Helper()
	for _, page := range p.byID {
		for _, t := range page {
			if t != nil {
				p.remove(t)
			}
		}
	}
	for key := range p.land.plots {
		p.removeTile(key)
	}
	if stats := p.cfg.Gallery.Stats(); stats.Unused != stats.Assets || len(p.byName)+len(p.colliders)+len(p.wardrobe.byOutfit)+len(p.land.patches) > 0 {
		p.t.Errorf("an emptied stage holds %+v: %v %v %v %v", stats, p.byName, p.colliders, p.wardrobe.byOutfit, p.land.patches)
	}
}
