package stage

import (
	"fmt"
	"runtime"
	"testing"
	"time"

	"paranode/npl"
	"paranode/world"
)

func heap() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

// restingBytes is the heap that each object takes in a forest that a script has made.
func restingBytes(t testing.TB, rows int) float64 {
	p := startWith(t, files{"main.npl": prelude + `
		local row = 0
		NPL.every(1, function()
			for i = 1, 1000 do block("", 3 * i + math.random(), 3 * row + math.random()) end
			row = row + 1
		end)`}, Config{Memory: 1 << 30}, npl.Limits{}).run(1)
	before := heap()
	p.run(rows).want()
	defer runtime.KeepAlive(p)
	return (heap() - before) / float64(1000*rows)
}

func TestARestingObjectTakesAtMost300Bytes(t *testing.T) {
	if got := restingBytes(t, 100); got > 300 {
		t.Errorf("it takes %.0f", got)
	}
}

func BenchmarkRestingObject(b *testing.B) {
	for b.Loop() {
		b.ReportMetric(restingBytes(b, 1000), "B/object")
	}
}

// journey sends the player along X through hills with trees and sheep. The trees'
// model changes every 256 m.
func journey(t testing.TB, speed, sight, cells int) *play {
	f := files{"main.npl": prelude + fmt.Sprintf(`
		local function height(x, z) return 4 * math.sin(x / 50) + 3 * math.cos(z / 40) end
		ParaTerrain.SetPager(function()
			ParaTerrain.SetTile(msg.i, msg.j, height, {cells = %d})
			for n = 1, 20 do
				local x, z = msg.x + 3 * n, msg.z + 8 + 48 * math.random()
				put(ParaScene.CreateMeshPhysicsObject("", "tree" .. math.floor(x / 256) %% 300 .. ".gltf", 1, 5, 1, true), x, height(x, z), z)
			end
			local x, z = msg.x + 32, msg.z + 32
			put(ParaScene.CreateCharacter("", "builtin:sphere"), x, height(x, z), z):SetController("wander")
		end, %d)
		me:SetPosition(0, height(0, 0), 0)  me:SetSpeed(%d)  me:WalkTo(1e5, 0, 0)
		me.onblocked = function() error("blocked") end`, cells, sight, speed)}
	for i := range 300 {
		f[fmt.Sprintf("tree%d.gltf", i)] = platform(float32(i))
	}
	return startWith(t, f, Config{Player: true}, npl.Limits{})
}

// walkTo gives the longest tick on the way, with its scripts and its snapshot.
func (p *play) walkTo(x float64) (longest time.Duration) {
	for p.player.object.Position().X() < x {
		began := time.Now()
		p.tick(world.Input{})
		p.Snapshot()
		if longest = max(longest, time.Since(began)); len(p.lines) > 0 || p.now > 24*time.Hour {
			p.t.Fatalf("at %v after %v: %q", p.player.object.Position(), p.now, p.lines)
		}
	}
	return longest
}

func TestMemoryIsFlatOnALongWalk(t *testing.T) {
	p := journey(t, 40, 100, 8)
	measure := func(x float64) [4]int64 {
		p.walkTo(x)
		stats := p.cfg.Gallery.Stats()
		return [...]int64{p.scene.Bytes(), int64(p.objects()), int64(stats.Assets), stats.MeshBytes}
	}
	early, late := measure(10*256), measure(30*256)
	for i, what := range [...]string{"bytes", "objects", "assets", "bytes of meshes"} {
		if late[i] > early[i]+early[i]/8 || early[i] == 0 {
			t.Errorf("%s went from %d to %d", what, early[i], late[i])
		}
	}
}

func BenchmarkWalk70km(b *testing.B) {
	for b.Loop() {
		p := journey(b, 20, defaultSight, defaultCells)
		longest := p.walkTo(10_000)
		b.ReportMetric(heap()/(1<<20), "MiB@10km")
		longest = max(longest, p.walkTo(70_000))
		b.ReportMetric(heap()/(1<<20), "MiB@70km")
		b.ReportMetric(longest.Seconds()*1000, "ms/longest-tick")
		b.ReportMetric(float64(p.ticks), "ticks")
	}
}
