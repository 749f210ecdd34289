package node_test

import (
	"strings"
	"testing"

	"paranode/node"
)

const guestbookWorld = `
NPL.this(function()
  local began = ParaWorld.Time()
  print("visits", ParaWorld.Get("visits"))
  ParaWorld.Watch("visits", function(visits) print("now", visits, ParaWorld.Time() >= began) end)
  ParaWorld.onchat = function(e) print(e.text, ParaScene.GetPlayer():GetPosition()) end
end)
-- server/start.npl --
ParaWorld.Set("visits", ParaWorld.Get("visits") or 0)
ParaWorld.onjoin = function(e)
  ParaWorld.Set("visits", ParaWorld.Get("visits") + 1)
  ParaWorld.Teleport(e.nid, 5, 0, 6)
  ParaWorld.Say("hello", "tell", e.nid)
end
-- paranode.toml --
name = "guestbook"
[groups.server]
files = ["server/**"]
main = "server/start.npl"
`

func TestARunSharesPlayersAndKeysAndThenEnds(t *testing.T) {
	for world, want := range map[string]string{
		guestbookWorld: "visits 0 | now 0 true | now 1 true | hello 5 0 6",
		`ParaWorld.onjoin = function(e) print(e.nid == NPL.nid(), e.nick:sub(1, 6)) ParaWorld.Set("a", {1}) ParaWorld.Say("hi", "shout") end
ParaWorld.onchat = function(e) print(e.text, ParaWorld.Get("a")[1]) end
NPL.after(1e6, function() print(ParaWorld.Time(), #ParaWorld.GetPlayers()) end)`: "true guest- | hi 1 | 1000000 1",
	} {
		printed, log, failed := run(t, folder(t, world), node.RunOptions{})
		if got := strings.Join(printed, " | "); got != want || failed {
			t.Errorf("printed %q, want %q; log:\n%s", got, want, log)
		}
	}
}

func TestKeysOutlastTheirHostAndPlayersCarryOn(t *testing.T) {
	m := newMesh(t)
	host := m.add()
	published := host.publish(folder(t, guestbookWorld))
	_, printed := m.add().play(published.Link)
	printed.awaitText("now 1 true")
	printed.awaitText("hello 5 0 6")
	host.stop()
	m.addAt(host.home)
	_, second := m.add().play(published.Link)
	second.awaitText("visits")
	printed.awaitText("now 2 true")
}

const builderWorld = `
NPL.this(function()
  NPL.activate("server/build.npl", {})
  ParaWorld.ondisappear = function() print("gone", msg.name) end
  ParaWorld.onappear = function()
    local hut = ParaScene.GetObject(msg.object)
    print("here", msg.name, hut:GetField("starts"))
    hut.onfield = function() print("starts", msg.value, hut:IsValid(), hut:GetPosition()) end
  end
end)
-- server/build.npl --
NPL.this(function()
  local hut = ParaScene.CreateMeshPhysicsObject("hut", "builtin:box", 1, 1, 1, true)
  hut:SetPosition(5, 0, 6)
  hut:SetField("starts", 1)
  hut:SetGlobal(true)
  ParaScene.Attach(hut)
end)
-- server/start.npl --
NPL.this(function()
  local hut = ParaScene.GetObject("hut")
  if hut:IsValid() then hut:SetField("starts", hut:GetField("starts") + 1) end
end)
-- paranode.toml --
name = "builder"
public = ["server/build.npl"]
[groups.server]
files = ["server/**"]
main = "server/start.npl"
`

func TestWhatAVisitorBuiltOutlastsItsHostAndItsGhostIsUnbroken(t *testing.T) {
	m := newMesh(t)
	host := m.add()
	_, printed := m.add().play(host.publish(folder(t, builderWorld)).Link)
	printed.awaitText("here hut 1")
	host.stop()
	m.addAt(host.home)
	printed.awaitText("starts 2 true 5 0 6")
}
