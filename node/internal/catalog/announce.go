package catalog

import (
	"context"
	"errors"
	"time"

	"golang.org/x/sync/errgroup"

	"paranode/dht"
	"paranode/node/internal/home"
	"paranode/node/internal/pause"
)

// Adopt takes the record of a release that this node has just made.
func (c *Catalog) Adopt(r dht.Record) error {
	c.mu.Lock()
	if _, known := c.own[r.Name.String()]; !known {
		c.own[r.Name.String()] = true
	}
	c.mu.Unlock()
	// In one write, so that no crash leaves the record without its release.
	_, err := c.learnWith(r, func(ns *home.Namespace) { ns.Held, ns.Visited = r.Release, dht.Record{} })
	return err
}

// Announce puts a namespace's record in the DHT and offers its release. It
// returns a *dht.StaleError if the mesh
// has a newer one. Whatever else fails is tried again later.
func (c *Catalog) Announce(ctx context.Context, id string) error {
	ns, _ := c.Get(id)
	if !ns.Held.Defined() || c.cfg.Quiet {
		return nil
	}
	c.announceOnIPFSSoon()
	if more := c.announceMore.Load(); more != nil {
		// Last, since whoever finds the world by these will look for its record.
		defer (*more)(ctx, id)()
	}
	ctx, cancel := context.WithTimeout(ctx, lookupTimeout)
	defer cancel()
	c.cfg.Transport.AwaitRejoin(ctx)
	// Providers first: whoever sees the record will look for them at once.
	_ = c.cfg.Transport.DHT.Provide(ctx, ns.Held)
	if ns.Record.Bytes() == nil {
		return nil
	}
	_, err := c.cfg.Transport.DHT.Put(ctx, ns.Record)
	var stale *dht.StaleError
	if errors.As(err, &stale) {
		_, _ = c.learn(stale.Newest)
		return err
	}
	return nil
}

// A Rider is called as each announcement of a namespace begins, and finish as it ends.
type Rider func(ctx context.Context, id string) (finish func())

// AnnounceWith sets the Rider, and runs it now for all, whose first announcement may have passed.
func (c *Catalog) AnnounceWith(more Rider) {
	c.announceMore.Store(&more)
	c.background(func() {
		for _, ns := range c.All() {
			more(c.ctx, ns.ID)()
		}
	})
}

// Push tells the connected peers of a namespace's newest record.
func (c *Catalog) Push(id string) {
	if ns, ok := c.Get(id); ok {
		c.background(func() { c.push(c.ctx, ns.Record) })
	}
}

func (c *Catalog) announceUntilClosed() {
	mesh := c.cfg.Transport.DHT
	again := time.NewTimer(0)
	defer again.Stop()
	// seen is the size of the routing table at the last announcement.
	seen := 0
	for {
		select {
		case <-c.ctx.Done():
			return
		case <-again.C:
		case <-c.cfg.Transport.Back():
		case <-c.cfg.Transport.Reserved():
			if seen >= smallMesh {
				continue
			}
		case <-mesh.Grown():
			if seen >= smallMesh {
				continue
			}
		}
		seen = mesh.Size()
		began := time.Now()
		c.announceAll(c.All())
		again.Reset(announceInterval)
		// However many namespaces and newcomers, this is a small part of the time.
		if !pause.For(c.ctx, max(announcePause, 4*time.Since(began))) {
			return
		}
	}
}

func (c *Catalog) announceAll(all []home.Namespace) {
	var announcing errgroup.Group
	announcing.SetLimit(maxParallel)
	for _, ns := range all {
		announcing.Go(func() error {
			_ = c.Announce(c.ctx, ns.ID) // a newer record has been learnt
			return nil
		})
	}
	_ = announcing.Wait()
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
