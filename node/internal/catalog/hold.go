package catalog

import (
	"context"
	"runtime"

	"github.com/ipfs/go-cid"

	"paranode/assets"
	"paranode/node/internal/home"
)

// Hold fetches all of an edition, and reads what was here already to verify it. It leaves
// the first announcement to the caller.
func (c *Catalog) Hold(ctx context.Context, e *Edition, progress func(assets.Progress)) error {
	if err := e.Release.Fetch(ctx, nil, progress); err != nil {
		return err
	}
	return c.markHeld(e)
}

// Complete is Hold at the cost of what is missing. It reads no content that is here.
func (c *Catalog) Complete(ctx context.Context, e *Edition) error {
	if err := e.Release.Fill(ctx, nil, nil); err != nil {
		return err
	}
	return c.markHeld(e)
}

// markHeld needs the edition's blocks to be durable.
func (c *Catalog) markHeld(e *Edition) error {
	root := e.Release.Root()
	defer runtime.KeepAlive(e.Release) // which keeps its blocks until the home names them
	return c.Update(e.ID, func(ns *home.Namespace) bool {
		// A slow fetch of an old release must not displace the newest.
		if ns.Held == root || ns.Held.Defined() && ns.Held == ns.Record.Release {
			return false
		}
		ns.Held = root
		c.noteVisit(ns, e.Record)
		return true
	})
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
