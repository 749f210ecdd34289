package packs

import (
	"context"
	"crypto/sha256"
	"fmt"
)

// Health is what Verify found.
type Health struct {
	// Blocks are sound, and hold Bytes.
	Blocks int
	Bytes  int64
	// Damaged blocks failed their hash, and are absent now.
	Damaged int
	// Reindexed says that the index was damaged, or lacked sound blocks.
	Reindexed bool
}

// Verify reads every block, makes the index agree with the packs, and rewrites
// the packs that are damaged, so that no later index finds the damage again.
func (s *Store) Verify(ctx context.Context) (h Health, err error) {
	s.mu.RLock()
	_, err = s.places()
	s.mu.RUnlock()
	h.Reindexed = err != nil
	places, err := s.soundPlaces()
	if err != nil {
		return h, fmt.Errorf("check the block store: %w", err)
	}
	damaged, err := s.verifyPacks(ctx, places, &h)
	if err != nil {
		return h, fmt.Errorf("check the block store: %w", err)
	}
	return h, s.rewrite(ctx, func(p *pack, _ int64) bool { return damaged[p.id] })
}

func (s *Store) verifyPacks(ctx context.Context, places map[Key]place, h *Health) (damaged map[uint32]bool, err error) {
	s.rewriting.Lock()
	defer s.rewriting.Unlock()
	damaged = map[uint32]bool{}
	var strays []record
	s.mu.RLock()
	packs := s.sortedPacks()
	s.mu.RUnlock()
	for _, p := range packs {
		s.mu.RLock()
		size := p.size
		s.mu.RUnlock()
		var whole int64
		_, err := p.scan(0, size, func(key Key, at place) {
			if whole += at.bytes(); places[key] != at {
				strays = append(strays, record{key, at})
			} else if delete(places, key); ctx.Err() == nil && !s.verifyBlock(key, h) {
				damaged[p.id] = true
			}
		})
		damaged[p.id] = damaged[p.id] || err != nil || whole != size
	}
	for key, at := range places { // whose headers are damaged
		s.verifyBlock(key, h)
		damaged[at.pack] = true
	}
	for _, r := range strays {
		if ctx.Err() == nil && !s.adopt(r, h) {
			damaged[r.at.pack] = true
		}
	}
	return damaged, ctx.Err()
}

func (s *Store) verifyBlock(key Key, h *Health) bool {
	data, ok := s.get(key, s.peek)
	if !ok {
		h.Damaged++
		return false
	}
	h.Blocks, h.Bytes = h.Blocks+1, h.Bytes+int64(len(data))
	return true
}

// adopt indexes a record if it is sound, which it reports, and the only copy.
func (s *Store) adopt(r record, h *Health) bool {
	s.mu.RLock()
	p := s.packs[r.at.pack]
	s.mu.RUnlock()
	if data, err := p.read(r.at); err != nil || sha256.Sum256(data) != r.key {
		return false
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.closed && !p.lossy && s.packAt(s.find(r.key)) == nil {
		s.note(r.key, r.at)
		h.Blocks, h.Bytes, h.Reindexed = h.Blocks+1, h.Bytes+int64(r.at.length), true
	}
	return true
}
