package packs

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/gofrs/flock"
)

var errClosed = errors.New("the block store is closed")

// Store is a folder of blocks. It is safe for concurrent use.
type Store struct {
	dir   string
	lock  *flock.Flock
	index *index

	syncMu sync.Mutex // one sync at a time; taken before mu

	mu       sync.RWMutex
	packs    map[uint32]*pack
	lastID   uint32
	recent   map[Key]place // changes since the last sync; a zero place is a removal
	unsynced int
	timer    *time.Timer // set while a sync is due
	closed   bool
}

// Get returns a block. One that cannot be read or fails its hash is absent,
// now and from then on.
func (s *Store) Get(key Key) (data []byte, ok bool) {
	p, at := s.locate(key)
	if p == nil {
		return nil, false
	}
	data, err := p.read(at)
	if err != nil || sha256.Sum256(data) != key {
		s.forget(key, at)
		return nil, false
	}
	return data, true
}

// Size returns a block's length without reading, and so without verifying, it.
func (s *Store) Size(key Key) (size int, ok bool) {
	p, at := s.locate(key)
	return int(at.length), p != nil
}

// Put stores a block unless a sound copy is there. The caller has computed key
// from data. The block can be read at once, and is durable after [Store.Sync].
func (s *Store) Put(key Key, data []byte) error {
	if len(data) > MaxBlock {
		return fmt.Errorf("store a block: it has %d bytes and the limit is %d", len(data), MaxBlock)
	}
	p, old := s.locate(key)
	if p != nil {
		if held, err := p.read(old); err == nil && bytes.Equal(held, data) {
			return nil
		}
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return errClosed
	}
	if at := s.recent[key]; at != old && at != (place{}) {
		return nil // another Put came first
	}
	at, err := s.append(key, data)
	if err != nil {
		return fmt.Errorf("store a block: %w: check that the disk has space", err)
	}
	s.note(key, at)
	return nil
}

func (s *Store) append(key Key, data []byte) (place, error) {
	p := s.packs[s.lastID]
	if p == nil || p.torn || p.size >= packBytes {
		var err error
		if p, err = openPack(s.dir, s.lastID+1); err != nil {
			return place{}, err
		}
		s.packs[p.id], s.lastID = p, p.id
	}
	return p.append(key, data)
}

// locate returns a nil pack for a block that is absent.
func (s *Store) locate(key Key) (*pack, place) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	at := s.find(key)
	if at.length > MaxBlock {
		return nil, at
	}
	return s.packs[at.pack], at
}

// find needs mu held.
func (s *Store) find(key Key) place {
	if s.closed {
		return place{}
	}
	if at, ok := s.recent[key]; ok {
		return at
	}
	return s.index.find(key)
}

// forget removes a damaged block, unless it has been rewritten meanwhile.
func (s *Store) forget(key Key, damaged place) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.find(key) == damaged {
		s.note(key, place{})
	}
}
