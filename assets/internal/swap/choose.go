package swap

import (
	"cmp"
	"slices"
)

// tally is where the asking for a block stands.
type tally struct {
	// sound and failed peers are to send it. sender is one of the sound.
	sound, failed int
	sender        *member
	// spare says that peers with the whole release are not to be asked, since one of
	// the crowd has it, or has yet to say.
	spare bool
}

func (p *planning) tally(n *need) (t tally) {
	inCrowd, unanswered := false, false
	for m, c := range n.claims {
		switch {
		case m.gone():
			n.release(m)
			delete(n.claims, m)
			continue
		case c.asked() && m.failed:
			t.failed++
		case c.asked():
			t.sound, t.sender = t.sound+1, m
		}
		if m.partial && !m.failed {
			inCrowd, unanswered = inCrowd || c.has, unanswered || !c.has && !c.lacks
		}
	}
	first := n.small() && p.received < headStart
	t.spare = len(p.crowd) >= minCrowd && t.failed == 0 && !first &&
		(inCrowd || unanswered && t.sound == 0 && p.now.Sub(n.since) < crowdAnswer)
	return t
}

// mayHave reports whether a peer has said that it has a block, or is taken to have all.
func (m *member) mayHave(n *need) bool {
	c := n.claims[m]
	return c != nil && c.has || !m.partial && (c == nil || !c.lacks)
}

func (p *planning) mayBeHad(n *need) bool {
	return slices.ContainsFunc(p.enrolled, func(m *member) bool { return !m.failed && m.mayHave(n) })
}

// shouldMove reports whether a block that has not begun to come is better asked of another.
func (p *planning) shouldMove(n *need, t tally) bool {
	m := t.sender
	switch {
	case n.small() && !m.queued, !n.small() && m.large > 0 && m.askedLarge[0] == n:
		return false
	case t.spare && !m.partial:
		return true
	case !m.queued || p.now.Sub(n.askedAt) < answerPatience:
		return false
	}
	return slices.ContainsFunc(p.enrolled, func(other *member) bool {
		return other.asked == 0 && other.waited < m.waited && !other.failed && other.mayHave(n) && (other.partial || !t.spare)
	})
}

// choose gives the best peer that has room to be asked for a block, or nil.
func (p *planning) choose(n *need, t tally) (best *member) {
	lastResort := t.sound == 0 && p.now.Sub(n.askedAt) >= answerPatience && !p.mayBeHad(n)
	for _, m := range p.enrolled {
		if !p.hasRoom(m, n, t) || m.failed && !lastResort || t.spare && !m.partial || !m.mayHave(n) || n.claims[m].asked() {
			continue
		}
		if best == nil || compare(m, best, n.small() || t.failed > 0) < 0 {
			best = m
		}
	}
	return best
}

func (p *planning) hasRoom(m *member, n *need, t tally) bool {
	if n.small() { // which has a lane of its own, and some room even behind large blocks
		return m.asked < windowBlocks && (m.askedBytes < m.window || m.asked-len(m.askedLarge) < polledForSmall)
	}
	return m.asked < windowBlocks && m.askedBytes < m.window && (len(m.askedLarge) > 0 || p.senders < maxSenders || t.failed > 0)
}

// compare puts the better peer to ask first: for a block that is pressing the one that
// has sent most, and otherwise the one that has kept us waiting least, or is least busy.
func compare(a, b *member, pressing bool) int {
	if pressing {
		return cmp.Or(cmp.Compare(b.delivered, a.delivered), cmp.Compare(a.waited, b.waited))
	}
	return cmp.Or(cmp.Compare(a.waited, b.waited), cmp.Compare(a.askedBytes, b.askedBytes))
}
