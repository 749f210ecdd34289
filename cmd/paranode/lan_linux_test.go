package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"paranode/cmd/paranode/internal/netlab"
	"paranode/node"
)

func listIn(t *testing.T, h *netlab.Host) (worlds []node.NearbyWorld) {
	t.Helper()
	for line := range strings.Lines(h.Run("ls", "--json")) {
		var world node.NearbyWorld
		if err := json.Unmarshal([]byte(line), &world); err != nil {
			t.Fatal(err)
		}
		worlds = append(worlds, world)
	}
	return worlds
}

func TestALANNeedsNoBootstrap(t *testing.T) {
	for name, family := range map[string]netlab.Family{"IPv4": netlab.IPv4, "IPv6": netlab.IPv6} {
		t.Run(name, func(t *testing.T) {
			office := netlab.New(t, family).LAN("office")
			world := publishIn(t, office.Host("ann"))
			playIn(office.Host("bob"), "para://"+world.name, "Bob")

			cat := office.Host("cat")
			var worlds []node.NearbyWorld
			cat.Eventually("a world with a player", func() bool {
				worlds = listIn(t, cat)
				return len(worlds) > 0 && worlds[0].Players == 1
			})
			if got := worlds[0]; len(worlds) != 1 || got.Title != "inn" || got.Name != world.name || got.Dev || strings.Count(got.Link, "peer=") != 1 {
				t.Fatalf("listed %+v", worlds)
			}
			office.Host("dan").Run("send", worlds[0].Link+"/server/counter.npl", "{}", "--wait", "--no-lan")
		})
	}
}

func TestLsShowsOnlyWhatNeighboursOffer(t *testing.T) {
	lab := netlab.New(t, netlab.IPv4)
	home := lab.Home("home", netlab.Ordinary)
	far := publishIn(t, lab.Public("server"))
	publishIn(t, home.Host("shy"), "--no-lan")
	folder := labFolder(t)
	if err := os.WriteFile(filepath.Join(folder, "paranode.toml"), []byte(`name = "draft"`), 0o600); err != nil {
		t.Fatal(err)
	}
	home.Host("author").Start("dev", folder, "--headless").Await(`"link"`)
	bob := home.Host("bob")
	playIn(bob, far.link, "Bob")

	var listed string
	bob.Eventually("a world", func() bool { listed = bob.Run("ls"); return listed != "" })
	if !strings.HasPrefix(listed, "\"draft\", in development") || strings.Count(listed, "para://") != 1 || strings.Contains(listed, folder) {
		t.Errorf("listed:\n%s", listed)
	}
}

func TestATitleCannotForgeALineOfLs(t *testing.T) {
	got := describeNearby(node.NearbyWorld{Title: "a\", 9 playing\n  para://evil\x1b[2J", Link: "para://k51", Players: 2})
	if want := `"a\", 9 playing\n  para://evil\x1b[2J", 2 playing` + "\n  para://k51"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
