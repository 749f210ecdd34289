package packs

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"paranode/assets/internal/oserr"
)

const makeRoom = "make room on that disk, for example with `paranode gc --all`, and try again"

var errClosed = errors.New("the block store is closed")

// Store is a folder of blocks. It is safe for concurrent use.
type Store struct {
	dir   string
	lock  *flock.Flock
	index *index
	disk  disk

	// The locks are taken in this order.
	rewriting sync.Mutex   // one compaction or check at a time
	syncMu    sync.Mutex   // one sync at a time
	reading   sync.RWMutex // keeps a pack whole from finding a block in it until it has been read

	mu       sync.RWMutex
	packs    map[uint32]*pack
	lastID   uint32
	recent   map[Key]place // changes since the last sync; a zero place is a removal
	unsynced int
	timer    *time.Timer // set while a sync is due
	loss     *error      // why a sync last failed; a new pointer each time
	reserved bool
	sweeps   int
	dropped  int // blocks, since the index was new
	closed   bool

	barrier barrier
}

// Get returns a block. One that cannot be read or fails its hash is absent,
// now and from then on.
func (s *Store) Get(key Key) (data []byte, ok bool) { return s.get(key, s.locate) }

func (s *Store) get(key Key, locate func(Key) (*pack, place)) ([]byte, bool) {
	data, at, ok := s.read(key, locate)
	if ok && sha256.Sum256(data) == key {
		return data, true
	}
	if at != (place{}) {
		s.forget(key, at)
	}
	return nil, false
}

// read returns a block unverified.
func (s *Store) read(key Key, locate func(Key) (*pack, place)) (data []byte, at place, ok bool) {
	s.reading.RLock()
	defer s.reading.RUnlock()
	p, at := locate(key)
	if p == nil {
		return nil, at, false
	}
	data, err := p.read(at)
	return data, at, err == nil
}

// Bytes is the size of the packs.
func (s *Store) Bytes() int64 {
	s.mu.RLock()
	defer s.mu.RUnlock()
	return s.bytes()
}

func (s *Store) bytes() (total int64) {
	for _, p := range s.packs {
		total += p.size
	}
	return total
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
	held, old, ok := s.read(key, s.locate)
	if ok && bytes.Equal(held, data) {
		return nil
	}

	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return errClosed
	}
	if at := s.recent[key]; at != old && at != (place{}) {
		return nil // another Put came first
	}
	var at place
	err := s.holdReserve()
	if err == nil {
		at, err = s.append(key, data)
	}
	if err != nil {
		s.spendReserve()
		return fmt.Errorf("store a block in %s: %w: %s", s.dir, oserr.WithoutPath(err), makeRoom)
	}
	s.note(key, at)
	return nil
}

func (s *Store) append(key Key, data []byte) (place, error) {
	if s.closed {
		return place{}, errClosed
	}
	p := s.packs[s.lastID]
	if p == nil || p.retired || p.size >= packBytes {
		var err error
		if p, err = openPack(s.disk, s.dir, s.lastID+1); err != nil {
			return place{}, err
		}
		s.packs[p.id], s.lastID = p, p.id
	}
	return p.append(key, data)
}

// locate is peek, and counts as a use of the block. A sweep that drops it
// does so either wholly before, or not at all.
func (s *Store) locate(key Key) (*pack, place) {
	s.barrier.touch(key)
	return s.peek(key)
}

// peek returns a nil pack for a block that is absent.
func (s *Store) peek(key Key) (*pack, place) {
	s.mu.RLock()
	defer s.mu.RUnlock()
	at := s.find(key)
	return s.packAt(at), at
}

// packAt returns nil for a place that is in no pack. It needs mu held.
func (s *Store) packAt(at place) *pack {
	if p := s.packs[at.pack]; p != nil && at.length <= MaxBlock && at.end() <= p.size {
		return p
	}
	return nil
}

// sortedPacks gives the oldest first, so that a scan ends on a block's latest copy.
func (s *Store) sortedPacks() []*pack {
	return slices.SortedFunc(maps.Values(s.packs), func(a, b *pack) int { return cmp.Compare(a.id, b.id) })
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
