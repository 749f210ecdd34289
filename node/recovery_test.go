package node_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"paranode/node"
)

func TestAHostRestoredFromItsKeysAloneIsStillBelieved(t *testing.T) {
	m := newMesh(t)
	host, visitor, dir := m.add(), m.add(), folder(t, counterWorld)
	name := host.publish(dir).Name
	for _, note := range []string{"second", "third"} {
		write(t, dir, "-- note.txt --\n"+note)
		host.publish(dir)
	}
	visitor.expectReply(name+counter, `{}`, `{"count":1}`)
	host.stop()
	for _, lost := range []string{"namespaces", "blocks", "groups"} {
		if err := os.RemoveAll(filepath.Join(host.home, lost)); err != nil {
			t.Fatal(err)
		}
	}
	m.addAt(host.home).publish(dir)
	visitor.expectReply(name+counter, `{}`, `{"count":1}`)
}

func TestAPinMendsItsStoreWhenItStarts(t *testing.T) {
	m := newMesh(t)
	host, keeper := m.add(), m.add()
	name := host.publish(folder(t, counterWorld)).Name
	must(keeper.Pin(t.Context(), name, nil))
	keeper.stop()
	pack := must(filepath.Glob(filepath.Join(keeper.home, "blocks", "*.pack")))[0]
	damaged := strings.Replace(string(must(os.ReadFile(pack))), "first\n", "f1rst\n", 1)
	if err := os.WriteFile(pack, []byte(damaged), 0o600); err != nil {
		t.Fatal(err)
	}
	m.addAt(keeper.home)
	eventually(t, func() bool { return strings.Contains(string(must(os.ReadFile(pack))), "first\n") }, func() any { return pack })
	host.stop()
	m.add().expectNote(name, "first")
}

func TestAHostGivesUpItsGroupBeforeItHasTheReleaseThatSaysSo(t *testing.T) {
	m := newMesh(t)
	author, server := m.add(), m.add()
	dir := folder(t, counterWorld+`hosts = ["`+server.ID()+`"]`)
	name := author.publish(dir).Name
	must(server.Pin(t.Context(), name, nil))
	author.stop()
	server.stop()

	// The server hears of the next release, but nobody can give it the files.
	write(t, dir, counterWorld)
	author = m.addAt(author.home)
	author.publish(dir)
	author.stop()
	server = m.addAt(server.home)
	server.await(name, func(ns node.NamespaceStatus) bool { return ns.Seq == 2 && !ns.Held && len(ns.Groups) == 0 })
}

func TestPeersAreRememberedWithoutACleanStop(t *testing.T) {
	m := newMesh(t)
	first := m.add()
	later := must(m.Add(t.Context(), node.Config{Bootstrap: first.Addrs()}))
	saved := func() any { return string(must(os.ReadFile(filepath.Join(first.home, "peers.json")))) }
	eventually(t, func() bool { return strings.Contains(saved().(string), later.ID()) }, saved)
}

func TestAFetchThroughANodeThatStopsCanBeMadeAgain(t *testing.T) {
	m := newMesh(t)
	name, through := m.add().publish(folder(t, counterWorld)).Name, m.add()
	// No peer has this release, so the fetch is still waiting when the node stops.
	absent := newMesh(t).add().publish(folder(t, "-- other.txt --")).Release
	failed := make(chan error)
	go func() {
		_, err := node.Client{Home: through.home}.Get(t.Context(), absent, t.TempDir(), nil)
		failed <- err
	}()
	through.expectNote(name, "first")
	through.stop()
	if err := <-failed; !errors.Is(err, node.ErrNoNode) {
		t.Errorf("got %v, want ErrNoNode", err)
	}
}

func TestAReleaseKeepsItsImportsWhileAnyoneNeedsIt(t *testing.T) {
	host := newMesh(t).add()
	relay := func(name, to string) node.Publication {
		return host.publish(folder(t, `
NPL.ask("server/counter.npl", {}, function(reply, err) print(reply and reply.count or err) end)
-- server/counter.npl --
NPL.this(function() NPL.ask("para://`+to+counter+`", {}, function(reply, err) NPL.reply(reply or {count = err}) end) end)
-- paranode.toml --
name = "`+name+`"
public = ["server"]
groups.server.files = ["server"]`))
	}
	middle := relay("middle", host.publish(folder(t, counterWorld)).Release).Release
	first, printed := host.play(middle)
	printed.expect("server: start", "1")
	second := relay("second", middle).Name
	host.expectReply(second+counter, `{}`, `{"count":2}`)
	first.Close()
	host.expectReply(second+counter, `{}`, `{"count":3}`)
}
