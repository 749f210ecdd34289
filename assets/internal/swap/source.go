package swap

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/ipfs/go-cid"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/p2p/net/swarm"
	"github.com/multiformats/go-multihash"

	"paranode/assets/internal/packs"
)

// Source gives the blocks under one root. Its walks share their peers, and their sense of
// progress: one that is queued behind another on a slow link has not stalled.
type Source struct {
	swap     *Swap
	root     cid.Cid
	rootKey  packs.Key
	patience time.Duration
	quota    Quota
	hasty    atomic.Bool

	// The rest is under the swap's mu. order has the needs, oldest first.
	needs    map[packs.Key]*need
	order    []*need
	members  map[*link]*member
	enrolled []*member
	// connections is the swap's count when the source last looked for new ones, at metAt.
	connections int
	metAt       time.Time
	// received is the bytes that have come. lastSign is of a block on its way.
	received            int64
	lastBlock, lastSign time.Time

	holders, fetchers search
	announced         bool
	dialing           map[peer.ID]bool
}

// Quota limits what a source fetches.
type Quota interface {
	// Spend counts bytes that are about to be asked for, or refuses them.
	Spend(bytes int64) error
	// Correct counts the bytes that came beyond those, or with a minus those that did not.
	Correct(bytes int64)
}

// search is the lookups of one key's providers.
type search struct {
	running bool
	at      time.Time
	gap     time.Duration
}

// Source returns a source whose walks fail after patience without a block. With
// none, they read only the store.
func (s *Swap) Source(root cid.Cid, patience time.Duration, quota Quota) *Source {
	rootKey, _ := packs.KeyOf(root) // a walk refuses a bad root
	return &Source{
		swap: s, root: root, rootKey: rootKey, patience: patience, quota: quota,
		needs: map[packs.Key]*need{}, members: map[*link]*member{}, dialing: map[peer.ID]bool{},
	}
}

// Hurry makes walks fail at once, from now on, while there is no peer to ask.
func (src *Source) Hurry() { src.hasty.Store(true) }

func (src *Source) offline() bool {
	return src.patience == 0 || src.hasty.Load() && len(src.swap.host.Network().Peers()) == 0
}

// CrowdKey is provided by those who are fetching a release. Under the root itself they
// would hide the few that have it all.
func CrowdKey(root cid.Cid) cid.Cid {
	key, _ := cid.V1Builder{Codec: cid.Raw, MhType: multihash.SHA2_256}.Sum(append([]byte("paranode/fetching/1:"), root.Hash()...))
	return key
}

// seekHolders connects to the root's providers in the background. It needs mu held.
func (src *Source) seekHolders() {
	src.search(&src.holders, src.root, pollInterval/2, maxSearchGap)
}

// seekCrowd finds, and lets itself be found by, others that fetch the release. It needs mu held.
func (src *Source) seekCrowd() {
	s := src.swap
	if src.fetchers.at.IsZero() {
		src.fetchers = search{at: time.Now(), gap: crowdDelay}
	}
	if time.Since(src.fetchers.at) < src.fetchers.gap {
		return
	}
	if !src.announced && s.cfg.Announce != nil {
		src.announced = true
		s.spawn(func() {
			ctx, cancel := context.WithTimeout(s.life, src.patience)
			defer cancel()
			_ = s.cfg.Announce(ctx, CrowdKey(src.root)) // we can still find them
		})
	}
	if len(src.enrolled) < enoughPeers {
		src.search(&src.fetchers, CrowdKey(src.root), 4*crowdDelay, maxCrowdGap)
	}
}

// search outlives the walk that began it, because other walks rely on it and more
// sources spare the first one.
func (src *Source) search(q *search, key cid.Cid, minGap, maxGap time.Duration) {
	s := src.swap
	if s.cfg.Providers == nil || q.running || time.Since(q.at) < q.gap {
		return
	}
	q.running, q.at, q.gap = true, time.Now(), min(max(2*q.gap, minGap), maxGap)
	s.spawn(func() {
		ctx, cancel := context.WithTimeout(s.life, src.patience)
		defer cancel()
		for p := range s.cfg.Providers.FindProvidersAsync(ctx, key, maxProviders) {
			src.dial(p)
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		q.running = false
	})
}

// dial connects in the background, so that a dead provider delays no other.
func (src *Source) dial(p peer.AddrInfo) {
	s := src.swap
	s.mu.Lock()
	defer s.mu.Unlock()
	if p.ID == s.host.ID() || src.dialing[p.ID] {
		return
	}
	src.dialing[p.ID] = true
	s.spawn(func() {
		ctx, cancel := context.WithTimeout(s.life, src.patience)
		defer cancel()
		// The back-off of a provider that has restarted can outlast a walk.
		if network, ok := s.host.Network().(*swarm.Swarm); ok {
			network.Backoff().Clear(p.ID)
		}
		_ = s.host.Connect(ctx, p) // a provider record is only a hint
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(src.dialing, p.ID)
	})
}
