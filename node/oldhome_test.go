package node_test

import (
	"bytes"
	"errors"
	"flag"
	"io/fs"
	"log/slog"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"paranode/node"
	"paranode/testnet"
)

var writeHome = flag.String("write-home", "", "write a home in today's formats to this new `folder`")

// oldHome is what a node of the first release left: a published world, its hosted group's
// state, and a player's store. It pins what no format's own fixture does, which is where
// the files lie and how their parts are put together. Never write it again: add another.
const oldHome = "testdata/home-v1"

const oldWorld = `
local bag = ParaStore.Get("bag")
if bag then
  print(bag.coins, bag.items[2], #bag.bytes, NPL.verify(bag.deed).plot)
else
  NPL.ask("server/inn.npl", {furnish = true}, function(reply)
    ParaStore.Set("bag", {coins = 2.5, items = {"rope", "lamp"}, bytes = "\0\255", deed = reply.deed})
    print("saved")
  end)
end
-- server/inn.npl --
minds, rings = {}, 0
local wild = NPL.load("builtin:creatures").habitat(minds, {species = {deer = {}}})
NPL.this(function()
  if msg.reason then return end
  if msg.furnish then
    book = {guests = {"Ann"}}
    book.same = book
    commonlib.gettable("inn").stars = 3
    cart = ParaScene.CreateMeshPhysicsObject("cart", "builtin:box")
    cart:SetPosition(40, 0, 5)
    ParaScene.Attach(cart)
    ParaWorld.Set("door", "open")
    wild:remember(wild:spawn("deer", {name = "Fern", x = 0, z = 0}), "Ann", "fed", "joy")
    NPL.every(0.05, "server/inn.npl", {ring = true})
    NPL.reply({deed = NPL.sign({plot = 7})})
  elseif msg.ring then
    rings = rings + 1
  elseif msg.spoil then
    minds.version = 2
    NPL.reply({})
  elseif msg.rings then
    NPL.reply({rings})
  else
    local fern = wild:describe(wild:find("Fern"))
    NPL.reply({book.same.guests[1], commonlib.gettable("inn").stars, (cart:GetPosition()), ParaWorld.Get("door"), fern.memories[1].subject})
  end
end)
-- note.txt --
first
-- paranode.toml --
name = "inn"
public = ["server/inn.npl"]
[groups.server]
files = ["server/**"]
main = "server/inn.npl"
`

const oldInn = "/server/inn.npl"

// writeOldHome runs in virtual time, so that its record has long expired, as an old one will.
func writeOldHome(t *testing.T, dir string) {
	synctest.Test(t, func(t *testing.T) {
		m := &mesh{must(testnet.Simulate(t.Context(), 1, testnet.Link{})), t}
		defer m.Close()
		p := m.addAt(dir)
		_, printed := p.play(p.publish(folder(t, oldWorld)).Name)
		printed.expect("saved")
		time.Sleep(3 * time.Second)
	})
	// These are empty, or speak of the machine that wrote them and have fixtures of their own.
	for _, name := range []string{"lock", "peers.json", "blocks/lock", "blocks/imports"} {
		must(0, os.RemoveAll(filepath.Join(dir, name)))
	}
}

func copyOfOldHome(t *testing.T) string {
	dir := t.TempDir()
	must(0, os.CopyFS(dir, os.DirFS(oldHome)))
	return dir
}

func TestAHomeOfTheFirstReleaseOpensWhole(t *testing.T) {
	if *writeHome != "" {
		writeOldHome(t, *writeHome)
	}
	dir := copyOfOldHome(t)
	if problems := node.CheckHome(dir); len(problems) > 0 {
		t.Fatal(problems)
	}
	m := newMesh(t)
	host := m.addAt(dir)
	name := host.Keys()[0].Name
	host.expectReply(name+oldInn, `{}`, `["Ann",3,40,"open","Ann"]`)
	rings := func() string { return string(must(host.Ask(t.Context(), name+oldInn, []byte(`{"rings":true}`)))) }
	before := rings()
	eventually(t, func() bool { return rings() != before }, func() any { return "the timer has not gone on" })
	_, printed := host.play(name)
	printed.expect("2.5 lamp 2 7")
	m.add().expectNote(name, "first")
	if releases := must(host.Releases(name)); len(releases) != 1 || !releases[0].Current || !releases[0].Kept {
		t.Errorf("the history is %+v", releases)
	}
	if again := must(host.Publish(t.Context(), folder(t, oldWorld+"-- more.txt --\n"), node.PublishOptions{Replace: true})); again.Name != name || again.Seq != 2 {
		t.Errorf("publishing again gave %+v", again)
	}
	if log := strings.Join(host.log.all(), ""); strings.Contains(log, "level=ERROR") {
		t.Error(log)
	}
}

func TestCreaturesOfANewerVersionAreRefused(t *testing.T) {
	m := newMesh(t)
	host := m.addAt(copyOfOldHome(t))
	must(host.Ask(t.Context(), host.Keys()[0].Name+oldInn, []byte(`{"spoil":true}`)))
	host.stop()
	m.addAt(host.home).log.awaitText("creatures: the state is of version 2")
}

func TestANewerFileOfAHomeIsRefusedAndLeftAlone(t *testing.T) {
	version, tried := regexp.MustCompile(`^(\{\s*"format": |paranode \w+ )1\b`), 0
	must(0, fs.WalkDir(os.DirFS(oldHome), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		old := must(os.ReadFile(filepath.Join(oldHome, name)))
		if !version.Match(old) {
			if !strings.HasPrefix(name, "blocks/") { // for which blocks/format speaks
				t.Errorf("%s has no version", name)
			}
			return nil
		}
		tried++
		dir, newer := copyOfOldHome(t), version.ReplaceAll(old, []byte("${1}2"))
		must(0, os.WriteFile(filepath.Join(dir, name), newer, 0o600))
		if said := useOldHome(t, dir); !strings.Contains(said, "upgrade paranode") {
			t.Errorf("with a newer %s the node said: %s", name, said)
		}
		if now, err := os.ReadFile(filepath.Join(dir, name)); err != nil || !bytes.Equal(now, newer) {
			t.Errorf("a newer %s was changed (%v)", name, err)
		}
		return nil
	}))
	if tried < 8 {
		t.Errorf("only %d files were tried", tried)
	}
}

// useOldHome does all that writes to a home, and gives the errors and the log.
func useOldHome(t *testing.T, dir string) string {
	log := &transcript{t: t}
	synctest.Test(t, func(t *testing.T) {
		m := must(testnet.Simulate(t.Context(), 1, testnet.Link{}))
		defer m.Close()
		n, err := m.Add(t.Context(), node.Config{Home: dir, Log: slog.New(slog.NewTextHandler(log, nil))})
		if err == nil {
			_, err = n.Play(t.Context(), n.Keys()[0].Name, node.PlayOptions{})
			time.Sleep(3 * time.Second)
			_, failure := n.Publish(t.Context(), folder(t, oldWorld+"-- more.txt --\n"), node.PublishOptions{Replace: true})
			err = errors.Join(err, failure)
		}
		if err != nil {
			log.add(err.Error())
		}
	})
	return strings.Join(log.all(), "\n")
}
