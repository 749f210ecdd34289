package presence

import "time"

// gate keeps what a player says of entities from being heard until the warden has
// admitted it. It opens at most once for a link: what the entities' tables say to
// each other builds on all that went before, and the peer would not start again.
type gate struct {
	// admitted says that the atlas and the entities have the link, and spent that they
	// had it. onlooking says that the entities have been told to bar the peer's avatar.
	admitted, spent, onlooking bool
	held                       []arrival
	heldBytes                  int
}

type arrival struct {
	at    time.Duration
	frame []byte
}

// admit follows the warden's word of a player.
func (m *Member) admit(l *link) {
	if l.peer.Hosted() || l.state != up || l.spent {
		return
	}
	switch admits, in := m.Commons.Standing(l.peer.Node); {
	case admits && !l.admitted:
		m.open(l, !in)
	case admits:
		m.bar(l, !in)
	case l.admitted:
		m.shut(l) // the link itself stays for one Flush, to carry the warden's last word
		l.spent = true
	case m.now-l.upAt > admissionTime:
		m.cut(l)
	}
}

func (m *Member) open(l *link, onlooking bool) {
	held := m.release(l)
	l.admitted = true
	m.Atlas.Link(l.peer)
	m.Entities.Link(m.now, l.peer)
	m.bar(l, onlooking)
	for _, a := range held {
		m.receive(l, a)
	}
}

func (m *Member) bar(l *link, onlooking bool) {
	if l.onlooking != onlooking {
		l.onlooking = onlooking
		m.Entities.Bar(l.peer, onlooking)
	}
}

func (m *Member) shut(l *link) {
	if m.release(l); l.admitted {
		m.Atlas.Unlink(l.peer)
		m.Entities.Unlink(m.now, l.peer)
	}
	l.gate = gate{}
}

// hold keeps a message for when the gate opens.
func (m *Member) hold(l *link, a arrival) {
	size := len(a.frame) + arrivalCost
	l.held, l.heldBytes, m.heldBytes = append(l.held, a), l.heldBytes+size, m.heldBytes+size
	if l.heldBytes > maxHeld || m.heldBytes > maxAllHeld && l.heldBytes > smallHeld {
		m.cut(l)
	}
}

func (m *Member) release(l *link) []arrival {
	held := l.held
	l.held, l.heldBytes, m.heldBytes = nil, 0, m.heldBytes-l.heldBytes
	return held
}
