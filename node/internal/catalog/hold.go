package catalog

import (
	"context"
	"runtime"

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

// AnnounceSoon is Announce in the background.
func (c *Catalog) AnnounceSoon(id string) {
	c.background(func() { _ = c.Announce(c.ctx, id) }) // a newer record has been learnt
}

// AnnounceBriefly is AnnounceSoon, but waits for as long as that takes in a sound mesh.
func (c *Catalog) AnnounceBriefly(ctx context.Context, id string) {
	ctx, done := context.WithTimeout(ctx, announceGrace)
	c.background(func() {
		defer done()
		_ = c.Announce(c.ctx, id) // a newer record has been learnt
	})
	<-ctx.Done()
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
