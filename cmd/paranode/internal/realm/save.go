package realm

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

const lockFile = "lock"

// Claim takes a folder for one realm's saved game, until it is released. With fresh it
// first deletes the game that is there.
func Claim(dir string, fresh bool) (release func(), err error) {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(dir, lockFile))
	if locked, err := lock.TryLock(); err != nil {
		return nil, err
	} else if !locked {
		return nil, errors.New("another demo is using it")
	}
	release = func() { _ = lock.Close() } // the lock goes with the process anyway
	// The lock's file may be there from before the folder became read-only.
	probe, err := os.MkdirTemp(dir, "probe-")
	if err == nil {
		err = os.Remove(probe)
	}
	if err == nil && fresh {
		err = erase(dir)
	}
	if err != nil {
		release()
		return nil, err
	}
	return release, nil
}

// erase deletes only what a realm has written.
func erase(dir string) (err error) {
	for _, name := range append([]string{playersDir}, hostNames...) {
		err = errors.Join(err, os.RemoveAll(filepath.Join(dir, name)))
	}
	return err
}
