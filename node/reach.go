package node

import (
	"context"

	"paranode/node/internal/transport"
)

// Reach says how a node can be reached, and what it relays for others.
type Reach = transport.Reach

// RelayLimits bound what a node that can be reached does for those that cannot.
type RelayLimits = transport.RelayLimits

// What the zero RelayLimits stand for. The rate is in bytes a second.
const (
	DefaultRelayCircuits     = transport.DefaultRelayCircuits
	DefaultRelayReservations = transport.DefaultRelayReservations
	DefaultRelayRate         = transport.DefaultRelayRate
)

// CheckAnnounce says what is wrong with an address for Config.Announce.
func CheckAnnounce(addr string) error {
	_, err := transport.ParseAnnounced(addr, 1)
	return err
}

// Reach reports what the node knows now.
func (n *Node) Reach() Reach { return n.transport.Reach() }

// AwaitAddrs waits up to five seconds for the addresses that work from outside, if a
// relay or the router is about to give any.
func (n *Node) AwaitAddrs(ctx context.Context) { n.transport.AwaitAddrs(ctx) }
