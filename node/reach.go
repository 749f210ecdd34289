package node

import "paranode/node/internal/transport"

// Reach says how a node can be reached, and what it relays for others.
type Reach = transport.Reach

// Reach reports what the node knows now.
func (n *Node) Reach() Reach { return n.transport.Reach() }
