package testnet

import (
	"errors"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
)

// stamp tells one state of a file from the next.
type stamp struct {
	size, changed int64
	folder        bool
}

// mirror copies a folder that is in use. It goes over what has changed meanwhile until
// nothing has, so that the copy is of one instant, as a crash leaves.
func mirror(from, to string) error {
	var copied map[string]stamp
	for range maxCopyPasses {
		now, err := survey(from)
		if err != nil || maps.Equal(now, copied) {
			return err
		}
		for path := range copied {
			if _, still := now[path]; !still {
				err = errors.Join(err, os.RemoveAll(filepath.Join(to, path)))
			}
		}
		for path, s := range now {
			if copied[path] != s {
				err = errors.Join(err, copyFile(filepath.Join(from, path), filepath.Join(to, path), s))
			}
		}
		if copied = now; err != nil {
			return err
		}
	}
	return nil
}

func survey(dir string) (map[string]stamp, error) {
	stamps := map[string]stamp{}
	return stamps, fs.WalkDir(os.DirFS(dir), ".", func(path string, entry fs.DirEntry, err error) error {
		var info fs.FileInfo
		if err == nil {
			info, err = entry.Info()
		}
		switch {
		case err != nil:
			return unlessGone(err)
		case info.IsDir():
			stamps[path] = stamp{folder: true}
		case info.Mode().IsRegular():
			stamps[path] = stamp{size: info.Size(), changed: info.ModTime().UnixNano()}
		}
		return nil
	})
}

func copyFile(from, to string, s stamp) error {
	if s.folder {
		return os.MkdirAll(to, 0o700)
	}
	if err := os.MkdirAll(filepath.Dir(to), 0o700); err != nil {
		return err
	}
	// Windows does not let a lock's empty file be read.
	if err := os.WriteFile(to, nil, 0o600); err != nil || s.size == 0 {
		return err
	}
	source, err := os.Open(from)
	if err != nil {
		return unlessGone(err)
	}
	defer source.Close()
	target, err := os.OpenFile(to, os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	return errors.Join(err, target.Close())
}

// unlessGone passes over a file that has just been removed, which the next pass sees.
func unlessGone(err error) error {
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// restore moves a copy back into a home, which may be on another disk.
func restore(remains, home string) error {
	left, err := survey(home)
	for path, s := range left {
		if !s.folder {
			err = errors.Join(err, os.Remove(filepath.Join(home, path)))
		}
	}
	if err == nil {
		err = mirror(remains, home)
	}
	if err != nil {
		return err
	}
	return os.RemoveAll(remains)
}
