package testnet_test

import (
	"strings"
	"testing"

	"go.uber.org/goleak"

	"paranode/node"
	"paranode/testnet"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestEveryNodeFindsWhatAnyPublishes(t *testing.T) {
	mesh, err := testnet.Start(t.Context(), 30)
	if err != nil {
		t.Fatal(err)
	}
	defer mesh.Close()
	nodes := mesh.Nodes()
	published, err := nodes[len(nodes)-1].Publish(t.Context(), "../examples/patterns/memory", node.PublishOptions{})
	if err != nil || len(nodes) != 30 {
		t.Fatal(len(nodes), err)
	}
	for _, n := range nodes {
		reply, err := n.Ask(t.Context(), published.Name+"/memory.npl", []byte(`{"get": "door"}`))
		if err != nil || string(reply) != `{"value":"shut"}` {
			t.Fatalf("got %s, %v", reply, err)
		}
		for _, addr := range n.Addrs() {
			if !strings.HasPrefix(addr, "/ip4/127.0.0.1/") {
				t.Fatalf("a node listens on %s", addr)
			}
		}
	}
}

func TestASizeOutOfBoundsIsRefused(t *testing.T) {
	for _, n := range []int{0, testnet.MaxNodes + 1} {
		if _, err := testnet.Start(t.Context(), n); err == nil {
			t.Errorf("started %d nodes", n)
		}
	}
}
