package testnet_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"net/netip"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"paranode/node"
	"paranode/testnet"
)

const memoryWorld = "../examples/patterns/memory"

// internet is the network that the figures are stated for.
var internet = testnet.Link{RoundTrip: 100 * time.Millisecond, Loss: 0.02, Seed: 1}

func simulate(t *testing.T, n int, link testnet.Link) *testnet.Mesh {
	t.Helper()
	mesh, err := testnet.Simulate(t.Context(), n, link)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := mesh.Close(); err != nil {
			t.Error(err)
		}
	})
	return mesh
}

func publish(t *testing.T, n *node.Node, dir string) string {
	t.Helper()
	published, err := n.Publish(t.Context(), dir, node.PublishOptions{})
	if err != nil {
		t.Fatal(err)
	}
	return published.Name
}

func writeWorld(t *testing.T, files map[string]string) string {
	t.Helper()
	dir := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func askDoor(t *testing.T, n *node.Node, name string) {
	t.Helper()
	reply, err := n.Ask(t.Context(), name+"/memory.npl", []byte(`{"get": "door"}`))
	if err != nil || string(reply) != `{"value":"shut"}` {
		t.Fatalf("got %s, %v", reply, err)
	}
}

func TestAWorldIsPublishedAskedAndPlayedAcrossALossyNetwork(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		nodes := simulate(t, 8, internet).Nodes()
		memory := publish(t, nodes[7], memoryWorld)
		hello := publish(t, nodes[6], writeWorld(t, map[string]string{"main.npl": `print("hello")`}))
		addresses := map[netip.Addr]bool{}
		for _, n := range nodes {
			askDoor(t, n, memory)
			printed := make(chan string, 1)
			if _, err := n.Play(t.Context(), hello, node.PlayOptions{Print: func(line string) { printed <- line }}); err != nil {
				t.Fatal(err)
			}
			select {
			case line := <-printed:
				if line != "hello" {
					t.Fatalf("the world printed %q", line)
				}
			case <-time.After(time.Minute):
				t.Fatal("the world did not start")
			}
			addr := netip.MustParseAddr(strings.Split(n.Addrs()[0], "/")[2])
			if len(n.Addrs()) != 1 || addresses[addr] || !netip.MustParsePrefix("198.18.0.0/15").Contains(addr) || n.Console() != "" {
				t.Fatalf("a node listens on %v and %q", n.Addrs(), n.Console())
			}
			addresses[addr] = true
		}
	})
}

func TestTheRoundTripIsAsConfigured(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const roundTrip = 140 * time.Millisecond
		mesh := simulate(t, 2, testnet.Link{RoundTrip: roundTrip})
		name := publish(t, mesh.Nodes()[0], memoryWorld)
		printed := make(chan time.Time, 2)
		dir := writeWorld(t, map[string]string{"main.npl": fmt.Sprintf(`
			local function ask(i)
				NPL.ask("memory.npl@%s", {get = "door"}, function(reply)
					print(reply and i)
					if i < 10 then ask(i + 1) end
				end)
			end
			ask(1)`, name)})
		_, err := mesh.Nodes()[1].Play(t.Context(), publish(t, mesh.Nodes()[1], dir), node.PlayOptions{Print: func(line string) {
			if line == "9" || line == "10" {
				printed <- time.Now()
			}
		}})
		if err != nil {
			t.Fatal(err)
		}
		if time.Sleep(time.Minute); len(printed) < 2 {
			t.Fatal("the questions were not answered")
		}
		before := <-printed
		if took := (<-printed).Sub(before); took < roundTrip || took > roundTrip+5*time.Millisecond {
			t.Errorf("a question took %v, want %v", took, roundTrip)
		}
	})
}

// download has the second node fetch a file from the first.
func download(t *testing.T, link testnet.Link, size int) (sender, receiver testnet.Traffic, took time.Duration) {
	t.Helper()
	mesh := simulate(t, 2, link)
	nodes := mesh.Nodes()
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	name := publish(t, nodes[0], writeWorld(t, map[string]string{"main.npl": "", "data.bin": string(data)}))
	start := time.Now()
	if _, err := nodes[1].Get(t.Context(), name, filepath.Join(t.TempDir(), "out"), nil); err != nil {
		t.Fatal(err)
	}
	took = time.Since(start)
	time.Sleep(2 * time.Second) // for what is in flight
	return mesh.Traffic(nodes[0]), mesh.Traffic(nodes[1]), took
}

func TestTheLossIsAsConfigured(t *testing.T) {
	for _, loss := range []float64{0, 0.05} {
		synctest.Test(t, func(t *testing.T) {
			const size = 3 << 20
			sender, receiver, _ := download(t, testnet.Link{RoundTrip: 10 * time.Millisecond, Loss: loss}, size)
			if lost := 1 - float64(receiver.PacketsIn)/float64(sender.PacketsOut); math.Abs(lost-loss) > loss/3+0.001 {
				t.Errorf("%.3f of %d packets were lost, want %v", lost, sender.PacketsOut, loss)
			}
			if headers := 28 * receiver.PacketsIn; receiver.BytesIn < size+headers || receiver.BytesIn > size*6/5 {
				t.Errorf("%d bytes came as %d in %d packets", size, receiver.BytesIn, receiver.PacketsIn)
			}
		})
	}
}

func TestTheBandwidthIsAsConfigured(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, _, took := download(t, testnet.Link{RoundTrip: 10 * time.Millisecond, Bandwidth: 250_000}, 1_000_000)
		if took < 4*time.Second || took > 5*time.Second {
			t.Errorf("1 MB took %v at 250 kB/s", took)
		}
	})
}

func TestABadLinkIsRefused(t *testing.T) {
	for _, link := range []testnet.Link{{RoundTrip: -1}, {Loss: 1.1}, {Loss: math.NaN()}, {Bandwidth: -1}} {
		if _, err := testnet.Simulate(t.Context(), 1, link); err == nil {
			t.Errorf("simulated %+v", link)
		}
	}
}
