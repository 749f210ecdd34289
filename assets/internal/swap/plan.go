package swap

import (
	"maps"
	"slices"
	"time"
)

// planUntilClosed decides whom to ask for what, whenever anything has changed.
func (s *Swap) planUntilClosed() {
	tick := time.NewTimer(pollInterval)
	defer tick.Stop()
	for {
		select {
		case <-s.life.Done():
			return
		case <-s.replan:
		case <-tick.C:
		}
		s.mu.Lock()
		for src := range s.active {
			src.plan()
		}
		if len(s.active) > 0 {
			tick.Reset(pollInterval)
		}
		s.mu.Unlock()
	}
}

// planning is one pass over a source's needs, oldest first.
type planning struct {
	*Source
	now time.Time
	// crowd is the sound peers that are fetching the release too.
	crowd               []*member
	senders, broadcasts int
}

func (src *Source) plan() {
	src.order = slices.DeleteFunc(src.order, func(n *need) bool { return len(n.walks) == 0 })
	p := planning{Source: src, now: time.Now()}
	p.meet()
	if len(src.order) == 0 {
		src.order = nil
		delete(src.swap.active, src)
		return
	}
	for _, m := range src.enrolled {
		p.review(m)
	}
	var bytes int64
	for _, n := range src.order {
		p.place(n)
		bytes += n.size
	}
	if bytes > headStart {
		src.seekCrowd()
	}
}

// meet forgets the peers that have gone, and asks new ones whether they have the release.
func (p *planning) meet() {
	s := p.swap
	p.enrolled = slices.DeleteFunc(p.enrolled, (*member).gone)
	if len(p.order) == 0 || p.connections == s.connections && p.now.Sub(p.metAt) < askAgain {
		return
	}
	p.connections, p.metAt = s.connections, p.now
	maps.DeleteFunc(p.members, func(l *link, _ *member) bool { return l.gone() })
	for _, id := range s.host.Network().Peers() {
		m := p.member(s.link(id))
		if !m.enrolled && p.now.Sub(m.probedAt) >= probeGap && p.needs[p.rootKey] == nil {
			m.probedAt = p.now
			m.tell(entry{cid: p.root, priority: 1, onlyAsk: true, orSay: true})
		}
	}
}

// review notices a peer that is overdue, and asks it again in case it has lost our wants.
func (p *planning) review(m *member) {
	if m.asked > 0 && m.heard.After(p.lastSign) {
		p.lastSign = m.heard
	}
	if m.asked > 0 && p.now.After(m.due) {
		m.failed = true
		for _, n := range p.order {
			if c := n.claims[m]; c.asked() && p.now.Sub(c.askedAt) >= askAgain && p.now.Sub(m.heard) >= askAgain {
				n.ask(m)
			}
		}
	}
	if m.partial && !m.failed {
		p.crowd = append(p.crowd, m)
	}
	if len(m.askedLarge) > 0 && !m.failed {
		p.senders++
	}
}

// place sees that one sound peer is to send a block, if any can.
func (p *planning) place(n *need) {
	polled := polledForLarge
	if n.small() {
		polled = polledForSmall
	}
	for _, m := range p.crowd {
		if n.claims[m] == nil && len(n.claims) < polled && n.key != p.rootKey {
			n.poll(m)
		}
	}
	t := p.tally(n)
	if t.sound == 1 && p.shouldMove(n, t) {
		n.withdraw(t.sender)
		if t.sound = 0; !n.small() && len(t.sender.askedLarge) == 0 {
			p.senders--
		}
		t.sender = nil
	}
	wanted := 1
	if n.small() {
		wanted = min(1+t.failed, maxHedge)
	}
	for ; t.sound < wanted; t.sound++ {
		m := p.choose(n, t)
		if m == nil {
			break
		}
		if !n.small() && len(m.askedLarge) == 0 {
			p.senders++
		}
		if t.failed > 0 && !m.failed {
			p.lastSign = p.now // liars must not use up the patience before the honest are tried
		}
		if n.ask(m); m.failed {
			break
		}
	}
	if n.key == p.rootKey || t.sound == 0 && !p.mayBeHad(n) {
		p.broadcast(n)
	}
}

// broadcast asks around for the root, or a block that no sound peer is known to have.
func (p *planning) broadcast(n *need) {
	p.broadcasts++
	again := p.now.Sub(n.soughtAt) >= askAgain
	if again {
		n.soughtAt = p.now
	}
	seek := func(m *member) {
		if c := n.claims[m]; c != nil && (!again || c.has || c.asked()) {
			return
		}
		if n.poll(m); n.key == p.rootKey {
			m.probedAt = p.now
			m.tell(entry{cid: n.cid, priority: urgent, onlyAsk: true, orSay: true})
		}
	}
	for _, m := range p.enrolled {
		seek(m)
	}
	if p.broadcasts <= maxBroadcast {
		for _, m := range p.members {
			seek(m)
		}
	}
}
