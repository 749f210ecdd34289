package catalog

import (
	"context"
	"errors"
	"fmt"

	"github.com/ipfs/go-cid"

	"paranode/assets"
	"paranode/dht"
	"paranode/node/internal/hosting"
	"paranode/node/internal/transport"
	"paranode/npl"
)

// Edition is a namespace at one release. Its files arrive as they are read.
type Edition struct {
	ID string
	// Record and Charter are zero if the ID is a release's CID.
	Record  dht.Record
	Charter hosting.Charter
	Release *assets.Release
	// Offline says that it is what was stored, as no peer could be reached.
	Offline bool

	catalog *Catalog
	// peers are its link's, if it is offline.
	peers []string
}

// Open finds the release that a link leads to, through the link's peers.
func (c *Catalog) Open(ctx context.Context, link npl.Link) (*Edition, error) {
	return c.open(ctx, link, c.openRelease)
}

func (c *Catalog) open(ctx context.Context, link npl.Link, openRelease func(context.Context, *Edition) error) (*Edition, error) {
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
		err = openRelease(ctx, e)
	}
	switch {
	case err == nil:
		c.Touch(e.ID)
		return e, nil
	case errors.Is(ctx.Err(), context.Canceled): // whatever else failed may have for that reason
		return nil, ctx.Err()
	case unreachable != nil && ctx.Err() == nil && c.alone():
		return nil, fmt.Errorf("cannot open %s: %w", e.ID, unreachable)
	case ctx.Err() == nil && errors.As(unreachable, new(transport.KeyDoubt)):
		return nil, fmt.Errorf("%w; nor could this node %w", err, unreachable)
	}
	return nil, err
}

// Newest opens the newest release that the node knows of, with no lookup.
func (c *Catalog) Newest(ctx context.Context, id string) (*Edition, error) {
	ns, _ := c.Get(id)
	e := &Edition{ID: id, Record: ns.Record}
	return e, c.openRelease(ctx, e)
}

// Release opens a release by its root, with no lookup.
func (c *Catalog) Release(ctx context.Context, root cid.Cid) (*assets.Release, error) {
	return c.cfg.Exchange.Open(ctx, root)
}

func (c *Catalog) openRelease(ctx context.Context, e *Edition) error {
	return c.openWith(ctx, e, c.cfg.Exchange.Open)
}

func (c *Catalog) openWith(ctx context.Context, e *Edition, open func(context.Context, cid.Cid) (*assets.Release, error)) (err error) {
	e.catalog = c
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
		e.Release, err = open(ctx, root)
	}
	return err
}

// Namespace reads the edition's manifest.
func (e *Edition) Namespace(ctx context.Context) (*npl.Namespace, error) {
	return npl.OpenNamespace(ctx, e.ID, e.Release)
}
