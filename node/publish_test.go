package node_test

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"paranode/node"
)

func TestPublishingAgainUpdatesTheSameLink(t *testing.T) {
	m := newMesh(t)
	host, reader, dir := m.add(), m.add(), folder(t, counterWorld)
	first := host.publish(dir)
	reader.expectNote(first.Name, "first")
	reader.expectReply(first.Name+counter, `{}`, `{"count":1}`)

	if same := host.publish(dir); same.Release != first.Release || same.Seq != 2 {
		t.Errorf("unchanged, it became %+v", same)
	}
	reader.expectReply(first.Name+counter, `{}`, `{"count":2}`)

	write(t, dir, "-- note.txt --\nsecond\n-- server/counter.npl --\nNPL.this(function() NPL.reply({new = true}) end)")
	next := host.publish(dir)
	if first.Seq != 1 || next.Seq != 3 || next.Link != first.Link || next.Release == first.Release {
		t.Errorf("%+v was followed by %+v", first, next)
	}
	reader.expectNote(first.Name, "second")
	reader.expectNote(first.Release, "first")
	reader.expectReply(first.Name+counter, `{}`, `{"new":true}`)
}

func TestKeysSequenceAndHostingSurviveARestart(t *testing.T) {
	m := newMesh(t)
	host, visitor, dir := m.add(), m.add(), folder(t, counterWorld)
	first := host.publish(dir)
	visitor.expectReply(first.Name+counter, `{}`, `{"count":1}`)
	host.stop()

	again := m.addAt(host.home)
	again.log.awaitText("server: restart")
	visitor.expectReply(first.Name+counter, `{"by": 5}`, `{"count":6}`)
	if next := again.publish(dir); next.Name != first.Name || next.Seq != 2 || again.ID() != host.ID() {
		t.Errorf("%+v of %s was followed by %+v of %s", first, host.ID(), next, again.ID())
	}
}

func TestAHomeRestoredFromABackupOvertakesTheMesh(t *testing.T) {
	m := newMesh(t)
	host, dir, backup := m.add(), folder(t, counterWorld), t.TempDir()
	host.publish(dir)
	host.stop()
	if err := os.CopyFS(backup, os.DirFS(host.home)); err != nil {
		t.Fatal(err)
	}
	host = m.addAt(host.home)
	host.publish(dir)
	host.publish(dir)
	host.stop()

	write(t, dir, "-- note.txt --\nrestored")
	published := m.addAt(backup).publish(dir)
	if published.Seq != 4 {
		t.Errorf("the sequence is %d, want 4", published.Seq)
	}
	m.add().expectNote(published.Name, "restored")
}

func TestAnotherFolderWithTheNameNeedsReplace(t *testing.T) {
	host := newMesh(t).add()
	dir, other := folder(t, counterWorld), folder(t, counterWorld)
	first := host.publish(dir)
	_, err := host.Publish(t.Context(), other, node.PublishOptions{})
	expectError(t, err, `"lobby"`, "--replace")
	if next, err := host.Publish(t.Context(), other, node.PublishOptions{Replace: true}); err != nil || next.Name != first.Name || next.Seq != 2 {
		t.Errorf("got %+v, %v", next, err)
	}
}

func TestABrokenFolderLeavesTheOldReleaseRunning(t *testing.T) {
	m := newMesh(t)
	host, dir := m.add(), folder(t, counterWorld)
	first := host.publish(dir)
	host.expectReply(first.Name+counter, `{}`, `{"count":1}`)
	for change, want := range map[string]string{
		"-- server/extra.npl --\n\nx = = 1":  "server/extra.npl:2: ",
		"-- home/paranode-key.json --\nkeys": "keys would become public",
	} {
		write(t, dir, change)
		_, err := host.Publish(t.Context(), dir, node.PublishOptions{})
		expectError(t, err, want)
		_ = os.Remove(filepath.Join(dir, strings.Fields(change)[1]))
	}
	host.expectReply(first.Name+counter, `{}`, `{"count":2}`)
}

func TestWhoeverHasAReleaseServesItWithThePublisherGone(t *testing.T) {
	for name, obtain := range map[string]func(p *peer, name string){
		"get": func(p *peer, name string) { p.expectNote(name, "first") },
		"pin": func(p *peer, name string) { must(p.Pin(p.t.Context(), name, nil)) },
		"play": func(p *peer, name string) {
			p.play(name)
			p.await(name, func(ns node.NamespaceStatus) bool { return ns.Held && ns.Playing })
		},
	} {
		t.Run(name, func(t *testing.T) {
			m := newMesh(t)
			host, second := m.add(), m.add()
			published := host.publish(folder(t, counterWorld))
			obtain(second, published.Name)
			host.stop()
			m.add().expectNote(published.Link, "first")

			// A mesh that never saw the publisher has only the second node's word.
			second.stop()
			if err := m.Close(); err != nil {
				t.Fatal(err)
			}
			later := newMesh(t)
			later.addAt(second.home)
			later.add().expectNote(published.Name, "first")
		})
	}
}

