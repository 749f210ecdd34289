package assets

import (
	"context"
	"fmt"
	"math"
	"runtime"

	"github.com/ipfs/go-cid"

	"paranode/assets/internal/packs"
)

// Sweep removes from a store all that it is not told to keep, other than the open
// releases and whatever is stored or read while it lasts. It is for one goroutine.
type Sweep struct {
	store *Store
	packs *packs.Sweep
	kept  map[packs.Key]marks
	bytes int64
}

// marks say how a block has been reached. The same bytes may be a file's content
// in one place and a list of links in another.
type marks uint8

const (
	asContent marks = 1 << iota
	asLinks
)

// Sweep begins one, which must be ended. It keeps the open releases already.
func (s *Store) Sweep() (*Sweep, error) {
	p, err := s.packs.Sweep()
	if err != nil {
		return nil, fmt.Errorf("list the block store: %w", err)
	}
	w := &Sweep{store: s, packs: p, kept: map[packs.Key]marks{}}
	runtime.GC() // to learn which releases are done with
	w.Keep(s.InUse()...)
	return w, nil
}

// End must be called once.
func (w *Sweep) End() { w.packs.End() }

// Kept is the disk space of what is to be kept so far.
func (w *Sweep) Kept() int64 { return w.bytes }

// Keep keeps as much of some releases as the store has.
func (w *Sweep) Keep(roots ...cid.Cid) { w.KeepWithin(math.MaxInt64, roots...) }

// KeepWithin is Keep, unless Kept would then be over limit, which it reports.
func (w *Sweep) KeepWithin(limit int64, roots ...cid.Cid) bool {
	found, bytes, _ := w.reach(roots, w.kept)
	if bytes > 0 && w.bytes+bytes > limit {
		return false
	}
	for key, how := range found {
		w.kept[key] |= how
	}
	w.bytes += bytes
	return true
}

// Traceable reports whether every block of a release can be named. If not, some
// that belong to it may be in the store and yet not be kept.
func (w *Sweep) Traceable(root cid.Cid) bool {
	_, _, whole := w.reach([]cid.Cid{root}, nil)
	return whole
}

// reach finds the blocks under roots that are not known, and reads only those that
// hold links. whole says that all of those could be read.
func (w *Sweep) reach(roots []cid.Cid, known map[packs.Key]marks) (found map[packs.Key]marks, bytes int64, whole bool) {
	found, whole = map[packs.Key]marks{}, true
	for stack := append([]cid.Cid(nil), roots...); len(stack) > 0; {
		c := stack[len(stack)-1]
		stack = stack[:len(stack)-1]
		key, err := packs.KeyOf(c)
		how, seen := asContent, known[key]|found[key]
		if c.Defined() && c.Type() == cid.DagProtobuf {
			how = asLinks
		}
		if err != nil || seen&how != 0 {
			continue
		}
		if found[key] |= how; seen == 0 {
			bytes += w.packs.Cost(key)
		}
		if how == asLinks {
			data, ok := w.packs.Peek(key)
			whole = whole && ok
			stack = append(stack, linksOf(data)...)
		}
	}
	return found, bytes, whole
}

// linksOf gives what a block of a release leads to. Dot-files are not in a release.
func linksOf(block []byte) (next []cid.Cid) {
	links, _, _ := decodeNode(block) // what cannot be decoded leads nowhere
	for _, link := range links {
		if !hidden(link.Name) {
			next = append(next, link.Cid)
		}
	}
	return next
}

// Finish removes the rest and frees its disk space. Unless it is thorough, it does
// not rewrite a pack for the sake of a small part of it.
func (w *Sweep) Finish(ctx context.Context, thorough bool) error {
	if err := w.drop(); err != nil {
		return fmt.Errorf("remove blocks: %w", err)
	}
	if thorough {
		return w.store.packs.Compact(ctx, 0)
	}
	return w.store.packs.Compact(ctx, packSlack)
}

// drop lets no release be opened between the last look at those that are and the removal.
func (w *Sweep) drop() error {
	opened := &w.store.opened
	opened.mu.Lock()
	defer opened.mu.Unlock()
	opened.prune()
	for _, root := range opened.roots {
		w.Keep(root)
	}
	return w.packs.Drop(func(key packs.Key) bool { return w.kept[key] != 0 })
}
