package switchboard

import (
	"slices"

	"paranode/node/internal/hosting"
	"paranode/node/internal/presence"
	"paranode/node/internal/presence/seat"
)

// follow acts on the table's word of a new host. It takes the mutex.
func (b *Board) follow(world, group string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	host, _ := b.cfg.Hosts.Host(world, group)
	for key, p := range b.ports {
		if key.world == world && key.group != group && !p.private && host != "" {
			p.turnTo(seat.ID{Node: host.String(), Group: group})
		}
	}
}

// turnTo ends all dealings with a group's other hosts. A killed one's connection looks
// alive for a long time.
func (p *Port) turnTo(host seat.ID) {
	former := func(s seat.ID) bool { return s.Group == host.Group && s != host }
	p.signals = slices.DeleteFunc(p.signals, func(s presence.Signal) bool { return s.Kind == presence.Frame && former(s.Peer) })
	for to, l := range p.links {
		if former(to) {
			l.cut()
		}
	}
	for to, c := range p.calls {
		if former(to) {
			c.abandon()
			p.signal(presence.Signal{Kind: presence.Down, Peer: to})
		}
	}
	if p.sought[host.Group] && p.links[host] == nil && p.calls[host] == nil {
		p.signal(presence.Signal{Kind: presence.Moved, Peer: host})
	}
}

// superseded says whether the table has another host for a seat's group. It is asked
// under the mutex just before a link is raised, so that follow misses none.
func (p *Port) superseded(s seat.ID) bool {
	if !s.Hosted() || p.private {
		return false
	}
	if local := p.board.ports[portKey{p.world, s.Group}]; local != nil && local.private && local.self == s {
		return false
	}
	host, _ := p.board.cfg.Hosts.Host(p.world, s.Group)
	return host != "" && host.String() != s.Node
}

// believe tells the table of a claim of this node's, which no greeting would.
func (b *Board) believe(sealed []byte) {
	if claim, err := hosting.ParseClaim(sealed); err == nil {
		b.cfg.Hosts.Believe(claim)
	}
}

// Seek has the node look for a group's host.
func (p *Port) Seek(group string) {
	if seek := p.board.cfg.Seek; seek != nil && !p.private {
		seek(p.world, group)
	}
}
