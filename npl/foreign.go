package npl

import (
	"errors"
	"fmt"
	"slices"
)

// foreignNamespaces are the other namespaces that a group's scripts have named.
type foreignNamespaces struct {
	known map[string]*foreignNamespace
	// waiting lists those with parked mail, in the order of first use.
	waiting []*foreignNamespace
	// hasCode says that a library from one has been loaded.
	hasCode bool
}

type foreignNamespace struct {
	id string
	// resolved is the release that the group's targets were found in.
	resolved *Namespace
	// parked mail waits for the namespace to resolve.
	parked []parkedLetter
	bytes  int
}

type parkedLetter struct {
	to     *target
	letter Letter
}

// namespace finds a namespace by its canonical ID.
func (g *Group) namespace(id string, wait bool) (*Namespace, error) {
	if id == g.cfg.Namespace.ID {
		return g.cfg.Namespace, nil
	}
	f := g.foreign.known[id]
	if f == nil {
		if len(g.foreign.known) >= maxNamespaces {
			return nil, fmt.Errorf("the group has reached its limit of %d other namespaces", maxNamespaces)
		}
		if g.foreign.known == nil {
			g.foreign.known = map[string]*foreignNamespace{}
		}
		f = &foreignNamespace{id: id}
		g.foreign.known[id] = f
	}
	if len(f.parked) > 0 && !wait {
		// Later mail must not overtake what is parked.
		return nil, ErrPending
	}
	ns, err := g.cfg.Router.Namespace(id, wait)
	if err == nil && ns != f.resolved {
		if f.resolved != nil {
			g.targets.forget()
		}
		f.resolved = ns
	}
	return ns, err
}

func (g *Group) park(to *target, l Letter) *sendError {
	f := g.foreign.known[to.to.Namespace]
	if f.bytes >= maxParked {
		return errFull
	}
	if len(f.parked) == 0 {
		g.foreign.waiting = append(g.foreign.waiting, f)
	}
	f.parked = append(f.parked, parkedLetter{to, l})
	f.bytes += len(l.Body) + len(to.text) + recordBytes
	return nil
}

// sendParked sends or fails the mail of each namespace that has resolved.
func (g *Group) sendParked() {
	for id, f := range g.foreign.known {
		if f.resolved != nil {
			_, _ = g.namespace(id, false) // which notices a new release
		}
	}
	if len(g.foreign.waiting) == 0 {
		return
	}
	waiting := g.foreign.waiting
	g.foreign.waiting = nil
	for _, f := range waiting {
		if _, err := g.cfg.Router.Namespace(f.id, false); errors.Is(err, ErrPending) {
			g.foreign.waiting = append(g.foreign.waiting, f)
			continue
		}
		// An ask that has run out of time was reported as not having run.
		parked := slices.DeleteFunc(f.parked, func(p parkedLetter) bool {
			return p.letter.Ask != 0 && g.asks[p.letter.Ask] == nil
		})
		f.parked, f.bytes = nil, 0
		for _, p := range parked {
			if err := g.sendLetter(p.to, p.letter); err != nil {
				g.undelivered(p.letter, p.to.text, err.failure(), err.String())
			}
		}
	}
}
