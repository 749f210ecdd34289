package node

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/ipfs/go-cid"

	"paranode/node/internal/pause"
)

// DefaultCache is 4 GiB, as much as one journey mirrors.
const DefaultCache = 4 << 30

// cache is what the node knows about the blocks that it may drop.
type cache struct {
	// working makes collections and checks take turns.
	working sync.Mutex

	mu      sync.Mutex
	keepers []func() []cid.Cid
}

func (n *Node) cacheLimit() int64 { return cmp.Or(n.cfg.Cache, DefaultCache) }

// watchCache keeps the cache within its limit. It must be the last to start, once
// every part has said what it keeps.
func (n *Node) watchCache(context.Context) error {
	if n.cfg.Cache < 0 {
		return fmt.Errorf("a cache of %d bytes is negative: give 0 for the default", n.cfg.Cache)
	}
	if n.cfg.Transient {
		return nil
	}
	n.background(context.Background(), func(ctx context.Context) {
		// With the store and what must stay as they were, a second look would find nothing.
		var bytes int64
		var needed []string
		look := func(ctx context.Context) {
			if n.store.Bytes() <= n.cacheLimit() {
				return
			}
			if now := n.neededRoots(); n.store.Bytes() != bytes || !slices.Equal(now, needed) {
				if n.trimCache(ctx); ctx.Err() == nil {
					bytes, needed = n.store.Bytes(), now
				}
			}
		}
		for wait := cacheInterval; pause.For(ctx, wait); {
			began := time.Now()
			look(ctx)
			wait = max(cacheInterval, cacheRest*time.Since(began))
		}
		// Or else a home whose nodes are all short-lived would grow for ever.
		last, cancel := context.WithTimeout(context.Background(), lastTrim)
		defer cancel()
		look(last)
	})
	return nil
}

func (n *Node) neededRoots() (roots []string) {
	for _, root := range append(n.keptRoots(), n.store.InUse()...) {
		roots = append(roots, root.KeyString())
	}
	slices.Sort(roots)
	return slices.Compact(roots)
}

// trimCache is a routine collection, whose failure is no reason to fail anything else.
func (n *Node) trimCache(ctx context.Context) {
	if n.store.Bytes() <= n.cacheLimit() {
		return
	}
	if _, err := n.collect(ctx, n.cacheLimit(), false); err != nil && ctx.Err() == nil {
		n.log.Warn("the cache is over its limit: " + err.Error())
	}
}
