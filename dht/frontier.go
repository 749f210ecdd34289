package dht

import (
	"bytes"
	"slices"
	"time"

	kbucket "github.com/libp2p/go-libp2p-kbucket"
	"github.com/libp2p/go-libp2p/core/peer"
	"github.com/multiformats/go-multiaddr"
)

type progress uint8

const (
	unasked progress = iota
	asked
	// missing peers have failed or are slow. A slow one's answer still counts.
	missing
	answered
)

// candidate is a peer that a walk has heard of.
type candidate struct {
	id       peer.ID
	distance []byte
	addrs    []multiaddr.Multiaddr
	// referrers have named it. nil stands for this node's table.
	referrers []*candidate
	state     progress
	askedAt   time.Time
	// tried counts the addresses that it had when last asked.
	tried, tries int
	// hits and misses count the peers that it has named, by whether they answered.
	hits, misses int
}

// credible is false if only liars have named c: peers most of whose referrals are missing.
func (c *candidate) credible() bool {
	return slices.ContainsFunc(c.referrers, func(r *candidate) bool { return r == nil || r.misses <= allowedMisses+2*r.hits })
}

// frontier chooses whom a walk asks. It does no I/O.
type frontier struct {
	target kbucket.ID
	self   peer.ID
	// candidates are in order of distance.
	candidates []*candidate
	// requests have been made, of which pending have had no outcome.
	requests, pending int
}

func newFrontier(key string, self peer.ID) *frontier {
	return &frontier{target: kbucket.ConvertKey(key), self: self}
}

func (f *frontier) hear(p peer.AddrInfo, referrer *candidate) {
	if p.ID == f.self {
		return
	}
	distance := kbucket.Xor(f.target, kbucket.ConvertPeerID(p.ID))
	i, known := slices.BinarySearchFunc(f.candidates, distance, func(c *candidate, d kbucket.ID) int { return bytes.Compare(c.distance, d) })
	if !known {
		f.candidates = slices.Insert(f.candidates, i, &candidate{id: p.ID, distance: distance})
	}
	c := f.candidates[i]
	if !slices.Contains(c.referrers, referrer) {
		c.referrers = append(c.referrers, referrer)
	}
	for _, addr := range p.Addrs {
		if len(c.addrs) < maxTries*maxAddrs && !slices.ContainsFunc(c.addrs, addr.Equal) {
			c.addrs = append(c.addrs, addr)
		}
	}
}

// hopeful is true of a missing peer too, if somebody has since given another address.
func (c *candidate) hopeful() bool {
	return c.state == unasked || c.state == missing && c.tries < maxTries && c.tried > 0 && len(c.addrs) > c.tried
}

// nearest gives n candidates that may yet answer, or have. Those that only liars have
// named come last.
func (f *frontier) nearest(n int) []*candidate {
	var near, doubtful []*candidate
	for _, c := range f.candidates {
		switch {
		case len(near) == n:
			return near
		case c.state == missing && !c.hopeful():
		case c.state == answered || c.credible():
			near = append(near, c)
		default:
			doubtful = append(doubtful, c)
		}
	}
	return append(near, doubtful[:min(len(doubtful), n-len(near))]...)
}

// next gives the peers to ask now.
func (f *frontier) next() (ask []*candidate) {
	room := parallelism
	for _, c := range f.candidates {
		if c.state == asked {
			room--
		}
	}
	for _, c := range f.nearest(bucketSize) {
		if c.hopeful() && len(ask) < room && f.requests < maxRequests {
			c.state, c.askedAt, c.tried = asked, time.Now(), len(c.addrs)
			c.tries++
			f.requests++
			f.pending++
			ask = append(ask, c)
		}
	}
	return ask
}

// conclude takes a request's outcome, and reports whether it is the peer's first answer.
func (f *frontier) conclude(c *candidate, closer []*peer.AddrInfo, ok bool) bool {
	f.pending--
	if !ok || c.state == answered {
		c.miss()
		return false
	}
	c.state = answered
	for _, r := range c.referrers {
		if r != nil {
			r.hits++
		}
	}
	for _, p := range closer {
		f.hear(*p, c)
	}
	return true
}

func (c *candidate) miss() {
	if c.state != asked {
		return
	}
	c.state = missing
	for _, r := range c.referrers {
		if r != nil {
			r.misses++
		}
	}
}

func (f *frontier) noteStalls() {
	for _, c := range f.candidates {
		if time.Since(c.askedAt) >= stallTime {
			c.miss()
		}
	}
}

func (f *frontier) allAnswered(n int) bool {
	return !slices.ContainsFunc(f.nearest(n), func(c *candidate) bool { return c.state != answered })
}

// finished waits for slow peers only while there are too few others.
func (f *frontier) finished() bool {
	return f.pending == 0 || f.allAnswered(bucketSize) && len(f.answered()) == bucketSize
}

// onlySilentLeft is false until somebody has answered, as the fault may be this node's.
func (f *frontier) onlySilentLeft() bool {
	return f.allAnswered(bucketSize) && len(f.answered()) > 0 && !slices.ContainsFunc(f.candidates, func(c *candidate) bool {
		return c.state != answered && time.Since(c.askedAt) < silentTime
	})
}

func (f *frontier) answered() (nearest []peer.ID) {
	for _, c := range f.candidates {
		if c.state == answered && len(nearest) < bucketSize {
			nearest = append(nearest, c.id)
		}
	}
	return nearest
}
