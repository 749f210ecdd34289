package packs

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
)

// record is a block and where it lies.
type record struct {
	key Key
	at  place
}

// remains is the live records of a pack that is to go, in their order.
type remains struct {
	pack    *pack
	records []record
	bytes   int64
}

func (r *remains) end() int64 {
	if len(r.records) == 0 {
		return 0
	}
	return r.records[len(r.records)-1].at.end()
}

// Compact rewrites each pack of which more than the share slack is dead. Blocks
// can be read and put meanwhile, and a kill at any moment loses none.
func (s *Store) Compact(ctx context.Context, slack float64) error {
	return s.rewrite(ctx, func(p *pack, live int64) bool { return live == 0 || float64(p.size-live) > slack*float64(p.size) })
}

// rewrite moves the live records out of the packs that choose picks, and deletes them.
func (s *Store) rewrite(ctx context.Context, choose func(p *pack, live int64) bool) error {
	s.rewriting.Lock()
	defer s.rewriting.Unlock()
	doomed, err := s.retire(choose)
	for i := 0; i < len(doomed) && err == nil; i++ {
		err = s.shorten(doomed[i].pack, doomed[i].end()) // which needs no room
	}
	for i := 0; i < len(doomed) && err == nil; i++ {
		err = s.drain(ctx, doomed[i])
	}
	if err != nil {
		return fmt.Errorf("compact the block store: %w", err)
	}
	s.shrinkIndex()
	return s.Sync()
}

// retire ends the writing to the chosen packs. The emptiest come first, since
// each makes room for the next.
func (s *Store) retire(choose func(p *pack, live int64) bool) ([]*remains, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	places, err := s.places()
	if err != nil {
		return nil, err
	}
	all := map[uint32]*remains{}
	for id, p := range s.packs {
		all[id] = &remains{pack: p}
	}
	for key, at := range places {
		r := all[at.pack]
		r.records, r.bytes = append(r.records, record{key, at}), r.bytes+at.bytes()
	}
	maps.DeleteFunc(all, func(_ uint32, r *remains) bool { return !choose(r.pack, r.bytes) })
	for _, r := range all {
		r.pack.retired = true
		slices.SortFunc(r.records, func(a, b record) int { return cmp.Compare(a.at.offset, b.at.offset) })
	}
	return slices.SortedFunc(maps.Values(all), func(a, b *remains) int { return cmp.Compare(a.bytes, b.bytes) }), nil
}

// drain empties a pack from its end and shortens it as it goes, so that it needs
// room for one block and not for the whole pack.
func (s *Store) drain(ctx context.Context, r *remains) error {
	for len(r.records) > 0 {
		if err := ctx.Err(); err != nil {
			return err
		}
		left := r.records
		from := len(left)
		for bytes := int64(0); from > 0 && bytes < syncBytes; from-- {
			bytes += left[from-1].at.bytes()
		}
		moved, err := s.moveLast(r.pack, left[from:])
		if moved == 0 {
			return err
		}
		r.records = left[:len(left)-moved]
		if err := s.shorten(r.pack, r.end()); err != nil {
			return err
		}
	}
	return nil
}

// moveLast moves as many records as there is room for, from the last back. The
// copies are durable before anything points to them.
func (s *Store) moveLast(from *pack, records []record) (moved int, err error) {
	commit := s.Begin()
	var copies []place
	for _, r := range slices.Backward(records) {
		var to place
		if to, err = s.copyRecord(from, r); err != nil {
			break
		}
		copies = append(copies, to)
	}
	if err := commit(); err != nil {
		return 0, err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for i, to := range copies {
		if r := records[len(records)-1-i]; s.find(r.key) == r.at || s.index.damaged.Load() {
			s.note(r.key, to)
		}
	}
	return len(copies), err
}

// copyRecord gives the zero place for a record that is damaged.
func (s *Store) copyRecord(from *pack, r record) (place, error) {
	data, err := from.read(r.at)
	if err != nil && !errors.Is(err, io.EOF) {
		return place{}, fmt.Errorf("%w: run `paranode fsck`", err)
	}
	if sha256.Sum256(data) != r.key {
		return place{}, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	to, err := s.append(r.key, data)
	if err != nil {
		return place{}, fmt.Errorf("%w: free %d MiB on that disk and try again", err, reserveBytes>>20)
	}
	return to, nil
}

// shorten cuts off a pack's dead end, and deletes it if that is all of it.
func (s *Store) shorten(p *pack, size int64) error {
	s.syncMu.Lock()
	defer s.syncMu.Unlock()
	s.reading.Lock()
	defer s.reading.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return errClosed
	}
	if err := p.file.Truncate(size); err != nil {
		return err
	}
	if p.size, p.synced = size, min(size, p.synced); size > 0 {
		return nil
	}
	delete(s.packs, p.id)
	err := p.file.Close()
	// Windows refuses while another program has it open. It is empty, and goes next time.
	_ = s.disk.remove(packPath(s.dir, p.id))
	return err
}
