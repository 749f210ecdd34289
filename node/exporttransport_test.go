package node

import (
	"paranode/node/internal/catalog"
	"paranode/node/internal/transport"
)

// CatalogOf lets a test resolve a name and do no more.
func CatalogOf(n *Node) *catalog.Catalog { return n.catalog }

// TransportOf lets a test misbehave in a node's name.
func TransportOf(n *Node) *transport.Transport { return n.transport }
