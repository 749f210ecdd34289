package node_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"paranode/node"
	"paranode/testnet"
)

// everywhere plays a world under run, and over lossy networks. The player must print
// the same in each.
func everywhere(t *testing.T, world, want string) {
	t.Helper()
	sharedRun(t, world, want)
	for seed := range uint64(3) {
		t.Run(fmt.Sprint("lossy", seed), func(t *testing.T) {
			dir := folder(t, world)
			synctest.Test(t, func(t *testing.T) {
				mesh := must(testnet.Simulate(t.Context(), 2, testnet.Link{RoundTrip: 100 * time.Millisecond, Loss: 0.02, Seed: seed}))
				defer mesh.Close()
				link := must(must(mesh.Add(t.Context(), node.Config{})).Publish(t.Context(), dir, node.PublishOptions{})).Link
				printed := &transcript{}
				must(must(mesh.Add(t.Context(), node.Config{})).Play(t.Context(), link, node.PlayOptions{Print: printed.add}))
				time.Sleep(20 * time.Second) // virtual
				if got := strings.Join(printed.all(), " | "); got != want {
					t.Errorf("printed %q, want %q", got, want)
				}
			})
		})
	}
}

const publicHost = `
-- paranode.toml --
public = ["server/main.npl"]
groups.server = {files = ["server/**"], main = "server/main.npl"}
-- server/main.npl --
`

func TestAPlayerIsAmongItsOwnPlayersFromItsFirstLine(t *testing.T) {
	const main = `
local function me()
  local all = ParaWorld.GetPlayers()
  local p = all[1] or {}
  print(#all, p.nid == NPL.nid(), p.avatar == ParaScene.GetPlayer(), p.nick == ParaWorld.GetNick(NPL.nid()), ParaWorld.GetPlayer(NPL.nid()) ~= nil)
end
me() NPL.this(me) NPL.after(1, me)`
	want := strings.Join(slices.Repeat([]string{"1 true true true true"}, 3), " | ")
	everywhere(t, main, want)
	everywhere(t, main+publicHost, want)
}

func TestAHostHearsOfAPlayerBeforeItsMail(t *testing.T) {
	everywhere(t, `
NPL.this(function()
  ParaScene.GetPlayer():SetPosition(7, 0, 0)
  for i = 1, 2 do NPL.ask("server/main.npl", {i = i}, function(r) print(unpack(r)) end) end
end)`+publicHost+`
joins = 0
ParaWorld.onjoin = function() joins = joins + 1 end
local ball = ParaScene.CreateCharacter("ball", "builtin:sphere", "", true)
ParaScene.Attach(ball)
NPL.this(function()
  if not msg.i then return end
  local p = ParaWorld.GetPlayers()[1]
  if msg.i == 1 then ball:Lend(p.avatar) end
  NPL.reply{msg.i, joins, p.nid == msg.nid, ball:IsGhost(), (p.avatar:GetPosition())}
end)`, "1 1 true true 7 | 2 1 true true 7")
}

func TestOnjoinGivesTheAvatarAndCanBePassedOn(t *testing.T) {
	everywhere(t, `
NPL.this(function() if msg.event then print(msg.event, msg.avatar) end end)
ParaWorld.onjoin = function(p) print(p.avatar == ParaScene.GetPlayer(), NPL.activate("main.npl", p)) end`, "true 0 | onjoin nil")
}

func TestAHandlerThatIsAssignedWhenAllIsQuietHearsOfThoseWhoAreThere(t *testing.T) {
	const host = publicHost + `ParaScene.Attach(ParaScene.CreateCharacter("ball", "builtin:sphere", "", true))`
	everywhere(t, `NPL.after(9, function() ParaWorld.onjoin = function() print(msg.nid == NPL.nid()) end end)`+host, "true")
	everywhere(t, `NPL.after(9, function() ParaWorld.onappear = function() print(msg.name) end end)`+host, "ball")
}

func TestARunLogsWhatItsHostRefuses(t *testing.T) {
	_, log, _ := run(t, folder(t, `ParaScene.GetObject("ball"):SetField("x", 1)`+publicHost+
		`ParaScene.Attach(ParaScene.CreateCharacter("ball", "builtin:sphere", "", true))`), node.RunOptions{})
	if !strings.Contains(log, "its maker refused") {
		t.Errorf("the log is %q", log)
	}
}
