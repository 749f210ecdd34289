package examples

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"paranode/node"
	"paranode/npl"
	"paranode/testnet"
	"paranode/world"
)

func TestEachOfThePortalWorldsRunsAlone(t *testing.T) {
	for name, want := range map[string]string{
		"village": "the village is on its own: see paranode.toml\nwelcome to the village\n", "tower": "at the tower's foot\n", "dunes": "in the dunes\n",
	} {
		if got := run(t, filepath.Join("portals", name)); got != want {
			t.Errorf("%s printed:\n%swant:\n%s", name, got, want)
		}
	}
}

func TestTheVillageLeadsToTheTowerAndTheDunes(t *testing.T) {
	mesh := must(testnet.Start(t.Context(), 4))
	defer mesh.Close()
	nodes, village := mesh.Nodes(), t.TempDir()
	if err := os.CopyFS(village, os.DirFS("portals/village")); err != nil {
		t.Fatal(err)
	}
	manifest := must(os.ReadFile(filepath.Join(village, npl.ManifestFile)))
	for i, name := range []string{"tower", "dunes"} {
		manifest = fmt.Appendf(manifest, "%s = %q\n", name, must(nodes[i].Publish(t.Context(), "portals/"+name, node.PublishOptions{})).Link)
	}
	if err := os.WriteFile(filepath.Join(village, npl.ManifestFile), manifest, 0o644); err != nil {
		t.Fatal(err)
	}
	link, printed := must(nodes[2].Publish(t.Context(), village, node.PublishOptions{})).Link, make(chan string, 100)
	session := must(nodes[3].Play(t.Context(), link, node.PlayOptions{Print: func(line string) { printed <- line }}))
	expect := func(want string) {
		t.Helper()
		select {
		case got := <-printed:
			if got != want {
				t.Fatalf("it printed %q, want %q", got, want)
			}
		case <-time.After(40 * time.Second):
			t.Fatalf("it has not printed %q, and its notice is %q", want, session.Notice())
		}
	}
	expect("welcome to the village")
	session.Steer(world.Input{Forward: 1, Right: -0.5})
	expect("at the tower's roof")
	session.Steer(world.Input{})
	if err := session.Travel(link + "&at=fence"); err != nil {
		t.Fatal(err)
	}
	expect("back in the village")
	session.Steer(world.Input{Forward: 1})
	expect("in the dunes")
	session.Steer(world.Input{Forward: -1})
	expect("back in the village")
}
