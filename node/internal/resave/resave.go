// Package resave writes a file that its author may have open too. No release ever has half
// of it, and a save of theirs is not overwritten.
package resave

import (
	"bytes"
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// ErrChanged says that someone else has saved the file.
var ErrChanged = errors.New("it has been edited meanwhile")

// Swap replaces a file whole, if it still holds old. nil stands for no file. It keeps the
// file's permissions, and writes through a symbolic link.
func Swap(path string, old, next []byte) error {
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	mode := fs.FileMode(0o644)
	if info, err := os.Stat(path); err == nil {
		mode = info.Mode().Perm()
	}
	if mode&0o200 == 0 {
		return errors.New("it is read-only")
	}
	// A dot-file is never published.
	temp, err := os.CreateTemp(filepath.Dir(path), ".resave-*")
	if err != nil {
		return err
	}
	defer os.Remove(temp.Name())
	_, err = temp.Write(next)
	if err := cmp.Or(err, temp.Chmod(mode), temp.Sync(), temp.Close()); err != nil {
		return err
	}
	// Editors take no lock, so the look comes at the last moment.
	switch now, err := os.ReadFile(path); {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return err
	case !bytes.Equal(now, old):
		return ErrChanged
	case next == nil:
		return os.Remove(path)
	}
	return os.Rename(temp.Name(), path)
}
