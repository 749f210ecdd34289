package catalog

import (
	"context"
	"slices"
	"time"

	"github.com/ipfs/go-cid"

	"paranode/assets"
	"paranode/dht"
	"paranode/node/internal/pause"
	"paranode/npl"
)

// OpenToPlay is OpenToRun, except that with no peer in reach it soon gives the newest
// edition whose scripts are stored, if there is one.
func (c *Catalog) OpenToPlay(ctx context.Context, link npl.Link) (*Edition, error) {
	var (
		online *Edition
		err    error
	)
	looking, giveUp := context.WithCancel(ctx)
	looked := make(chan struct{})
	go func() {
		defer close(looked)
		online, err = c.OpenToRun(looking, link)
	}()
	defer func() { giveUp(); <-looked }()
	select {
	case <-looked:
	case <-time.After(offlineGrace):
	}
	if c.alone() {
		if stored := c.openStored(ctx, link); stored != nil {
			return stored, nil
		}
	}
	<-looked
	return online, err
}

func (c *Catalog) alone() bool { return len(c.cfg.Transport.Host.Network().Peers()) == 0 }

// openStored gives nil if there is nothing to play, and for a name of this node's,
// which needs no peer.
func (c *Catalog) openStored(ctx context.Context, link npl.Link) *Edition {
	c.mu.Lock()
	ns, own := c.known[link.Namespace], c.own[link.Namespace]
	c.mu.Unlock()
	if own || ns.ID == "" {
		return nil
	}
	for _, record := range []dht.Record{ns.Record, ns.Visited} {
		e := &Edition{ID: ns.ID, Record: record, Offline: true, peers: link.Peers}
		if c.openWith(ctx, e, c.openScripts) == nil {
			c.Touch(e.ID)
			return e
		}
	}
	return nil
}

func (c *Catalog) openScripts(ctx context.Context, root cid.Cid) (*assets.Release, error) {
	return c.cfg.Exchange.OpenStored(ctx, root, IsCode)
}

// IsCode reports whether a file is a script or the manifest, which is all that a world
// needs to start.
func IsCode(path string) bool { return npl.IsScript(path) || assets.Fold(path) == npl.ManifestFile }

// Rejoin tries the peers of an offline edition's link, and the remembered ones, until
// the node has any, and then looks for a newer record. It is false if ctx ends first.
func (c *Catalog) Rejoin(ctx context.Context, e *Edition) bool {
	for wait := firstRejoin; ; wait = min(2*wait, lastRejoin) {
		peers, _ := c.cfg.Transport.Join(ctx, slices.Concat(e.peers, c.cfg.Transport.Entrances()))
		if !c.alone() {
			if !npl.IsRelease(e.ID) {
				c.background(func() { _ = c.search(e.Record.Name, peers, false, progress{}) })
			}
			return true
		}
		if !pause.For(ctx, wait) {
			return false
		}
	}
}
