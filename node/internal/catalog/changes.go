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

// Refetch fetches what the store lacks of a release. With no peer it fails at once.
func (c *Catalog) Refetch(ctx context.Context, root cid.Cid) error {
	if c.cfg.Transport.AwaitRejoin(ctx); c.alone() {
		return assets.ErrUnavailable
	}
	release, err := c.Release(ctx, root)
	if err != nil {
		return err
	}
	return release.Fill(ctx, nil, nil)
}
