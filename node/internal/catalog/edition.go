package catalog

import (
	"context"
	"errors"
	"fmt"

	"github.com/ipfs/go-cid"

	"paranode/assets"
	"paranode/dht"
	"paranode/node/internal/home"
	"paranode/node/internal/hosting"
	"paranode/npl"
)

// Edition is a namespace at one release. Its files arrive as they are read.
type Edition struct {
	ID string
	// Record and Charter are zero if the ID is a release's CID.
	Record  dht.Record
	Charter hosting.Charter
	Release *assets.Release
}

// Open finds the release that a link leads to, through the link's peers.
func (c *Catalog) Open(ctx context.Context, link npl.Link) (*Edition, error) {
	// The link's peers may be long gone while its world lives on.
	peers, unreachable := c.cfg.Transport.Join(ctx, link.Peers)
	e := &Edition{ID: link.Namespace}
	var err error
	if npl.IsRelease(e.ID) {
		c.cfg.Transport.AwaitRejoin(ctx)
	} else {
		var name dht.Name
		if name, err = dht.ParseName(e.ID); err != nil {
			return nil, err
		}
		e.Record, err = c.resolve(ctx, name, peers)
	}
	if err == nil {
		err = c.openRelease(ctx, e)
	}
	switch {
	case err == nil:
		return e, nil
	case errors.Is(ctx.Err(), context.Canceled): // whatever else failed may have for that reason
		return nil, ctx.Err()
	case unreachable != nil && ctx.Err() == nil && len(c.cfg.Transport.Host.Network().Peers()) == 0:
		return nil, fmt.Errorf("cannot open %s: %w", e.ID, unreachable)
	}
	return nil, err
}

// Newest opens the newest release that the node knows of, with no lookup.
func (c *Catalog) Newest(ctx context.Context, id string) (*Edition, error) {
	ns, _ := c.Get(id)
	e := &Edition{ID: id, Record: ns.Record}
	return e, c.openRelease(ctx, e)
}

func (c *Catalog) openRelease(ctx context.Context, e *Edition) (err error) {
	root := e.Record.Release
	switch {
	case npl.IsRelease(e.ID):
		root, err = cid.Decode(e.ID)
	case !root.Defined():
		err = errors.New("no release of " + e.ID + " is known")
	default:
		e.Charter, err = charterOf(e.Record)
	}
	if err == nil {
		e.Release, err = c.cfg.Exchange.Open(ctx, root)
	}
	return err
}

// Namespace reads the edition's manifest.
func (e *Edition) Namespace(ctx context.Context) (*npl.Namespace, error) {
	return npl.OpenNamespace(ctx, e.ID, e.Release)
}

// Hold fetches all of an edition, and from then on announces it.
func (c *Catalog) Hold(ctx context.Context, e *Edition, progress func(assets.Progress)) error {
	if err := e.Release.Fetch(ctx, c.Lacks(ctx, e), progress); err != nil {
		return err
	}
	if err := c.markHeld(e.ID, e.Release.Root()); err != nil {
		return err
	}
	_ = c.Announce(ctx, e.ID) // a newer record has been learnt
	return nil
}

func (c *Catalog) markHeld(id string, root cid.Cid) error {
	return c.Update(id, func(ns *home.Namespace) bool {
		// A slow fetch of an old release must not displace the newest.
		if ns.Held == root || ns.Held.Defined() && ns.Held == ns.Record.Release {
			return false
		}
		ns.Held = root
		return true
	})
}
