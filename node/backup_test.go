package node_test

import (
	"bytes"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"testing"

	"paranode/node"
)

// alone starts a node that has no peers.
func alone(t *testing.T, home string) *peer {
	p := &peer{Node: must(node.New(t.Context(), node.Config{Home: home, Local: true})), t: t, home: home}
	t.Cleanup(p.stop)
	return p
}

func (p *peer) exportKey(which string) string {
	path := filepath.Join(p.t.TempDir(), "world.key")
	must(p.ExportKey(p.t.Context(), which, path, false))
	return path
}

func (p *peer) importKey(path string) node.Key {
	return must(p.ImportKey(p.t.Context(), path, node.ImportKeyOptions{}))
}

func (p *peer) export(link string, options node.ExportOptions) string {
	path := filepath.Join(p.t.TempDir(), "world.car")
	must(p.Export(p.t.Context(), link, path, options, nil))
	return path
}

// contentsOf reads all the files under a folder.
func contentsOf(dir string) map[string]string {
	all := map[string]string{}
	must(0, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && entry.Name() != "lock" {
			all[path] = string(must(os.ReadFile(filepath.Join(dir, path))))
		}
		return err
	}))
	return all
}

func TestANameMovesAndItsSequenceCarriesOn(t *testing.T) {
	m := newMesh(t)
	old, dir := m.add(), folder(t, counterWorld)
	first := old.publish(dir)
	file := old.exportKey(first.Link)
	write(t, dir, "-- note.txt --\nsecond")
	old.publish(dir)
	old.expectReply(first.Name+counter, `{}`, `{"count":1}`)

	moved := m.add()
	if key := moved.importKey(file); key.Name != first.Name || key.Label != "lobby" {
		t.Fatalf("imported %+v", key)
	}
	moved.await(first.Name, func(ns node.NamespaceStatus) bool { return ns.Seq == 2 && ns.Held })
	elsewhere := folder(t, counterWorld)
	write(t, elsewhere, "-- note.txt --\nthird")
	if next := moved.publish(elsewhere); next.Name != first.Name || next.Seq != 3 {
		t.Fatalf("published %+v", next)
	}
	// The old machine follows, and hands its group over.
	old.await(first.Name, func(ns node.NamespaceStatus) bool { return ns.Seq == 3 && len(ns.Groups) == 0 })
	moved.expectReply(first.Name+counter, `{}`, `{"count":2}`)
	if key := moved.importKey(file); key.Seq != 3 || key.Folder == "" {
		t.Errorf("an older file made it %+v", key)
	}
	old.expectNote(first.Name, "third")
}

const secretWorld = `
-- server/safe.npl --
NPL.this(function() kept = msg.keep or kept  NPL.reply({kept = kept}) end)
-- note.txt --
first
-- paranode.toml --
name = "lobby"
public = ["server"]
groups.server.files = ["server"]
`

const safe = "/server/safe.npl"

func TestANamespaceComesBackWithItsStateWhichStaysPrivate(t *testing.T) {
	host := alone(t, t.TempDir())
	name := host.publish(folder(t, secretWorld)).Name
	host.expectReply(name+safe, `{"keep":"the combination"}`, `{"kept":"the combination"}`)
	whole, public := host.export("lobby", node.ExportOptions{}), host.export(name, node.ExportOptions{NoState: true})
	secret := []byte("the combination")
	if !bytes.Contains(must(os.ReadFile(whole)), secret) || bytes.Contains(must(os.ReadFile(public)), secret) {
		t.Fatal("the state should be in the whole file, and only there")
	}
	host.expectReply(name+safe, `{"keep":"changed"}`, `{"kept":"changed"}`)
	again := must(host.Import(t.Context(), whole, nil))
	if len(again.Groups) != 1 || again.Groups[0].Fork == "" {
		t.Errorf("over a running group, got %+v", again)
	}
	host.expectReply(name+safe, `{}`, `{"kept":"changed"}`)
	host.stop()

	// All is lost but the node's key.
	home := t.TempDir()
	must(0, os.Rename(filepath.Join(host.home, "paranode-key.json"), filepath.Join(home, "paranode-key.json")))
	restored := alone(t, home)
	if got := must(restored.Import(t.Context(), whole, nil)); got.Name != name || len(got.Groups) != 1 || got.Groups[0].Fork != "" {
		t.Errorf("imported %+v", got)
	}
	restored.expectReply(name+safe, `{}`, `{"kept":"the combination"}`)
	restored.expectNote(name, "first")
	restored.stop()
	for path, data := range contentsOf(filepath.Join(home, "blocks")) {
		if bytes.Contains([]byte(data), secret) {
			t.Errorf("the state is in the public %s", path)
		}
	}
	if keys := restored.Keys(); len(keys) > 0 {
		t.Errorf("the file brought the keys %v", keys)
	}
}

