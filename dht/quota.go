package dht

import (
	"container/list"
	"errors"
	"time"

	"github.com/libp2p/go-libp2p/core/peer"
)

var errNoRoom = errors.New("its share of the store is full")

// source is who asks for something to be stored. Peer IDs cost nothing, so room is shared
// out by site. This node has none, and no limit.
type source struct {
	peer peer.ID
	site string
}

// entry is a record, or one provider of a key.
type entry struct {
	from  source
	key   string
	value []byte
	heard time.Time
	place *list.Element // among its site's
}

func (e *entry) size() int { return entryOverhead + len(e.key) + len(e.value) }

func (e *entry) lapsed() bool { return time.Since(e.heard) > storeLifetime }

type site struct {
	used    int
	entries list.List // oldest first
}

// quota decides what a store has room for. A full store takes room from the site that
// has most, newest first, so a flood pushes out only itself.
type quota struct {
	// forget tells the store of an entry that has gone.
	forget func(*entry)
	used   int
	peers  map[peer.ID]int
	sites  map[string]*site
	swept  time.Time
}

func newQuota(forget func(*entry)) quota {
	return quota{forget: forget, peers: map[peer.ID]int{}, sites: map[string]*site{}}
}

func (q *quota) usedAt(name string) int {
	if s := q.sites[name]; s != nil {
		return s.used
	}
	return 0
}

// makeRoom reports whether a source may store so many more bytes.
func (q *quota) makeRoom(from source, more int) bool {
	if from.site == "" || more <= 0 {
		return true
	}
	wanted := q.usedAt(from.site) + more
	if q.peers[from.peer]+more > peerShare || wanted > siteShare {
		return false
	}
	for q.used+more > storeSize {
		greatest := &site{}
		for name, s := range q.sites {
			if name != "" && s.used > greatest.used {
				greatest = s
			}
		}
		if greatest.used <= wanted {
			return false
		}
		q.drop(greatest.entries.Back().Value.(*entry))
	}
	return true
}

func (q *quota) add(e *entry) {
	s := q.sites[e.from.site]
	if s == nil {
		s = &site{}
		q.sites[e.from.site] = s
	}
	e.heard, e.place = time.Now(), s.entries.PushBack(e)
	q.charge(e.from, e.size())
}

// renew gives an entry a new value, and keeps its place.
func (q *quota) renew(e *entry, value []byte) error {
	more := len(value) - len(e.value)
	if !q.makeRoom(e.from, more) {
		return errNoRoom
	}
	e.value, e.heard = value, time.Now()
	q.charge(e.from, more)
	return nil
}

func (q *quota) drop(e *entry) {
	q.sites[e.from.site].entries.Remove(e.place)
	q.charge(e.from, -e.size())
	q.forget(e)
}

func (q *quota) charge(from source, bytes int) {
	if from.site != "" {
		q.used += bytes
	}
	if q.peers[from.peer] += bytes; q.peers[from.peer] == 0 {
		delete(q.peers, from.peer)
	}
	s := q.sites[from.site]
	if s.used += bytes; s.used == 0 {
		delete(q.sites, from.site)
	}
}

// sweep drops what has lapsed, unless it has lately.
func (q *quota) sweep() {
	if time.Since(q.swept) < sweepInterval {
		return
	}
	q.swept = time.Now()
	for _, s := range q.sites {
		for at := s.entries.Front(); at != nil; {
			e := at.Value.(*entry)
			if at = at.Next(); e.lapsed() {
				q.drop(e)
			}
		}
	}
}
