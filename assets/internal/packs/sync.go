package packs

import (
	"fmt"
	"maps"
	"time"
)

// Sync makes every block put so far durable.
func (s *Store) Sync() error {
	s.syncMu.Lock()
	defer s.syncMu.Unlock()
	if s.closed { // Close writes it under syncMu too
		return errClosed
	}
	return s.sync()
}

// note records a change and schedules the sync for it. It needs mu held.
func (s *Store) note(key Key, at place) {
	s.recent[key] = at
	if s.timer == nil {
		// After a failure the changes stay in recent, and the next Sync reports it.
		s.timer = time.AfterFunc(syncDelay, func() { _ = s.Sync() })
	}
	before := s.unsynced
	if s.unsynced += int(at.length); before < syncBytes && s.unsynced >= syncBytes {
		s.timer.Reset(0)
	}
}

// sync needs syncMu held. Reads and writes go on while it waits for the disk.
func (s *Store) sync() error {
	s.mu.Lock()
	if s.timer != nil {
		s.timer.Stop()
	}
	s.timer, s.unsynced = nil, 0
	changes := maps.Clone(s.recent)
	grown := map[*pack]int64{}
	for _, p := range s.packs {
		if p.size != p.indexed {
			grown[p] = p.size
		}
	}
	s.mu.Unlock()
	if len(changes) == 0 {
		return nil
	}

	if err := s.write(changes, grown); err != nil {
		return fmt.Errorf("save the block store: %w", err)
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	// A new map, because one that held a large import never shrinks.
	later := map[Key]place{}
	for key, at := range s.recent {
		if saved, ok := changes[key]; !ok || saved != at {
			later[key] = at
		}
	}
	s.recent = later
	for p, size := range grown {
		p.indexed = size
	}
	return nil
}

// write syncs the packs before the index that points into them.
func (s *Store) write(changes map[Key]place, grown map[*pack]int64) error {
	for p := range grown {
		if err := p.file.Sync(); err != nil {
			return err
		}
		if p.indexed == 0 {
			if err := syncDir(s.dir); err != nil {
				return err
			}
		}
	}
	return s.index.commit(changes, grown)
}