func TestAnImportNeverGoesBackAndABadOneChangesNothing(t *testing.T) {
	host, keeper, dir := alone(t, t.TempDir()), alone(t, t.TempDir()), folder(t, secretWorld)
	first := host.publish(dir)
	host.expectReply(first.Name+safe, `{"keep":1}`, `{"kept":1}`)
	older := host.export(first.Name, node.ExportOptions{})
	write(t, dir, "-- note.txt --\nsecond")
	host.publish(dir)

	before, file, bad := contentsOf(keeper.home), must(os.ReadFile(older)), filepath.Join(t.TempDir(), "bad.car")
	for _, data := range [][]byte{nil, file[:len(file)/2], file[:len(file)-1], bytes.Replace(file, []byte("first\n"), []byte("f1rst\n"), 1),
		bytes.Replace(file, []byte("paranode ledger"), []byte("paranode l3dger"), 1)} {
		must(0, os.WriteFile(bad, data, 0o600))
		_, err := keeper.Import(t.Context(), bad, nil)
		expectError(t, err, "cannot import "+bad, "nothing was imported")
	}
	after := contentsOf(keeper.home)
	if after["peers.json"] = before["peers.json"]; !maps.Equal(before, after) {
		t.Error("a bad file changed the home")
	}

	must(keeper.Import(t.Context(), host.export(first.Name, node.ExportOptions{NoState: true}), nil))
	if got := must(keeper.Import(t.Context(), older, nil)); got.Seq != 1 || got.Newer != 2 {
		t.Errorf("imported %+v", got)
	}
	keeper.await(first.Name, func(ns node.NamespaceStatus) bool { return ns.Seq == 2 && ns.Held && ns.Pinned })
	keeper.expectNote(first.Name, "second")

	if got := must(keeper.Import(t.Context(), host.export(first.Release, node.ExportOptions{}), nil)); got.Name != "" || got.Release != first.Release {
		t.Errorf("a plain file gave %+v", got)
	}
	keeper.expectNote(first.Release, "first")
}

func TestAWorldsStoreLastsAcrossVisitsAndReleases(t *testing.T) {
	const visits = `
local n = (ParaStore.Get("visits") or 0) + 1
ParaStore.Set("visits", n)
print("visit", n)
`
	p, dir := alone(t, t.TempDir()), folder(t, visits)
	visit := func(link, want string) {
		t.Helper()
		session, printed := p.play(link)
		printed.expect(want)
		session.Close()
	}
	name := p.publish(dir).Name
	visit(name, "visit 1")
	write(t, dir, "-- note.txt --\nsecond")
	p.publish(dir)
	visit(name, "visit 2")
	visit(p.publish(folder(t, visits+"-- paranode.toml --\nname = 'other'")).Name, "visit 1")

	p.stop()
	fixture := must(os.ReadFile("internal/home/testdata/store-v1.json"))
	must(0, os.WriteFile(filepath.Join(p.home, "stores", name+".json"), fixture, 0o600))
	p = alone(t, p.home)
	visit(name, "visit 3")
}

func TestANodeStartsWithoutADamagedNamespaceAndCollectsNothing(t *testing.T) {
	m := newMesh(t)
	host := m.add()
	lost, kept := host.publish(folder(t, "print(1)")).Name, host.publish(folder(t, secretWorld)).Name
	host.stop()
	path := filepath.Join(host.home, "namespaces", lost+".json")
	must(0, os.WriteFile(path, []byte("{"), 0o600))
	host = m.addAt(host.home)
	host.log.awaitText(lost + ".json is damaged")
	host.expectReply(kept+safe, `{"keep":1}`, `{"kept":1}`)
	_, err := host.GC(t.Context(), node.GCOptions{All: true})
	expectError(t, err, "nothing was removed", path)
}
