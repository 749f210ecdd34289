package dht

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/libp2p/go-libp2p/core/peer"
)

func at(site, id int) source { return source{peer.ID(fmt.Sprint(site, "/", id)), fmt.Sprint(site)} }

func heap() int {
	var m runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&m)
	return int(m.HeapAlloc)
}

func TestAFloodOfProvidersTakesOnlyItsShare(t *testing.T) {
	for name, flood := range map[string]struct {
		from  func(i int) source
		share int
	}{
		"one peer":   {func(int) source { return at(1, 0) }, peerShare},
		"one site":   {func(i int) source { return at(1, i) }, siteShare},
		"many sites": {func(i int) source { return at(1+i%50, i) }, storeSize},
	} {
		before, s := heap(), newProviderStore()
		honest := func(key string) {
			if err := s.put(at(0, 0), key, nil); err != nil {
				t.Fatalf("%s: %s: %v", name, key, err)
			}
		}
		for i := range 100 {
			honest(fmt.Sprint("early", i))
		}
		for i := range 50_000 {
			_ = s.put(flood.from(i), fmt.Sprintf("%34d", i), [][]byte{make([]byte, 8)})
		}
		if grown := heap() - before; s.quota.used > min(flood.share+50_000, storeSize) || grown > s.quota.used*5/4 {
			t.Errorf("%s: it counts %d bytes and takes %d", name, s.quota.used, grown)
		}
		for i := range 100 {
			if honest(fmt.Sprint("late", i)); len(s.get(fmt.Sprint("early", i))) != 1 {
				t.Fatalf("%s: key %d was pushed out", name, i)
			}
		}
	}
}

func TestAFloodOfRecordsCannotPushOutAName(t *testing.T) {
	c, s := &crowd{luck: rand.NewChaCha8([32]byte{})}, newRecordStore()
	offer := func(from source, r Record) error { return s.put(from, r.Name.routingKey(), r.data) }
	early, adopted, late := c.newRecord(0), c.newRecord(0), c.newRecord(maxCharter)
	valueOf(0, offer(at(0, 0), early))
	refused := 0
	for i := range storeSize/maxCharter + 100 {
		if offer(at(1+i%5, i), c.newRecord(maxCharter)) != nil {
			refused++
		}
		if i == 2400 { // the flooder takes names on, to have them dropped among its latest
			valueOf(0, offer(at(1, 0), early))
			valueOf(0, offer(at(1, 0), adopted))
			valueOf(0, offer(at(0, 0), adopted))
		}
	}
	for i := range 200 {
		valueOf(0, offer(at(10+i, 0), c.newRecord(maxCharter)))
	}
	valueOf(0, offer(at(0, 0), late))
	for i, r := range []Record{early, adopted, late} {
		if s.get(r.Name.routingKey()) == nil {
			t.Errorf("name %d is gone", i)
		}
	}
	if refused == 0 || s.quota.used > storeSize {
		t.Errorf("%d were refused, and it holds %d bytes", refused, s.quota.used)
	}
}

func TestAFloodOnOneKeyLeavesItsOldProvidersAndAdmitsNew(t *testing.T) {
	for _, sites := range []int{1, 1000} {
		s := newProviderStore()
		_ = s.put(at(0, 0), "key", nil)
		for i := range 1000 {
			_ = s.put(at(2+i%sites, i), "key", nil)
		}
		_ = s.put(at(1, 0), "key", nil)
		_ = s.put(at(2, -1), "key", nil)
		held := s.get("key")
		for _, want := range []source{at(0, 0), at(1, 0)} {
			if len(held) != maxProviders || !slices.ContainsFunc(held, func(p peer.AddrInfo) bool { return p.ID == want.peer }) {
				t.Errorf("from %d sites: %d providers, without %v", sites, len(held), want)
			}
		}
	}
}

func TestStoresForgetAfterTwoDays(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		records, providers, r := newRecordStore(), newProviderStore(), newOwner(1).sign(releaseA, 1)
		key := r.Name.routingKey()
		_, _ = records.put(at(1, 0), key, r.data), providers.put(at(1, 0), key, nil)
		if time.Sleep(storeLifetime); records.get(key) == nil || providers.get(key) == nil {
			t.Fatal("forgotten early")
		}
		if time.Sleep(time.Second); records.get(key) != nil || providers.get(key) != nil {
			t.Fatal("still served")
		}
		for _, q := range []*quota{&records.quota, &providers.quota} {
			if q.sweep(); q.used+len(q.peers)+len(q.sites) > 0 {
				t.Errorf("left over: %+v", q)
			}
		}
	})
}
