package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"paranode/cmd/paranode/internal/netlab"
	"paranode/node"
)

// awaitReach needs a node to be running in the host.
func awaitReach(t *testing.T, h *netlab.Host, what string, holds func(node.Reach) bool) node.Reach {
	t.Helper()
	var status node.Status
	h.Eventually(what, func() bool {
		status = node.Status{}
		if err := json.Unmarshal([]byte(h.Run("status")), &status); err != nil {
			t.Fatal(err)
		}
		return holds(status.Reach)
	})
	return status.Reach
}

func isPublic(r node.Reach) bool  { return r.Reachability == "public" }
func isPrivate(r node.Reach) bool { return r.Reachability == "private" }

func peerOf(addr string) string { return addr[strings.LastIndex(addr, "/")+1:] }

// letForwarded has a router pass the packets whose destination it has rewritten.
func letForwarded(router *netlab.Host) {
	router.Exec("", "nft", "insert rule inet home unasked ct status dnat accept")
}

func TestAPunchFreesTheCircuitAndInterruptsNothing(t *testing.T) {
	lab := netlab.New(t, netlab.IPv4|netlab.IPv6)
	third := lab.Public("third")
	entrance := joinIn(third)
	annHost, bobHost := lab.Home("ann", netlab.Ordinary).Host("ann"), lab.Home("bob", netlab.Ordinary).Host("bob")
	bobHost.Exec("", "ip", "-6", "addr", "flush", "dev", "eth0")
	world := publishIn(t, annHost, "--bootstrap", entrance, "--port", "4001")
	for _, addr := range []string{entrance + "/p2p-circuit/p2p/", "/ip4/" + annHost.IPv4 + "/tcp/4001/p2p/"} {
		if !strings.Contains(world.link, addr) || strings.Count(world.link, "peer=") > 4 {
			t.Errorf("the link %s is long, or lacks %s", world.link, addr)
		}
	}
	bob := playIn(bobHost, world.link, "Bob")
	awaitReach(t, third, "the circuit to be freed", func(r node.Reach) bool { return isPublic(r) && r.RelayedBytes > 0 && r.Circuits == 0 })
	bob.Skip()
	bob.Await(`^count \d+$`)
	if r := awaitReach(t, annHost, "a verdict", isPrivate); r.NAT != "cone" || r.Relaying || r.LANOnly || !slices.Equal(r.Relays, []string{peerOf(entrance)}) {
		t.Errorf("the publisher reports %+v", r)
	}
	if strings.Contains(bob.Output(), "lost ") || strings.Contains(world.Errors(), "only on this LAN") {
		t.Error("mail was lost, or the link was said to be for the LAN")
	}
}

func TestPublishSaysWhenTheLinkWorksOnlyOnTheLAN(t *testing.T) {
	lab := netlab.New(t, netlab.IPv4)
	world := publishIn(t, lab.Home("ann", netlab.Ordinary).Host("ann"), "--no-port-mapping", "--bootstrap", joinIn(lab.Public("third"), "--no-relay"))
	if !strings.Contains(world.Errors(), "This link works only on this LAN") || !strings.Contains(world.Output(), `"lan_only":true`) {
		t.Errorf("publish did not warn of %s", world.link)
	}
}

func TestWhenTheRelayGoesAnotherIsFound(t *testing.T) {
	lab := netlab.New(t, netlab.IPv4)
	first := lab.Public("first").Start("join")
	entrance := first.Await(firstAddr)
	annHost := lab.Home("ann", netlab.RandomPorts).Host("ann")
	world := publishIn(t, annHost, "--bootstrap", entrance)
	second := joinIn(lab.Public("second"), "--bootstrap", entrance)
	first.Stop()
	awaitReach(t, annHost, "the second relay", func(r node.Reach) bool { return slices.Equal(r.Relays, []string{peerOf(second)}) })
	// The link names only the relay that has gone, so the DHT must give the new one.
	playIn(lab.Home("bob", netlab.RandomPorts).Host("bob"), world.link, "Bob", "--bootstrap", second)
}

func TestARelayThatRestartsIsUsedAgain(t *testing.T) {
	lab := netlab.New(t, netlab.IPv4)
	third := lab.Public("third")
	relay := third.Start("join")
	ann, bob := lab.Home("ann", netlab.Ordinary).Host("ann"), lab.Home("bob", netlab.RandomPorts).Host("bob")
	world := publishIn(t, ann, "--bootstrap", relay.Await(firstAddr))
	// With a player left, Ann has no need to rejoin, which would announce her name anyway.
	playIn(lab.Home("cat", netlab.Ordinary).Host("cat"), world.link, "Cat")
	awaitReach(t, ann, "the punch", func(r node.Reach) bool { return r.Direct > 1 && r.Relayed == 0 })
	relay.Stop()
	send := []string{"send", world.name + "/server/counter.npl", "{}", "--wait", "--bootstrap", joinIn(third)}
	awaitReach(t, third, "the reservations", func(r node.Reach) bool { return r.Reservations == 2 })
	bob.Eventually("the bare name to work", func() bool { return bob.Start(send...).Wait() == 0 })
	playIn(bob, world.link, "Bob")
}

