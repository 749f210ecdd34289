package ledger

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
)

// ErrDamaged is in the error for a file that is not as it was written. See SetAside.
var ErrDamaged = errors.New("damaged")

// ErrClosed is the error of a ledger that has been closed.
var ErrClosed = errors.New("the ledger is closed")

func cannotRead(path string, err error) error {
	switch {
	case err == nil:
		return nil
	case isFlaw(err):
		// Not wrapped: it must not be taken for a flaw of another file or of a stream.
		return fmt.Errorf("%s is %w: %s: restore it from a backup, or move it out of the home", path, ErrDamaged, err.Error())
	}
	return fmt.Errorf("cannot read %s: %w", path, err)
}

func cannotSave(dir string, err error) error {
	if err == nil {
		return nil
	}
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err // without a draft's name, so that one trouble reads the same each time
	}
	return fmt.Errorf("cannot save state in %s: %w: make room on the disk, or check it; what was saved before is whole", dir, err)
}

// disk is the file system, in which tests crash and run out of room.
type disk interface {
	open(path string, flag int) (file, error)
	list(dir string) ([]string, error)
	rename(from, to string) error
	remove(path string) error
	makeDir(dir string) error
	syncDir(dir string) error
}

type file interface {
	io.ReaderAt
	io.WriterAt
	io.Seeker
	io.Closer
	Sync() error
	Truncate(size int64) error
}

type osDisk struct{}

func (osDisk) open(path string, flag int) (file, error) { return os.OpenFile(path, flag, 0o600) }
func (osDisk) rename(from, to string) error             { return os.Rename(from, to) }
func (osDisk) remove(path string) error                 { return os.Remove(path) }

func (osDisk) list(dir string) (names []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names, ignoreAbsence(err)
}

func (d osDisk) makeDir(dir string) error {
	parent := filepath.Dir(dir)
	if _, err := os.Stat(dir); !errors.Is(err, fs.ErrNotExist) || parent == dir {
		return err
	}
	if err := d.makeDir(parent); err != nil {
		return err
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return d.syncDir(parent)
}

func (osDisk) syncDir(dir string) error {
	if runtime.GOOS == "windows" {
		return nil // it cannot
	}
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	if err = f.Sync(); errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.EINVAL) {
		err = nil // nor can some network file systems
	}
	return errors.Join(err, f.Close())
}

func ignoreAbsence(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}
