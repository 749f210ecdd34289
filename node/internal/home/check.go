package home

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Check reads the files of a home, running or not, and gives an error for each that
// cannot be used. It leaves the blocks alone, and passes checkFolder each folder that
// may hold files of other kinds.
func Check(dir string, checkFolder func(dir string) []error) (problems []error) {
	h := &Home{dir: dir}
	note := func(_ any, err error) {
		if several, ok := errors.AsType[fileErrors](err); ok {
			problems = append(problems, several...)
		} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
			problems = append(problems, err)
		}
	}
	readers := map[string]func(){
		nodeFile:      func() { note(h.NodeKey()) },
		keysDir:       func() { note(h.Keys()) },
		namespacesDir: func() { note(h.Namespaces()) },
		peersFile:     func() { note(h.Peers()) },
		meshFile:      func() { note(MeshKey(dir)) },
		ignoredFile:   func() { note(h.Ignored()) },
		storesDir: func() {
			note(nil, readAll(filepath.Join(dir, storesDir), nil, func(_ string, file *storeFile) error {
				_, err := file.parse()
				return err
			}))
		},
		blocksDir: func() {},
	}
	_ = fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(dir, filepath.FromSlash(name))
		switch reader := readers[name]; {
		case err != nil:
			note(nil, fmt.Errorf("cannot read %s: %w", path, err))
		case reader != nil:
			if reader(); entry.IsDir() {
				return fs.SkipDir
			}
		case entry.IsDir() && name != ".":
			problems = append(problems, checkFolder(path)...)
		case filepath.Ext(name) == ".json":
			note(nil, read(path, &versioned{}))
		}
		return nil
	})
	note(nil, fileErrors(h.Damaged()))
	return problems
}

// fileErrors has one for each file of a folder that could not be read.
type fileErrors []error

func (e fileErrors) Error() string   { return errors.Join(e...).Error() }
func (e fileErrors) Unwrap() []error { return e }
