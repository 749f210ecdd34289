package catalog

import (
	"context"

	"github.com/ipfs/go-cid"

	"paranode/assets"
)

// Release opens a release by its root, with no lookup.
func (c *Catalog) Release(ctx context.Context, root cid.Cid) (*assets.Release, error) {
	return c.cfg.Exchange.Open(ctx, root)
}

// Lacks gives a test of which files of an edition are not in the other release of it
// that is held whole. With no such release it passes all.
func (c *Catalog) Lacks(ctx context.Context, e *Edition) func(path string) bool {
	var held *assets.Release
	if ns, _ := c.Get(e.ID); ns.Held.Defined() && ns.Held != e.Release.Root() {
		held, _ = c.Release(ctx, ns.Held) // if that is lost, all is fetched
	}
	return e.Release.Since(held)
}
