package examples

import (
	"bytes"
	"os"
	"path/filepath"
	"testing"
	"testing/synctest"
	"time"

	"paranode/node"
	"paranode/testnet"
)

// watcher is added to the player's script. It reports on the blue flag's ghost and on the
// match's clock, and complains if either has a break.
const watcher = `
ParaWorld.ondisappear = function()
  if not msg.nid then print("broken: " .. msg.name .. " has gone") end
end
ParaWorld.onleave = function() print("broken: " .. msg.nick .. " has left") end
NPL.every(0.1, function()
  if not flag and ParaWorld.Get("news") == "Ann has the blue flag." then flag = ParaScene.GetObject("blue flag") end
  scored = scored or (ParaWorld.Get("score/red") or 0) > 0
  if not flag or scored then return end
  local now, ends = ParaWorld.Time(), ParaWorld.Get("phase").ends
  if last and (ends ~= firstEnd or math.abs(now - last - 0.1) > 0.15) then print("broken: the clock has leapt by", now - last) end
  last, firstEnd = now, firstEnd or ends
  for _, player in ipairs(ParaWorld.GetPlayers()) do
    -- A wall may hide her, and at her base she gives it up.
    if player.nick == "Ann" and player.avatar and player.avatar:GetPosition() > -15 then
      local near = flag:DistanceTo(player.avatar) < 1
      if near then print("in hand, under " .. NPL.load("arena.npl").rules .. " rules") end
      if held and not near then print("broken: the flag is out of hand") end
      held = held or near
    end
  end
end)
`

func edit(t *testing.T, path, old, replacement string) {
	text := must(os.ReadFile(path))
	if !bytes.Contains(text, []byte(old)) {
		t.Fatalf("%s does not have %q", path, old)
	}
	if err := os.WriteFile(path, bytes.Replace(text, []byte(old), []byte(replacement), 1), 0o600); err != nil {
		t.Fatal(err)
	}
}

func TestAMatchGoesOnThroughACodeChangeAndAKilledHost(t *testing.T) {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("flag")); err != nil {
		t.Fatal(err)
	}
	edit(t, filepath.Join(dir, "main.npl"), "-- The host says", watcher+"-- The host says")
	edit(t, filepath.Join(dir, "arena.npl"), "NPL.export({", `NPL.export({rules = "old", `)
	synctest.Test(t, func(t *testing.T) {
		mesh := must(testnet.Simulate(t.Context(), 1, testnet.Link{RoundTrip: 100 * time.Millisecond, Loss: 0.02, Seed: 1}))
		defer mesh.Close()
		host, standby := must(mesh.Add(t.Context(), node.Config{})), strictNode(t, mesh)
		link := must(host.Publish(t.Context(), dir, node.PublishOptions{})).Link
		must(standby.Pin(t.Context(), link, nil))
		ann, bob := enterContest(t, mesh, link, "Ann", "red"), enterContest(t, mesh, link, "Bob", "blue")
		ann.hears("Go!")
		began := time.Now()
		ann.do("go blue base")
		bob.hears("in hand, under old rules")

		edit(t, filepath.Join(dir, "arena.npl"), `"old"`, `"new"`)
		edit(t, filepath.Join(dir, "server", "match.npl"), "%s scores for %s.", "%s brings it home for %s!")
		must(host.Publish(t.Context(), dir, node.PublishOptions{}))
		bob.hears("in hand, under new rules")
		ann.hears("in hand, under new rules")

		if err := mesh.Kill(host); err != nil {
			t.Fatal(err)
		}
		ann.do("go red base")
		bob.hears("Ann brings it home for red!")

		cy := enterContest(t, mesh, link, "Cy", "blue")
		cy.do("look")
		cy.hears("Red 1 : 0 Blue")
		bob.hears("Red wins.")
		if lasted := time.Since(began); (lasted - 180*time.Second).Abs() > time.Second {
			t.Errorf("a match of three minutes lasted %v", lasted)
		}
	})
}
