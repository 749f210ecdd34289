package npl

import (
	"bytes"
	"slices"
)

// hall is where mail waits whose sender the group's Host API has yet to meet. It is
// taken from the router, which would offer it again at once.
type hall struct {
	early func(Sender) bool
	// parties are in the order of their coming.
	parties  []*party
	bySender map[Endpoint]*party
	bytes    int
}

type party struct {
	from    Sender
	letters []Letter
	bytes   int
}

// Detain has the mail of each sender wait for as long as early says so, which must not
// be for ever. Past maxDetainedByOne or maxDetained, mail does not wait.
func (g *Group) Detain(early func(Sender) bool) {
	g.hall.early, g.hall.bySender = early, map[Endpoint]*party{}
}

// Admit queues the detained mail that need wait no longer.
func (g *Group) Admit() {
	g.hall.parties = slices.DeleteFunc(g.hall.parties, func(p *party) bool { return !g.hall.early(p.from) && g.admit(p) })
}

// detain reports whether the letters are now waiting, behind any that were.
func (h *hall) detain(from Sender, letters []Letter) bool {
	p := h.bySender[from.Endpoint]
	if p == nil && (h.early == nil || !h.early(from)) {
		return false
	}
	if p == nil {
		p = &party{from: from}
	}
	size := weighLetters(letters)
	if p.bytes+size > maxDetainedByOne || h.bytes+size > maxDetained {
		return false
	}
	if h.bySender[from.Endpoint] == nil {
		h.bySender[from.Endpoint], h.parties = p, append(h.parties, p)
	}
	for _, l := range letters {
		l.Body = bytes.Clone(l.Body)
		p.letters = append(p.letters, l)
	}
	p.bytes, h.bytes = p.bytes+size, h.bytes+size
	return true
}

// admit reports whether there was room for all of a party's letters. The caller then
// takes it off the list.
func (g *Group) admit(p *party) bool {
	taken := g.receive(p.from, p.letters)
	size := weighLetters(p.letters[:taken])
	p.letters, p.bytes, g.hall.bytes = p.letters[taken:], p.bytes-size, g.hall.bytes-size
	if len(p.letters) > 0 {
		return false
	}
	delete(g.hall.bySender, p.from.Endpoint)
	return true
}

// overtake lets in what a sender has waiting, and reports whether that was all of it.
func (g *Group) overtake(from Sender) bool {
	p := g.hall.bySender[from.Endpoint]
	if p != nil {
		if !g.admit(p) {
			return false
		}
		g.hall.parties = slices.DeleteFunc(g.hall.parties, func(other *party) bool { return other == p })
	}
	return true
}

// turnAway refuses all that is detained, and counts the messages.
func (g *Group) turnAway() (dropped int) {
	for _, p := range g.hall.parties {
		for _, l := range p.letters {
			if l.Kind != Message {
				continue
			}
			if dropped++; l.Ask != 0 {
				g.cfg.Router.Send(p.from.Endpoint, l.Refuse(Unreachable))
			}
		}
	}
	g.hall = hall{}
	return dropped
}

func weighLetters(letters []Letter) (size int) {
	for _, l := range letters {
		size += recordBytes + len(l.To) + len(l.From) + len(l.Body)
	}
	return size
}
