package node_test

import (
	"os"
	"path/filepath"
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
	host = m.addAt(host.home)
	printed.awaitText("now 2 true")
	host.stop()

	files := must(filepath.Glob(filepath.Join(host.home, "groups", published.Name, "server-commons-*.json")))
	if len(files) != 1 {
		t.Fatalf("the home has %q", files)
	}
	if err := os.WriteFile(files[0], []byte("{"), 0o600); err != nil {
		t.Fatal(err)
	}
	host = m.addAt(host.home)
	host.log.awaitText(filepath.Base(files[0]) + " is damaged")
	if host.stop(); string(must(os.ReadFile(files[0]))) != "{" {
		t.Error("the damaged file was replaced")
	}
}
