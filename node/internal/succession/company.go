package succession

import (
	"slices"
	"time"

	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/node/internal/hosting"
)

// company is the other nodes that a machine hears.
type company struct {
	// members have been heard lately, and are in the order in which they came.
	members []*member
	// missed are those whom the last try did not reach.
	missed []peer.ID
}

type member struct {
	Status
	id    peer.ID
	heard time.Duration
	// keeping is since when it has kept up with this host, if copied.
	keeping time.Duration
	copied  bool
}

// rumour is the highest tenure that has been heard of, from its host or not.
type rumour struct {
	hosting.Tenure
	since, wait time.Duration
}

func (c *company) member(id peer.ID) *member {
	for _, other := range c.members {
		if other.id == id {
			return other
		}
	}
	return nil
}

// Hears reports whether a node's word counts: it may host, or may have done so.
func (m *Machine) Hears(id peer.ID) bool {
	known := m.place.Names(id) || slices.Contains(m.place.Former, id) || id == m.memory.Tenure.Host
	return id != m.self && (known || m.place.Anyone && (len(m.members) < maxStrangers || m.member(id) != nil))
}

// Receive takes another node's status.
func (m *Machine) Receive(now time.Duration, from peer.ID, s Status) {
	if !m.Hears(from) || !hosting.InReach(max(s.Tenure.Epoch, s.Highest, s.Leader.Epoch, s.Mark.Epoch), m.memory.Highest) ||
		max(s.Use, s.Mark.Use) > maxUse || len(s.Standbys) > MaxStandbys+1 || s.Hosting && s.Tenure.Host != from {
		return
	}
	other := m.member(from)
	if other == nil {
		other = &member{id: from}
		m.members = append(m.members, other)
	}
	advanced := s.Mark != other.Mark
	other.Status, other.heard = s, now
	if m.role != waiting {
		m.noteCopy(now, other, advanced)
	}
	if from == m.memory.Tenure.Host && s.Tenure.Epoch >= m.memory.Tenure.Epoch {
		m.memory.Gave = false
	}
	if m.place.Allows(from) {
		m.Hear(now, s.Tenure)
		m.memory.Highest = max(m.memory.Highest, s.Highest)
	}
}

// Hear takes a tenure whose host may be out of reach, such as that of a claim.
func (m *Machine) Hear(now time.Duration, t hosting.Tenure) {
	if !hosting.InReach(t.Epoch, m.memory.Highest) {
		return
	}
	m.memory.Highest = max(m.memory.Highest, t.Epoch)
	if t.Outranks(m.rumour.Tenure) {
		m.rumour.Tenure, m.rumour.since = t, now
	}
}

// Farewell says that a node has ended its statuses on purpose, so nobody waits for it.
func (m *Machine) Farewell(id peer.ID) {
	m.members = slices.DeleteFunc(m.members, func(other *member) bool { return other.id == id })
}

// Missed says that a node could not be reached, or does not keep the group.
func (m *Machine) Missed(id peer.ID) {
	if !slices.Contains(m.missed, id) && slices.Contains(m.acquaintances(), id) {
		m.missed = append(m.missed, id)
	}
}

func (m *Machine) forgetSilent() {
	m.members = slices.DeleteFunc(m.members, func(other *member) bool { return m.now-other.heard >= silence })
}

// able reports whether a node is there, and could host.
func (m *Machine) able(id peer.ID) bool {
	other := m.member(id)
	return other != nil && other.Ready && m.place.Allows(id)
}

// leader is the host of highest rank that is heard, or nil.
func (m *Machine) leader() (best *member) {
	for _, other := range m.members {
		if other.Hosting && m.place.Allows(other.id) && (best == nil || other.Tenure.Outranks(best.Tenure)) {
			best = other
		}
	}
	return best
}

// acquaintances are the other nodes that may be hosting or standing by.
func (m *Machine) acquaintances() []peer.ID {
	ids := slices.Concat(m.place.Named, m.memory.Standbys, []peer.ID{m.memory.Tenure.Host, m.rumour.Host})
	return m.others(slices.DeleteFunc(ids, func(id peer.ID) bool { return !m.place.Allows(id) }))
}

func (m *Machine) others(ids []peer.ID) []peer.ID {
	slices.Sort(ids)
	return slices.DeleteFunc(slices.Compact(ids), func(id peer.ID) bool { return id == m.self || id == "" })
}

// links are whom to tell. A node that may not host speaks only while the group passes
// through its hands, so the links of a pinned group end by themselves.
func (m *Machine) links() []peer.ID {
	var ids []peer.ID
	allowed := m.place.Allows(m.self)
	for _, other := range m.members {
		if allowed || other.offers(m.self) || m.holds() {
			ids = append(ids, other.id)
		}
	}
	if m.holds() && !allowed || m.place.Roaming && allowed {
		ids = append(ids, m.acquaintances()...)
	}
	if m.memory.Gave {
		ids = append(ids, m.memory.Tenure.Host)
	}
	return m.others(ids)
}
