package succession

import (
	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/node/internal/hosting"
)

// host is what a node does while the group is running on it.
func (m *Machine) host() {
	m.memory.Roamed = m.place.Roaming
	if m.place.Roaming && m.place.Allows(m.self) {
		m.memory.Standbys, m.memory.Served = m.roster(), m.place.Seq
		if m.meetRivals(); m.role != running {
			return
		}
	}
	if m.heir = m.chooseHeir(); m.heir != "" || !m.willing() {
		m.role = stopping
	}
}

// meetRivals settles a fork. The host of lower rank decides, so that they cannot both
// give way: it stops, unless its state has had more use.
func (m *Machine) meetRivals() {
	for _, other := range m.members {
		if !m.place.Allows(other.id) || !m.place.Allows(other.Leader.Host) || other.Leader.Host == m.self || !other.Leader.Outranks(m.memory.Tenure) {
			continue
		}
		if !m.outweighs(other) {
			m.adopt(other.Leader, false)
			m.role, m.led = stopping, m.now
			return
		}
		m.outweighAll()
		m.take()
	}
	// Players who believe a higher claim would never come back to this one.
	r := &m.rumour
	if idle := m.member(r.Host); r.Outranks(m.memory.Tenure) && (m.now-r.since >= r.wait || r.Host == m.self || idle != nil && idle.Backs == m.self) {
		if idle == nil {
			r.wait *= 2
		}
		ordered := m.memory.Ordered
		m.take()
		m.memory.Ordered = ordered
	}
	m.granted = false
}

// outweighs reports whether this node's state has had more use than that of the host
// whom another leads or follows. A host that has been away has a little more than its
// successor began with, which must not bring it back.
func (m *Machine) outweighs(other *member) bool {
	if m.steady || m.mark.Epoch > other.Leader.Epoch || other.Hosting && m.mark.Origin != other.Mark.Origin {
		return m.use > other.Use
	}
	return m.use > other.Use+margin
}

// outweighAll makes a decision stick, although the others' use has grown meanwhile.
func (m *Machine) outweighAll() {
	for _, other := range m.members {
		m.memory.Highest = max(m.memory.Highest, other.Leader.Epoch)
		m.use = max(m.use, other.Use, other.Mark.Use)
	}
	m.use = min(m.use+margin, maxUse)
}

// chooseHeir gives the node to which the group should go now, if any.
func (m *Machine) chooseHeir() peer.ID {
	switch {
	case !m.place.Roaming && (m.place.Allows(m.self) || len(m.place.Named) == 0):
		return ""
	case !m.place.Roaming:
		return m.place.Named[0]
	case !m.willing():
		return m.closestStandby()
	}
	if !m.able(m.ordered) {
		m.ordered = ""
	}
	if m.ordered != "" {
		// The group runs on while a newcomer copies it.
		if m.member(m.ordered).copied {
			return m.ordered
		}
		return ""
	}
	if best := m.closestStandby(); best != "" && !m.memory.Ordered && m.place.Rank(best) < m.place.Rank(m.self) {
		if other := m.member(best); other.copied && (m.rearranged || m.now-other.keeping >= homecoming) {
			return best
		}
	}
	return ""
}

// closestStandby is the most preferred of those that keep up, or else the favourite.
func (m *Machine) closestStandby() (best peer.ID) {
	for _, other := range m.members {
		if other.copied && m.able(other.id) && (best == "" || m.place.Rank(other.id) < m.place.Rank(best)) {
			best = other.id
		}
	}
	if best == "" {
		return m.favourite(false)
	}
	return best
}

// handOver is a holder's part once the group has stopped. It reports whether the group
// is going elsewhere.
func (m *Machine) handOver() bool {
	switch {
	case !m.place.Roaming:
		m.heir = m.chooseHeir()
	case m.memory.Highest > m.memory.Tenure.Epoch: // it is no longer this node's to give
		m.heir = ""
	case m.able(m.heir):
	case m.place.Allows(m.self) && !m.leaving:
		m.heir = ""
	default:
		m.heir = m.closestStandby()
	}
	if m.heir == "" {
		return false
	}
	m.backs = m.heir
	if heir := m.member(m.heir); heir != nil && heir.Ready && covers(heir.Mark, m.mark) {
		next := hosting.Tenure{Epoch: max(m.memory.Highest, heir.Tenure.Epoch) + 1, Host: m.heir}
		m.adopt(next, m.ordered == m.heir)
		m.memory.Gave, m.led = true, m.now
	}
	return true
}

// successor is the node to which the group is being handed, or has been.
func (m *Machine) successor() peer.ID {
	if m.memory.Gave {
		return m.memory.Tenure.Host
	}
	return m.heir
}
