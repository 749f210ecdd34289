package node

import (
	"github.com/libp2p/go-libp2p/core/crypto"
	"github.com/libp2p/go-libp2p/core/host"

	"paranode/node/internal/insight"
)

// Insight is for tests on a simulated network, where a node has no control API.
func (n *Node) Insight() *insight.Service { return n.insight }

// InsightHost lets a test speak the protocol by hand, and InsightKey sign for it.
func (n *Node) InsightHost() host.Host { return n.transport.Host }

func (n *Node) InsightKey(world string) crypto.PrivKey {
	key, _ := n.keyOf(world)
	return key.Private
}
