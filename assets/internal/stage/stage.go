package stage

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

// Area is a tree being written. It is for one goroutine.
type Area struct {
	target  *os.Root
	hidden  string   // in target: holds the tree, and the files that it replaces
	tree    *os.Root // hidden/new
	created []string // the target and its parents, if New made them; deepest first
	left    map[string]int64
	keep    bool // hidden holds an earlier file that could not be put back
}

// New begins a tree for dir, which is created if need be.
func New(dir string) (_ *Area, err error) {
	a := &Area{hidden: ".paranode-" + rand.Text(), left: map[string]int64{}}
	for d := filepath.Clean(dir); d != filepath.Dir(d); d = filepath.Dir(d) {
		if _, err := os.Lstat(d); !errors.Is(err, fs.ErrNotExist) {
			break
		}
		a.created = append(a.created, d)
	}
	defer func() {
		if err != nil {
			_ = a.Close() // the first error says more
		}
	}()
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, err
	}
	if a.target, err = os.OpenRoot(dir); err != nil {
		return nil, err
	}
	if err := a.target.MkdirAll(a.staged("."), 0o777); err != nil {
		return nil, err
	}
	if a.tree, err = a.target.OpenRoot(a.staged(".")); err != nil {
		return nil, err
	}
	return a, nil
}

func (a *Area) staged(path string) string { return filepath.Join(a.hidden, "new", path) }

// Mkdir adds a folder whose parent has been added.
func (a *Area) Mkdir(path string) error {
	if err := checkLocal(path); err != nil {
		return err
	}
	return explain(a.tree.Mkdir(path, 0o777))
}

// Write adds a piece of a file of the given size. Pieces may come in any order
// and must not overlap. No file stays open, so any number can be under way.
func (a *Area) Write(path string, size, offset int64, data []byte) error {
	if err := checkLocal(path); err != nil {
		return err
	}
	flag := os.O_WRONLY
	left, begun := a.left[path]
	if !begun {
		flag, left = flag|os.O_CREATE|os.O_EXCL, size
	}
	f, err := a.tree.OpenFile(path, flag, 0o666)
	if err != nil {
		return explain(err)
	}
	_, err = f.WriteAt(data, offset)
	if err := errors.Join(err, f.Close()); err != nil {
		return err
	}
	if a.left[path] = left - int64(len(data)); a.left[path] == 0 {
		delete(a.left, path)
	}
	return nil
}

// Close removes what was not committed, and the folders that New made for it.
func (a *Area) Close() error {
	var errs []error
	if a.tree != nil {
		errs = append(errs, a.tree.Close())
	}
	if a.target != nil {
		if !a.keep {
			errs = append(errs, a.target.RemoveAll(a.hidden))
		}
		errs = append(errs, a.target.Close())
	}
	for _, dir := range a.created {
		_ = os.Remove(dir) // fails, rightly, if another program has put something there
	}
	return errors.Join(errs...)
}

// checkLocal adds this system's rules, such as Windows' devices and streams.
func checkLocal(path string) error {
	if !filepath.IsLocal(path) {
		return fmt.Errorf("%q cannot be a file name on this system", path)
	}
	return nil
}

func explain(err error) error {
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%w: this file system takes two of the names for the same", err)
	}
	return err
}
