package packs

import (
	"fmt"
	"maps"
	"time"

	"paranode/assets/internal/oserr"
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

// Begin starts a run of puts. commit makes them durable, and fails if any sync
// has since, because that forgets the blocks which it could not save.
func (s *Store) Begin() (commit func() error) {
	before := s.lastLoss()
	return func() error {
		err := s.Sync()
		if loss := s.lastLoss(); err == nil && loss != before {
			return *loss
		}
		return err
	}
}

func (s *Store) lastLoss() *error {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.loss
}

// note records a change and schedules the sync for it. It needs mu held.
func (s *Store) note(key Key, at place) {
	s.recent[key] = at
	if s.timer == nil {
		// A failure is reported by the commits under way.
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
	if len(changes) == 0 && len(grown) == 0 {
		return nil
	}

	// The packs go before the index that points into them.
	if err := s.flush(grown); err != nil {
		return err
	}
	// The blocks are safe without the index, and stay in recent until it takes them.
	if s.index.behind = s.index.commit(changes, grown) != nil; s.index.behind {
		return nil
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

func (s *Store) flush(sizes map[*pack]int64) error {
	for p, size := range sizes {
		if size <= p.synced || p.lossy {
			continue
		}
		err := p.file.Sync()
		if err == nil && p.synced == 0 {
			err = syncDir(s.dir)
		}
		if err != nil {
			return s.lose(p, err)
		}
		p.synced = size
	}
	return nil
}

// lose forgets the blocks that a pack failed to save. A second sync could succeed
// without them, as the system reports a failed write only once.
func (s *Store) lose(p *pack, cause error) error {
	err := fmt.Errorf("save %s: %w: %s", packPath(s.dir, p.id), oserr.WithoutPath(cause), makeRoom)
	s.mu.Lock()
	defer s.mu.Unlock()
	for key, at := range s.recent {
		if at.pack == p.id && at.end() > p.synced {
			s.recent[key] = place{}
		}
	}
	s.loss, p.retired, p.lossy = &err, true, true
	s.spendReserve()
	return err
}
