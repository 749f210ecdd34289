package assets

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/ipfs/go-cid"

	"paranode/assets/internal/packs"
	"paranode/assets/internal/swap"
)

// Blocks gives blocks by their CIDs from somewhere other than the mesh, such as a file.
// They are taken to be hostile.
type Blocks func(cid.Cid) ([]byte, error)

// Verify checks that it has all of a release, sound and within the limits.
func (b Blocks) Verify(ctx context.Context, root cid.Cid, progress func(Progress)) error {
	return b.each(ctx, root, progress, func(cid.Cid, packs.Key, []byte) error { return nil })
}

// CopyIn stores a release's blocks durably, and no others.
func (s *Store) CopyIn(ctx context.Context, root cid.Cid, from Blocks, progress func(Progress)) error {
	commit := s.packs.Begin()
	err := from.each(ctx, root, progress, func(_ cid.Cid, key packs.Key, data []byte) error { return s.packs.Put(key, data) })
	if err != nil {
		return err
	}
	return commit()
}

// CopyOut passes each block of a release that is stored whole to put, the root first.
func (s *Store) CopyOut(ctx context.Context, root cid.Cid, put func(cid.Cid, []byte) error, progress func(Progress)) error {
	stored := Blocks(func(c cid.Cid) ([]byte, error) {
		key, _ := packs.KeyOf(c) // the walk has checked it
		if data, ok := s.packs.Get(key); ok {
			return data, nil
		}
		return nil, errors.New("the store has lost a block: run `paranode fsck`")
	})
	return stored.each(ctx, root, progress, func(c cid.Cid, _ packs.Key, data []byte) error { return put(c, data) })
}

func (b Blocks) each(ctx context.Context, root cid.Cid, progress func(Progress), take func(cid.Cid, packs.Key, []byte) error) error {
	walk := &blockWalk{get: b, take: take, sizes: map[cid.Cid]int{}}
	top, _, err := listRelease(ctx, walk, root)
	if err == nil {
		files, _ := top.files()
		wants, _ := contentsOf(files, progress, nil)
		err = walk.Walk(ctx, wants)
	}
	if err != nil {
		return fmt.Errorf("release %s: %w", root, err)
	}
	return nil
}

// blockWalk passes each block to take once, and reads repeated content once.
type blockWalk struct {
	get   Blocks
	take  func(cid.Cid, packs.Key, []byte) error
	sizes map[cid.Cid]int
}

func (w *blockWalk) Walk(ctx context.Context, wants []swap.Want) error {
	stack := slices.Clone(wants)
	slices.Reverse(stack)
	for len(stack) > 0 && ctx.Err() == nil {
		want := stack[len(stack)-1]
		next, err := w.visit(want)
		if err != nil {
			return err
		}
		slices.Reverse(next)
		stack = append(stack[:len(stack)-1], next...)
	}
	return ctx.Err()
}

func (w *blockWalk) visit(want swap.Want) ([]swap.Want, error) {
	c, _ := want.Block()
	size, seen := w.sizes[c]
	if leaf, ok := want.(swap.Leaf); ok && seen && leaf.Settled(size) {
		return nil, nil
	}
	key, err := packs.KeyOf(c)
	var data []byte
	if err == nil && key != sha256.Sum256(nil) { // which other programs leave out
		data, err = w.get(c)
	}
	if err == nil && (len(data) > packs.MaxBlock || key != sha256.Sum256(data)) {
		err = errors.New("a block does not match its hash, or is too large")
	}
	if err != nil {
		return nil, fmt.Errorf("%v: %w", want, err)
	}
	if w.sizes[c] = len(data); !seen {
		if err := w.take(c, key, data); err != nil {
			return nil, err
		}
	}
	return want.Visit(data)
}
