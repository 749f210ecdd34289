package stage

import (
	"strings"
	"testing"
	"unsafe"

	"paranode/npl"
)

func TestASceneIsBoundedAndDeletingMakesRoom(t *testing.T) {
	const full = "the scene is at its memory limit of 1 MiB: delete objects or terrain first"
	p := start(t, files{"main.npl": `
		NPL.this(function()
		local walker, last = ParaScene.CreateCharacter("", "")
		local function make() last = ParaScene.CreateMeshPhysicsObject("", "") end
		local function try(...) print((select(2, pcall(...)) or "done"):match("[^:]*limit.*") or "done") end
		try(function() while true do make() end end)
		print(ParaScene.GetStats().objects)
		try(walker.WalkTo, walker, 1, 2, 3)
		try(ParaTerrain.SetTile, 0, 0, math.max)
		ParaScene.Delete(last)
		try(make) end)`,
	}, Config{Memory: 1 << 20})
	p.want(" "+full, "3581", " "+full, " "+full, "done")
}

func TestTilesThatDoNotAllFitAreNotSetAtAll(t *testing.T) {
	startWith(t, files{"main.npl": `
		ParaTerrain.SetTile(0, 0, {7, 7, 7, 7})
		print((pcall(ParaTerrain.SetTiles, 0, 0, 8, 8, math.max)), ParaScene.GetStats().tiles, ParaTerrain.GetHeight(9, 9))`,
	}, Config{Memory: 100_000}, npl.Limits{}).want("false 1 7")
}

func TestAllThatAnObjectTookIsGivenBack(t *testing.T) {
	player(t, `NPL.this(function()
		local before = ParaScene.GetStats().bytes
		for i = 1, 200 do
			local o = block(i % 2 == 0 and "" or "named", 9, 9)
			o:SetTexture("a.png")  o:SetCollider("mesh")  o:SetHeadOnText("text")  o.onperceived = print
			ParaScene.Delete(o)
			ParaScene.KeepActive(0, 0, 0, 1, 1):Release()
			ParaTerrain.SetTile(i, 0, "a.png", {cells = 2})  ParaTerrain.RemoveTile(i, 0)
		end
		print(ParaScene.GetStats().bytes - before) end)`, "a.png", heightMap([]uint16{0})).want("0")
}

func TestRecordsAreNoLargerThanTheyAreCounted(t *testing.T) {
	if thing, details := unsafe.Sizeof(thing{}), unsafe.Sizeof(details{}); thing > thingBytes || details > detailBytes {
		t.Errorf("a thing has %d bytes and its details %d", thing, details)
	}
	if plan := unsafe.Sizeof(plan{}); plan > planBytes*3/4 {
		t.Errorf("a plan has %d bytes", plan)
	}
}

func TestWhatHandlesKeepCountsTowardsTheGroupsMemory(t *testing.T) {
	for _, kept := range []string{
		`local o = ParaScene.CreateCharacter(name, "")  ParaScene.Delete(o)  kept[i] = o`,
		`kept[i] = tostring(named)`,
	} {
		p := player(t, `
			local name, kept = ("x"):rep(256), {}
			local named = ParaScene.CreateCharacter(("y"):rep(256), "")
			local ballast = ("z"):rep(500000)
			for i = 1, 2800 do `+kept+` end`)
		if len(p.lines) != 1 || !strings.Contains(p.lines[0], "memory limit") {
			t.Errorf("%s gave %q", kept, p.lines)
		}
	}
}

func TestAScenesMemoryFollowsItsGroups(t *testing.T) {
	p := start(t, files{"main.npl": ""}, Config{})
	s, err := New(p.group, Config{})
	if err != nil {
		t.Fatal(err)
	}
	if got := s.cfg.Memory; got != p.group.Memory()/2 {
		t.Errorf("the scene has %d bytes, and its group %d", got, p.group.Memory())
	}
}

func TestACensusCanCountEveryKindOfHandle(t *testing.T) {
	player(t, `
		kept = {me, ParaScene.GetObject("none"), ParaScene.KeepActive(0, 0, 0, 1, 1), ParaAsset.LoadParaX("", "builtin:box")}
		ParaTerrain.SetPager("{i}_{j}.npl")
		for i = 1, 20 do kept.garbage = ("x"):rep(200000 + i) end
		print(unpack(kept))
	`).finish().want(`object "player" invalid object region asset`)
}
