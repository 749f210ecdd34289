package transport

import (
	"cmp"
	"container/list"
	"net/netip"
	"sync"

	"github.com/libp2p/go-libp2p/core/network"
	"github.com/libp2p/go-libp2p/core/peer"
	manet "github.com/multiformats/go-multiaddr/net"
)

// borrower is the peer at the other end of a stream. Peer IDs cost nothing, so its site
// counts first: an IPv4 address, or a /48.
type borrower struct {
	site netip.Prefix
	id   peer.ID
}

func borrowerOf(conn network.Conn) borrower {
	ip, _ := manet.ToIP(conn.RemoteMultiaddr()) // those with none share the zero site
	addr, _ := netip.AddrFromSlice(ip)
	addr = addr.Unmap()
	site, _ := addr.Prefix(min(addr.BitLen(), 48))
	return borrower{site, conn.RemotePeer()}
}

// pool shares something out among streams. libp2p refuses the newcomer when a limit is
// reached, so a flood would shut everyone out. A pool refuses only the one who has
// most, and for any other ends that one's oldest stream.
type pool struct {
	size int

	mu      sync.Mutex
	used    int
	serial  uint64
	sites   map[netip.Prefix]int
	holders map[borrower]*holder
}

type holder struct {
	used  int
	loans list.List // oldest first
}

func (h *holder) oldest() *loan { return h.loans.Front().Value.(*loan) }

// loan is a stream's part of a pool.
type loan struct {
	pool   *pool
	to     borrower
	amount int
	serial uint64
	recall func()
	place  *list.Element // nil once it has ended
}

func newPool(size int) *pool {
	return &pool{size: size, sites: map[netip.Prefix]int{}, holders: map[borrower]*holder{}}
}

// lend gives nil if it refuses. recall must not block.
func (p *pool) lend(to borrower, amount int, recall func()) *loan {
	p.mu.Lock()
	defer p.mu.Unlock()
	h := p.holders[to]
	if h == nil {
		h = &holder{}
		p.holders[to] = h
	}
	p.serial++
	l := &loan{pool: p, to: to, amount: amount, serial: p.serial, recall: recall}
	l.place = h.loans.PushBack(l)
	p.count(to, amount)
	for p.used > p.size {
		due := p.mostDue()
		if due.to == to {
			p.remove(l)
			return nil
		}
		p.remove(due)
		due.recall()
	}
	return l
}

func (p *pool) mostDue() (due *loan) {
	var mostAtSite, most int
	for who, h := range p.holders {
		atSite := p.sites[who.site]
		if due == nil || cmp.Or(cmp.Compare(atSite, mostAtSite), cmp.Compare(h.used, most), cmp.Compare(due.serial, h.oldest().serial)) > 0 {
			due, mostAtSite, most = h.oldest(), atSite, h.used
		}
	}
	return due
}

func (p *pool) count(who borrower, change int) {
	p.used += change
	if p.sites[who.site] += change; p.sites[who.site] == 0 {
		delete(p.sites, who.site)
	}
	if p.holders[who].used += change; p.holders[who].used == 0 {
		delete(p.holders, who)
	}
}

func (p *pool) remove(l *loan) {
	p.holders[l.to].loans.Remove(l.place)
	l.place = nil
	p.count(l.to, -l.amount)
}

// repay can be called twice, and on nil.
func (l *loan) repay() {
	if l == nil {
		return
	}
	l.pool.mu.Lock()
	defer l.pool.mu.Unlock()
	if l.place != nil {
		l.pool.remove(l)
	}
}