func TestAForwardedPortNeedsNoThirdNode(t *testing.T) {
	lab := netlab.New(t, netlab.IPv4)
	home := lab.Home("ann", netlab.RandomPorts)
	annHost := home.Host("ann")
	letForwarded(home.Router)
	home.Router.Exec(fmt.Sprintf(`table ip forwarded {
		chain in { type nat hook prerouting priority -100; iifname "eth0" meta l4proto { tcp, udp } th dport 5000 dnat to %s:4001; }
	}`, annHost.IPv4), "nft", "-f", "-")
	world := publishIn(t, annHost, "--port", "4001", "--announce", home.Router.IPv4+":5000")
	playIn(lab.Home("bob", netlab.RandomPorts).Host("bob"), world.link, "Bob")
	awaitReach(t, annHost, "Bob to confirm the port, and reserve", func(r node.Reach) bool {
		return isPublic(r) && r.Reservations == 1 && slices.Contains(r.Confirmed, "/ip4/"+home.Router.IPv4+"/tcp/5000")
	})
}

// mapPorts runs miniupnpd in a home's router, and gives the rules that it has made.
func mapPorts(t *testing.T, home *netlab.LAN, inside *netlab.Host, settings string) (rules func() string) {
	t.Helper()
	if _, err := exec.LookPath("miniupnpd"); err != nil {
		t.Skipf("%v: install miniupnpd-nftables", err)
	}
	letForwarded(home.Router)
	home.Router.Exec(`table inet filter {
		chain miniupnpd {}
		chain prerouting_miniupnpd {}
		chain postrouting_miniupnpd {}
		chain prerouting { type nat hook prerouting priority -100; jump prerouting_miniupnpd; }
	}`, "nft", "-f", "-")
	dir := t.TempDir()
	bridge := strings.Fields(home.Router.Exec("", "ip", "route", "get", inside.IPv4))[2]
	settings += "\next_ifname=eth0\nuuid=0f0e0d0c-0000-4000-8000-000000000001\nlistening_ip=" + bridge + "\nminissdpdsocket=" + dir + "/none\n"
	if err := os.WriteFile(filepath.Join(dir, "conf"), []byte(settings), 0o600); err != nil {
		t.Fatal(err)
	}
	daemon := exec.Command("miniupnpd", "-d", "-f", filepath.Join(dir, "conf"), "-P", filepath.Join(dir, "pid"))
	daemon.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGKILL}
	if err := home.Router.Do(daemon.Start); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _, _ = daemon.Process.Kill(), daemon.Wait() })
	home.Router.Eventually("miniupnpd to listen", func() bool { return home.Router.Exec("", "ss", "-Hlun") != "" })
	return func() string { return home.Router.Exec("", "nft", "list table inet filter") }
}

func TestARouterThatMapsPortsNeedsNoThirdNode(t *testing.T) {
	for name, settings := range map[string]string{"UPnP": "enable_upnp=yes\nenable_natpmp=no", "NAT-PMP": "enable_upnp=no\nenable_natpmp=yes"} {
		t.Run(name, func(t *testing.T) {
			lab := netlab.New(t, netlab.IPv4)
			home := lab.Home("ann", netlab.RandomPorts)
			annHost := home.Host("ann")
			rules := mapPorts(t, home, annHost, settings)
			if joinIn(home.Host("shy"), "--no-port-mapping", "--no-lan"); strings.Contains(rules(), "dnat") {
				t.Fatal("a port was mapped against the flag")
			}
			world := publishIn(t, annHost, "--port", "4001")
			if !strings.Contains(world.link, "/ip4/"+home.Router.IPv4+"/tcp/4001/") {
				t.Fatalf("the link %s lacks the node's port on the router", world.link)
			}
			playIn(lab.Home("bob", netlab.RandomPorts).Host("bob"), world.link, "Bob")
			awaitReach(t, annHost, "both mappings to be confirmed", func(r node.Reach) bool {
				return isPublic(r) && slices.Equal(r.Mapped, r.Confirmed) && len(r.Mapped) == 2
			})
			if world.Stop(); strings.Contains(rules(), "dnat") {
				t.Errorf("the node left mappings behind:\n%s", rules())
			}
		})
	}
}
