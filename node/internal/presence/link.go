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
	// admitted says that the atlas and the entities have been given the link. Until
	// then what is for them is held.
	admitted  bool
	held      []arrival
	heldBytes int
	// upAt is when it came up, and wantedAt when it was last wanted.
	upAt, wantedAt time.Duration
	// failed says that a dial or the link has, and retry is the wait that ends at retryAt.
	failed         bool
	retry, retryAt time.Duration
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
	m.Commons.Link(m.now, l.peer)
	if l.peer.Hosted() {
		m.open(l)
	}
}

func (m *Member) open(l *link) {
	l.admitted = true
	m.Atlas.Link(l.peer)
	m.Entities.Link(m.now, l.peer)
	held := l.held
	l.held, l.heldBytes = nil, 0
	for _, a := range held {
		m.receive(l, a)
	}
}

// admit opens the links of players whom the warden has let in, and cuts those of
// any that it has not.
func (m *Member) admit() {
	for _, l := range m.order {
		switch {
		case l.peer.Hosted():
		case m.Commons.Admits(l.peer.Node):
			if l.state == up && !l.admitted {
				m.open(l)
			}
		case l.admitted:
			m.shut(l) // the link itself stays for now, to carry the warden's last word
			l.upAt = m.now
		case l.state == up && m.now-l.upAt > admissionTime:
			m.cut(l)
		}
	}
}

func (m *Member) shut(l *link) {
	if l.admitted {
		m.Atlas.Unlink(l.peer)
		m.Entities.Unlink(m.now, l.peer)
	}
	l.admitted, l.held, l.heldBytes = false, nil, 0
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
		if m.now-l.upAt > lastRetry {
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
	var wanted []seat.ID
	if m.Commons.Refusal() == "" {
		wanted = slices.Concat(m.hosts(), m.Entities.Company(), m.Commons.Wanted())
	}
	for _, peer := range wanted {
		l := m.link(peer)
		if l.wantedAt = m.now; l.state == down && m.now >= l.retryAt {
			l.state = dialling
			m.cfg.Port.Dial(peer)
		}
	}
	for _, peer := range m.Commons.Silent(m.now) {
		m.cut(m.link(peer))
	}
	m.order = slices.DeleteFunc(m.order, func(l *link) bool {
		if m.now-l.wantedAt <= linger {
			return false
		}
		// A host leaves its links to those who called it.
		if !m.cfg.Self.Hosted() {
			m.cut(l)
		}
		if l.state == down {
			delete(m.links, l.peer)
		}
		return l.state == down
	})
}

// Linked reports whether the member has any link to keep up, or to make.
func (m *Member) Linked() bool { return len(m.order) > 0 || m.cfg.Port.Pending() }

// Ready reports whether each host has given the state of the world, or has turned
// out to be unreachable.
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
	return true
}
