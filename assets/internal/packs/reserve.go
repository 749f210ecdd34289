package packs

import (
	"errors"
	"math/rand/v2"
	"path/filepath"
)

// The reserve is a file that is deleted when the disk is full, so that a node
// can still start, save its small files and compact the packs. No block is
// stored until it has been made again.
const (
	reserveFile = "reserve"
	probeFile   = "probe"
)

// holdReserve needs mu held.
func (s *Store) holdReserve() error {
	if s.reserved || s.sweeps > 0 || s.bytes() < reserveBytes {
		return nil
	}
	err := s.occupy(reserveFile, reserveBytes)
	s.reserved = err == nil
	return err
}

// spendReserve needs mu held.
func (s *Store) spendReserve() {
	s.reserved = false
	_ = s.disk.remove(filepath.Join(s.dir, reserveFile)) // there may be none
}

// findRoom is for a disk that filled while the store was closed. It gives up the
// reserve, and if need be the index, and reports whether there is room for one.
func (s *Store) findRoom() bool {
	if s.hasRoom() {
		return true
	}
	if s.spendReserve(); s.hasRoom() {
		return true
	}
	for _, name := range []string{indexFile + sealSuffix, indexFile} {
		_ = s.disk.remove(filepath.Join(s.dir, name)) // there may be none
	}
	return false
}

func (s *Store) hasRoom() bool {
	err := s.occupy(probeFile, probeBytes)
	_ = s.disk.remove(filepath.Join(s.dir, probeFile)) // or else the next time
	return err == nil
}

// occupy makes a file of noise, which no file system can compress.
func (s *Store) occupy(name string, size int64) error {
	f, err := s.disk.open(filepath.Join(s.dir, name))
	if err != nil {
		return err
	}
	info, err := f.Stat()
	if err == nil && info.Size() < size {
		noise := make([]byte, size)
		_, _ = rand.NewChaCha8([32]byte{}).Read(noise)
		_, err = f.WriteAt(noise, 0)
	}
	return errors.Join(err, f.Close())
}
