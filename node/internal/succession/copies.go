package succession

import (
	"cmp"
	"slices"
	"time"

	"github.com/libp2p/go-libp2p/core/peer"

	"paranode/node/internal/ledger"
)

// copies is a host's account of what its standbys have.
type copies struct {
	// marks are the latest checkpoints, in order. Only a whole mark shows that a standby
	// has this host's state and not a rival's.
	marks []ledger.Mark
	// shared is the last checkpoint that a standby has, and safe the last that was let out.
	shared, safe uint64
	// progress is when a standby last advanced, or had nothing to catch up with.
	progress time.Duration
}

func (c *copies) begin(now time.Duration, mark ledger.Mark) {
	*c = copies{marks: []ledger.Mark{mark}, progress: now}
}

func (c *copies) wrote(mark ledger.Mark) {
	if c.marks = append(c.marks, mark); len(c.marks) >= 2*keptMarks {
		c.marks = slices.Delete(c.marks, 0, keptMarks)
	}
}

func (c *copies) has(mark ledger.Mark) bool {
	i, found := slices.BinarySearchFunc(c.marks, mark.Index, func(m ledger.Mark, index uint64) int { return cmp.Compare(m.Index, index) })
	return found && c.marks[i] == mark
}

func (m *Machine) noteCopy(now time.Duration, other *member, advanced bool) {
	copied := m.place.Allows(other.id) && !other.Hosting && m.copies.has(other.Mark)
	if copied && !other.copied {
		other.keeping = now
	}
	if other.copied = copied; !copied {
		return
	}
	m.copies.shared = max(m.copies.shared, other.Mark.Index)
	if other.Mark == m.mark || advanced {
		m.copies.progress = max(m.copies.progress, now)
		m.steady = m.steady || other.Backs == m.self && other.heard > m.woke
	}
}

// safe gives the last checkpoint that is on the disk, and on a standby's unless there is
// none that keeps up.
func (m *Machine) safe() (index uint64, alone bool) {
	c := &m.copies
	if m.place.Roaming {
		attended := slices.ContainsFunc(m.members, func(other *member) bool { return m.place.Allows(other.id) })
		if c.shared >= m.mark.Index && attended {
			c.progress = m.now
		}
		alone = !attended || m.now-c.progress >= silence
	}
	switch {
	case !m.holds(): // what it writes now is a fork's
	case alone || !m.place.Roaming:
		c.safe = max(c.safe, m.mark.Index)
	default:
		c.safe = max(c.safe, min(c.shared, m.mark.Index))
	}
	return c.safe, alone
}

// copiers are the preferred of those that may host, and then the earliest.
func (m *Machine) copiers() (ids []peer.ID) {
	for _, other := range m.members {
		if m.place.Allows(other.id) {
			ids = append(ids, other.id)
		}
	}
	slices.SortStableFunc(ids, func(a, b peer.ID) int { return cmp.Compare(m.place.Rank(a), m.place.Rank(b)) })
	ids = ids[:min(len(ids), MaxStandbys)]
	if m.able(m.ordered) && !slices.Contains(ids, m.ordered) {
		ids = append(ids, m.ordered)
	}
	return ids
}

// roster is whom to ask after a restart: the standbys, and as many earlier ones as fit,
// since one that has gone silent may be hosting a fork.
func (m *Machine) roster() []peer.ID {
	ids := slices.Clone(m.memory.Standbys)
	copiers := m.copiers()
	for _, id := range copiers {
		if !slices.Contains(ids, id) {
			ids = append(ids, id)
		}
	}
	for len(ids) > 2*MaxStandbys {
		gone := slices.IndexFunc(ids, func(id peer.ID) bool { return !slices.Contains(copiers, id) })
		ids = slices.Delete(ids, gone, gone+1)
	}
	return ids
}
