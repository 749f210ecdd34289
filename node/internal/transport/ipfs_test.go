package transport

import (
	"bytes"
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/ipfs/go-cid"
	"github.com/libp2p/go-libp2p/core/crypto"
	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/core/protocol"

	"paranode/dht"
)

const ipfsProtocol = "/ipfs/kad/1.0.0"

func tryLocal(t *testing.T, cfg Config) (*Transport, error) {
	t.Helper()
	cfg.Local = true
	cfg.Key, _, _ = crypto.GenerateEd25519Key(nil) // it cannot fail
	node, err := New(cfg)
	if err == nil {
		t.Cleanup(func() { _ = node.Close() })
	}
	return node, err
}

func startLocal(t *testing.T, cfg Config) *Transport {
	t.Helper()
	node, err := tryLocal(t, cfg)
	if err != nil {
		t.Fatal(err)
	}
	return node
}

func TestIPFSIsOffByDefault(t *testing.T) {
	server, asked := startLocal(t, Config{}), make(chan peer.ID, 64)
	var byDefault atomic.Bool
	plain := startLocal(t, Config{})
	server.Host.SetStreamHandler(ipfsProtocol, func(s network.Stream) {
		if s.Conn().RemotePeer() == plain.Host.ID() {
			byDefault.Store(true)
		}
		asked <- s.Conn().RemotePeer()
		_ = s.Reset()
	})
	if _, err := plain.Join(t.Context(), server.Addrs()); err != nil {
		t.Fatal(err)
	}
	for range plain.FindProvidersAsync(t.Context(), cid.MustParse("bafkqaaa"), 1) {
		t.Error("somebody holds it")
	}
	opted := startLocal(t, Config{IPFS: true, IPFSBootstrap: server.Addrs()})
	if <-asked != opted.Host.ID() || byDefault.Load() {
		t.Error("a default node has asked the IPFS DHT")
	}
	for _, node := range []*Transport{plain, opted} {
		if served := node.Host.Mux().Protocols(); slices.ContainsFunc(served, func(id protocol.ID) bool { return strings.HasPrefix(string(id), "/ipfs/kad") }) {
			t.Errorf("it serves %v", served)
		}
		for _, p := range dht.PublicIPFSPeers() {
			if addrs := node.Host.Peerstore().Addrs(p.ID); len(addrs) > 0 {
				t.Errorf("it knows %v", addrs)
			}
		}
	}
}

// No node is started with these.
func TestTheStandardPeersAreTheEntranceUnlessLocal(t *testing.T) {
	if got, err := new(Transport).ipfsConfig(Config{}); err != nil || got.Private || len(got.Bootstrap) == 0 || !reflect.DeepEqual(got.Bootstrap, dht.PublicIPFSPeers()) {
		t.Errorf("got %v, %v", got, err)
	}
	local := startLocal(t, Config{})
	const id = "/p2p/12D3KooWHd8aPXFJEk8QZ7kdRds9qAazxCRQYjy1wBN3589fosyd"
	for _, given := range [][]string{nil, {"/ip4/192.0.2.1/tcp/4001" + id}, {"/ip4/127.0.0.1/tcp/4001" + id, "/dnsaddr/ipfs.invalid" + id}} {
		if _, err := local.ipfsConfig(Config{Local: true, IPFSBootstrap: given}); !errors.Is(err, errNotLoopback) {
			t.Errorf("%v: got %v", given, err)
		}
	}
}

func TestAnIPFSEntranceThatIsGoneIsNamed(t *testing.T) {
	gone := startLocal(t, Config{})
	addrs := gone.Addrs()
	_ = gone.Host.Network().Close()
	err := startLocal(t, Config{IPFS: true, IPFSBootstrap: addrs}).IPFS.Enter(t.Context())
	if err == nil || !strings.Contains(err.Error(), gone.Host.ID().String()) || !strings.Contains(err.Error(), "--ipfs-bootstrap") {
		t.Errorf("got %v", err)
	}
}

func TestOnlyNodesWithTheSameKeyConnect(t *testing.T) {
	keys := map[string][]byte{"none": nil, "one": bytes.Repeat([]byte{1}, 32), "other": bytes.Repeat([]byte{2}, 32)}
	var joins sync.WaitGroup
	defer joins.Wait()
	for from, fromKey := range keys {
		for to, toKey := range keys {
			caller, called := startLocal(t, Config{MeshKey: fromKey}), startLocal(t, Config{MeshKey: toKey})
			joins.Go(func() {
				_, err := caller.Join(context.Background(), called.Addrs())
				if from == to && err != nil {
					t.Errorf("%s to %s: %v", from, to, err)
				}
				if from != to && (err == nil || !strings.Contains(err.Error(), "--mesh-key") || len(called.Host.Network().Conns()) > 0) {
					t.Errorf("%s to %s: got %v", from, to, err)
				}
			})
		}
	}
}
