package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"paranode/cmd/paranode/internal/netlab"
	"paranode/node"
)

func TestAFriendJoinsASharedDemoAndForksItsVillage(t *testing.T) {
	office := netlab.New(t, netlab.IPv4).LAN("office")
	demo := office.Host("ann").Start("demo", "--share", "--text", "--nick", "Ann", "--for", "1h")
	link := demo.Await(`paranode play '(.+)'$`)

	bob := office.Host("bob")
	bob.Eventually("the village on the LAN", func() bool {
		return slices.ContainsFunc(listIn(t, bob), func(w node.NearbyWorld) bool { return w.Title == "village" && strings.Contains(link, w.Name) })
	})
	friend := bob.Start("play", link, "--text", "--nick", "Bob", "--for", "1h")
	friend.Prompt(friend, "look", `^-- Player: <Ann>`)
	demo.Prompt(friend, "say Hello", `^<Bob> says: Hello$`)

	dir := filepath.Join(t.TempDir(), "my village")
	bob.Run("fork", link, dir)
	friend.Stop()
	demo.Stop()
	people, err := os.ReadFile(filepath.Join(dir, "people.npl"))
	if err == nil {
		err = os.WriteFile(filepath.Join(dir, "people.npl"), append([]byte("print('my own')\n"), people...), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	var published struct{ Name, Link string }
	if err := json.Unmarshal([]byte(bob.Start("publish", dir).Await(`^\{.*\}$`)), &published); err != nil || strings.Contains(link, published.Name) {
		t.Fatalf("the copy is %+v: %v", published, err)
	}
	visitor := office.Host("cat").Start("play", published.Link, "--text", "--for", "1h")
	visitor.Await(`^my own$`)
	visitor.Prompt(visitor, "look", `^-- Thing: "hen \d"`) // which are the host's
}
