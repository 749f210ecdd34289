package stage

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"paranode/node/internal/stage/saved"
	"paranode/world"
)

// deeds are what play may do. In each, a capital after a $ stands for a value of fillers.
var deeds = []string{
	`made(ParaScene.CreateCharacter($S, $M, "", $B, 0.3, $N, 1))`, `made(ParaScene.CreateMeshPhysicsObject($S, $M, 1, 2, $N, $B))`,
	`made(man($S, $N, $N))`, `made(block($S, $N, $N, 1, 1, 1))`, `ParaScene.Attach(any())`, `ParaScene.Delete(any())`,
	`any():SetPosition($N, $N, $N)`, `any():SetFacing($N)`, `any():SetRotation($N, 1, $N, $N)`, `any():SetScale($N, 1, 2)`,
	`any():SetColor(0.3, 1, 0)`, `any():SetTexture("spark.png")`, `any():SetHeadOnText($S)`, `any():SetTrigger($B)`,
	`any():SetCollider("cylinder")`, `any():SetCollider("mesh")`, `any():SetCollider("mesh", "deck.gltf")`, `any():SetCollider()`,
	`any():AttachTo(any(), $N, 1, 0)`, `any():Mount(any(), 0, 1, 0)`, `any():Detach()`, `any():Dismount()`,
	`any():SetPerceptiveRadius($N)`, `any():SetSentientRadius($N)`, `any():SetAlwaysSentient($B)`,
	`any():WalkTo($N, 0, $N)`, `any():QueueWalk($N, 0, $N)`, `any():QueueWait($N)`, `any():QueueFacing($N)`, `any():Stop()`,
	`any():SetVelocity($N, 9, 0)`, `any():SetSpeed($N)`, `any():SetFlying($B)`, `any():SetPathfinding($B)`, `any():SetHeight($N)`,
	`any():SetController("wander")`, `any():AddController("melee", {target = any()})`, `any():SetController()`,
	`any():AddController("patrol", {points = {{$N, 0, 1}, {3, 0, $N}}, pause = $N})`,
	`any():SetTransparency(0.5)`, `any():Say("hello", 60)`, `any():SetLight{range = $N, direction = {1, $N, 0}}`,
	`any():SetParticles{texture = "spark.png", seconds = 60, burst = 3, rate = 5}`, `any():PlayAnimation($S, {speed = $N})`, `any():StopAnimation()`,
	`any():PlaySound("beep.wav", {loop = $B})`, `ParaAudio.StopAll()`,
	`any():SetGlobal($B)`, `any():SetField($S, {$N})`, `any():SetField($S, nil)`, `any():OpenField($S, $B)`,
	`any():SetPortal("?at=gate")`, `any():SetBehavior("idle.lua")`, `any():SetBehavior()`,
	`any().onclick = "idle.lua"`, `any().oncollision = "idle.lua"`, `any().onclick = nil`,
}

var fillers = map[byte][]string{
	'N': {"0", "1", "2.5", "7", "0.1", "12"}, 'B': {"true", "false"}, 'S': {`""`, `""`, `"a"`, `"b/c"`, `"\255"`},
	'M': {`""`, `"builtin:box"`, `"builtin:biped"`, `"deck.gltf"`},
}

// playthings lets deeds pick among the objects by their IDs.
const playthings = `
	local ids = {}
	function made(o) ids[#ids + 1] = o.id end
	function any() return get(ids[#ids - math.random(math.min(#ids, 8)) + 1]) end
	function recall(...) ids = {...} end
`

func randomDeeds(r *rand.Rand, deeds []string, count int) string {
	var script strings.Builder
	for range count {
		parts := strings.Split(deeds[r.IntN(len(deeds))], "$")
		for i, part := range parts[1:] {
			choices := fillers[part[0]]
			parts[i+1] = choices[r.IntN(len(choices))] + part[1:]
		}
		fmt.Fprintf(&script, "pcall(function() %s end)\n", strings.Join(parts, ""))
	}
	return script.String()
}

// randomCast is a top level that makes objects and sets each up. It leaves out what
// starts anew when a top level runs again.
func randomCast(r *rand.Rand, count int) (script string) {
	anew := regexp.MustCompile(`Para|made|any\(\)[,}]|Say|Particles|Sound|Animation|SetGlobal`)
	settings := slices.DeleteFunc(slices.Clone(deeds), anew.MatchString)
	for i := range count {
		script += fmt.Sprintf("do local o = %s(%q, %d, 5, 1, 1, 1) o:SetGlobal(%t) made(o) local function any() return o end %s end\n",
			[]string{"man", "block"}[r.IntN(2)], strings.Repeat("n", i*r.IntN(2)), 3*i, r.IntN(2) == 0, randomDeeds(r, settings, 8))
	}
	return script
}

func ofAnObject(key string) bool {
	return key != saved.HeaderKey && !strings.HasPrefix(key, saved.SettingsKey)
}

// Checkpoints come at random moments, so this also shows that they miss no change. Every
// other world starts with a random top level.
func TestRandomPlayIsRestoredAsItWas(t *testing.T) {
	// The later seeds meet controllers that are given twice, sentience that is set in either
	// order, a solid that moves under a character, and a character that becomes a solid.
	for _, seed := range []uint64{0, 1, 2, 3, 4, 6, 13, 15, 17, 97, 103, 107} {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			r, w := rand.New(rand.NewPCG(seed, 7)), lasting(t, playthings+randomCast(rand.New(rand.NewPCG(seed, 8)), 6*int(seed%2)), "idle.lua", "")
			for range 4 {
				for range 30 {
					w.host.exec(randomDeeds(r, deeds, 6))
					if w.run(float64(r.IntN(8)) / world.TickRate); r.IntN(3) == 0 {
						w.checkpoint()
					}
				}
				before, ids := w.host.inventory(), []string{}
				wantSameObjects(t, w.restart().host.inventory(), before)
				for _, line := range before {
					ids = append(ids, strings.Fields(line)[0])
				}
				w.host.exec("recall(" + strings.Join(ids, ", ") + ")").want()
			}
			w.host.wantNothingHeldOnceEmptied()
			if w.checkpoint(); slices.ContainsFunc(slices.Collect(maps.Keys(w.scene)), ofAnObject) || len(w.host.saving.pages) != 0 {
				t.Errorf("an empty scene has %d records and %d pages of marks", len(w.scene), len(w.host.saving.pages))
			}
		})
	}
}
