package node

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ipfs/go-cid"

	"paranode/assets"
	"paranode/node/internal/catalog"
	"paranode/node/internal/home"
)

// GCOptions adjust GC.
type GCOptions struct {
	// All drops the whole cache.
	All bool `json:"all"`
	// Limit is the bytes to trim the cache to. Zero is the node's Config.Cache.
	Limit int64 `json:"limit"`
}

// Collection is the result of GC. Its sizes are bytes on disk.
type Collection struct {
	Freed int64 `json:"freed"`
	// Kept is what is pinned, published or hosted, and Cached the rest.
	Kept   int64 `json:"kept"`
	Cached int64 `json:"cached"`
	Limit  int64 `json:"limit"`
	// Evicted are the names and releases that have left the cache.
	Evicted []string `json:"evicted"`
}

// GC trims the cache to its limit, least recently used worlds first, removes the
// blocks that belong to no world, and returns their disk space. It never removes
// what is pinned, published or hosted, nor what is being played, imported or fetched.
func (n *Node) GC(ctx context.Context, options GCOptions) (Collection, error) {
	if options.Limit < 0 {
		return Collection{}, errors.New("cannot collect: the limit is negative: give a number of bytes")
	}
	ctx, done, err := n.begin(ctx)
	if err != nil {
		return Collection{}, err
	}
	defer done()
	limit := cmp.Or(options.Limit, n.cacheLimit())
	if options.All {
		limit = 0
	}
	return n.collect(ctx, limit, true)
}

// keepRoots adds a source of releases that no collection may remove. They may
// be only partly present. Each collection calls roots, with no lock of the node's held.
func (n *Node) keepRoots(roots func() []cid.Cid) {
	n.cache.mu.Lock()
	defer n.cache.mu.Unlock()
	n.cache.keepers = append(n.cache.keepers, roots)
}

// keptRoots are those of what is pinned, published or hosted.
func (n *Node) keptRoots() (roots []cid.Cid) {
	for _, ns := range n.catalog.All() {
		if n.keeps(ns.ID) {
			roots = append(roots, catalog.Roots(ns)...)
		}
	}
	n.cache.mu.Lock()
	keepers := n.cache.keepers
	n.cache.mu.Unlock()
	for _, keeper := range keepers {
		roots = append(roots, keeper()...)
	}
	return roots
}

// collect does nothing to a cache within its limit, unless it is thorough.
func (n *Node) collect(ctx context.Context, limit int64, thorough bool) (Collection, error) {
	n.cache.working.Lock()
	defer n.cache.working.Unlock()
	// An earlier publication is in the catalog by now, and the sweep spares a later one.
	n.publishing.Lock()
	sweep, err := n.store.Sweep()
	n.publishing.Unlock()
	if err != nil {
		return Collection{}, fmt.Errorf("cannot collect: %w", err)
	}
	defer sweep.End()
	// In this order, since a release is named in the home before it is done with.
	inUse := n.store.InUse()
	sweep.Keep(n.keptRoots()...)

	before := n.store.Bytes()
	result := Collection{Kept: sweep.Kept(), Limit: limit, Evicted: []string{}}
	if thorough || before-result.Kept > limit {
		if !thorough {
			limit -= limit / cacheHeadroom
		}
		sweep.Keep(inUse...)
		err = n.checkTraceable(sweep)
		if err == nil {
			result.Evicted, err = n.evict(sweep, limit-(sweep.Kept()-result.Kept))
		}
		if err == nil {
			err = sweep.Finish(ctx, thorough)
		}
		if err != nil {
			return Collection{}, fmt.Errorf("cannot collect: %w", err)
		}
	}
	after := n.store.Bytes()
	result.Freed, result.Cached = max(before-after, 0), max(after-result.Kept, 0)
	return result, nil
}

// checkTraceable refuses to go on if blocks of a kept release could be taken for nobody's.
func (n *Node) checkTraceable(sweep *assets.Sweep) error {
	if damaged := n.home.Damaged(); len(damaged) > 0 {
		return fmt.Errorf("nothing was removed, since it is not known what is pinned: %w", damaged[0])
	}
	for _, ns := range n.catalog.All() {
		if n.keeps(ns.ID) && ns.Held.Defined() && !sweep.Traceable(ns.Held) {
			return fmt.Errorf("the list of blocks of %s is damaged, so nothing was removed: run `paranode fsck` first", ns.ID)
		}
	}
	return nil
}

// evict has the sweep keep the most recently used worlds that fit in room, and stops
// holding the others before their blocks go.
func (n *Node) evict(sweep *assets.Sweep, room int64) (evicted []string, err error) {
	cached := slices.DeleteFunc(n.catalog.All(), func(ns home.Namespace) bool { return ns.Used.IsZero() && !ns.Held.Defined() })
	slices.SortStableFunc(cached, func(a, b home.Namespace) int { return b.Used.Compare(a.Used) })
	evicted = []string{}
	for all := room; len(cached) > 0; cached = cached[1:] {
		ns, roots := cached[0], catalog.Roots(cached[0])
		cost := sweep.Cost(roots...)
		if cost > max(room, 0) && !n.inUse(roots) {
			if gone, err := n.catalog.Evict(ns); err != nil {
				return nil, err
			} else if gone {
				if evicted = append(evicted, ns.ID); cost <= all {
					room = 0 // an older world does not outlast it, unless it could never have fitted
				}
				continue
			}
		}
		sweep.Keep(roots...)
		room -= cost
	}
	return evicted, nil
}

func (n *Node) inUse(roots []cid.Cid) bool {
	return slices.ContainsFunc(n.store.InUse(), func(root cid.Cid) bool { return slices.Contains(roots, root) })
}
