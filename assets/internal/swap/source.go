package swap

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/ipfs/go-cid"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/libp2p/go-libp2p/p2p/net/swarm"
)

// Source gives the blocks under one root. Its walks share their search for
// providers, and their sense of progress: one that is queued behind another on
// a slow link has not stalled.
type Source struct {
	swap     *Swap
	root     cid.Cid
	patience time.Duration

	hasty    atomic.Bool
	arrivals atomic.Int64 // blocks that came from the network

	mu         sync.Mutex
	searching  bool
	searchedAt time.Time
	searchGap  time.Duration
	dialing    map[peer.ID]bool
}

// Source returns a source whose walks fail after patience without a block. With
// none, they read only the store.
func (s *Swap) Source(root cid.Cid, patience time.Duration) *Source {
	return &Source{swap: s, root: root, patience: patience, dialing: map[peer.ID]bool{}}
}

// Hurry makes walks fail at once, from now on, while there is no peer to ask.
func (src *Source) Hurry() { src.hasty.Store(true) }

func (src *Source) offline() bool {
	return src.patience == 0 || src.hasty.Load() && len(src.swap.host.Network().Peers()) == 0
}

// search connects to the root's providers in the background; Bitswap then asks
// them for what is wanted. It outlives the walk that began it, because other
// walks rely on it and more sources spare the first one.
func (src *Source) search() {
	s := src.swap
	src.mu.Lock()
	defer src.mu.Unlock()
	if s.providers == nil || src.searching || time.Since(src.searchedAt) < src.searchGap || !s.enter() {
		return
	}
	src.searching, src.searchedAt = true, time.Now()
	src.searchGap = min(max(2*src.searchGap, pollInterval/2), maxSearchGap)
	go func() {
		defer s.tasks.Done()
		ctx, cancel := context.WithTimeout(s.life, src.patience)
		defer cancel()
		for p := range s.providers.FindProvidersAsync(ctx, src.root, maxProviders) {
			src.dial(p)
		}
		src.mu.Lock()
		defer src.mu.Unlock()
		src.searching = false
	}()
}

// dial connects in the background, so that a dead provider delays no other.
func (src *Source) dial(p peer.AddrInfo) {
	s := src.swap
	src.mu.Lock()
	defer src.mu.Unlock()
	if p.ID == s.host.ID() || src.dialing[p.ID] || !s.enter() {
		return
	}
	src.dialing[p.ID] = true
	go func() {
		defer s.tasks.Done()
		ctx, cancel := context.WithTimeout(s.life, src.patience)
		defer cancel()
		// The back-off of a provider that has restarted can outlast a walk.
		if network, ok := s.host.Network().(*swarm.Swarm); ok {
			network.Backoff().Clear(p.ID)
		}
		_ = s.host.Connect(ctx, p) // a provider record is only a hint
		src.mu.Lock()
		defer src.mu.Unlock()
		delete(src.dialing, p.ID)
	}()
}
