package stage

import (
	"testing"

	"paranode/world"
)

func TestATileTakesAFunctionAListOrAPicture(t *testing.T) {
	p := player(t, `
		local T = ParaTerrain
		T.SetTileSize(10)
		T.SetTile(-1, 2, function(x, z) return x + 100 * z, 1, 0.5, -1 end, {cells = 2})
		T.SetTile(1, 0, {0, 10, 20, 30})
		T.SetTiles(2, 0, 2, 2, "map.png", {low = 10, high = 40})
		T.SetTile(5, 0, "map.png", {high = 30, area = {x = 50, width = 20, depth = 20}})
		say(T.GetTileSize(), T.GetHeight(-4, 21), T.GetHeight(12, 1), T.GetHeight(25, 0), T.GetHeight(30, 10), T.GetHeight(55, 5))
		T.RemoveTile(1, 0)
		say(T.GetHeight(12, 1), ParaScene.GetStats().tiles)
	`, "map.png", heightMap([]uint16{0, 21845}, []uint16{43690, 65535}))
	p.want("10 2096 4 12.5 25 7.5", "0 6")
	if got := p.scene.Tile(world.TileKey{X: -1, Z: 2}).Colors[8]; got != [3]uint8{255, 128, 0} {
		t.Errorf("its colour is %v", got)
	}
}

func TestAMissingHeightMapGivesLevelGroundAndSaysSo(t *testing.T) {
	player(t, `
		ParaTerrain.SetTile(1, 2, "lost.png", {low = 3, onready = function()
			say(msg.i, msg.j, msg.x, msg.z, msg.size, msg.error, ParaTerrain.GetHeight(70, 130))
		end})
	`).finish().want(`asset "lost.png": there is no such file: add it or correct the path`,
		"1 2 64 128 64 the height map is missing or broken 3")
}

func TestAHeightFunctionCannotChangeTheTilesUnderItself(t *testing.T) {
	player(t, `ParaTerrain.SetTile(0, 0, function() ParaTerrain.SetTileSize(8) return 1 end)`).wantFault("changed the size")
}

func TestAHeightFunctionThatFailsOrYieldsLeavesTerrainUsable(t *testing.T) {
	player(t, `
		print((pcall(ParaTerrain.SetTile, 0, 0, error)))
		print((coroutine.resume(coroutine.create(function() ParaTerrain.SetTile(0, 0, function() coroutine.yield() end) end))))
		ParaTerrain.SetTile(0, 0, function() return "2" end, {cells = 1})
		print(ParaTerrain.GetHeight(1, 1))
	`).want("false", "false", "2")
}
