package dht

import (
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	pb "github.com/libp2p/go-libp2p-kad-dht/pb"
	"github.com/libp2p/go-libp2p/core/peer"
	"google.golang.org/protobuf/proto"
)

// providerStore holds who has announced each key, in order of arrival. Their addresses
// stay encoded, and out of the host's address book.
type providerStore struct {
	mu    sync.Mutex
	held  map[string][]*entry
	quota quota
}

func newProviderStore() *providerStore {
	s := &providerStore{held: map[string][]*entry{}}
	s.quota = newQuota(func(gone *entry) {
		if s.held[gone.key] = slices.DeleteFunc(s.held[gone.key], func(e *entry) bool { return e == gone }); len(s.held[gone.key]) == 0 {
			delete(s.held, gone.key)
		}
	})
	return s
}

// get shuffles the providers, to spread the load.
func (s *providerStore) get(key string) (providers []peer.AddrInfo) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, e := range s.held[key] {
		var p pb.Message_Peer
		if !e.lapsed() && proto.Unmarshal(e.value, &p) == nil {
			providers = append(providers, peer.AddrInfo{ID: e.from.peer, Addrs: p.Addresses()})
		}
	}
	rand.Shuffle(len(providers), func(i, j int) { providers[i], providers[j] = providers[j], providers[i] })
	return providers
}

func (s *providerStore) put(from source, key string, addrs [][]byte) error {
	value, err := proto.Marshal(&pb.Message_Peer{Addrs: addrs})
	if err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.quota.sweep()
	if i := slices.IndexFunc(s.held[key], func(e *entry) bool { return e.from.peer == from.peer }); i >= 0 {
		return s.quota.renew(s.held[key][i], value)
	}
	e := &entry{from: from, key: key, value: value}
	if !s.quota.makeRoom(from, e.size()) {
		return errNoRoom
	}
	if len(s.held[key]) == maxProviders {
		s.quota.drop(leastWanted(s.held[key], from))
	}
	s.held[key] = append(s.held[key], e)
	s.quota.add(e)
	return nil
}

// leastWanted chooses who makes way for a newcomer: a provider that has missed an
// announcement, or the latest of the site that has most, or else the oldest of the newer
// half. So those who have stayed longest outlast any flood.
func leastWanted(providers []*entry, newcomer source) *entry {
	counts := map[string]int{newcomer.site: 1}
	for _, e := range providers {
		if e.from.site != "" && time.Since(e.heard) > providerSilence {
			return e
		}
		counts[e.from.site]++
	}
	least, most := providers[len(providers)/2], 1
	if least.from.site == "" {
		least = providers[len(providers)/2+1]
	}
	for _, e := range slices.Backward(providers) {
		if counts[e.from.site] > most && e.from.site != "" {
			least, most = e, counts[e.from.site]
		}
	}
	return least
}
