package stage

import (
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strconv"
)

// move is one rename within the target.
type move struct{ from, to string }

// Commit moves the tree into place. It merges folders and replaces files and
// symlinks; if it cannot do all, it undoes what it did.
func (a *Area) Commit() error {
	for path := range a.left {
		return fmt.Errorf("%q is incomplete", path)
	}
	moves, err := a.plan(".", nil)
	if err != nil {
		return err
	}
	for i, m := range moves {
		if err := a.target.Rename(m.from, m.to); err != nil {
			return errors.Join(err, a.undo(moves[:i]))
		}
	}
	a.created = nil
	return nil
}

// plan adds the moves for the staged folder dir, which the target has too.
func (a *Area) plan(dir string, moves []move) ([]move, error) {
	entries, err := fs.ReadDir(a.tree.FS(), filepath.ToSlash(dir))
	if err != nil {
		return nil, err
	}
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		old, err := a.target.Lstat(path)
		switch {
		case errors.Is(err, fs.ErrNotExist):
		case err != nil:
			return nil, err
		case entry.IsDir() && old.IsDir():
			if moves, err = a.plan(path, moves); err != nil {
				return nil, err
			}
			continue
		case entry.IsDir():
			return nil, fmt.Errorf("%q is there already and is not a folder: move it away or write elsewhere", path)
		case old.Mode().IsRegular() || old.Mode()&fs.ModeSymlink != 0:
			moves = append(moves, move{path, filepath.Join(a.hidden, strconv.Itoa(len(moves)))})
		default:
			return nil, fmt.Errorf("%q is there already and is not a file: move it away or write elsewhere", path)
		}
		moves = append(moves, move{a.staged(path), path})
	}
	return moves, nil
}

func (a *Area) undo(moves []move) error {
	var errs []error
	for _, m := range slices.Backward(moves) {
		errs = append(errs, a.target.Rename(m.to, m.from))
	}
	if err := errors.Join(errs...); err != nil {
		a.keep = true
		return fmt.Errorf("put the earlier files back: %w: they are kept in %s", err, a.hidden)
	}
	return nil
}
