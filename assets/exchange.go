package assets

import (
	"context"
	"fmt"
	"sync"
	"time"

	"github.com/ipfs/go-cid"
	"github.com/libp2p/go-libp2p/core/host"
	"github.com/libp2p/go-libp2p/core/routing"

	"paranode/assets/internal/swap"
)

// ErrUnavailable is wrapped by the error of a fetch during which nothing of
// the release arrived for 8 s. A fetch that progresses has no deadline.
var ErrUnavailable = swap.ErrUnavailable

// Exchange serves a store to other peers and fetches releases into it. It is
// safe for concurrent use.
type Exchange struct {
	store    *Store
	swap     *swap.Swap
	patience time.Duration
	quota    func() *Quota
	// readings has each *reading that is under way as a key.
	readings sync.Map
}

// ExchangeConfig adjusts an Exchange. With the zero value it asks only connected peers,
// and has no limits.
type ExchangeConfig struct {
	// Providers finds who has a release, and who else is fetching it.
	Providers routing.ContentDiscovery
	// Announce makes this node a provider of a key, so that those who fetch the
	// same release find it.
	Announce func(context.Context, cid.Cid) error
	// ServeRate and FetchRate are bytes of blocks a second, shared among peers.
	ServeRate, FetchRate int64
	// Quota gives one for each release that is opened without [WithQuota].
	Quota func() *Quota
}

// NewExchange serves s on h by Bitswap, and fetches from h's peers.
func NewExchange(h host.Host, s *Store, cfg ExchangeConfig) *Exchange {
	return &Exchange{store: s, patience: stallTimeout, quota: cfg.Quota, swap: swap.New(h, s.packs, swap.Config{
		Providers: cfg.Providers, Announce: cfg.Announce, ServeRate: cfg.ServeRate, FetchRate: cfg.FetchRate,
	})}
}

func (x *Exchange) quotaOf(ctx context.Context) *Quota {
	q := QuotaOf(ctx)
	if q == nil && x.quota != nil {
		return x.quota()
	}
	return q
}

// Close stops serving and ends the fetches in progress. It leaves the host and
// the store open, and can be called twice.
func (x *Exchange) Close() error { return x.swap.Close() }

// Open fetches a release's folders and learns every file's path and size. It
// refuses a release that breaks a limit or holds a symlink or an unsafe name,
// and leaves out dot-files as a [Folder] does. ctx bounds only this call.
func (x *Exchange) Open(ctx context.Context, root cid.Cid) (*Release, error) {
	return x.open(ctx, root, x.patience, x.quotaOf(ctx))
}

// OpenStored is Open for a release whose folders, and the files that need accepts,
// are in the store. It does not use the network, and while the node has no peer,
// reading any other file of it fails at once.
func (x *Exchange) OpenStored(ctx context.Context, root cid.Cid, need func(path string) bool) (*Release, error) {
	r, err := x.open(ctx, root, 0, nil)
	if err == nil {
		err = r.fetch(ctx, need, nil, nil)
	}
	if err != nil {
		return nil, err
	}
	r.quota = x.quotaOf(ctx)
	r.source = x.swap.Source(root, x.patience, account{r.quota})
	r.source.Hurry()
	return r, nil
}

// open reads only the store if it has no patience.
func (x *Exchange) open(ctx context.Context, root cid.Cid, patience time.Duration, quota *Quota) (_ *Release, err error) {
	r := &Release{exchange: x, source: x.swap.Source(root, patience, account{quota}), quota: quota}
	x.store.opened.add(r, root)
	if r.root, r.size, err = listRelease(ctx, r.source, root); err != nil {
		return nil, fmt.Errorf("open release %s: %w", root, err)
	}
	return r, nil
}
