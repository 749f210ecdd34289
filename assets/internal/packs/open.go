package packs

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

const lockFile = "lock"

// Open opens the store in dir, creating it if need be. Only one Store may have
// a folder open.
func Open(dir string) (*Store, error) { return open(dir, realDisk{}) }

func open(dir string, d disk) (*Store, error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	s := &Store{
		dir:    dir,
		disk:   d,
		lock:   flock.New(filepath.Join(dir, lockFile)),
		packs:  map[uint32]*pack{},
		recent: map[Key]place{},
	}
	ctx, cancel := context.WithTimeout(context.Background(), lockWait)
	defer cancel()
	if _, err := s.lock.TryLockContext(ctx, lockWait/10); errors.Is(err, context.DeadlineExceeded) {
		return nil, errors.New("it is in use: stop the node that has it open")
	} else if err != nil {
		return nil, err
	}
	if err := s.load(); err != nil {
		return nil, errors.Join(err, s.release())
	}
	return s, nil
}

// load opens the index and the packs, and finds the records not yet indexed.
func (s *Store) load() error {
	if err := checkFormat(s.dir); err != nil {
		return err
	}
	if err := s.openPacks(); err != nil {
		return err
	}
	if s.index = (&index{path: filepath.Join(s.dir, indexFile)}); s.findRoom() {
		s.index.openSealed()
	}
	indexed, err := s.index.lengths()
	sound := err == nil
	for id, length := range indexed {
		s.lastID = max(s.lastID, id) // the number of a deleted pack is not used again
		if p := s.packs[id]; p != nil {
			p.indexed, p.synced, sound = length, length, sound && length <= p.size
		}
	}
	if !sound {
		s.reindex(s.recent)
	}
	for _, p := range s.sortedPacks() {
		end, err := p.scan(p.indexed, p.size, func(key Key, at place) { s.recent[key] = at })
		if err != nil {
			return err
		}
		p.retired, p.size, p.synced = end != p.size, end, p.indexed
	}
	return s.Sync()
}

func (s *Store) openPacks() error {
	entries, err := os.ReadDir(s.dir)
	if err != nil {
		return err
	}
	for _, entry := range entries {
		var id uint32
		if _, err := fmt.Sscanf(entry.Name(), packName, &id); err != nil || id == 0 || entry.Name() != fmt.Sprintf(packName, id) {
			continue
		}
		p, err := openPack(s.disk, s.dir, id)
		if err != nil {
			return err
		}
		s.packs[id], s.lastID = p, max(s.lastID, id)
	}
	return nil
}

// Close syncs the store and releases it. It can be called twice.
func (s *Store) Close() error {
	s.syncMu.Lock()
	defer s.syncMu.Unlock()
	s.mu.Lock()
	closed := s.closed
	s.closed = true
	s.mu.Unlock()
	if closed {
		return nil
	}
	return errors.Join(s.sync(), s.release())
}

func (s *Store) release() error {
	var errs []error
	for _, p := range s.packs {
		errs = append(errs, p.file.Close())
	}
	if s.index != nil {
		errs = append(errs, s.index.close())
	}
	return errors.Join(append(errs, s.lock.Close())...)
}
