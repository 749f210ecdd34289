package node_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"paranode/node"
	"paranode/npl"
)

// announcer is a main neuron that says which code runs, and counts its messages.
func announcer(code string) string {
	return fmt.Sprintf(`count = 0
print("loaded %[1]s")
NPL.this(function() count = count + 1; print("%[1]s", count) end)
-- paranode.toml --
public = ["main.npl"]
`, code)
}

func (p *peer) nudge(name string) {
	p.t.Helper()
	if err := p.Send(p.t.Context(), name+"/main.npl", []byte(`{}`)); err != nil {
		p.t.Fatal(err)
	}
}

func TestAPlayerSwitchesWithItsStateAndMainIsNotActivatedAgain(t *testing.T) {
	m := newMesh(t)
	author, player, dir := m.add(), m.add(), folder(t, announcer("one"))
	name := author.publish(dir).Name
	_, printed := player.play(name)
	printed.expect("loaded one", "one 1")
	write(t, dir, announcer("two")+"-- note.txt --\nmirrored")
	author.publish(dir)
	printed.expect("loaded two")
	player.nudge(name)
	printed.expect("two 2")

	player.await(name, func(ns node.NamespaceStatus) bool { return ns.Seq == 2 && ns.Held })
	author.stop()
	m.add().expectNote(name, "mirrored")
}

func TestCodeThatFailsOnAPlayerLeavesTheOldReleaseAndItsAssetsUntilTheNext(t *testing.T) {
	m := newMesh(t)
	author, dir := m.add(), folder(t, exhibition+triangleFile("piece.gltf", 2))
	player := m.visit(author.publish(dir))
	before := player.show("piece.gltf", 2)

	write(t, dir, "\nerror('not yet')\n"+triangleFile("piece.gltf", 3))
	author.publish(dir)
	player.log.awaitText("the old release is still running")
	player.log.awaitText("main.npl:2: not yet")
	eventually(t, func() bool { return player.session.Notice() == "main.npl:2: not yet" }, func() any { return player.session.Notice() })
	if player.show("./piece.gltf", 2) != before {
		t.Error("the model has changed")
	}

	write(t, dir, signboard("mended")+exhibition)
	author.publish(dir)
	player.sees("piece.gltf", 3)
	if notice := player.session.Notice(); notice != "" || !shows(player.session, "mended") {
		t.Errorf("the notice is %q", notice)
	}
}

func TestAMainNeuronThatFailedAtTheStartIsActivatedOnceItIsMended(t *testing.T) {
	for _, broken := range []string{"error('early')", "NPL.this(function() error('early') end)"} {
		author, dir := newMesh(t).add(), folder(t, broken)
		name := author.publish(dir).Name
		_, printed := author.play(name)
		author.log.awaitText("early")
		write(t, dir, announcer("one"))
		author.publish(dir)
		printed.expect("loaded one", "one 1")
		write(t, dir, announcer("two"))
		author.publish(dir)
		printed.expect("loaded two")
		author.nudge(name)
		printed.expect("two 2")
	}
}

func TestNewCodeFindsItsNewAssetsAndAMissingOneIsMended(t *testing.T) {
	show := func(path string) string {
		// The path is computed, or publishing would miss the file.
		return strings.Replace(strings.Replace(signboard(path), `"builtin:box"`, `tostring("`+path+`")`, 1), `"sign"`, `"`+path+`"`, 1)
	}
	m := newMesh(t)
	author, dir := m.add(), folder(t, show("late.gltf"))
	player := m.visit(author.publish(dir))
	player.log.awaitText("there is no such file")
	write(t, dir, show("late.gltf")+show("new.gltf")+triangleFile("late.gltf", 2)+triangleFile("new.gltf", 3))
	author.publish(dir)
	player.sees("late.gltf", 2)
	player.sees("new.gltf", 3)
	if log := strings.Join(player.log.all(), ""); strings.Contains(log, "new.gltf") {
		t.Error(log)
	}
}

func TestMailFollowsAnImportsNewRelease(t *testing.T) {
	m := newMesh(t)
	keeper, shop := m.add(), folder(t, counterWorld)
	imports := "\n-- paranode.toml --\nimports.shop = 'para://" + keeper.publish(shop).Name + "'"
	player := m.add()
	_, printed := player.play(player.publish(folder(t, `
local function try()
  NPL.ask("server/new.npl@shop", {}, function(reply, err)
    if err ~= last then last = err; print(err or "answered") end
    if err then NPL.after(0.02, try) end
  end)
end
NPL.this(try)`+imports)).Name)
	printed.expect("missing")
	write(t, shop, "-- server/new.npl --\nNPL.this(function() NPL.reply({}) end)\n-- paranode.toml --\nname = 'lobby'\npublic = ['server']\ngroups.server.files = ['server']")
	keeper.publish(shop)
	printed.awaitText("answered")
}

func TestATopLevelThatFailsOnThePublisherLeavesTheNameAtTheOldRelease(t *testing.T) {
	m := newMesh(t)
	host, dir := m.add(), folder(t, counterWorld)
	first := host.publish(dir)
	host.expectReply(first.Name+counter, `{}`, `{"count":1}`)
	write(t, dir, "-- note.txt --\nsecond\n-- server/counter.npl --\n\nlocal x = nothing.here")
	_, err := host.Publish(t.Context(), dir, node.PublishOptions{})
	if fault, ok := errors.AsType[*npl.Fault](err); !ok || fault.Line != 2 || !strings.HasPrefix(err.Error(), "server/counter.npl:2: ") {
		t.Errorf("got %v", err)
	}
	expectError(t, err, "the old release is still running")
	host.expectReply(first.Name+counter, `{}`, `{"count":2}`)
	m.add().expectNote(first.Name, "first")
	host.expectHistory(dir, "1 1 0", "3 1 1")
}

func rename(t *testing.T, dir, from, to string) {
	t.Helper()
	if err := errors.Join(os.MkdirAll(filepath.Dir(filepath.Join(dir, to)), 0o755), os.Rename(filepath.Join(dir, from), filepath.Join(dir, to))); err != nil {
		t.Fatal(err)
	}
}
