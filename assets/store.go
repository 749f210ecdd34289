package assets

import (
	"fmt"
	"path/filepath"

	"paranode/assets/internal/packs"
)

// Store holds blocks on disk. All of it is public: an [Exchange] serves any
// block to any peer. A damaged block counts as missing, so it is fetched again
// or, once it has been found out, rewritten by the next import. It is safe for concurrent use.
type Store struct {
	packs   *packs.Store
	opened  openReleases
	imports imports
}

// OpenStore opens the store in dir, creating it if need be.
func OpenStore(dir string) (*Store, error) {
	p, err := packs.Open(dir)
	if err != nil {
		return nil, fmt.Errorf("open the block store %s: %w", dir, err)
	}
	return &Store{packs: p, imports: imports{dir: filepath.Join(dir, importsDir)}}, nil
}

// Bytes is the disk space of the blocks, with that of removed ones not yet freed.
func (s *Store) Bytes() int64 { return s.packs.Bytes() }

// Count is the number of blocks that have reached the disk.
func (s *Store) Count() int64 { return s.packs.Count() }

// Guard keeps every block that is stored or read from being swept until it is let
// go. It is for building a release that nothing names yet.
func (s *Store) Guard() (letGo func()) { return s.packs.Guard() }

// Close saves and releases the store. It can be called twice.
func (s *Store) Close() error { return s.packs.Close() }
