package swap

import (
	"math/rand/v2"
	"slices"
	"time"

	"github.com/ipfs/go-cid"

	"paranode/assets/internal/packs"
)

// All here needs mu held.

// need is a block that a source's walks wait for.
type need struct {
	cid  cid.Cid
	key  packs.Key
	size int64 // a guess
	// walks is empty once it is no longer needed.
	walks  []*walk
	claims map[*member]*claim
	// since is when it arose, askedAt when a peer was last asked for it, and soughtAt
	// when everyone was last polled.
	since, askedAt, soughtAt time.Time
}

func (n *need) small() bool { return n.size <= smallBlock }

// claim is what has passed between us and a peer about a block.
type claim struct {
	has, lacks bool
	// askedAt is zero unless the peer is to send it.
	askedAt time.Time
}

func (c *claim) asked() bool { return c != nil && !c.askedAt.IsZero() }

// member is a peer as one source knows it.
type member struct {
	*link
	// enrolled says that it has some of the release or is fetching it, and partial that it
	// is known to lack some. One that is only enrolled is taken to have it all.
	enrolled, partial bool
	probedAt          time.Time
	// asked is the blocks that it is to send, of askedBytes. askedLarge has those, in order.
	asked      int
	askedBytes int64
	askedLarge []*need
	delivered  int64
	lately     gauge
	window     int64
}

// arrival is a block that has been stored, or has failed to be.
type arrival struct {
	key packs.Key
	// data is nil if the block is larger than the walk has left room for.
	data []byte
	size int
	err  error
}

func (src *Source) member(l *link) *member {
	m := src.members[l]
	if m == nil {
		m = &member{link: l, window: minAsk}
		src.members[l] = m
	}
	return m
}

// enrol takes a random place, so that peers do not all favour the same few.
func (src *Source) enrol(m *member) {
	if !m.enrolled {
		m.enrolled = true
		src.enrolled = slices.Insert(src.enrolled, rand.IntN(len(src.enrolled)+1), m)
		src.swap.replan.raise()
	}
}

// learn takes a peer's word on whether it has a block.
func (src *Source) learn(l *link, key packs.Key, has bool) {
	m, n := src.members[l], src.needs[key]
	if m == nil {
		return
	}
	if key == src.rootKey && has {
		src.enrol(m)
	} else if key == src.rootKey && n == nil && !m.probedAt.IsZero() {
		m.tell(entry{cid: src.root, cancel: true}) // which ends the probe
	}
	if n == nil || n.claims[m] == nil {
		return
	}
	c := n.claims[m]
	m.failed = m.failed || c.has && !has
	if c.has, c.lacks = has, !has; has {
		src.enrol(m)
	} else if m.partial = m.partial || m.enrolled; c.asked() {
		n.release(m)
		n.poll(m)
	}
	src.swap.replan.raise()
}

func (src *Source) deliver(from *link, a arrival) {
	n := src.needs[a.key]
	if n == nil {
		return
	}
	m := src.member(from)
	if m.delivered == 0 {
		src.swap.host.ConnManager().TagPeer(m.id, "bitswap", peerWorth)
	}
	m.delivered += int64(a.size)
	m.window = min(max(int64(m.lately.add(a.size, askAhead)), minAsk), windowBytes)
	src.enrol(m)
	src.quota.Correct(int64(a.size) - n.size)
	src.received += int64(a.size)
	src.lastBlock = time.Now()
	if int64(a.size) > n.size {
		a.data = nil
	}
	for _, w := range n.walks {
		w.arrived = append(w.arrived, a)
		w.wake.raise()
	}
	n.release(m)
	delete(n.claims, m)
	src.drop(n)
	src.swap.passOn(n.cid)
}

func (src *Source) drop(n *need) {
	delete(src.needs, n.key)
	for m, c := range n.claims {
		if c.asked() || !c.has { // a HAVE has ended the want
			n.withdraw(m)
		}
	}
	n.walks, n.claims = nil, nil
	src.swap.replan.raise()
}

// poll asks a peer whether it has the block, and to say so when it gets it.
func (n *need) poll(m *member) {
	if n.claims[m] == nil {
		n.claims[m] = &claim{}
	}
	if !n.askedElsewhere(m) {
		m.tell(entry{cid: n.cid, priority: 1, onlyAsk: true, orSay: true})
	}
}

// ask asks a peer for the block.
func (n *need) ask(m *member) {
	if n.claims[m] == nil {
		n.claims[m] = &claim{}
	}
	if !n.claims[m].asked() {
		if m.owed == 0 {
			m.expect()
		}
		m.asked, m.askedBytes, m.owed, m.owedBytes = m.asked+1, m.askedBytes+n.size, m.owed+1, m.owedBytes+n.size
		if !n.small() {
			m.askedLarge = append(m.askedLarge, n)
		}
	}
	n.askedAt = time.Now()
	n.claims[m].askedAt = n.askedAt
	s := m.swap
	if s.priority--; s.priority <= 1 {
		s.priority = urgent - 1
	}
	m.tell(entry{cid: n.cid, priority: s.priority, orSay: true})
}

// release stops expecting the block from a peer.
func (n *need) release(m *member) {
	if c := n.claims[m]; c.asked() {
		c.askedAt = time.Time{}
		m.asked, m.askedBytes, m.owed, m.owedBytes = m.asked-1, m.askedBytes-n.size, m.owed-1, m.owedBytes-n.size
		m.askedLarge = slices.DeleteFunc(m.askedLarge, func(other *need) bool { return other == n })
	}
}

// withdraw is release, and tells the peer.
func (n *need) withdraw(m *member) {
	if n.release(m); !n.askedElsewhere(m) {
		m.tell(entry{cid: n.cid, cancel: true})
	}
}

// askedElsewhere reports whether another source expects the same block from a peer.
func (n *need) askedElsewhere(m *member) bool {
	for src := range m.swap.active {
		if other := src.needs[n.key]; other != nil && other != n && other.claims[src.members[m.link]].asked() {
			return true
		}
	}
	return false
}
