package stage

import (
	"strings"
	"testing"
)

func TestASceneIsBoundedAndDeletingMakesRoom(t *testing.T) {
	const full = ": the scene is at its memory limit of 1 MiB: delete objects, or shorten their names and texts"
	start(t, files{"main.npl": `
		local text, last = ("x"):rep(512)
		local function make() last = ParaScene.CreateMeshPhysicsObject("", "") end
		local function fill() while true do make()  last:SetHeadOnText(text) end end
		for i = 1, 2000 do make()  last:SetHeadOnText(text)  last:SetHeadOnText("short")  ParaScene.Delete(last) end
		local first = last.id
		print(select(2, pcall(fill)):match(": the scene.*"), last.id - first)
		ParaScene.Delete(last)
		print(pcall(make))`,
	}, Config{Memory: 1 << 20}).want(full+" 799", "true")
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
	if got := New(p.group, Config{}).room; got != p.group.Memory()/2 {
		t.Errorf("the scene has %d bytes, and its group %d", got, p.group.Memory())
	}
}
