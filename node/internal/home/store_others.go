package home

import (
	"sync"

	"github.com/fxamacker/cbor/v2"
)

// storesInUse are those that have been loaded and not closed, whose files may be behind.
type storesInUse struct {
	mu     sync.Mutex
	byPath map[string]*Store
	// closings rises whenever a file may have changed for good.
	closings uint64
}

func (u *storesInUse) add(s *Store) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.byPath == nil {
		u.byPath = map[string]*Store{}
	}
	u.byPath[s.path] = s
}

func (u *storesInUse) remove(s *Store) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.byPath[s.path] == s {
		delete(u.byPath, s.path)
		u.closings++
	}
}

func (u *storesInUse) find(path string) (s *Store, closings uint64) {
	u.mu.Lock()
	defer u.mu.Unlock()
	return u.byPath[path], u.closings
}

// storeCopy is another world's file, as it was after so many closings.
type storeCopy struct {
	values   storeValues
	closings uint64
}

// Peek gives the latest value of a key in another world's store, or nil if there is none
// that can be read. The caller decides who may see it, and bounds the number of worlds.
// Only one goroutine may call it.
func (s *Store) Peek(namespace, key string) []byte {
	path := s.home.storePath(namespace)
	other, closings := s.home.inUse.find(path)
	if other != nil {
		other.mu.Lock()
		defer other.mu.Unlock()
		return other.values[cbor.ByteString(key)]
	}
	known, found := s.copies[path]
	if !found || known.closings != closings {
		values, _ := readStore(path) // its own world reports the damage
		known = storeCopy{values, closings}
		s.copies[path] = known
	}
	return known.values[cbor.ByteString(key)]
}
