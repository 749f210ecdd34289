package realm

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"

	"paranode/examples/parallel"
)

const (
	lockFile = "lock"
	// asideDir, in a host's home, has the last state that could not be taken up.
	asideDir = "outdated"
)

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

func saved(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, parallel.Village))
	return dir != "" && err == nil
}

// outdatable are the parts of a host's home that hold its releases and its groups' state. The
// keys are not, so the names, the players' stores and the items that were signed remain good.
var outdatable = []string{"groups", "namespaces", "releases"}

// setAside has the hosts forget what is outdatable.
func setAside(dir string) error {
	var err error
	for _, name := range hostNames {
		aside := filepath.Join(dir, name, asideDir)
		err = errors.Join(err, os.RemoveAll(aside), os.MkdirAll(aside, 0o700))
	}
	for _, name := range hostNames {
		if err == nil {
			err = moveParts(filepath.Join(dir, name), filepath.Join(dir, name, asideDir))
		}
	}
	if err != nil {
		return fmt.Errorf("cannot set the old state aside: %w", err)
	}
	return nil
}

// putBack undoes setAside.
func putBack(dir string) (err error) {
	for _, name := range hostNames {
		err = errors.Join(err, moveParts(filepath.Join(dir, name, asideDir), filepath.Join(dir, name)))
	}
	return err
}

func moveParts(from, to string) (err error) {
	for _, part := range outdatable {
		if _, missing := os.Stat(filepath.Join(from, part)); !errors.Is(missing, fs.ErrNotExist) {
			err = errors.Join(err, os.RemoveAll(filepath.Join(to, part)), os.Rename(filepath.Join(from, part), filepath.Join(to, part)))
		}
	}
	return err
}
