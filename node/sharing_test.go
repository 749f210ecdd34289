package node_test

import (
	"os"
	"regexp"
	"strings"
	"testing"

	"paranode/node"
)

const hostedMain = `
-- paranode.toml --
groups.server = {files = ["server/**"], main = "server/main.npl"}
-- server/main.npl --
`

// sharedRun has no limit on its ticks, so it must end when things rest.
func sharedRun(t *testing.T, world, want string) {
	t.Helper()
	printed, log, failed := run(t, folder(t, world), node.RunOptions{})
	if got := strings.ReplaceAll(strings.Join(printed, " | "), "\t", " "); got != want || failed {
		t.Errorf("printed %q, want %q; log:\n%s", got, want, log)
	}
}

func TestAHostsGlobalObjectIsAGhostUnderRunBeforeMainStarts(t *testing.T) {
	sharedRun(t, `
local guard = ParaScene.GetObject("guard")
print(guard:IsGhost(), guard:GetField("rank"), guard:GetPosition())
ParaWorld.onappear = function() print("appeared", msg.name) end
guard.onfield = function() NPL.after(3600, function() print(guard:GetPosition()) end) end`+hostedMain+`
local guard = ParaScene.CreateCharacter("guard", "builtin:biped", "", true)
guard:SetPosition(5, 0, 5)
guard:SetField("rank", 3)
ParaScene.Attach(guard)
guard:WalkTo(25, 0, 5)
guard.onarrived = function() guard:SetField("rank", 4) end`, "true 3 5 0 5 | appeared guard | 25 0 5")
}

func TestTheExampleOfSharingKicksItsBall(t *testing.T) {
	page, err := os.ReadFile("../docs/sharing.md")
	if err != nil {
		t.Fatal(err)
	}
	blocks := regexp.MustCompile("(?s)```lua\n--.*?\n(.*?)```").FindAllStringSubmatch(string(page), 2)
	sharedRun(t, blocks[1][1]+`
ParaScene.GetPlayer():SetPosition(-3, 0, 0)
ParaScene.GetPlayer():WalkTo(0, 0, 0)
NPL.after(5, function()
  local ball = ParaScene.GetObject("ball")
  print(ball:GetField("kicks"), ball:IsGhost(), math.floor((ball:GetPosition())))
end)`+hostedMain+blocks[0][1], "1 true 8")
}
