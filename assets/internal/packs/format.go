package packs

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

const (
	version    = 1
	formatFile = "format"
	formatLine = "paranode blocks %d\n"
)

// checkFormat marks a new store with its version, and refuses one that this
// code would misread.
func checkFormat(dir string) error {
	path := filepath.Join(dir, formatFile)
	text, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if len(text) == 0 { // also when its creator was killed before writing
		return writeFormat(path)
	}
	var found int
	if _, err := fmt.Sscanf(string(text), formatLine, &found); err != nil || found < 1 {
		return fmt.Errorf("%s is damaged: the blocks are untouched: delete that file if this store is of format version %d", path, version)
	}
	if found > version {
		return fmt.Errorf("it has format version %d and this program knows up to version %d: upgrade paranode", found, version)
	}
	return nil
}

func writeFormat(path string) error {
	f, err := os.Create(path)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintf(f, formatLine, version)
	return errors.Join(err, f.Sync(), f.Close())
}

// syncDir makes the names of new files durable. Windows cannot, and need not.
func syncDir(dir string) error {
	if runtime.GOOS == "windows" {
		return nil
	}
	f, err := os.Open(dir)
	if err != nil {
		return err
	}
	return errors.Join(f.Sync(), f.Close())
}
