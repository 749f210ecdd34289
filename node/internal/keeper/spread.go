package keeper

import (
	"context"
	"time"

	"github.com/libp2p/go-libp2p/core/peer"
	"golang.org/x/sync/errgroup"

	"paranode/node/internal/hosting"
	"paranode/node/internal/pause"
)

// rumour is a node's passing on of a group's claims. Anyone who may host can make them
// as fast as they like, so only the latest is told, and a round ends the one before it.
type rumour struct {
	// due says that a round is waiting for next.
	due    bool
	next   time.Time
	except peer.ID
	end    context.CancelFunc
}

// spread offers a roaming group's claim to every connected peer but one. Those who know
// the name pass it on, once each. Where a pinned group runs is in the charter.
func (k *Keeper) spread(claim hosting.Claim, except peer.ID) {
	key := groupKey{claim.Charter.Namespace, claim.Group}
	if !k.cfg.Hosts.Charter(key.namespace).Placement(key.group).Roaming {
		return
	}
	k.mu.Lock()
	r := k.rumours[key]
	if r == nil {
		r = &rumour{end: func() {}}
		k.rumours[key] = r
	}
	waiting, wait := r.due, time.Until(r.next)
	r.due, r.except = true, except
	k.mu.Unlock()
	if !waiting {
		k.background(func() {
			if pause.For(k.ctx, wait) {
				k.tellAll(key, r)
			}
		})
	}
}

func (k *Keeper) tellAll(key groupKey, r *rumour) {
	ctx, end := context.WithCancel(k.ctx)
	defer end()
	k.mu.Lock()
	r.end()
	r.due, r.next, r.end = false, time.Now().Add(spreadPause), end
	except := r.except
	k.mu.Unlock()

	claim := k.cfg.Hosts.Claim(key.namespace, key.group).Bytes()
	var pushes errgroup.Group
	pushes.SetLimit(maxParallel)
	for _, id := range k.cfg.Host.Network().Peers() {
		if id != except && ctx.Err() == nil {
			pushes.Go(func() error {
				k.swapClaims(ctx, id, key, claim)
				return nil
			})
		}
	}
	_ = pushes.Wait()
}
