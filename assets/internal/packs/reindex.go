package packs

import "maps"

// places lists every block. It needs mu held.
func (s *Store) places() (map[Key]place, error) {
	if s.closed {
		return nil, errClosed
	}
	places, err := s.index.places()
	if err != nil {
		return nil, err
	}
	maps.Copy(places, s.recent)
	maps.DeleteFunc(places, func(_ Key, at place) bool { return s.packAt(at) == nil })
	return places, nil
}

// soundPlaces is places, from a new index if the old one proves damaged.
func (s *Store) soundPlaces() (map[Key]place, error) {
	s.mu.RLock()
	places, err := s.places()
	s.mu.RUnlock()
	if err == nil {
		return places, nil
	}
	s.rewriting.Lock()
	defer s.rewriting.Unlock()
	s.syncMu.Lock()
	defer s.syncMu.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return nil, errClosed
	}
	found := map[Key]place{}
	for _, p := range s.sortedPacks() {
		if _, err := p.scan(0, p.size, func(key Key, at place) { found[key] = at }); err != nil {
			return nil, err
		}
	}
	s.reindex(found)
	return s.places()
}

// shrinkIndex writes the index anew if most of it was dropped, as bbolt never
// gives space back.
func (s *Store) shrinkIndex() {
	s.syncMu.Lock()
	defer s.syncMu.Unlock()
	s.mu.Lock()
	defer s.mu.Unlock()
	if places, err := s.places(); err == nil && s.dropped > len(places) {
		s.reindex(places)
	}
}

// reindex replaces the index, at the next sync. It needs syncMu and mu held.
func (s *Store) reindex(places map[Key]place) {
	s.index.reset()
	s.recent, s.dropped = places, 0
	for _, p := range s.packs {
		p.indexed = 0
	}
}
