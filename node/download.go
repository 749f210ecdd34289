package node

import (
	"cmp"
	"context"
	"fmt"
	"sync/atomic"

	"paranode/assets"
	"paranode/node/internal/amount"
)

// DefaultMaxDownload is 8 GiB, which is eight times the largest world that a player mirrors.
const DefaultMaxDownload = 8 << 30

func (n *Node) openExchange() *assets.Exchange {
	cfg := assets.ExchangeConfig{
		Providers: n.transport, ServeRate: n.cfg.ServeRate, FetchRate: n.cfg.FetchRate,
		Quota: func() *assets.Quota { return assets.NewQuota(n.maxDownload(), n.overLimit) },
	}
	if !n.cfg.Transient {
		cfg.Announce = n.transport.DHT.Provide
	}
	return assets.NewExchange(n.transport.Host, n.store, cfg)
}

func (n *Node) maxDownload() int64 { return cmp.Or(n.cfg.MaxDownload, DefaultMaxDownload) }

func (n *Node) overLimit() error {
	return fmt.Errorf("%w (%s for one world): start the node with a larger --max-download", assets.ErrQuota, amount.Bytes(n.maxDownload()))
}

// downloads is all that playing one world has fetched since the node started.
type downloads struct {
	quota *assets.Quota
	// refused, unless nil, is to hear of the next refusal, and of no other.
	refused atomic.Pointer[func(error)]
}

func (n *Node) downloadsOf(world string) *downloads {
	d := &downloads{}
	d.quota = assets.NewQuota(n.maxDownload(), func() error {
		err := n.overLimit()
		if tell := d.refused.Swap(nil); tell != nil {
			(*tell)(err)
		}
		return err
	})
	first, _ := n.downloads.LoadOrStore(world, d)
	return first.(*downloads)
}

// chargedTo has the releases that are opened under ctx count against a world's limit.
func (n *Node) chargedTo(ctx context.Context, world string) context.Context {
	return assets.WithQuota(ctx, n.downloadsOf(world).quota)
}

// charge has all that the scope's scripts cause count against a quota, unless that is nil.
func (s *scope) charge(quota *assets.Quota) {
	s.quota, s.ctx = quota, assets.WithQuota(s.ctx, quota)
}

// limitDownloads charges a leg to its world, and tells the player once if that runs out.
func (l *leg) limitDownloads() {
	s := l.scope
	d, tell := s.node.downloadsOf(l.id), func(err error) {
		text := fmt.Sprintf("%.80q will have placeholders for what it lacks, and no updates: %v", l.title(), err)
		s.node.log.Warn(text, "event", "download-limit", "world", l.id)
		s.onFault(text)
	}
	s.charge(d.quota)
	d.refused.Store(&tell)
	context.AfterFunc(s.ctx, func() { d.refused.CompareAndSwap(&tell, nil) })
}
