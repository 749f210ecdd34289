package node

import (
	"sync"

	"github.com/ipfs/go-cid"
)

// cache is what the node knows about the blocks that it may drop.
type cache struct {
	mu      sync.Mutex
	keepers []func() []cid.Cid
}
