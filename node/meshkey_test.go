package node_test

import (
	"errors"
	"net"
	"strings"
	"testing"

	"paranode/node"
)

type noNetwork struct{}

func (noNetwork) ListenPacket() (net.PacketConn, error) { return nil, errors.New("it has listened") }

func TestARefusedConfigDoesNotCloseTheHome(t *testing.T) {
	key := make(node.MeshKey, 32)
	for want, cfg := range map[string]node.Config{
		"it has 0 bytes":            {MeshKey: node.MeshKey{}},
		"it has 31 bytes":           {MeshKey: key[1:]},
		"carries only QUIC":         {MeshKey: key, Network: noNetwork{}},
		"leave out --ipfs":          {MeshKey: key, IPFS: true},
		"give --ipfs too":           {MeshKey: key, IPFSBootstrap: []string{"/ip4/127.0.0.1/tcp/1"}},
		"IPFS node on this machine": {IPFS: true},
	} {
		cfg.Home, cfg.Local = t.TempDir(), true
		n, err := node.New(t.Context(), cfg)
		if err == nil {
			_ = n.Close()
		}
		if err == nil || !strings.Contains(err.Error(), want) || must(node.HomeMeshKey(cfg.Home)) != nil {
			t.Errorf("wanted %q and an open home: got %v", want, err)
		}
	}
}
