package assets

import (
	"context"
	"fmt"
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

// Sweep begins one, which must be ended. [Store.InUse] is exact just after it.
func (s *Store) Sweep() (*Sweep, error) {
	p, err := s.packs.Sweep()
	if err != nil {
		return nil, fmt.Errorf("list the block store: %w", err)
	}
	runtime.GC() // to learn which releases are done with
	return &Sweep{store: s, packs: p, kept: map[packs.Key]marks{}}, nil
}

// End must be called once.
func (w *Sweep) End() { w.packs.End() }

// Kept is the disk space of what is to be kept so far.
func (w *Sweep) Kept() int64 { return w.bytes }

// Keep keeps as much of some releases as the store has.
func (w *Sweep) Keep(roots ...cid.Cid) {
	found, bytes, _ := w.reach(roots, w.kept)
	for key, how := range found {
		w.kept[key] |= how
	}
	w.bytes += bytes
}

// Cost is what Keep would add to Kept.
func (w *Sweep) Cost(roots ...cid.Cid) int64 {
	_, bytes, _ := w.reach(roots, w.kept)
	return bytes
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
			for _, link := range linksOf(data) {
				stack = append(stack, link.Cid)
			}
		}
	}
	return found, bytes, whole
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
