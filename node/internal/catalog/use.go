package catalog

import (
	"slices"
	"time"

	"github.com/ipfs/go-cid"

	"paranode/dht"
	"paranode/node/internal/home"
	"paranode/npl"
)

// Touch notes that a namespace has been used. That only orders the cache, so it is
// no failure if it cannot be saved.
func (c *Catalog) Touch(id string) {
	_ = c.Update(id, func(ns *home.Namespace) bool {
		if c.own[id] || c.lastUsed == id && !ns.Used.IsZero() && time.Since(ns.Used) < useGrain {
			return false
		}
		ns.Used, c.lastUsed = time.Now(), id
		return true
	})
}

// Visit notes that an edition's scripts are stored, so that it can be played offline.
func (e *Edition) Visit() {
	c := e.catalog
	c.background(func() {
		_ = c.Update(e.ID, func(ns *home.Namespace) bool { return c.noteVisit(ns, e.Record) }) // the visit can go on
	})
}

// noteVisit needs mu held, and reports whether it changed anything.
func (c *Catalog) noteVisit(ns *home.Namespace, r dht.Record) bool {
	if c.own[ns.ID] || r.Seq <= ns.Visited.Seq && ns.Visited.Bytes() != nil {
		return false
	}
	ns.Visited, ns.Used = r, time.Now()
	return true
}

// Roots gives the releases of a namespace that the store may have all or part of.
func Roots(ns home.Namespace) []cid.Cid {
	roots := []cid.Cid{ns.Held, ns.Visited.Release, ns.Record.Release}
	if npl.IsRelease(ns.ID) {
		root, _ := cid.Decode(ns.ID)
		roots = append(roots, root)
	}
	return slices.DeleteFunc(roots, func(root cid.Cid) bool { return !root.Defined() })
}

// Evict stops holding and announcing a namespace, whose blocks may then go. It
// declines if that has been used or pinned since it was as given. The record stays,
// so that the node never goes back.
func (c *Catalog) Evict(was home.Namespace) (evicted bool, err error) {
	err = c.Update(was.ID, func(ns *home.Namespace) bool {
		if evicted = !ns.Pinned && !c.own[ns.ID] && ns.Used.Equal(was.Used) && ns.Held == was.Held; evicted {
			ns.Held, ns.Visited, ns.Used = cid.Undef, dht.Record{}, time.Time{}
		}
		return evicted
	})
	return evicted && err == nil, err
}
