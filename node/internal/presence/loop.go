package presence

import (
	"bytes"
	"maps"
	"slices"

	"paranode/node/internal/presence/seat"
)

// Loop links the members of a world that run on one goroutine. The zero value has
// none.
type Loop struct{ ports map[seat.ID]*loopPort }

// Port adds a member.
func (l *Loop) Port(self seat.ID) Port {
	if l.ports == nil {
		l.ports = map[seat.ID]*loopPort{}
	}
	l.ports[self] = &loopPort{loop: l, self: self, links: map[seat.ID]*loopPort{}, untaken: map[seat.ID]bool{}}
	return l.ports[self]
}

type loopPort struct {
	loop    *Loop
	self    seat.ID
	links   map[seat.ID]*loopPort
	signals []Signal
	// untaken has the links whose Up is among the signals.
	untaken map[seat.ID]bool
}

func (p *loopPort) signal(kind SignalKind, peer seat.ID, frame []byte) {
	p.signals = append(p.signals, Signal{Kind: kind, Peer: peer, Frame: frame})
}

func (p *loopPort) Dial(to seat.ID) {
	if other := p.loop.ports[to]; other == nil {
		p.signal(Down, to, nil)
	} else if p.links[to] == nil {
		p.links[to], other.links[p.self] = other, p
		p.untaken[to], other.untaken[p.self] = true, true
		p.signal(Up, to, nil)
		other.signal(Up, p.self, nil)
	}
}

func (p *loopPort) Hangup(to seat.ID) {
	if other := p.links[to]; other != nil {
		delete(p.links, to)
		delete(other.links, p.self)
		p.signal(Down, to, nil)
		other.signal(Down, p.self, nil)
	}
}

func (p *loopPort) Send(to seat.ID, frame []byte) {
	if other := p.links[to]; other != nil && !p.untaken[to] {
		other.signal(Frame, p.self, bytes.Clone(frame))
	}
}

func (*loopPort) Seek(string)         {}
func (*loopPort) Flush()              {}
func (*loopPort) Backlog(seat.ID) int { return 0 }
func (p *loopPort) Pending() bool     { return len(p.signals) > 0 }

func (p *loopPort) Take() []Signal {
	taken := p.signals
	p.signals = nil
	clear(p.untaken)
	return taken
}

func (p *loopPort) Close() {
	for _, peer := range slices.SortedFunc(maps.Keys(p.links), seat.Compare) {
		p.Hangup(peer)
	}
	delete(p.loop.ports, p.self)
}
