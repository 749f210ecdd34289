package stage

import (
	"slices"
	"testing"
	"testing/synctest"

	"paranode/node/internal/gallery"
	"paranode/npl"
	"paranode/world"
)

// middle puts the player in tile 0, 0, the only one that its pager fills.
const middle = `ParaTerrain.SetTileSize(4096)  me:SetPosition(2048, 0, 2048)
	local function pager(fill, options)
		ParaTerrain.SetPager(function() if msg.i == 0 and msg.j == 0 then fill() end end, 10, options)
	end
	local function away() me:SetPosition(1e6, 0, 0) end
`

func TestEachTileHasItsOwnNeuronOrTheFallback(t *testing.T) {
	player(t, `
		say(ParaTerrain.GetHeight(-1, 1))
		ParaTerrain.SetPager("tiles/{i}_{j}.npl", 10, {fallback = function() ParaTerrain.SetTile(msg.i, msg.j, {-2, -2, -2, -2}) end})
		say(ParaTerrain.GetHeight(-1, 1))
		NPL.after(1, function() say(ParaTerrain.GetHeight(-1, 1), ParaTerrain.GetHeight(1, 1), ParaTerrain.GetHeight(999, 0)) end)
	`, "tiles/-1_0.npl", `NPL.this(function()
		print(msg.event, msg.i, msg.j, msg.x, msg.z, msg.size)
		ParaTerrain.SetTile(msg.i, msg.j, {-5, -5, -5, -5})
	end)`).finish().want("0", "nil", "onload -1 0 -64 0 64", "-5 -2 nil")
}

func TestATilesObjectsGoWithItUnlessKeptOrWithThePlayer(t *testing.T) {
	player(t, middle+`
		local made = {}
		pager(function()
			for i, name in ipairs{"tree", "kept", "horse", "hat"} do made[i] = man(name, 9 * i, 0) end
			made[2]:Keep()  me:Mount(made[3])  made[4]:AttachTo(me)
			NPL.after(1, function() made[5] = man("later", 0, 9)  made[3]:SetPosition(1e6, 0, 0) end)
		end, {onunload = function() if msg.i == 0 and msg.j == 0 then say(msg.event, ParaTerrain.GetTileObjects({}, 0, 0), made[1]:IsValid()) end end})
		NPL.after(20, function() for _, o in ipairs(made) do say(o.name, o:IsValid()) end end)
	`).finish().want("onunload 3 true", "tree false", "kept true", "horse true", "hat true", "later true")
}

func TestOnlyATilesObjectsThatCouldWorkGetASentientRadius(t *testing.T) {
	player(t, middle+`pager(function()
		local rock, mill, clock, sheep = block("", 0, 0), block("", 0, 0), block("", 0, 0), man("", 9, 9)
		clock:SetAlwaysSentient(true)
		mill.onframemove = function() print("mill") end
		clock.onframemove = function() print("clock")  clock.onframemove = nil end
		sheep:SetController("wander")
		say(rock:GetSentientRadius(), mill:GetSentientRadius(), sheep:GetSentientRadius(), sheep:IsSentient())
	end)`).finish().want("nil 50 50 false", "clock")
}

func TestATileIsClearedOverTicksAndBeforeItLoadsAgain(t *testing.T) {
	p := player(t, middle+`
		local function fill()
			print(ParaScene.GetStats().objects)
			for i = 1, 1000 do ParaScene.CreateMeshPhysicsObject("", "") end
		end
		pager(fill)
		NPL.after(1, function() ParaTerrain.SetPager(nil)  pager(fill) end)`).run(1)
	var counts []int
	for range 4 {
		p.tick(world.Input{})
		counts = append(counts, p.objects())
	}
	if p.finish().want("1", "1"); !slices.Equal(counts, []int{701, 401, 101, 1001}) {
		t.Errorf("objects, tick by tick: %v", counts)
	}
}

func TestAPlayersOwnSightCapsThePagers(t *testing.T) {
	for sight, tiles := range map[float64]string{0: "16", 10: "4", 1000: "16"} {
		startWith(t, files{"main.npl": prelude + `local tiles = 0
			ParaTerrain.SetPager(function() tiles = tiles + 1 end, 100)
			NPL.after(2, function() say(tiles) end)`}, Config{Player: true, Sight: sight}, npl.Limits{}).finish().want(tiles)
	}
}

