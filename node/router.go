package node

import (
	"sync/atomic"
	"time"

	"paranode/node/internal/catalog"
	"paranode/node/internal/mail"
	"paranode/node/internal/meter"
	"paranode/npl"
)

// router is a group's npl.Router: its box, and lookups of other namespaces.
// It is used from the group's goroutine alone.
type router struct {
	*mail.Box
	meter *meter.Group
	scope *scope
	found map[string]*lookup
}

type lookup struct {
	// done is closed once the other fields are set.
	done chan struct{}
	// ns is then replaced at each new release.
	ns  atomic.Pointer[npl.Namespace]
	err error
	// seen is when the group first saw the outcome, if it has.
	seen time.Time
}

func (r *router) Send(to npl.Endpoint, l npl.Letter) bool {
	queued := r.Box.Send(to, l)
	if queued {
		r.meter.Sent(l.Kind, l.Ask)
	}
	return queued
}

func (r *router) Namespace(id string, wait bool) (*npl.Namespace, error) {
	l := r.found[id]
	if l == nil || !l.seen.IsZero() && l.err != nil && time.Since(l.seen) > failureMemory {
		l = &lookup{done: make(chan struct{})}
		started := r.scope.spawn(func() {
			edition, ns, err := r.scope.openNamespace(id)
			l.ns.Store(ns)
			l.err = err
			close(l.done)
			if r.Wake(); err == nil {
				r.follow(l, edition)
			}
		})
		if !started {
			return nil, errStopping
		}
		r.found[id] = l
	}
	// A group that is being handed over still needs what it has found.
	if wait && l.seen.IsZero() {
		select {
		case <-l.done:
		case <-r.scope.ctx.Done():
			return nil, errStopping
		}
	}
	select {
	case <-l.done:
		if l.seen.IsZero() {
			l.seen = time.Now()
		}
		return l.ns.Load(), l.err
	default:
		return nil, npl.ErrPending
	}
}

// follow keeps a lookup at its name's newest release until the scope closes.
func (r *router) follow(l *lookup, from *catalog.Edition) {
	ctx := r.scope.ctx
	r.scope.node.followEditions(ctx, from, func(edition *catalog.Edition) error {
		ns, err := edition.Namespace(ctx)
		if err == nil {
			l.ns.Store(ns)
		}
		return err
	})
}

// openNamespace resolves a namespace that a script has named. It is given no
// peers, so a script cannot make the node dial an address.
func (s *scope) openNamespace(id string) (*catalog.Edition, *npl.Namespace, error) {
	edition, err := s.node.catalog.OpenToRun(s.ctx, npl.Link{Namespace: id})
	if err != nil {
		return nil, nil, err
	}
	ns, err := edition.Namespace(s.ctx)
	if err != nil {
		return nil, nil, err
	}
	return edition, ns, s.keepRelease(edition, ns)
}
