package node_test

import (
	"bytes"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"paranode/assets"
	"paranode/node"
	"paranode/testnet"
)

const bulk = 200 << 10

// bulky writes a world with a file of bulk bytes, which starts with its name.
func bulky(t *testing.T, name string) string {
	dir := folder(t, "print('"+name+"')\n-- note.txt --\n"+name+"\n-- paranode.toml --\nname = '"+name+"'")
	noise := make([]byte, bulk)
	for i := range noise {
		noise[i] = byte(rand.Int())
	}
	copy(noise, "bulk of "+name)
	write(t, dir, "-- art/bulk.bin --\n"+string(noise))
	return dir
}

func (p *peer) packs() []string {
	return must(filepath.Glob(filepath.Join(p.home, "blocks", "*.pack")))
}

// stores looks on the disk, where a pack may go at any moment.
func (p *peer) stores(text string) bool {
	return slices.ContainsFunc(p.packs(), func(pack string) bool {
		data, _ := os.ReadFile(pack)
		return bytes.Contains(data, []byte(text))
	})
}

func (p *peer) damage(text string) {
	for _, pack := range p.packs() {
		if at := bytes.Index(must(os.ReadFile(pack)), []byte(text)); at >= 0 {
			f := must(os.OpenFile(pack, os.O_WRONLY, 0))
			must(f.WriteAt([]byte{^text[0]}, int64(at)))
			must(0, f.Close())
			return
		}
	}
	p.t.Fatalf("%q is not stored", text)
}

func (p *peer) expectStored(names ...string) {
	p.t.Helper()
	for _, name := range names {
		name, gone := strings.CutPrefix(name, "-")
		if p.stores("bulk of "+name) == gone {
			p.t.Errorf("%s is on the disk: %v", name, gone)
		}
	}
}

func TestGCDropsTheLeastRecentlyUsedAndNeverWhatIsKeptOrPlayed(t *testing.T) {
	m := newMesh(t)
	author, p := m.add(), m.add()
	names := map[string]string{}
	for _, name := range []string{"pinned", "played", "first", "second", "third"} {
		names[name] = author.publish(bulky(t, name)).Name
	}
	p.publish(bulky(t, "own"))
	must(p.Pin(t.Context(), names["pinned"], nil))
	for _, name := range []string{"first", "second", "third", "first"} {
		p.expectNote(names[name], name)
	}
	p.stop()
	p = m.addAt(p.home)

	if got := must(p.GC(t.Context(), node.GCOptions{})); got.Freed != 0 || got.Kept/bulk != 2 || got.Cached/bulk != 3 {
		t.Errorf("within the limit, got %+v", got)
	}
	got := must(node.Client{Home: p.home}.GC(t.Context(), node.GCOptions{Limit: bulk * 5 / 2}))
	if got.Freed/bulk != 1 || !slices.Equal(got.Evicted, []string{names["second"]}) {
		t.Errorf("got %+v", got)
	}
	p.expectStored("own", "pinned", "first", "-second", "third")

	session, _ := p.play(names["played"])
	p.await(names["played"], func(ns node.NamespaceStatus) bool { return ns.Held })
	must(p.GC(t.Context(), node.GCOptions{All: true}))
	p.expectStored("own", "pinned", "played", "-first", "-third")
	if listed := p.Status().Namespaces; len(listed) != 3 {
		t.Errorf("the status lists %+v", listed)
	}
	session.Close()
	// An announcement may hold the release for a moment yet.
	eventually(t, func() bool { got = must(p.GC(t.Context(), node.GCOptions{All: true})); return got.Cached == 0 }, func() any { return got })
	author.stop()
	m.add().expectNote(names["pinned"], "pinned")
}

func TestGCDoesNotRaceWithPublishingOrPinning(t *testing.T) {
	m := newMesh(t)
	author, keeper := m.add(), m.add()
	var collecting sync.WaitGroup
	// Each collection begins in the midst of an import or a fetch.
	collect := func(p *peer) func(assets.Progress) {
		return func(at assets.Progress) {
			if at.Done > bulk {
				collecting.Go(func() { must(p.GC(t.Context(), node.GCOptions{All: true})) })
			}
		}
	}
	for _, name := range []string{"one", "two"} {
		published := must(author.Publish(t.Context(), bulky(t, name), node.PublishOptions{Progress: collect(author)}))
		must(keeper.Pin(t.Context(), published.Name, func(assets.Progress) { must(keeper.GC(t.Context(), node.GCOptions{All: true})) }))
	}
	collecting.Wait()
	for _, p := range []*peer{author, keeper} {
		if got := must(p.Fsck(t.Context())); !got.OK || len(got.Worlds) > 0 {
			t.Errorf("got %+v", got)
		}
	}
}