func TestAPinFollowsAndHostsUntilItIsUnpinned(t *testing.T) {
	m := newMesh(t)
	author, server, visitor := m.add(), m.add(), m.add()
	dir := folder(t, counterWorld+`hosts = ["`+server.ID()+`"]`)
	name := author.publish(dir).Name
	must(server.Pin(t.Context(), name, nil))
	visitor.expectReply(name+counter, `{}`, `{"count":1}`)
	if groups := author.Status().Namespaces[0].Groups; len(groups) > 0 {
		t.Errorf("the author hosts %q", groups)
	}

	write(t, dir, "-- note.txt --\nsecond")
	author.publish(dir)
	server.await(name, func(ns node.NamespaceStatus) bool { return ns.Seq == 2 && ns.Held })
	author.stop()
	m.add().expectNote(name, "second")

	must(server.Unpin(t.Context(), name))
	if ns := server.Status().Namespaces[0]; ns.Pinned || len(ns.Groups) > 0 {
		t.Errorf("after unpinning: %+v", ns)
	}
	_, err := server.Unpin(t.Context(), name)
	expectError(t, err, "not pinned")
}

func TestBeingNamedAsAHostStartsNothingUnasked(t *testing.T) {
	m := newMesh(t)
	author, named := m.add(), m.add()
	name := author.publish(folder(t, counterWorld+`hosts = ["`+named.ID()+`"]`)).Name
	named.expectNote(name, "first")
	named.stop()
	if ns := m.addAt(named.home).Status().Namespaces[0]; len(ns.Groups) > 0 {
		t.Errorf("it hosts %q", ns.Groups)
	}
}

func TestANodeRejoinsThroughThePeersItRemembers(t *testing.T) {
	m := newMesh(t)
	visitor := m.add()
	visitor.stop()
	name := m.add().publish(folder(t, counterWorld)).Name
	alone := must(node.New(t.Context(), node.Config{Home: visitor.home, Local: true}))
	defer alone.Close()
	(&peer{Node: alone, t: t}).expectNote(name, "first")
}

func TestWhatCannotBeFoundSaysWhy(t *testing.T) {
	m := newMesh(t)
	elsewhere := newMesh(t).add()
	foreign := elsewhere.publish(folder(t, counterWorld))
	deadAddrs := elsewhere.Addrs()
	elsewhere.stop()
	visitor, alone := m.add(), must(node.New(t.Context(), node.Config{Local: true}))
	defer alone.Close()
	known := m.add().publish(folder(t, counterWorld)).Name
	// The unspecified address is no host at all, should the guard ever fail.
	offMachine := strings.Replace(foreign.Link, "127.0.0.1", "0.0.0.0", 1)
	for _, c := range []struct {
		from       *node.Node
		link, want string
	}{
		{visitor.Node, foreign.Name, "not found on the mesh"},
		{visitor.Node, known + "/nope.txt", "nope.txt"},
		{visitor.Node, "para://lobby", "bad link"},
		{alone, foreign.Name, "--bootstrap"},
		{alone, foreign.Link, elsewhere.ID()},
		{alone, offMachine, "--local allows only loopback"},
	} {
		out := filepath.Join(t.TempDir(), "out")
		_, err := c.from.Get(t.Context(), c.link, out, nil)
		expectError(t, err, c.want)
		if _, err := os.Stat(out); err == nil {
			t.Errorf("%s left %s behind", c.link, out)
		}
	}
	_, err := node.New(t.Context(), node.Config{Local: true, Bootstrap: deadAddrs})
	expectError(t, err, elsewhere.ID(), "refused")
}

func TestAHomeHasOneNode(t *testing.T) {
	first := newMesh(t).add()
	if _, err := node.New(t.Context(), node.Config{Home: first.home, Local: true}); !errors.Is(err, node.ErrHomeBusy) {
		t.Errorf("got %v, want ErrHomeBusy", err)
	}
	client := node.Client{Home: first.home}
	if status, err := client.Status(t.Context()); err != nil || !slices.Equal(status.Addrs, first.Addrs()) {
		t.Errorf("got %+v, %v", status, err)
	}
	first.stop()
	if _, err := client.Status(t.Context()); !errors.Is(err, node.ErrNoNode) {
		t.Errorf("got %v, want ErrNoNode", err)
	}
}
