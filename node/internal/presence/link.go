package presence

import (
	"slices"
	"time"

	"paranode/node/internal/presence/seat"
)

type linkState uint8

const (
	down linkState = iota
	dialling
	up
	// closing has been hung up on, and waits for its Down.
	closing
)

// link is what a member knows of another that it is, or wants to be, linked with.
type link struct {
	peer  seat.ID
	state linkState
	gate
	// upAt is when it came up, wantedAt when it was last wanted, and downAt when it ended.
	upAt, wantedAt, downAt time.Duration
	// restedAt is when the peer may again have linkBurst links at once.
	restedAt time.Duration
	// called says that it counts towards maxCalled.
	called bool
	// failed says that a dial or the link has, and retry is the wait that ends at retryAt.
	failed         bool
	retry, retryAt time.Duration
	// A host that is in doubt is next looked for at seekAt, after a wait of seekGap.
	seekAt, seekGap time.Duration
}

func (m *Member) link(peer seat.ID) *link {
	l := m.links[peer]
	if l == nil {
		l = &link{peer: peer, wantedAt: m.now}
		m.links[peer], m.order = l, append(m.order, l)
	}
	return l
}

func (m *Member) raise(l *link) {
	l.state, l.upAt, l.wantedAt = up, m.now, m.now
	if l.peer.Hosted() {
		// The machines know a group by its name, and would be left deaf to the host that
		// linked first if the other went.
		for _, other := range m.order {
			if other != l && other.peer.Group == l.peer.Group {
				m.cut(other)
			}
		}
	} else if rested := max(l.restedAt, m.now) + linkGap; rested <= m.now+linkBurst*linkGap || m.cfg.Lockstep {
		l.restedAt = rested
	} else {
		m.cut(l)
		return
	}
	if m.Commons.Link(m.now, l.peer); l.peer.Hosted() {
		m.open(l, false)
	}
}

func (m *Member) cut(l *link) {
	if l.state == up {
		m.cfg.Port.Hangup(l.peer)
		m.lower(l)
		l.state = closing
	}
}

func (m *Member) lower(l *link) {
	if l.state == up {
		m.shut(l)
		m.Commons.Unlink(m.now, l.peer)
		if l.downAt = m.now; m.now-l.upAt > lastRetry {
			l.retry = 0
		}
	}
	l.retry = min(max(2*l.retry, firstRetry), lastRetry)
	l.state, l.failed, l.retryAt = down, true, m.now+l.retry
}

// hosts lists the hosted groups that this member calls: a player calls them all,
// and each of them those before it.
func (m *Member) hosts() (hosts []seat.ID) {
	for _, group := range m.cfg.Groups {
		if group == m.cfg.Self.Group {
			break
		}
		if node := m.cfg.Host(group); node != "" {
			hosts = append(hosts, seat.ID{Node: node, Group: group})
		}
	}
	return hosts
}

// tend dials those who are wanted, and lets go of the rest.
func (m *Member) tend() {
	if m.Commons.Refusal() == "" {
		for _, host := range m.hosts() {
			m.call(host)
			m.seek(m.links[host])
		}
		for _, peer := range slices.Concat(m.Entities.Company(), m.Commons.Wanted(), m.formerCallers()) {
			m.call(peer)
		}
	}
	for _, peer := range m.Commons.Silent(m.now) {
		m.cut(m.link(peer))
	}
	m.order = slices.DeleteFunc(m.order, func(l *link) bool {
		unwanted := m.now-l.wantedAt > linger
		// A host leaves its links to those who called it.
		if l.spent || unwanted && !m.cfg.Self.Hosted() {
			m.cut(l)
		}
		// One that has ended keeps the member ticking until all that follows has timed out.
		if !unwanted || l.state != down || m.now-l.downAt <= linger {
			return false
		}
		if delete(m.links, l.peer); l.called {
			m.called--
		}
		return true
	})
}

func (m *Member) call(peer seat.ID) {
	l := m.links[peer]
	if l == nil {
		if !peer.Hosted() && !m.cfg.Self.Hosted() && m.called >= maxCalled {
			return
		}
		l = m.link(peer)
		if l.called = !peer.Hosted(); l.called {
			m.called++
		}
	}
	if l.wantedAt = m.now; l.state == down && m.now >= l.retryAt {
		l.state = dialling
		m.cfg.Port.Dial(peer)
	}
}

// Linked reports whether the member has any link to keep up, or to make.
func (m *Member) Linked() bool {
	return len(m.order) > 0 || m.cfg.Port.Pending() || m.Resuming() || m.Commons.Waiting()
}

// Ready reports whether each host has given the state of the world, or has turned
// out to be unreachable, and whether a successor has found its players.
func (m *Member) Ready() bool {
	if m.Commons.Refusal() != "" {
		return true
	}
	for _, host := range m.hosts() {
		switch l := m.links[host]; {
		case l == nil:
			return false
		case l.failed:
		case l.state != up || !m.Entities.CaughtUp(host) || host.Group == m.cfg.Groups[0] && !m.Commons.Welcomed():
			return false
		}
	}
	return !m.gathering()
}
