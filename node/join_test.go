package node_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"paranode/assets"
	"paranode/node"
	"paranode/world"
	"paranode/world/ui"
)

func sizeOf(dir string, names ...string) (bytes int64) {
	for _, name := range names {
		bytes += must(os.Stat(filepath.Join(dir, name))).Size()
	}
	return bytes
}

func TestJoiningShowsItsSizeAndProgress(t *testing.T) {
	m := newMesh(t)
	dir := folder(t, `ParaAsset.LoadStaticMesh("", "a.gltf") ParaAsset.LoadStaticMesh("", "b.gltf")`+"\n"+
		triangleFile("a.gltf", 1)+triangleFile("b.gltf", 2)+"-- unused.txt --\n"+strings.Repeat("unused\n", 100_000))
	published, player := m.add().publish(dir), m.add()
	var steps []node.Joining
	session := must(player.Play(t.Context(), published.Link, node.PlayOptions{Progress: func(j node.Joining) { steps = append(steps, j) }}))

	scripts, used := sizeOf(dir, "main.npl"), sizeOf(dir, "a.gltf", "b.gltf")
	fetched := func(done int64) node.Joining {
		return node.Joining{Phase: node.Fetching, Progress: assets.Progress{Done: done, Total: scripts}, Size: scripts + used + sizeOf(dir, "unused.txt")}
	}
	if len(steps) != 3 || steps[0] != (node.Joining{Phase: node.Resolving}) || steps[1] != fetched(0) || steps[2] != fetched(scripts) {
		t.Errorf("it went %+v", steps)
	}
	session.Loaded(t.Context())
	if got := session.Loading(); got != (node.Loading{Done: used, Total: used}) {
		t.Errorf("got %+v, want %d bytes", got, used)
	}
	eventually(t, func() bool { s := session.Stats(); return s.Peers == 2 && s.In > 0 && s.Out > 0 }, func() any { return session.Stats() })
}

func TestThePlayerMovesWhileAnAssetIsOnItsWay(t *testing.T) {
	m := newMesh(t)
	sculptor := m.add()
	statue := sculptor.publish(folder(t, triangleFile("statue.gltf", 2)))
	sculptor.stop()
	player := m.add()
	session, printed := player.play(m.add().publish(folder(t, `
ParaScene.Attach(ParaScene.CreateMeshPhysicsObject("", "para://`+statue.Release+`/statue.gltf", 1, 1, 1, false, ""))
local me, watch = ParaScene.GetPlayer()
watch = NPL.every(0.025, function()
  if me:GetPosition() > 0.5 then print("moved") watch:cancel() end
end)
-- unused.txt --
Mirroring this must wait for the statue.`)).Link)
	session.Steer(world.Input{Forward: 1})
	printed.expect("moved")
	if got := session.Loading(); got.Pending != 1 || player.Status().Namespaces[0].Held {
		t.Errorf("got %+v and %+v", got, player.Status())
	}
}

func TestLoadedWaitsForTheTilesInSight(t *testing.T) {
	m := newMesh(t)
	session, printed := m.add().play(m.add().publish(folder(t, `ParaTerrain.SetPager(function() print("tile") end, 10)`)).Link)
	loaded, tiles := session.Loaded(t.Context()), len(printed.all())
	eventually(t, func() bool { return session.Snapshot().Tick > loaded.Tick+10 }, func() any { return loaded.Tick })
	if later := len(printed.all()); tiles == 0 || later != tiles {
		t.Errorf("%d tiles had come, of %d", tiles, later)
	}
}

func TestTheFirstScriptKnowsTheDisplay(t *testing.T) {
	m := newMesh(t)
	dir, display := folder(t, `local w, h = ParaUI.GetScreenSize() print(w, h)`), ui.Display{Width: 640, Height: 400, Scale: 2}
	if printed, log, _ := run(t, dir, node.RunOptions{Display: display}); strings.Join(printed, "|") != "320 200" {
		t.Errorf("a run printed %q%s", printed, log)
	}
	printed := &transcript{t: t}
	must(m.add().Play(t.Context(), m.add().publish(dir).Link, node.PlayOptions{Print: printed.add, Display: display}))
	printed.expect("320 200")
}