func TestAPlayersOwnSightCapsTheFog(t *testing.T) {
	p := start(t, files{"main.npl": `ParaScene.SetFog(100)`}, Config{Player: true, Sight: 10}).finish()
	if sight := p.Snapshot().Sight; sight != 10 {
		t.Errorf("it sees %v m", sight)
	}
}

func TestALargeBacklogIsHurried(t *testing.T) {
	p := startWith(t, files{"main.npl": prelude + middle + `
		pager(function() for i = 1, 32000 do ParaScene.CreateMeshPhysicsObject("", "") end end)
		NPL.after(1, function() ParaTerrain.SetPager(nil) end)`}, Config{Player: true}, npl.Limits{}).run(1)
	if p.tick(world.Input{}); p.objects() != 30001 || p.finish().objects() != 1 {
		t.Errorf("%d objects are left", p.objects())
	}
}

func TestANameThatAnotherTileMakesAgainMovesToIt(t *testing.T) {
	player(t, middle+`
		ParaTerrain.SetPager(function() block("sun", 0, 0) end, 10)
		NPL.after(1, away)
		NPL.after(20, function() say(ParaTerrain.GetHeight(2048, 2048), ParaScene.GetObject("sun"):IsValid()) end)
	`).finish().want("nil true")
}

func TestAFailingTileNeuronLeavesLevelGround(t *testing.T) {
	for _, tile := range []string{``, `error("top")`, `)(`, `NPL.this(function() error("late") end)`, `NPL.this(function() while true do end end)`} {
		for _, address := range []string{"0_0.npl", "{i}_{j}.npl"} {
			p := player(t, `ParaTerrain.SetPager("`+address+`", 200)`, "0_0.npl", tile).finish()
			for _, x := range []float64{1, 150} {
				if height, known := p.scene.GroundAt(x, 1); height != 0 || !known {
					t.Errorf("%s with %q left %v, %v at %v", address, tile, height, known, x)
				}
			}
		}
	}
}

func TestATileThatIsFilledAfterItWentLeavesNothing(t *testing.T) {
	p := player(t, middle+`pager(function() ParaTerrain.SetTile(0, 0, {1, 1, 1, 1})  block("", 0, 0)  print("filled") end)`)
	p.Tick(world.Input{})
	p.player.object.SetPosition([3]float64{1e6, 0, 0})
	for range 20 * world.TickRate {
		p.Tick(world.Input{})
	}
	if p.finish().want("filled"); p.scene.Tile(world.TileKey{}) != nil || p.objects() != 1 {
		t.Errorf("%d objects are left, on %v", p.objects(), p.scene.Tile(world.TileKey{}))
	}
}

func TestATileWaitsForItsHeightMapAndOwnsWhatOnreadyMakes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slow := slowFiles{files{"map.png": heightMap([]uint16{65535})}, make(chan struct{})}
		p := start(t, files{"main.npl": prelude + middle + `
			pager(function()
				ParaTerrain.SetTile(0, 0, "map.png", {high = -7, onready = function() block("", 0, 0)  say(ParaTerrain.GetHeight(1, 1)) end})
			end)
			NPL.after(1, function() say(ParaTerrain.GetHeight(1, 1)) end)
			NPL.after(3, away)`,
		}, Config{Player: true, Gallery: gallery.New(gallery.Config{Files: slow, Background: true})})
		p.run(1).want("nil")
		close(slow.let)
		synctest.Wait()
		p.run(1).want("-7")
		if p.run(20); p.objects() != 1 || p.cfg.Gallery.Stats().Unused != 2 { // the map and the box
			t.Errorf("%d objects are left, and %+v", p.objects(), p.cfg.Gallery.Stats())
		}
	})
}

func TestAPagerMustBeOfTheSameGroup(t *testing.T) {
	player(t, `ParaTerrain.SetPager("server/tile.npl")`, "server/tile.npl", "",
		"paranode.toml", "public = [\"server/tile.npl\"]\n[groups.server]\nfiles = [\"server/**\"]\nplace = \"pinned\"").wantFault("handler must be a function or a neuron of this group")
}
