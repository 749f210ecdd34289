package succession

import (
	"cmp"
	"slices"

	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/node/internal/ledger"
)

// wait is what a node does while the group is not running on it.
func (m *Machine) wait() {
	if leader := m.leader(); leader != nil && (!m.granted || !m.memory.Tenure.Outranks(leader.Tenure)) {
		if m.led = max(m.led, leader.heard); m.standBy(leader) {
			return
		}
	}
	if !m.granted && m.inherit() {
		return
	}
	switch {
	case m.holds() && m.handOver():
	case m.granted:
		m.startIfWilling()
	case m.place.Roaming:
		m.elect()
	case m.holds():
		if !m.memory.Roamed || m.now-m.woke >= silence {
			m.startIfWilling()
		}
	case m.memory.Tenure.Epoch == 0 && !m.place.Moved && m.willing():
		m.take()
		m.startIfWilling()
	}
}

func (m *Machine) startIfWilling() {
	if m.willing() {
		m.role, m.granted, m.rearranged, m.backs, m.source = running, false, false, m.self, ""
		m.copies.begin(m.now, m.mark)
		for _, other := range m.members {
			other.copied = false
			m.noteCopy(m.now, other, true)
		}
	}
}

// standBy follows a host, and reports false if this node is to displace it instead.
func (m *Machine) standBy(leader *member) bool {
	// Two hosts will soon have settled it between them, and copying the loser is waste.
	if usual := m.member(m.following); usual != nil && usual.Hosting && m.place.Allows(usual.id) {
		leader = usual
	} else if m.place.Roaming && m.willing() && m.outweighs(leader) {
		m.outweighAll()
		m.take()
		return false
	}
	// The holder of a pinned group that another has seized must never start it again.
	if m.place.Roaming || m.holds() && !m.place.Allows(m.self) {
		m.adopt(leader.Tenure, leader.Ordered)
		m.memory.Served = m.place.Seq
		m.memory.Standbys = append(slices.Clone(leader.Standbys), leader.id)
	}
	if m.backs = leader.id; m.place.Allows(m.self) && slices.Contains(leader.Standbys, m.self) {
		m.source = leader.id
	}
	return true
}

// inherit takes the group from a node that offers it, and reports whether to wait for that.
func (m *Machine) inherit() bool {
	for _, giver := range m.members {
		if !giver.offers(m.self) || !m.trusts(giver) {
			continue
		}
		if giver.Tenure.Host == m.self && covers(m.mark, giver.Mark) {
			m.adopt(giver.Tenure, giver.Ordered)
			m.granted, m.inherited = true, true
			return false
		}
		m.source, m.backs, m.led = giver.id, giver.id, max(m.led, giver.heard)
		return true
	}
	return false
}

// trusts reports whether an offer is neither stale nor an ousted host's way back in.
func (m *Machine) trusts(giver *member) bool {
	mine := m.memory.Tenure
	switch given := giver.Tenure.Host == m.self; {
	case given && giver.Tenure.Epoch <= mine.Epoch, giver.Tenure.Epoch < mine.Epoch:
		return false
	case !given && !m.place.Allows(m.self):
		return false
	case m.place.Roaming:
		fresh := giver.Tenure.Epoch >= m.memory.Highest && (giver.id == m.following || m.listened())
		return fresh && (m.place.Allows(giver.id) || m.place.Seq > m.memory.Served)
	}
	return !m.holds() || m.memory.Roamed
}

// listened reports whether a host that is running would have been heard by now.
func (m *Machine) listened() bool {
	return m.now-m.woke >= silence || m.accountedFor()
}

func (m *Machine) accountedFor() bool {
	return !slices.ContainsFunc(m.acquaintances(), func(id peer.ID) bool {
		return m.member(id) == nil && !slices.Contains(m.missed, id)
	})
}

// elect starts a roaming group that has no host, if all who are heard agree.
func (m *Machine) elect() {
	if m.backs = m.favourite(m.willing()); m.backs != m.self || !m.vacant() {
		return
	}
	for _, other := range m.members {
		if m.place.Allows(other.id) && other.Backs != m.self && other.Backs != "" {
			return
		}
	}
	if !m.holds() || m.memory.Highest > m.memory.Tenure.Epoch || m.rumour.Outranks(m.memory.Tenure) {
		m.take()
	}
	m.startIfWilling()
}

// vacant reports whether enough has been done to find a host.
func (m *Machine) vacant() bool {
	quiet := m.now - max(m.led, m.woke)
	switch {
	case m.mark == ledger.Mark{} && !m.holds():
		founder := m.place.Rank(m.self) == 0 && !m.place.Moved && m.memory.Highest == 0
		return quiet >= foundingWait || founder && (m.self == m.place.Publisher || m.listened())
	case quiet >= silence:
		return true
	}
	// A host that has restarted, or says that it has stopped, need not be waited out.
	last := m.member(m.memory.Tenure.Host)
	resigned := last != nil && last.Tenure == m.memory.Tenure && !last.Ready && last.Heir == ""
	return (m.holds() || resigned) && m.memory.Highest == m.memory.Tenure.Epoch && m.accountedFor()
}

// favourite is the node that should host: that with the latest state, then the holder,
// then the most preferred. It is empty if none is able.
func (m *Machine) favourite(includeSelf bool) peer.ID {
	var best *member
	consider := func(other *member) {
		if best == nil || cmp.Or(compareMarks(other.Mark, best.Mark), cmp.Compare(other.claim(), best.claim()),
			cmp.Compare(m.place.Rank(best.id), m.place.Rank(other.id)), cmp.Compare(other.id, best.id)) > 0 {
			best = other
		}
	}
	if includeSelf {
		consider(&member{id: m.self, Status: Status{Mark: m.mark, Tenure: m.memory.Tenure}})
	}
	for _, other := range m.members {
		if m.able(other.id) {
			consider(other)
		}
	}
	if best == nil {
		return ""
	}
	return best.id
}

// claim is the epoch of a holder, and otherwise zero.
func (other *member) claim() uint64 {
	if other.Tenure.Host == other.id {
		return other.Tenure.Epoch
	}
	return 0
}
