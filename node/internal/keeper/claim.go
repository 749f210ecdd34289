package keeper

import (
	"context"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/node/internal/hosting"
)

// search is a node's looking for a roaming group's host.
type search struct {
	// known is the tenure that it last set out from.
	known hosting.Tenure
	// next is when it may look again, which is pause after the last time.
	next  time.Time
	pause time.Duration
}

// learn takes another node's word of a group's host, and gives the claim if it is news.
// A claim proves itself, so anyone may pass it on.
func (k *Keeper) learn(key groupKey, sealed []byte) (claim hosting.Claim, news bool) {
	hosts := k.cfg.Hosts
	known := hosts.Claim(key.namespace, key.group)
	if len(sealed) == 0 || slices.Equal(sealed, known.Bytes()) || hosts.Charter(key.namespace).Namespace == "" {
		return claim, false
	}
	claim, err := hosting.ParseClaim(sealed)
	if err != nil || claim.Charter.Namespace != key.namespace || claim.Group != key.group {
		return claim, false
	}
	return claim, hosts.Believe(claim) && claim.Tenure().Outranks(known.Tenure())
}

func (k *Keeper) serveClaim(s network.Stream, h hello) error {
	if claim, news := k.learn(h.key(), h.Claim); news {
		k.spread(claim, s.Conn().RemotePeer())
	}
	return writeFrame(s, reply{Claim: k.cfg.Hosts.Claim(h.Namespace, h.Group).Bytes()})
}

// swapClaims reports whether the node has answered.
func (k *Keeper) swapClaims(ctx context.Context, id peer.ID, key groupKey, offer []byte) bool {
	answer, err := k.ask(ctx, id, claimProtocol, hello{Namespace: key.namespace, Group: key.group, Claim: offer}, callTime)
	if err == nil {
		k.learn(key, answer.Claim)
	}
	return err == nil
}

// Silent reports whether a group's host is another node, and does not answer.
func (k *Keeper) Silent(ctx context.Context, namespace, group string) bool {
	host, err := k.Find(ctx, namespace, group)
	if err != nil || host == k.self || k.swapClaims(ctx, host, groupKey{namespace, group}, nil) {
		return false
	}
	k.Seek(namespace, group)
	now, _ := k.cfg.Hosts.Host(namespace, group)
	return now == host
}

// Seek looks for a later host of a roaming group, unless that has just been done.
func (k *Keeper) Seek(namespace, group string) {
	key, place := groupKey{namespace, group}, k.cfg.Hosts.Charter(namespace).Placement(group)
	if !place.Roaming {
		return
	}
	if k.searchDue(key) {
		k.background(func() {
			ctx, cancel := context.WithTimeout(k.ctx, callTime)
			defer cancel()
			var asking sync.WaitGroup
			k.askAround(ctx, &asking, key, place)
			asking.Wait()
		})
	}
}

// searchDue goes by the clock, since nodes that are gone take long to fail and must not
// hold up the next search.
func (k *Keeper) searchDue(key groupKey) bool {
	now, known := time.Now(), k.cfg.Hosts.Claim(key.namespace, key.group).Tenure()
	k.mu.Lock()
	defer k.mu.Unlock()
	s := k.searches[key]
	if now.Before(s.next) {
		return false
	}
	if now.Sub(s.next) > longestSeekPause || known != s.known {
		s.pause = 0
	}
	pause := min(max(s.pause+s.pause/4, seekPause), longestSeekPause)
	k.searches[key] = search{known: known, next: now.Add(pause), pause: pause}
	return true
}

// askAround sets off questions to the named hosts, some connected peers, and some of
// those who serve the world.
func (k *Keeper) askAround(ctx context.Context, asking *sync.WaitGroup, key groupKey, place hosting.Placement) {
	connected := k.cfg.Host.Network().Peers()
	rand.Shuffle(len(connected), func(i, j int) { connected[i], connected[j] = connected[j], connected[i] })
	first := slices.Concat(place.Named, []peer.ID{place.Publisher}, connected[:min(len(connected), seekWidth)])
	slices.Sort(first)
	first = slices.Compact(first)
	ask := func(id peer.ID) {
		if id != k.self {
			asking.Go(func() { k.swapClaims(ctx, id, key, nil) })
		}
	}
	for _, id := range first {
		ask(id)
	}
	if place.Anyone {
		asking.Go(func() {
			for id := range k.cfg.Holders(ctx, key.namespace, seekWidth) {
				if !slices.Contains(first, id) {
					ask(id)
				}
			}
		})
	}
}
