package packs

import (
	"errors"
	"maps"
	"sync"
)

// barrier notes the blocks that are used while any guard is up.
type barrier struct {
	mu     sync.Mutex
	guards int
	used   map[Key]struct{}
}

func (b *barrier) touch(key Key) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.guards > 0 {
		b.used[key] = struct{}{}
	}
}

// Guard keeps every block that is put, read or sized from now on from being
// dropped, until it has been let go and so has every guard that overlaps it.
func (s *Store) Guard() (letGo func()) {
	b := &s.barrier
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.guards++; b.guards == 1 {
		b.used = map[Key]struct{}{}
	}
	return sync.OnceFunc(func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		if b.guards--; b.guards == 0 {
			b.used = nil
		}
	})
}

// Sweep removes blocks while the store stays in use. It is a guard until it ends.
type Sweep struct {
	store  *Store
	letGo  func()
	places map[Key]place // as of its start
}

// Sweep begins one, and frees the reserve for it to work in.
func (s *Store) Sweep() (*Sweep, error) {
	w := &Sweep{store: s, letGo: s.Guard()}
	s.mu.Lock()
	s.sweeps++
	s.spendReserve()
	s.mu.Unlock()
	var err error
	if w.places, err = s.soundPlaces(); err != nil {
		w.End()
		return nil, err
	}
	return w, nil
}

// End must be called once. It makes the reserve again if there is room.
func (w *Sweep) End() {
	w.letGo()
	w.store.mu.Lock()
	defer w.store.mu.Unlock()
	if w.store.sweeps--; !w.store.closed && w.store.holdReserve() != nil {
		w.store.spendReserve()
	}
}

// Cost is the disk space that a block took when the sweep began, or else 0.
func (w *Sweep) Cost(key Key) int64 {
	if at, ok := w.places[key]; ok {
		return at.bytes()
	}
	return 0
}

// Peek is Get, but does not count as a use.
func (w *Sweep) Peek(key Key) ([]byte, bool) { return w.store.get(key, w.store.peek) }

// Drop removes the blocks that were there when the sweep began, unless they are
// to be kept or have been used. [Store.Compact] then frees their space.
func (w *Sweep) Drop(keep func(Key) bool) error {
	s := w.store
	maps.DeleteFunc(w.places, func(key Key, _ place) bool { return keep(key) })
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return errClosed
	}
	if s.index.damaged.Load() {
		return errors.New("the index was damaged meanwhile: try again, which rebuilds it")
	}
	s.barrier.mu.Lock()
	defer s.barrier.mu.Unlock()
	for key := range w.places {
		if _, used := s.barrier.used[key]; !used {
			s.note(key, place{})
			s.dropped++
		}
	}
	return nil
}
