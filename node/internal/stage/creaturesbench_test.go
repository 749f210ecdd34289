//go:build unix

package stage

import (
	"fmt"
	"runtime"
	"slices"
	"syscall"
	"testing"
	"time"

	"paranode/node/internal/presence/seat"
	"paranode/world"
)

// wilderness has one creature to 100 m², among trees. Nine in ten are deer, which graze, drink and
// flee from wolves, which track them. All leave trails, none dozes, and each soon needs something.
const wilderness = `local side, random = math.sqrt(count * 100), math.random
	minds = {}
	local bounds = {x = 0, z = 0, width = side, depth = side}
	habitat = NPL.load("builtin:creatures").habitat(minds, {
		kinds = {grass = {relief = 0.3}, pond = {radius = 1, relief = 0.3, scent = {range = 8, lasts = 120}}},
		species = {
			deer = {
				scent = {lasts = 20}, senses = {sight = {range = 12}}, motor = {bounds = bounds},
				drives = {hunger = {seconds = 20, from = {"grass"}}, thirst = {seconds = 40, from = {"pond"}}},
				reactions = {wolf = {fear = 0.8}, deer = {trust = 0.1}},
			},
			wolf = {scent = {range = 2, lasts = 10}, motor = {bounds = bounds}, drives = {hunger = {seconds = 15, from = {"deer"}}}},
		},
	})
	local function thing(solid) return put(ParaScene.CreateMeshPhysicsObject("", "builtin:box", 1, 3, 1, solid), random() * side, 0, random() * side) end
	for i = 1, count do
		habitat:spawn(i % 10 == 0 and "wolf" or "deer", {x = random() * side, z = random() * side}).drives.hunger = random()
		if i % 2 == 0 then thing(true) habitat:add(thing(false), "grass") end
		if i % 20 == 0 then habitat:add(thing(false), "pond") end
	end
	function census()
		local active, walking, age = 0, 0, 0
		for _, mind in ipairs(habitat:list()) do
			active, walking, age = active + (mind.doing and 1 or 0), walking + (mind.body:IsWalking() and 1 or 0), age + mind.age
		end
		say(100 * active / count, 100 * walking / count, minds.time - age / count, collectgarbage("count") / 1024)
	end`

// processTime includes the garbage collector's.
func processTime(b *testing.B) time.Duration {
	var used syscall.Rusage
	if err := syscall.Getrusage(syscall.RUSAGE_SELF, &used); err != nil {
		b.Fatal(err)
	}
	return time.Duration(used.Utime.Nano() + used.Stime.Nano())
}

// BenchmarkCreatures gives the CPU time of a host's ticks on one core, within the default budgets:
// the minds, the step, publishing to a player in their midst, and two checkpoints a second, in memory.
func BenchmarkCreatures(b *testing.B) {
	for _, count := range []int{500, 5000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
			w := lasting(b, fmt.Sprintf("local count = %d ", count)+wilderness)
			w.assets = files{} // or the visitor would run the host's script
			visitor := w.add(seat.Player("visitor"), "me:SetPosition(110, 0, 110)", w.findHost)
			w.run(20)
			w.checkpoint()
			const ticksPerCheckpoint = world.TickRate / 2
			var ticks []time.Duration
			var total, saving time.Duration
			for b.Loop() {
				w.now += world.Tick
				began := processTime(b)
				w.tickOne(w.host)
				if len(ticks)%ticksPerCheckpoint == 0 {
					ticked := processTime(b)
					w.checkpoint()
					saving += processTime(b) - ticked
				}
				took := processTime(b) - began
				ticks, total = append(ticks, took), total+took
				w.tickOne(visitor)
			}
			var active, walking, lag, memory float64
			if _, err := fmt.Sscan(w.host.want().exec("census()").lines[0], &active, &walking, &lag, &memory); err != nil {
				b.Fatal(w.host.lines)
			}
			slices.Sort(ticks)
			for unit, value := range map[string]float64{
				"ns/op": 0, "mean-ms": 1000 * total.Seconds() / float64(len(ticks)),
				"p99-ms": 1000 * ticks[len(ticks)*99/100].Seconds(), "worst-ms": 1000 * ticks[len(ticks)-1].Seconds(),
				"checkpoint-ms": 1000 * saving.Seconds() * ticksPerCheckpoint / float64(len(ticks)),
				"%active":       active, "%walking": walking, "s-since-thought": lag, "lua-MiB": memory, "ghosts": float64(visitor.objects() - 1),
			} {
				b.ReportMetric(value, unit)
			}
		})
	}
}
