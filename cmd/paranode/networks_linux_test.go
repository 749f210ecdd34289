package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"paranode/cmd/paranode/internal/netlab"
)

func TestTwoHomesMeetThroughIPFSAlone(t *testing.T) {
	lab := netlab.New(t, netlab.IPv4)
	public := lab.Public("kubo")
	tcp := "/ip4/" + public.IPv4 + "/tcp/4001"
	k := startKubo(t, func(cmd *exec.Cmd) error { return public.Do(cmd.Start) }, tcp, "/ip4/"+public.IPv4+"/udp/4001/quic-v1")
	optIn := []string{"--ipfs", "--ipfs-bootstrap", tcp + "/p2p/" + k.ID}

	world := publishIn(t, lab.Home("ann", netlab.Ordinary).Host("ann"), optIn...)
	if !strings.Contains(world.link, k.ID+"/p2p-circuit") {
		t.Errorf("Kubo is not the relay in %s", world.link)
	}
	bobHost, bare := lab.Home("bob", netlab.Ordinary).Host("bob"), "para://"+world.name
	bobHost.Eventually("the announcement, which publish does not wait for", func() bool {
		return bobHost.Start(append([]string{"get", bare, "-o", t.TempDir() + "/out", "--home", t.TempDir()}, optIn...)...).Wait() == 0
	})
	bob := playIn(bobHost, bare, "Bob", optIn...)
	// Kubo would cut a circuit at a quarter of the ballast.
	checkBallast(t, bobHost, bare)

	// A link's relay is used without the flag, and is not remembered either.
	catHost := lab.Home("cat", netlab.Ordinary).Host("cat")
	checkBallast(t, catHost, world.link)

	k.Stop()
	bob.Skip()
	bob.Await(`^count \d+$`)
	bob.Stop()
	for _, h := range []*netlab.Host{bobHost, catHost} {
		if peers, err := os.ReadFile(filepath.Join(h.Home(), "peers.json")); err != nil || strings.Contains(string(peers), k.ID) {
			t.Errorf("%s remembers %s: %v", h.Name, peers, err)
		}
	}
}

func TestAClosedMeshIsClosedOnRealNetworks(t *testing.T) {
	lab := netlab.New(t, netlab.IPv4)
	server, home := lab.Public("server"), lab.Home("home", netlab.Ordinary)
	key := filepath.Join(t.TempDir(), "swarm.key")
	server.Run("key", "mesh", "-o", key)
	entrance := joinIn(server, "--mesh-key", key)
	world := publishIn(t, home.Host("ann"), "--mesh-key", key, "--bootstrap", entrance)

	stranger := home.Host("stranger")
	joining := stranger.Start("join", "--bootstrap", entrance, "--home", stranger.Home()+"-join")
	fetching := stranger.Start("get", world.link, "-o", t.TempDir()+"/out", "--home", stranger.Home()+"-get")
	listing := stranger.Start("ls")

	far := lab.Home("far", netlab.RandomPorts).Host("far")
	playIn(far, world.link, "Far", "--mesh-key", key)
	checkBallast(t, far, world.link)
	if listed := home.Host("member").Run("ls", "--mesh-key", key); !strings.Contains(listed, world.name) {
		t.Errorf("a member lists %q", listed)
	}
	server.Eventually("a call back through the key", func() bool { return strings.Contains(server.Run("status"), `"reachability":"public"`) })
	if status := server.Run("status"); strings.Contains(status, "quic") || !strings.Contains(status, `"reservations":2`) {
		t.Errorf("wanted TCP alone, and the two members relayed: %s", status)
	}

	for _, p := range []*netlab.Process{joining, fetching} {
		if p.Wait() != 1 || !strings.Contains(p.Errors(), "--mesh-key") {
			t.Errorf("%s: it says %s", p, p.Errors())
		}
	}
	if listing.Wait(); listing.Output() != "" || !strings.Contains(listing.Errors(), "mesh key") {
		t.Errorf("%s: it says %s%s", listing, listing.Output(), listing.Errors())
	}
}
