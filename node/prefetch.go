package node

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"paranode/assets"
	"paranode/npl"
)

// prefetcher fetches the worlds behind the portals that the player nears. It runs none
// of their scripts, and dials none of their links' peers.
type prefetcher struct {
	recent  map[string]*prefetch
	starts  allowance
	running atomic.Int32
	// fetched is the bytes of what was chosen from the releases in counted.
	fetched atomic.Int64
	counted sync.Map
}

type prefetch struct {
	began time.Time
	found atomic.Pointer[playable]
}

// take gives a world whose scripts were fetched lately, or nil.
func (p *prefetcher) take(id string) *playable {
	if f := p.recent[id]; f != nil && time.Since(f.began) < prefetchFresh {
		return f.found.Swap(nil)
	}
	return nil
}

func (s *Session) prefetch(near []string) {
	p := &s.prefetcher
	maps.DeleteFunc(p.recent, func(_ string, f *prefetch) bool { return time.Since(f.began) >= prefetchFresh })
	for _, id := range near {
		if p.recent[id] != nil || s.legs[id] != nil {
			continue
		}
		if p.running.Load() == maxPrefetches || p.fetched.Load() >= prefetchTotal || !p.starts.take(prefetchBurst, prefetchInterval) {
			return
		}
		f := &prefetch{began: time.Now()}
		p.recent[id] = f
		p.running.Add(1)
		s.work.Go(func() {
			defer p.running.Add(-1)
			if ctx, done, err := s.node.begin(s.ctx); err == nil {
				defer done()
				p.fetch(ctx, s.node, id, f)
			}
		})
	}
}

// fetch fails quietly: the player hears why on walking in.
func (p *prefetcher) fetch(ctx context.Context, n *Node, id string, f *prefetch) {
	ctx, cancel := context.WithTimeout(ctx, prefetchFresh)
	defer cancel()
	found, err := n.findPlayable(ctx, npl.Link{Namespace: id}, prefetchScripts)
	if err != nil {
		if _, lost := errors.AsType[notFound](err); !lost || ctx.Err() != nil {
			p.fetched.Add(prefetchScripts) // they may have come
		}
		return
	}
	f.found.Store(found)
	release := found.edition.Release
	files, err := release.Files(ctx)
	if err != nil {
		return
	}
	chosen, bytes := smallAssets(files)
	if _, again := p.counted.LoadOrStore(release.Root(), true); !again {
		p.fetched.Add(bytes)
	}
	_ = release.Fetch(ctx, func(path string) bool { return chosen[path] }, nil)
}

// smallAssets chooses as many as fit in prefetchAssets, and gives their bytes and the scripts'.
func smallAssets(files []assets.Entry) (chosen map[string]bool, bytes int64) {
	chosen, room := map[string]bool{}, int64(prefetchAssets)
	for _, file := range slices.SortedStableFunc(slices.Values(files), func(a, b assets.Entry) int { return cmp.Compare(a.Size, b.Size) }) {
		if npl.IsScript(file.Path) {
			bytes += file.Size
		} else if file.Size <= room {
			chosen[file.Path], room, bytes = true, room-file.Size, bytes+file.Size
		}
	}
	return chosen, bytes
}

// allowance lets a burst of things happen at once, and then one each interval.
type allowance struct{ paidUntil time.Time }

func (a *allowance) take(burst int, interval time.Duration) bool {
	debt := max(0, time.Until(a.paidUntil)) + interval
	if debt > time.Duration(burst)*interval {
		return false
	}
	a.paidUntil = time.Now().Add(debt)
	return true
}