func TestANodeKeepsToItsCacheLimitByItself(t *testing.T) {
	simulated(t, func(t *testing.T, m *mesh) {
		author, p := m.add(), &peer{t: t, home: t.TempDir()}
		p.Node = must(m.Add(t.Context(), node.Config{Home: p.home, Cache: bulk * 3 / 2}))
		for _, name := range []string{"older", "newer"} {
			p.expectNote(author.publish(bulky(t, name)).Name, name)
			time.Sleep(5 * time.Second)
		}
		p.expectStored("-older", "newer")
		p.expectNote(author.publish(bulky(t, "last")).Name, "last")
		p.stop() // before its next look
		p.expectStored("-newer", "last")
	})
}

func TestFsckFetchesDamagedBlocksAgainOrSaysWhatToDo(t *testing.T) {
	m := newMesh(t)
	author, keeper, dir := m.add(), m.add(), bulky(t, "w")
	name := author.publish(dir).Name
	must(keeper.Pin(t.Context(), name, nil))
	keeper.stop()
	// As the command's, which mends nothing unasked.
	keeper.Node = must(m.Add(t.Context(), node.Config{Home: keeper.home, Transient: true}))
	keeper.damage("bulk of w")
	keeper.damage("bulk.bin") // its folder's list
	_, err := keeper.GC(t.Context(), node.GCOptions{All: true})
	expectError(t, err, name, "nothing was removed", "fsck")
	if got := must(keeper.Fsck(t.Context())); !got.OK || len(got.Worlds) != 1 || !slices.Equal(got.Worlds[0].Mended, []string{"art"}) {
		t.Errorf("got %+v", got)
	}
	keeper.expectStored("w")
	must(0, m.Close())

	alone := must(node.New(t.Context(), node.Config{Home: author.home, Local: true}))
	defer alone.Close()
	author.Node = alone
	author.damage("bulk of w")
	got := must(alone.Fsck(t.Context()))
	if got.OK || got.Damaged != 1 || len(got.Worlds) != 1 || !slices.Equal(got.Worlds[0].Broken, []string{"art/bulk.bin"}) ||
		!strings.Contains(got.Worlds[0].Advice, "paranode publish") {
		t.Errorf("got %+v", got)
	}
	author.publish(dir)
	if got := must(alone.Fsck(t.Context())); !got.OK {
		t.Errorf("after publishing again, got %+v", got)
	}
}

func TestANewReleaseCostsAFollowerOnlyWhatChanged(t *testing.T) {
	simulated(t, func(t *testing.T, m *mesh) {
		author, keeper, player, dir := m.add(), m.add(), m.add(), bulky(t, "w")
		name := author.publish(dir).Name
		must(keeper.Pin(t.Context(), name, nil))
		player.play(name)
		for _, follower := range []*peer{player, keeper} {
			follower.await(name, func(ns node.NamespaceStatus) bool { return ns.Held })
			time.Sleep(time.Second)
			follower.damage("bulk of w") // so that reading it would fetch it too
		}
		before := map[*peer]testnet.Traffic{keeper: m.Traffic(keeper.Node), player: m.Traffic(player.Node)}
		write(t, dir, `print("changed")`)
		author.publish(dir)
		for follower, earlier := range before {
			follower.await(name, func(ns node.NamespaceStatus) bool { return ns.Seq == 2 && ns.Held })
			if got := m.Traffic(follower.Node).Since(earlier).BytesIn; got > bulk/2 {
				t.Errorf("it received %d bytes", got)
			}
			follower.expectStored("-w")
		}
	})
}

func TestFsckNamesEachDamagedFileOfAHome(t *testing.T) {
	p := newMesh(t).add()
	name := p.publish(folder(t, counterWorld)).Name
	p.stop()
	if problems := node.CheckHome(p.home); len(problems) > 0 {
		t.Fatalf("a sound home has %q", problems)
	}
	files := []string{
		"paranode-key.json", "ignored.json", "keys/" + name + ".json", "keys/other.json", "namespaces/" + name + ".json",
		"groups/a/b/00000001.log", "groups/a/b/note", "groups/a/b/0a0b0c0d.fork",
	}
	for _, file := range files {
		write(t, p.home, "-- "+file+" --\njunk")
	}
	problems := node.CheckHome(p.home)
	for _, file := range files {
		if !strings.Contains(strings.Join(problems, "\n"), filepath.Join(p.home, file)+" is damaged") || len(problems) != len(files) {
			t.Errorf("%s is not named once in %q", file, problems)
		}
	}
}

func TestGCRemovesNothingWhileItCannotTellWhatIsPinned(t *testing.T) {
	m := newMesh(t)
	name, keeper := m.add().publish(bulky(t, "w")).Name, m.add()
	must(keeper.Pin(t.Context(), name, nil))
	keeper.stop()
	write(t, keeper.home, "-- namespaces/"+name+".json --\njunk")
	_, err := m.addAt(keeper.home).GC(t.Context(), node.GCOptions{All: true})
	expectError(t, err, "nothing was removed", name+".json")
	keeper.expectStored("w")
}
