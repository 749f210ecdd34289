package assets

import (
	"maps"
	"slices"
	"sync"
	"weak"

	"github.com/ipfs/go-cid"
)

// openReleases is the releases that the program can still read. Scenes, scripts'
// namespaces and fetches share them freely, so Go's collector says when one is done with.
type openReleases struct {
	mu    sync.Mutex
	roots map[weak.Pointer[Release]]cid.Cid
	// pruned is how many were left when the dead were last taken out.
	pruned int
}

func (o *openReleases) add(r *Release, root cid.Cid) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.roots == nil {
		o.roots = map[weak.Pointer[Release]]cid.Cid{}
	}
	if len(o.roots) > 2*o.pruned {
		o.prune()
	}
	o.roots[weak.Make(r)] = root
}

// prune needs mu held.
func (o *openReleases) prune() {
	maps.DeleteFunc(o.roots, func(r weak.Pointer[Release], _ cid.Cid) bool { return r.Value() == nil })
	o.pruned = len(o.roots)
}

// InUse gives the roots of the open releases, and perhaps of some lately done with.
func (s *Store) InUse() []cid.Cid {
	s.opened.mu.Lock()
	defer s.opened.mu.Unlock()
	s.opened.prune()
	return slices.Collect(maps.Values(s.opened.roots))
}
